#include "tools/cli/source.h"

#include "tools/cli/machine.h"

static void apply_options(const cli_context *cli, ts_source *source) {
    if (cli_given(cli, "widths")) {
        ts_source_set_widths(source, (ts_widths)cli->source.widths);
    }
    if (cli_given(cli, "effort")) {
        source->policy.effort = cli->source.effort;
    }
    source->policy.threads = cli->threads;
    source->relocate = cli->source.relocate;
    source->policy.proven = cli->source.proven;
}

static bool check_one_source(const cli_context *cli, ts_error *error) {
    static const char *const names[] = {"policy", "plugin", "rows", "schedule"};
    const char *first = NULL;
    for (size_t i = 0; i < TS_COUNT(names); i++) {
        if (!cli_given(cli, names[i])) {
            continue;
        }
        if (first) {
            return TS_FAIL(error, "--%s and --%s both say where the schedule comes from: give one",
                           first, names[i]);
        }
        first = names[i];
    }
    if (cli->source.relocate && !cli->source.rows && !cli_given(cli, "against")) {
        return TS_FAIL(error, "--relocate works on rows: give --rows FILE");
    }
    return true;
}

static bool find_source(const cli_context *cli, ts_source *source, ts_error *error) {
    const cli_source_options *options = &cli->source;
    if (options->rows) {
        *source = (ts_source){.kind = TS_SOURCE_ROWS, .name = options->rows};
        return true;
    }
    if (options->schedule) {
        *source = (ts_source){.kind = TS_SOURCE_TIMING, .name = options->schedule};
        return true;
    }
    if (options->plugin) {
        return ts_source_plugin(cli->arena, options->plugin, source, error);
    }
    return ts_source_policy(cli->arena, options->policy ? options->policy : "automatic", source,
                            error);
}

bool cli_source(const cli_context *cli, ts_source *source, ts_error *error) {
    if (!check_one_source(cli, error) || !find_source(cli, source, error)) {
        return false;
    }
    apply_options(cli, source);
    ts_source_set_max_row_bytes(source, cli->source.max_row_bytes);
    return true;
}

bool cli_source_named(const cli_context *cli, const char *text, ts_source *source,
                      ts_error *error) {
    if (!ts_source_named(cli->arena, text, source, error)) {
        return false;
    }
    apply_options(cli, source);
    return true;
}

bool cli_source_against(cli_context *cli, const char *against, const char *machine_spec,
                        const ts_source *first, ts_source *second, ts_error *error) {
    if (!against && first->kind == TS_SOURCE_POLICY) {
        *second = *first;
    } else if (!cli_source_named(cli, against ? against : "automatic", second, error)) {
        return false;
    }
    if (!machine_spec) {
        return true;
    }
    ts_machine *machine = TS_NEW(cli->arena, ts_machine, 1);
    second->machine = machine;
    if (!cli_machine_named(cli, machine_spec, machine, error)) {
        return TS_FAIL_AT(error, "--against-machine");
    }
    cli->read.drops_local = machine->fabric != TS_FABRIC_PACKET;
    return true;
}

ts_batch cli_batch(const cli_context *cli, const ts_source *sources, uint32_t source_count) {
    return (ts_batch){
        .machine = &cli->machine,
        .capture = cli->operands.items[0],
        .read = cli->read,
        .source_count = source_count,
        .sources = sources,
        .threads = cli->threads,
    };
}
