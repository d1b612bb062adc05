// tilesim diff: what differs between two captures, two rows files or two suites' results.
#include "tools/diff/diff.h"
#include "sched/run/sweep/manifest.h"
#include "sim/machine/spec.h"
#include "tools/cli/progress.h"
#include "tools/cli/source.h"

#include <string.h>

typedef struct {
    const char *policy;
    cli_texts captures;
    bool all;
} settings;

static const char *kind_name(diff_kind kind) {
    switch (kind) {
    case DIFF_CAPTURES:
        return "a capture";
    case DIFF_ROWS:
        return "rows";
    case DIFF_RESULTS:
        return "a suite's results";
    }
    return "";
}

static bool check_usage(const cli_context *cli, const settings *options, ts_error *error) {
    uint32_t from_stdin = 0;
    for (uint32_t i = 0; i < 2; i++) {
        from_stdin += strcmp(cli->operands.items[i], "-") == 0;
    }
    for (uint32_t i = 0; i < options->captures.count; i++) {
        from_stdin += strcmp(options->captures.items[i], "-") == 0;
    }
    if (from_stdin > 1) {
        return TS_FAIL(error, "only one file can come from standard input");
    }
    return options->captures.count <= 2 ||
           TS_FAIL(error, "give --capture once for both sides, or once for each");
}

static bool check_sides(const cli_context *cli, const diff_side *sides, ts_error *error) {
    static const struct {
        const char *option;
        bool fits[DIFF_RESULTS + 1];
    } uses[] = {
        {"policy", {[DIFF_CAPTURES] = true}},
        {"widths", {[DIFF_CAPTURES] = true}},
        {"effort", {[DIFF_CAPTURES] = true}},
        {"capture", {[DIFF_ROWS] = true}},
        {"phase", {[DIFF_CAPTURES] = true, [DIFF_ROWS] = true}},
    };
    if (sides[0].kind != sides[1].kind) {
        return TS_FAIL(error, "%s holds %s and %s holds %s; give two of a kind", sides[0].name,
                       kind_name(sides[0].kind), sides[1].name, kind_name(sides[1].kind));
    }
    for (size_t i = 0; i < TS_COUNT(uses); i++) {
        if (cli_given(cli, uses[i].option) && !uses[i].fits[sides[0].kind]) {
            return TS_FAIL(error, "--%s does not go with %s", uses[i].option,
                           kind_name(sides[0].kind));
        }
    }
    return sides[0].items.count + sides[1].items.count > 0 ||
           TS_FAIL(error, "neither file has %s",
                   cli_given(cli, "phase") ? "any of the selected phases" : "anything to compare");
}

static bool load_sides(const cli_context *cli, const settings *options, diff_side *sides,
                       ts_error *error) {
    const cli_texts *captures = &options->captures;
    if (!diff_load(cli, cli->operands.items[0], &sides[0], error) ||
        !diff_load(cli, cli->operands.items[1], &sides[1], error) ||
        !check_sides(cli, sides, error)) {
        return false;
    }
    diff_items phases = {0};
    for (uint32_t i = 0; i < 2 && captures->count > 0; i++) {
        if (i >= captures->count) {
            sides[1].machine = sides[0].machine;
        } else if (!diff_load_capture(cli, captures->items[i], &sides[i], &phases, error)) {
            return false;
        }
        if (!diff_attach_phases(cli->arena, &phases, &sides[i], error)) {
            return false;
        }
    }
    return true;
}

static void compare_contents(ts_arena *arena, diff_comparison *comparison) {
    const diff_side *sides = comparison->sides;
    const char *machines[] = {ts_machine_spec(arena, &sides[0].machine),
                              ts_machine_spec(arena, &sides[1].machine)};
    bool alike = ts_machines_alike(arena, &sides[0].machine, &sides[1].machine);
    for (uint32_t i = 0; i < comparison->pairs.count; i++) {
        diff_pair *pair = &comparison->pairs.items[i];
        if (pair->items[0] == NULL || pair->items[1] == NULL) {
            continue;
        }
        if (sides[0].kind == DIFF_CAPTURES) {
            diff_compare_transfers(arena, pair);
        } else if (sides[0].kind == DIFF_ROWS) {
            diff_compare_rows(arena, sides, pair);
        }
        if (!alike) {
            pair->summary = ts_format(arena, "machine %s -> %s%s%s", machines[0], machines[1],
                                      *pair->summary ? "; " : "", pair->summary);
        }
    }
}

static const char *basis_text(const cli_context *cli, const settings *options,
                              const diff_side *side) {
    switch (side->kind) {
    case DIFF_CAPTURES:
        return ts_format(cli->arena, "Both captures were scheduled by %s, and replayed.",
                         options->policy);
    case DIFF_ROWS:
        if (options->captures.count > 0) {
            return "The rows were replayed. A phase that fails has no cycles, and leaves no total.";
        }
        return side->machine.fabric == TS_FABRIC_IPU21
                   ? "Cycles and iterations are read off the rows, which may be wrong: --capture "
                     "FILE replays them."
                   : "On this machine only a replay gives cycles: add --capture FILE.";
    case DIFF_RESULTS:
        return "Totals cover the cases that have the figure in both files.";
    }
    return "";
}

static bool run(cli_context *cli, const void *given, ts_error *error) {
    const settings *options = given;
    ts_source source;
    diff_comparison *comparison = TS_NEW(cli->arena, diff_comparison, 1);
    diff_side *sides = comparison->sides;
    if (!check_usage(cli, options, error) ||
        !ts_source_policy(cli->arena, options->policy, &source, error) ||
        !load_sides(cli, options, sides, error)) {
        return false;
    }
    if (cli_given(cli, "widths")) {
        ts_source_set_widths(&source, (ts_widths)cli->source.widths);
    }
    if (cli_given(cli, "effort")) {
        source.policy.effort = cli->source.effort;
    }
    comparison->pairs = diff_match(cli->arena, &sides[0].items, &sides[1].items);
    comparison->basis = basis_text(cli, options, &sides[0]);
    compare_contents(cli->arena, comparison);
    // Equal captures need no scheduling. Equal rows may still be for different captures.
    bool needs_figures = diff_classify(cli->arena, &comparison->pairs) > 0 || options->all ||
                         options->captures.count > 1;
    if (needs_figures && !diff_measure(cli, &source.policy, comparison, error)) {
        return false;
    }
    cli->failed = diff_classify(cli->arena, &comparison->pairs) > 0;
    cli_progress_clear();
    if (cli->csv) {
        return diff_write_csv(cli->arena, comparison, options->all, error);
    }
    diff_print(cli->arena, comparison, options->all);
    return true;
}

static const cli_option options[] = {
    {"capture", 0, "FILE", CLI_TEXTS(settings, captures),
     .help = "replay the rows on this capture; give it twice if A and B each have their own"},
    {"policy", 0, "NAME", CLI_TEXT(settings, policy), .names = cli_policy_names,
     .help = "schedule both captures with this policy (default automatic)"},
    {"all", 0, NULL, CLI_FLAG(settings, all),
     .help = "also list what is the same, and every tile that differs"},
    {0},
};

const cli_command cli_diff = {
    .name = "diff",
    .usage = "A B",
    .summary = "compare two captures, rows files or suite results",
    .description =
        "Lists the phases or cases that came, went or changed from A to B, with their program "
        "cycles and bytes. For captures it shows the first transfer that differs in each phase, "
        "and "
        "for rows the first instruction that differs on each tile.\n\n"
        "The exit status is 0 if nothing differs, 1 if something does, and 2 on an error.",
    .examples = "tilesim diff old/model.json new/model.json\n"
                "tilesim diff old-rows.json new-rows.json --capture model.json\n"
                "tilesim diff monday.json tuesday.json --csv",
    .least_operands = 2,
    .most_operands = 2,
    .shared = CLI_CAPTURE | CLI_WIDTHS | CLI_EFFORT | CLI_THREADS | CLI_CSV,
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.policy = "automatic"},
    .run = run,
};
