#include "viz/timeline/describe.h"

#include "sim/base/text.h"
#include "sim/fabric/diagnosis.h"

const char *ts_counted(ts_arena *arena, uint64_t count, const char *noun) {
    return ts_format(arena, "%s %s%s", TS_THOUSANDS(count), noun, ts_plural(count));
}

const char *ts_phase_label(ts_arena *arena, const ts_view *view) {
    const ts_indexed_trace *indexed = view->panes[0];
    const ts_phase *phase = indexed->schedule.phase;
    return phase->iterations > 1 ? ts_format(arena, "phase %u, iteration %u", phase->number,
                                             indexed->trace->iteration)
                                 : ts_format(arena, "phase %u", phase->number);
}

static const char *add_fact(ts_arena *arena, const char *facts, const char *fact) {
    return ts_format(arena, "%s  ·  %s", facts, fact);
}

const char *ts_phase_facts(ts_arena *arena, const ts_view *view) {
    const ts_phase *phase = view->panes[0]->schedule.phase;
    const char *tiles = ts_counted(arena, phase->tile_count, "tile");
    if (view->place_count < phase->tile_count) {
        tiles = ts_format(arena, "%s of %s shown", TS_THOUSANDS(view->place_count), tiles);
    }
    const char *facts =
        add_fact(arena, tiles, ts_counted(arena, phase->transfer_count, "transfer"));
    if (view->order != TS_BY_NUMBER) {
        facts = add_fact(arena, facts,
                         ts_format(arena, "sorted by %s", ts_tile_order_words[view->order]));
    }
    if (view->filter != TS_SHOW_ALL) {
        facts = add_fact(arena, facts,
                         ts_format(arena, "%s only", ts_traffic_filter_words[view->filter]));
    }
    if (phase->iterations > 1) {
        facts = add_fact(arena, facts, ts_counted(arena, phase->iterations, "iteration"));
    }
    if (view->interactive && view->phase_count > 1) {
        facts =
            add_fact(arena, facts,
                     ts_format(arena, "%u of %u phases", view->phase_index + 1, view->phase_count));
    }
    return facts;
}

// " (+120)", or nothing if there is nothing to compare with.
static const char *difference(ts_arena *arena, uint64_t value, uint64_t other, bool compare) {
    if (!compare) {
        return "";
    }
    if (value == other) {
        return " (same)";
    }
    return ts_format(arena, " (%s%s)", value > other ? "+" : "−",
                     TS_THOUSANDS(value > other ? value - other : other - value));
}

static const char *gap_to_bound(ts_arena *arena, uint32_t cycles, uint32_t bound) {
    if (bound == 0) {
        return "";
    }
    if (cycles <= bound) {
        return cycles == bound ? ", at the bound" : ", below the bound";
    }
    if (cycles / bound >= 10) {
        return ts_format(arena, ", %s times the bound", TS_THOUSANDS(cycles / bound));
    }
    return ts_format(arena, ", %.1f%% above the bound", 100.0 * (cycles - bound) / bound);
}

const char *ts_indexed_trace_figures(ts_arena *arena, const ts_indexed_trace *indexed,
                                     const ts_indexed_trace *other) {
    if (!indexed->schedule.rows) {
        return "no rows";
    }
    bool compare = other && other->schedule.rows;
    other = compare ? other : indexed;
    uint32_t cycles = indexed->trace->cycles;
    const ts_row_sizes *sizes = &indexed->sizes;
    return ts_format(
        arena, "%s%s%s  ·  largest row %s%s  ·  all rows %s%s", ts_counted(arena, cycles, "cycle"),
        difference(arena, cycles, other->trace->cycles, compare),
        gap_to_bound(arena, cycles, indexed->schedule.lower_bound),
        ts_counted(arena, sizes->max_row_bytes, "byte"),
        difference(arena, sizes->max_row_bytes, other->sizes.max_row_bytes, compare),
        ts_counted(arena, sizes->total_row_bytes, "byte"),
        difference(arena, sizes->total_row_bytes, other->sizes.total_row_bytes, compare));
}

const char *ts_indexed_trace_alert(ts_arena *arena, const ts_indexed_trace *indexed) {
    const ts_verdict *verdict = &indexed->schedule.verdict;
    const char *first =
        ts_fault_summary(arena, indexed->schedule.phase->number, &verdict->faults[0]);
    if (verdict->total_faults > indexed->fault_count) {
        return ts_format(arena, "First of %s (%s are marked): %s",
                         TS_THOUSANDS(verdict->total_faults), TS_THOUSANDS(indexed->fault_count),
                         first);
    }
    return verdict->total_faults > 1
               ? ts_format(arena, "First of %s: %s", TS_THOUSANDS(verdict->total_faults), first)
               : first;
}

const char *ts_peer_label(ts_arena *arena, const ts_indexed_trace *indexed, ts_bar_id bar) {
    const ts_trace *trace = indexed->trace;
    const ts_trace_send *send = &trace->sends[ts_bar_send(&indexed->bars, bar)];
    switch (bar.track) {
    case TS_TRACK_LENDS:
        return ts_format(arena, "lent to %u", send->tile);
    case TS_TRACK_WRITES:
        return ts_format(arena, "from %u", send->tile);
    case TS_TRACK_SENDS:
        break;
    }
    if (send->receivers == 1) {
        return ts_format(arena, "to %u", trace->writes[trace->links[send->first_link]].tile);
    }
    return send->receivers == 0 ? "to no tile" : ts_format(arena, "to %u tiles", send->receivers);
}

const char *ts_control_label(ts_arena *arena, const ts_trace_control *control) {
    const char *name = ts_control_name(control->kind);
    switch (control->kind) {
    case TS_CONTROL_POINTER:
        return ts_format(arena, "%s 0x%x", name, control->value);
    case TS_CONTROL_MUX:
    case TS_CONTROL_PAIR_MUX:
    case TS_CONTROL_FORMAT:
        break;
    }
    return control->value == TS_NONE ? ts_format(arena, "%s none", name)
                                     : ts_format(arena, "%s %u", name, control->value);
}

uint32_t ts_item_address(const ts_indexed_trace *indexed, ts_bar_id bar, uint32_t cycle) {
    const ts_trace_send *send = &indexed->trace->sends[ts_bar_send(&indexed->bars, bar)];
    uint32_t first = bar.track == TS_TRACK_WRITES  ? indexed->trace->writes[bar.index].address
                     : bar.track == TS_TRACK_SENDS ? send->address
                                                   : TS_NONE;
    uint32_t items_before = cycle - ts_bar_of(&indexed->bars, bar)->start;
    return first == TS_NONE ? TS_NONE : first + items_before * ts_item_bytes(send->width);
}
