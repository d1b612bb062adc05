// The options that several commands take.
#include "sim/base/pipeline.h"
#include "tools/cli/source.h"
#include "tools/cli/table.h"

const char *cli_policy_names(uint32_t index) {
    if (index < TS_STANDARD_POLICIES) {
        return ts_standard_policy(index);
    }
    return index == TS_STANDARD_POLICIES ? "best" : NULL;
}

static const char *widths_names(uint32_t index) {
    return index <= TS_WIDTHS_AUTO ? ts_widths_name((ts_widths)index) : NULL;
}

static const char capture[] = "Capture";
static const char schedule[] = "Schedule";
static const char machine[] = "Machine";
static const char general[] = "General";

static const struct {
    uint32_t bit;
    const char *title;
    cli_option option;
} shared_options[] = {
    {CLI_PHASES,
     capture,
     {"phase", 0, "LIST", CLI_SELECTION(cli_context, read.phases),
      .help = "only these phases, as in 3,7,9-12; repeatable (default all)"}},
    {CLI_TILES,
     capture,
     {"tiles", 0, "N", CLI_U32(cli_context, read.tile_count, 1, TS_TILE_LIMIT),
      .help = "the number of tiles, instead of what the file gives or implies"}},
    {CLI_TILES,
     capture,
     {"scale-bytes", 0, "X", CLI_REAL(cli_context, read.scale_bytes),
      .help = "multiply all sizes in a traffic list or matrix"}},
    {CLI_POLICY,
     schedule,
     {"policy", 0, "NAME", CLI_TEXT(cli_context, source.policy), .names = cli_policy_names,
      .help = "automatic (the default), combined, directional, remaining-combined, "
              "remaining-directional, stream-N, balanced-N or best; routed machines have fewer, "
              "and packet networks also rotated and farthest-first"}},
    {CLI_WIDTHS,
     schedule,
     {"widths", 0, "WIDTHS", CLI_CHOICE(cli_context, source.widths, widths_names),
      .help = "captured (the default), ordinary, paired (all that can be) or auto (the policy "
              "chooses; the default for best)"}},
    {CLI_EFFORT,
     schedule,
     {"effort", 0, "STEPS", CLI_U32(cli_context, source.effort, 0, UINT32_MAX),
      .help = "how long best searches, in steps, so that results repeat"}},
    {CLI_POLICY,
     schedule,
     {"max-row-bytes", 0, "N", CLI_U32(cli_context, source.max_row_bytes, 1, UINT32_MAX),
      .help = "fail a phase that has a larger row; best searches within this limit"}},
    {CLI_POLICY,
     schedule,
     {"proven", 0, NULL, CLI_FLAG(cli_context, source.proven),
      .help = "schedule only with patterns that are known to run on an IPU21, and call rows that "
              "use others untested"}},
    {CLI_POLICY,
     schedule,
     {"rows", 0, "FILE", CLI_TEXT(cli_context, source.rows),
      .help = "take encoded rows from a JSON or CSV file"}},
    {CLI_POLICY,
     schedule,
     {"relocate", 0, NULL, CLI_FLAG(cli_context, source.relocate),
      .help = "derive Repeat patches for rows that were written for iteration 0"}},
    {CLI_POLICY,
     schedule,
     {"schedule", 0, "FILE", CLI_TEXT(cli_context, source.schedule),
      .help = "take start times, or only an order, from a timing CSV"}},
    {CLI_POLICY,
     schedule,
     {"plugin", 0, "LIB", CLI_TEXT(cli_context, source.plugin), .takes_pairs = true,
      .help = "schedule with a plugin; its key=value options follow, after commas or spaces"}},
    {CLI_MACHINE,
     machine,
     {"machine", 0, "SPEC", CLI_TEXT(cli_context, machine_spec),
      .help = "a preset with its settings, as in ipu21,extra_latency=10 or tdm-mesh:8x8, or a "
              "machine file; see 'tilesim machine' (default ipu21, or what the input describes)"}},
    {CLI_BUDGET,
     machine,
     {"budget", 0, "BYTES", CLI_U32(cli_context, machine.row_budget, 0, UINT32_MAX),
      .help = "storage for all of a tile's rows (default 81920)"}},
    {CLI_CLOCK,
     machine,
     {"clock-mhz", 0, "N", CLI_U32(cli_context, machine.clock_mhz, 1, 1000000),
      .help = "the clock that turns cycles into time (default 1500)"}},
    {CLI_BARRIER,
     machine,
     {"sync-cycles", 0, "N", CLI_U32(cli_context, machine.sync_cycles, 0, 1000000),
      .help = "from the last tile's arrival at a barrier to cycle 0 (default 270)"}},
    {CLI_BARRIER,
     machine,
     {"patch-cycles", 0, "N", CLI_U32(cli_context, machine.patch_cycles, 0, 1000000),
      .help = "to patch one row word before a barrier (default 54)"}},
    {CLI_CSV,
     general,
     {"csv", 0, NULL, CLI_FLAG(cli_context, csv),
      .help = "print the result as CSV, and nothing else on standard output"}},
    {CLI_STRICT | CLI_PHASES,
     general,
     {"strict", 0, NULL, CLI_FLAG(cli_context, strict),
      .help = "count untested as failure, and refuse input that is probably a mistake, such as a "
              "misspelt column"}},
    {CLI_THREADS,
     general,
     {"threads", 0, "N", CLI_U32(cli_context, threads, 1, TS_MAX_THREADS),
      .help = "how many to use (default all cores); results never depend on it"}},
};

static void add_group(ts_arena *arena, cli_entries *entries, cli_group group) {
    for (const cli_option *option = group.options; option && option->name; option++) {
        *TS_PUSH(arena, entries) = (cli_entry){option, group.title, false, group.offset};
    }
}

cli_entries cli_entries_of(ts_arena *arena, const cli_command *command) {
    cli_entries entries = {0};
    add_group(arena, &entries, (cli_group){"Options", command->options, 0});
    for (const cli_group *group = command->groups; group && group->options; group++) {
        add_group(arena, &entries, *group);
    }
    for (size_t i = 0; i < TS_COUNT(shared_options); i++) {
        if (command->shared & shared_options[i].bit) {
            *TS_PUSH(arena, &entries) =
                (cli_entry){&shared_options[i].option, shared_options[i].title, true, 0};
        }
    }
    return entries;
}
