#include "tools/cli/paths.h"

#include "sim/base/path.h"
#include "sim/io/output.h"

#include <string.h>
#include <unistd.h>

bool cli_check_distinct(const char *output, const char *input, ts_error *error) {
    return !ts_would_overwrite(output, input) ||
           TS_FAIL(error, "%s: this is also an input or another output; choose another name",
                   ts_path_is_stdout(output) ? "standard output" : output);
}

static const char *folder_of(ts_arena *arena, const char *path) {
    return ts_format(arena, "%.*s.", ts_folder_length(path), path);
}

// For files that do not exist yet.
static bool same_place(ts_arena *arena, const char *a, const char *b) {
    return strcmp(ts_short_name(a), ts_short_name(b)) == 0 &&
           ts_same_file(folder_of(arena, a), folder_of(arena, b));
}

bool cli_check_output(const cli_context *cli, const char *output, ts_error *error) {
    if (output && cli->csv && ts_path_is_stdout(output)) {
        return TS_FAIL(error, "--csv takes standard output, so '%s' must be a file", output);
    }
    bool is_new = output && !ts_path_is_stdout(output) && access(output, F_OK) != 0;
    for (uint32_t i = 0; i < cli->paths.count; i++) {
        const char *other = cli->paths.items[i];
        if (other == output) {
            continue;
        }
        if (is_new && same_place(cli->arena, output, other)) {
            return TS_FAIL(error, "%s: two outputs have this name; choose another", output);
        }
        // A plugin or a machine file may have its settings after a comma.
        const char *bare = ts_format(cli->arena, "%.*s", (int)strcspn(other, ","), other);
        if (!cli_check_distinct(output, other, error) ||
            (strchr(other, '=') && !cli_check_distinct(output, bare, error))) {
            return false;
        }
    }
    return true;
}
