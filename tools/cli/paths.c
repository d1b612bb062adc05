#include "tools/cli/paths.h"

#include "sim/io/output.h"

#include <sys/stat.h>

bool cli_check_distinct(const char *output, const char *input, ts_error *error) {
    struct stat written;
    struct stat read;
    bool same = output && input && stat(output, &written) == 0 && stat(input, &read) == 0 &&
                S_ISREG(read.st_mode) && written.st_dev == read.st_dev &&
                written.st_ino == read.st_ino;
    return !same || TS_FAIL(error, "%s: this is also an input; choose another name", output);
}

bool cli_check_output(const cli_context *cli, const char *output, ts_error *error) {
    if (output && cli->csv && ts_path_is_stdout(output)) {
        return TS_FAIL(error, "--csv takes standard output, so '%s' must be a file", output);
    }
    for (uint32_t i = 0; i < cli->operands.count; i++) {
        if (!cli_check_distinct(output, cli->operands.items[i], error)) {
            return false;
        }
    }
    return true;
}
