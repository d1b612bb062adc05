#include "tools/cli/paths.h"

#include "sim/base/path.h"
#include "sim/io/output.h"

bool cli_check_distinct(const char *output, const char *input, ts_error *error) {
    return !ts_same_file(output, input) ||
           TS_FAIL(error, "%s: this is also an input; choose another name", output);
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
