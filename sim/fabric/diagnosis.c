#include "sim/fabric/diagnosis.h"

#include "sim/base/text.h"
#include "sim/fabric/listing.h"

enum {
    MOST_CLASHES_LISTED = 100
};

static const char *tile_name(ts_arena *arena, uint32_t tile) {
    return tile == TS_HOST ? "the host" : ts_format(arena, "tile %u", tile);
}

static const char *place_name(ts_arena *arena, ts_destination place) {
    return ts_format(arena, "%s, 0x%x", tile_name(arena, place.tile), place.address);
}

const char *ts_fault_summary(ts_arena *arena, uint32_t phase_number, const ts_fault *fault) {
    ts_string_builder line = {.arena = arena};
    ts_append(&line, "%s: phase %u", ts_rule_name(fault->rule), phase_number);
    if (fault->iteration != TS_NONE) {
        ts_append(&line, ", iteration %u", fault->iteration);
    } else if (fault->tile != TS_NONE) {
        ts_append(&line, ", iteration 0 (and every other)");
    }
    if (fault->tile != TS_NONE) {
        ts_append(&line, ", %s", tile_name(arena, fault->tile));
    }
    if (fault->cycle != TS_NONE) {
        ts_append(&line, ", cycle %u", fault->cycle);
    }
    ts_append(&line, ": %s", fault->cause);
    return ts_built(&line);
}

static void add_transfer(ts_string_builder *to, const ts_phase *phase, const ts_fault *fault) {
    const ts_transfer *transfer = &phase->transfers[fault->transfer];
    const ts_destination *all = ts_destinations(phase, transfer);
    const ts_destination *shown = all;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        shown = all[i].tile == fault->tile ? &all[i] : shown;
    }
    ts_append(to, "  transfer %u: %u word%s from %s, to %s", fault->transfer, transfer->words,
              ts_plural(transfer->words),
              place_name(to->arena, ts_named_place(phase, transfer->source,
                                                   ts_source_address(phase, transfer,
                                                                     ts_fault_iteration(fault)))),
              place_name(to->arena, ts_named_place(phase, shown->tile, shown->address)));
    uint32_t others = transfer->destination_count - 1;
    if (others) {
        ts_append(to, ", and %u other tile%s", others, ts_plural(others));
    }
    ts_append(to, "\n");
}

static void add_origin(ts_string_builder *to, const ts_machine *machine, const char *label,
                       ts_origin origin) {
    ts_append(to, "  %-10s %s, ", label, tile_name(to->arena, origin.tile));
    if (origin.tile == TS_HOST || ts_in_memory(machine, origin.address, TS_WORD_BYTES)) {
        ts_append(to, "0x%x", origin.address);
    } else {
        ts_append(to, "by a read from a bad address");
    }
}

static void add_memory(ts_string_builder *to, const ts_machine *machine, const ts_fault *fault) {
    if (fault->address != TS_NONE) {
        ts_append(to, "  %-10s %s", "at",
                  place_name(to->arena, (ts_destination){fault->tile, fault->address}));
        if (fault->words != TS_NONE && fault->words > 1) {
            ts_append(to, " (the first of %s words)", TS_THOUSANDS(fault->words));
        }
        ts_append(to, "\n");
    }
    if (fault->expected.tile != TS_NONE) {
        add_origin(to, machine, "should be", fault->expected);
        ts_append(to, "\n");
    }
    if (fault->actual.tile != TS_NONE) {
        add_origin(to, machine, "came from", fault->actual);
        ts_append(to, "%s%s\n", fault->relation ? ": " : "",
                  fault->relation ? fault->relation : "");
    }
}

const char *ts_fault_diagnosis(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               const ts_rows *rows, const ts_fault *fault) {
    ts_string_builder lines = {.arena = arena};
    ts_fault named = ts_fault_named(phase, fault);
    ts_append(&lines, "%s\n", ts_fault_summary(arena, phase->number, &named));
    if (fault->transfer < phase->transfer_count) {
        add_transfer(&lines, phase, fault);
    }
    add_memory(&lines, machine, &named);
    if (rows && named.tile != TS_HOST) {
        ts_show_fault_rows(&lines, machine, ts_phase_fabric(machine, phase), rows, fault);
    }
    return ts_built(&lines);
}

static void add_counts(ts_string_builder *to, const ts_verdict *verdict) {
    uint64_t rest = verdict->total_faults - 1;
    const char *separator = ": ";
    ts_append(to, "%s more fault%s", TS_THOUSANDS(rest), ts_plural(rest));
    for (uint32_t rule = 0; rule < TS_RULE_COUNT; rule++) {
        uint64_t count = verdict->rule_faults[rule] - (rule == verdict->faults[0].rule);
        if (count) {
            ts_append(to, "%s%s %s", separator, TS_THOUSANDS(count), ts_rule_name(rule));
            separator = ", ";
        }
    }
    ts_append(to, "\n");
}

const char *ts_verdict_diagnosis(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                 const ts_rows *rows, const ts_verdict *verdict) {
    if (verdict->fault_count == 0) {
        return "";
    }
    ts_string_builder lines = {.arena = arena};
    ts_append(&lines, "%s", ts_fault_diagnosis(arena, machine, phase, rows, &verdict->faults[0]));
    if (verdict->total_faults > 1) {
        add_counts(&lines, verdict);
    }
    ts_rule_set shown = ts_rule_bit(verdict->faults[0].rule);
    for (uint32_t i = 1; i < verdict->fault_count; i++) {
        const ts_fault *fault = &verdict->faults[i];
        // Clashes do not follow from each other: each needs mending.
        bool is_clash = fault->rule == TS_RULE_UNENCODABLE && i < MOST_CLASHES_LISTED;
        if (shown & ts_rule_bit(fault->rule) && !is_clash) {
            continue;
        }
        shown |= ts_rule_bit(fault->rule);
        // Whoever gave samples asked about them, so they get their details even as a consequence.
        if (fault->rule == TS_RULE_SAMPLE_MISMATCH) {
            ts_append(&lines, "%s", ts_fault_diagnosis(arena, machine, phase, NULL, fault));
        } else {
            ts_fault named = ts_fault_named(phase, fault);
            ts_append(&lines, "%s\n", ts_fault_summary(arena, phase->number, &named));
        }
    }
    if (verdict->rule_faults[TS_RULE_UNENCODABLE] > MOST_CLASHES_LISTED) {
        ts_append(&lines, "These are the first %d clashes; --faults FILE lists them all.\n",
                  MOST_CLASHES_LISTED);
    }
    return ts_built(&lines);
}
