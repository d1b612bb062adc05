#include "tools/frontier/choices.h"

#include "sched/run/sweep/configurations.h"
#include "sim/io/number.h"
#include "tools/cli/source.h"
#include "tools/frontier/inputs.h"
#include "tools/frontier/words.h"

#include <string.h>

// Takes the text up to the next comma off a list, which becomes NULL at its end.
static const char *next_item(ts_arena *arena, const char **list) {
    const char *item = *list;
    size_t length = strcspn(item, ",");
    *list = item[length] ? item + length + 1 : NULL;
    return ts_format(arena, "%.*s", (int)length, item);
}

static bool parse_policies(ts_arena *arena, const cli_option *option, const char *text, void *field,
                           ts_error *error) {
    (void)option;
    cli_texts *names = field;
    while (text != NULL) {
        const char *name = next_item(arena, &text);
        ts_policy policy;
        if (!ts_policy_find(arena, name, &policy, error)) {
            return false;
        }
        *TS_PUSH(arena, names) = name;
    }
    return true;
}

static bool parse_words(ts_arena *arena, const cli_option *option, const char *text, void *field,
                        ts_error *error) {
    (void)option;
    ts_indices *words = field;
    while (text != NULL) {
        uint64_t number;
        if (!ts_parse_whole(ts_bytes_of(next_item(arena, &text)), false, 1, UINT32_MAX, &number,
                            error)) {
            return false;
        }
        *TS_PUSH(arena, words) = (uint32_t)number;
    }
    return true;
}

static const char *widths_name(uint32_t index) {
    return index <= TS_WIDTHS_AUTO ? ts_widths_name((ts_widths)index) : NULL;
}

const cli_option frontier_choice_options[] = {
    {"policy", 0, "NAME", CLI_FIELD(frontier_choices, policies, parse_policies), .repeatable = true,
     .names = cli_policy_names,
     .help = "try these policies, and not the standard ones; repeat it, or list them with commas"},
    {"words", 0, "N", CLI_FIELD(frontier_choices, words, parse_words), .repeatable = true,
     .help = "try stream-N and balanced-N for these N, and not for the standard seven"},
    {"widths", 0, "WIDTHS", CLI_CHOICE(frontier_choices, widths, widths_name),
     .help = "try only captured, ordinary, paired or auto widths (default ordinary and paired)"},
    {"best", 0, NULL, CLI_FLAG(frontier_choices, best),
     .help = "add what `best` finds across the range of row budgets"},
    {"plugin", 0, "LIB", CLI_TEXTS(frontier_choices, plugins), .takes_pairs = true,
     .help = "add a plugin, whose key=value options may follow; repeatable"},
    {"rows", 0, "FILE", CLI_TEXTS(frontier_choices, rows), .help = "add given rows; repeatable"},
    {"relocate", 0, NULL, CLI_FLAG(frontier_choices, relocate),
     .help = "derive Repeat patches for the given rows"},
    {"schedule", 0, "FILE", CLI_TEXTS(frontier_choices, schedules),
     .help = "add a timing CSV; repeatable"},
    {0},
};

typedef struct {
    const cli_context *cli;
    ts_arena *arena;
    ts_manifest *manifest;
    ts_widths widths;
    TS_VECTOR(ts_sweep_configuration) chosen;
} choice_state;

static bool same_name(const ts_sweep_configuration *a, const ts_sweep_configuration *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->settings, b->settings) == 0 &&
           a->source.policy.widths == b->source.policy.widths && a->trades == b->trades;
}

static const ts_sweep_configuration *namesake(const choice_state *chooser,
                                              const ts_sweep_configuration *configuration) {
    for (uint32_t i = 0; i < chooser->chosen.count; i++) {
        if (same_name(&chooser->chosen.items[i], configuration)) {
            return &chooser->chosen.items[i];
        }
    }
    return NULL;
}

// What is asked for twice is measured once. Two plugins of one name are told apart by their files.
static void add_at(choice_state *chooser, ts_sweep_configuration configuration, ts_widths widths) {
    ts_source_set_widths(&configuration.source, widths);
    configuration.options =
        ts_format(chooser->arena, "%s --widths %s", configuration.options, ts_widths_name(widths));
    const ts_sweep_configuration *other = namesake(chooser, &configuration);
    if (other != NULL && configuration.source.library != NULL &&
        strcmp(other->options, configuration.options) != 0) {
        configuration.name = frontier_name(chooser->arena, configuration.source.library);
        other = namesake(chooser, &configuration);
    }
    if (other == NULL) {
        *TS_PUSH(chooser->arena, &chooser->chosen) = configuration;
    }
}

static ts_widths widths_or(const choice_state *chooser, ts_widths usual) {
    return cli_given(chooser->cli, "widths") ? chooser->widths : usual;
}

static void add_at_both_widths(choice_state *chooser, ts_sweep_configuration configuration) {
    add_at(chooser, configuration, widths_or(chooser, TS_WIDTHS_ORDINARY));
    if (!cli_given(chooser->cli, "widths") && chooser->cli->machine.ipu21.pairing) {
        configuration.needs_pairable = true;
        add_at(chooser, configuration, TS_WIDTHS_PAIRED);
    }
}

typedef enum {
    IF_OFFERED, // by the machine's scheduler
    NAMED,      // by the user, so it is an error if the machine lacks it
    WITH_TRADES,
} request;

static bool add_policy(choice_state *chooser, const char *name, request how, ts_error *error) {
    ts_sweep_configuration added = {
        .settings = "", .trades = how == WITH_TRADES, .optional = how == IF_OFFERED};
    ts_policy *policy = &added.source.policy;
    if (!ts_source_policy(chooser->arena, name, &added.source, error)) {
        return false;
    }
    const ts_machine *machine = &chooser->cli->machine;
    if (!ts_fabric_offers(machine->fabric, policy)) {
        return added.optional ||
               TS_FAIL(error, "%s has no policy '%s'", machine->name, policy->name);
    }
    added.name = policy->name;
    added.options = ts_format(chooser->arena, "--policy %s", policy->name);
    if (strcmp(policy->family, "best") != 0) {
        add_at_both_widths(chooser, added);
        return true;
    }
    if (cli_given(chooser->cli, "effort")) {
        policy->effort = chooser->cli->source.effort;
        added.settings = ts_format(chooser->arena, "effort=%u", policy->effort);
        added.options = ts_format(chooser->arena, "%s --effort %u", added.options, policy->effort);
    }
    add_at(chooser, added, widths_or(chooser, policy->widths));
    return true;
}

static bool add_standard(choice_state *chooser, bool with_waves, ts_error *error) {
    ts_policy_names names = ts_standard_policies_of(chooser->arena, chooser->cli->machine.fabric);
    for (uint32_t i = 0; i < names.count; i++) {
        ts_policy policy;
        if (!ts_policy_find(chooser->arena, names.items[i], &policy, error) ||
            ((with_waves || policy.wave_words == 0) &&
             !add_policy(chooser, policy.name, IF_OFFERED, error))) {
            return false;
        }
    }
    return true;
}

static bool add_policies(choice_state *chooser, const frontier_choices *choices, ts_error *error) {
    bool added =
        choices->policies.count > 0 || add_standard(chooser, choices->words.count == 0, error);
    for (uint32_t i = 0; added && i < choices->policies.count; i++) {
        added = add_policy(chooser, choices->policies.items[i], NAMED, error);
    }
    for (uint32_t i = 0; added && i < choices->words.count; i++) {
        uint32_t words = choices->words.items[i];
        added =
            add_policy(chooser, ts_format(chooser->arena, "stream-%u", words), IF_OFFERED, error) &&
            add_policy(chooser, ts_format(chooser->arena, "balanced-%u", words), NAMED, error);
    }
    return added && (!choices->best || add_policy(chooser, "best", WITH_TRADES, error));
}

static bool add_plugin(choice_state *chooser, const char *text, ts_error *error) {
    ts_arena *arena = chooser->arena;
    ts_sweep_configuration added = {.settings = ""};
    const char *readable;
    if (!ts_source_plugin(arena, text, &added.source, error) ||
        !frontier_add_input(arena, chooser->manifest, added.source.library, &readable, error)) {
        return false;
    }
    const ts_policy *policy = &added.source.policy;
    for (uint32_t i = 0; i < policy->option_count; i++) {
        added.settings =
            frontier_join(arena, added.settings, " ", frontier_name(arena, policy->options[i]));
    }
    added.name = frontier_name(arena, policy->name);
    added.options = ts_format(arena, "--plugin %s", frontier_quote(arena, text));
    add_at_both_widths(chooser, added);
    return true;
}

static bool add_file(choice_state *chooser, ts_source_kind kind, const char *path, bool relocate,
                     ts_error *error) {
    ts_arena *arena = chooser->arena;
    bool rows = kind == TS_SOURCE_ROWS;
    ts_sweep_configuration added = {
        .source = {.kind = kind, .relocate = relocate},
        .name = frontier_name(arena, path),
        .settings = relocate ? "relocated" : "",
        .options = ts_format(arena, "--%s %s%s", rows ? "rows" : "schedule",
                             frontier_quote(arena, path), relocate ? " --relocate" : ""),
    };
    if (!frontier_add_input(arena, chooser->manifest, path, &added.source.name, error)) {
        return false;
    }
    // Rows may use any width, so only the bound for all widths holds for them.
    add_at(chooser, added, rows ? TS_WIDTHS_AUTO : widths_or(chooser, TS_WIDTHS_CAPTURED));
    return true;
}

static bool check_options(const choice_state *chooser, const frontier_choices *choices,
                          ts_error *error) {
    bool searches = false;
    for (uint32_t i = 0; i < chooser->chosen.count; i++) {
        const char *family = chooser->chosen.items[i].source.policy.family;
        searches = searches || (family != NULL && strcmp(family, "best") == 0);
    }
    if (cli_given(chooser->cli, "effort") && !searches) {
        return TS_FAIL(error, "--effort works on the search: give --best");
    }
    return !choices->relocate || choices->rows.count > 0 ||
           TS_FAIL(error, "--relocate works on rows: give --rows FILE");
}

bool frontier_choose(const cli_context *cli, const frontier_choices *choices, ts_sweep *sweep,
                     ts_error *error) {
    choice_state chooser = {
        .cli = cli, .arena = cli->arena, .manifest = &sweep->manifest, .widths = choices->widths};
    bool added = add_policies(&chooser, choices, error);
    for (uint32_t i = 0; added && i < choices->plugins.count; i++) {
        added = add_plugin(&chooser, choices->plugins.items[i], error);
    }
    for (uint32_t i = 0; added && i < choices->rows.count; i++) {
        added =
            add_file(&chooser, TS_SOURCE_ROWS, choices->rows.items[i], choices->relocate, error);
    }
    for (uint32_t i = 0; added && i < choices->schedules.count; i++) {
        added = add_file(&chooser, TS_SOURCE_TIMING, choices->schedules.items[i], false, error);
    }
    sweep->configurations = chooser.chosen.items;
    sweep->configuration_count = chooser.chosen.count;
    return added && check_options(&chooser, choices, error);
}
