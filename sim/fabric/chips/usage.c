#include "sim/fabric/chips/usage.h"

#include "sim/base/string_builder.h"
#include "sim/base/text.h"

enum {
    LISTED_STEPS = 8,
    CARRIERS_ON_A_LINE = 2,
};

static void add_split(ts_string_builder *text, const ts_chips_usage *usage) {
    ts_append(text, "one iteration: %s cycles = %s exchange (exact) + %s sync",
              TS_THOUSANDS(usage->steps[usage->step_count - 1].end),
              TS_THOUSANDS(usage->cycles[TS_STEP_EXCHANGE]), TS_THOUSANDS(usage->sync_cycles));
    ts_append(text, " + %s link + %s host (modelled)\n", TS_THOUSANDS(usage->cycles[TS_STEP_LINK]),
              TS_THOUSANDS(usage->cycles[TS_STEP_HOST]));
}

static void add_steps(ts_string_builder *text, const ts_chips_usage *usage) {
    ts_append(text, "steps, each by its slowest chip:");
    for (uint32_t i = 0; i < TS_MIN(usage->step_count, LISTED_STEPS); i++) {
        const ts_chips_step *step = &usage->steps[i];
        ts_append(text, "%s %s %s (chip %u)", i ? "," : "", ts_step_kind_name(step->kind),
                  TS_THOUSANDS(step->end - step->cycle), step->slowest_chip);
    }
    if (usage->step_count > LISTED_STEPS) {
        ts_append(text, ", and %s more", TS_THOUSANDS(usage->step_count - LISTED_STEPS));
    }
    ts_append(text, "\n");
}

static void add_carriers(ts_string_builder *text, const ts_chips_usage *usage) {
    uint32_t listed = 0;
    for (uint32_t i = 0; i < usage->carrier_count; i++) {
        const ts_link_use *use = &usage->carriers[i];
        ts_step_kind kind = use->kind == TS_CARRIER_HOST ? TS_STEP_HOST : TS_STEP_LINK;
        if (use->words) {
            ts_append(text, "%s%s: %s word%s, busy for %.0f%% of the %s time",
                      listed % CARRIERS_ON_A_LINE ? "; " : "", use->name, TS_THOUSANDS(use->words),
                      ts_plural(use->words), 100.0 * (double)use->busy / usage->cycles[kind],
                      ts_step_kind_name(kind));
            ts_append(text, "%s", ++listed % CARRIERS_ON_A_LINE ? "" : "\n");
        }
    }
    ts_append(text, "%s", listed % CARRIERS_ON_A_LINE ? "\n" : "");
}

static void add_cut(ts_string_builder *text, ts_ring_cut cut) {
    const char *chips =
        cut.first_chip == cut.last_chip
            ? ts_format(text->arena, "chip %u", cut.first_chip)
            : ts_format(text->arena, "chips %u to %u", cut.first_chip, cut.last_chip);
    ts_append(text,
              "the busiest cut has %s word%s leaving %s, so the links need at least %s cycles\n",
              TS_THOUSANDS(cut.words), ts_plural(cut.words), chips, TS_THOUSANDS(cut.cycles));
}

const char *ts_chips_usage_text(ts_arena *arena, const ts_chips_usage *usage) {
    if (!usage->step_count) {
        return NULL;
    }
    ts_string_builder text = {.arena = arena};
    add_split(&text, usage);
    add_steps(&text, usage);
    add_carriers(&text, usage);
    if (usage->cut.words) {
        add_cut(&text, usage->cut);
    }
    return ts_built(&text);
}
