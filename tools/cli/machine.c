#include "tools/cli/machine.h"

#include "sim/machine/spec.h"

bool cli_machine_named(const cli_context *cli, const char *spec, ts_machine *machine,
                       ts_error *error) {
    if (!ts_machine_parse(cli->arena, spec, machine, error)) {
        return false;
    }
    if (cli_given(cli, "clock-mhz")) {
        machine->clock_mhz = cli->machine.clock_mhz;
    }
    if (cli_given(cli, "sync-cycles")) {
        machine->sync_cycles = cli->machine.sync_cycles;
    }
    if (cli_given(cli, "patch-cycles")) {
        machine->patch_cycles = cli->machine.patch_cycles;
    }
    if (cli_given(cli, "budget")) {
        machine->row_budget = cli->machine.row_budget;
    }
    return true;
}

void cli_guard_machine_file(cli_context *cli, const char *spec) {
    const char *file = spec ? ts_machine_spec_file(cli->arena, spec) : NULL;
    if (file) {
        *TS_PUSH(cli->arena, &cli->paths) = file;
    }
}

bool cli_choose_machine(cli_context *cli, ts_error *error) {
    cli_guard_machine_file(cli, cli->machine_spec);
    if (!cli->machine_spec) {
        cli->read.described = &cli->machine;
        return true;
    }
    ts_machine *named = TS_NEW(cli->arena, ts_machine, 1);
    if (!cli_machine_named(cli, cli->machine_spec, named, error)) {
        return TS_FAIL_AT(error, "--machine");
    }
    cli->machine = *named;
    return true;
}
