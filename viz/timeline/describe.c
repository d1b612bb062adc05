#include "viz/timeline/describe.h"

#include "sim/base/text.h"
#include "sim/fabric/diagnosis.h"

#include <string.h>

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
    const char *tiles = ts_counted(arena, ts_real_tile_count(phase), "tile");
    if (view->place_count < ts_real_tile_count(phase)) {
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
    if (view->end_count > 0) {
        facts = add_fact(arena, facts, "the fault's tiles are moved together");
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

ts_totals ts_view_totals(const ts_view *view, uint32_t pane) {
    if (view->phases) {
        return ts_totals_of(view->phases, view->phase_count, pane);
    }
    ts_phase_summary only = {.judged = true,
                             .panes[0] = ts_phase_result_of(&view->panes[pane]->schedule)};
    return ts_totals_of(&only, 1, 0);
}

const char *ts_program_figures(ts_arena *arena, const ts_view *view, uint32_t pane) {
    const ts_shown_schedule *schedule = &view->panes[pane]->schedule;
    ts_totals totals = ts_view_totals(view, pane);
    ts_totals first = ts_view_totals(view, 0);
    uint32_t count = view->phase_count;
    if (totals.failed > 0) {
        return count == 1 ? ""
                          : ts_format(arena, "%u of %u phases fail%s", totals.failed, count,
                                      totals.failed == 1 ? "s" : "");
    }
    if (totals.judged < count) {
        return ts_format(arena, "%u of %u phases are judged so far", totals.judged, count);
    }
    const char *text =
        ts_format(arena, "%s%s",
                  ts_counted(arena, totals.cycles,
                             totals.modelled ? "modelled program cycle" : "program cycle"),
                  difference(arena, totals.cycles, first.cycles, pane > 0 && first.failed == 0));
    if (count == 1) {
        return ts_format(arena, "%s in this phase", text);
    }
    return ts_format(arena, "%s in %s %u phases, %.1f%% of them in this one", text,
                     view->some_phases ? "the selected" : "all", count,
                     100.0 * (double)ts_program_cycles(&schedule->verdict) /
                         (double)TS_MAX(totals.cycles, 1));
}

static const char *length_text(ts_arena *arena, const ts_view *view, uint32_t pane, bool compare) {
    const ts_shown_schedule *schedule = &view->panes[pane]->schedule;
    const ts_verdict *verdict = &schedule->verdict;
    const ts_verdict *other = &view->panes[0]->schedule.verdict;
    uint32_t cycles = view->panes[pane]->trace->cycles;
    bool failed = verdict->status == TS_FAILED;
    bool on_period = ts_bound_is_on_period(schedule);
    uint32_t bound = failed ? 0 : ts_view_bound(view, pane);
    const char *text = ts_format(
        arena, "%s%s%s%s%s",
        ts_counted(arena, cycles, verdict->modelled ? "modelled cycle" : "cycle"),
        difference(arena, cycles, view->panes[0]->trace->cycles, compare),
        schedule->phase->iterations > 1 ? " an iteration" : "", failed ? " of failing rows" : "",
        gap_to_bound(arena, cycles, on_period ? 0 : bound));
    if (verdict->period > 0) {
        text = add_fact(arena, text,
                        ts_format(arena, "period %s%s%s", TS_THOUSANDS(verdict->period),
                                  difference(arena, verdict->period, other->period,
                                             compare && other->period > 0),
                                  gap_to_bound(arena, verdict->period, on_period ? bound : 0)));
    }
    if (schedule->phase->measured_cycles > 0) {
        text = add_fact(
            arena, text,
            ts_format(arena, "%s measured", TS_THOUSANDS(schedule->phase->measured_cycles)));
    }
    return text;
}

const char *ts_phase_figures(ts_arena *arena, const ts_view *view, uint32_t pane) {
    const ts_indexed_trace *indexed = view->panes[pane];
    const ts_indexed_trace *other = view->panes[0];
    if (!indexed->schedule.rows) {
        return "no rows";
    }
    if (indexed->schedule.verdict.rules & ts_rule_bit(TS_RULE_UNENCODABLE)) {
        return "not all of it can be encoded: the pieces that clash are left out";
    }
    bool compare = pane > 0 && indexed->schedule.verdict.status != TS_FAILED &&
                   other->schedule.verdict.status != TS_FAILED;
    const ts_row_sizes *sizes = &indexed->sizes;
    return ts_format(
        arena, "%s  ·  largest row %s%s  ·  all rows %s%s", length_text(arena, view, pane, compare),
        ts_counted(arena, sizes->max_row_bytes, "byte"),
        difference(arena, sizes->max_row_bytes, other->sizes.max_row_bytes, compare),
        ts_counted(arena, sizes->total_row_bytes, "byte"),
        difference(arena, sizes->total_row_bytes, other->sizes.total_row_bytes, compare));
}

const char *ts_indexed_trace_alert(ts_arena *arena, const ts_indexed_trace *indexed) {
    const ts_verdict *verdict = &indexed->schedule.verdict;
    const char *first =
        ts_fault_summary(arena, indexed->schedule.phase->number, &verdict->faults[0]);
    if (ts_cause_count(&indexed->schedule) > 0) {
        const char *cause = ts_cause_text(arena, indexed, 0);
        return ts_format(arena, "%.*s", (int)strcspn(cause, "\n"), cause);
    }
    if (verdict->total_faults > indexed->fault_count) {
        return ts_format(arena, "First of %s (%s are marked): %s",
                         TS_THOUSANDS(verdict->total_faults), TS_THOUSANDS(indexed->fault_count),
                         first);
    }
    return verdict->total_faults > 1
               ? ts_format(arena, "First of %s: %s", TS_THOUSANDS(verdict->total_faults), first)
               : first;
}

const char *ts_tile_label(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t tile) {
    const ts_grid *grid = &indexed->schedule.machine->grid;
    const ts_stream_tile *stream = ts_stream_tile_at(indexed->schedule.phase, tile);
    if (stream) {
        return stream->output ? "host output" : "host input";
    }
    return grid->width > 0 ? ts_format(arena, "tile %u (%u,%u)", tile, ts_grid_x(grid, tile),
                                       ts_grid_y(grid, tile))
                           : ts_format(arena, "tile %u", tile);
}

const char *ts_cycles_text(ts_arena *arena, ts_interval cycles) {
    return cycles.end - cycles.first == 1
               ? ts_format(arena, "cycle %s", TS_THOUSANDS(cycles.first))
               : ts_format(arena, "cycles %s to %s", TS_THOUSANDS(cycles.first),
                           TS_THOUSANDS(cycles.end - 1));
}

const ts_trace_step *ts_step_at(const ts_indexed_trace *indexed, uint32_t cycle) {
    const ts_network_trace *network = indexed->trace->network;
    for (uint32_t i = 0; network && i < network->step_count; i++) {
        if (cycle >= network->steps[i].cycle && cycle < network->steps[i].end) {
            return &network->steps[i];
        }
    }
    return NULL;
}

static const char *short_name(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t tile) {
    return ts_stream_tile_at(indexed->schedule.phase, tile) ? "host" : ts_format(arena, "%u", tile);
}

const char *ts_peer_label(ts_arena *arena, const ts_indexed_trace *indexed, ts_bar_id bar) {
    const ts_trace *trace = indexed->trace;
    const ts_trace_send *send = &trace->sends[ts_bar_send(&indexed->bars, bar)];
    switch (bar.track) {
    case TS_TRACK_LENDS:
        return ts_format(arena, "lent to %u", send->tile);
    case TS_TRACK_WRITES:
        return ts_format(arena, "from %s", short_name(arena, indexed, send->tile));
    case TS_TRACK_SENDS:
        break;
    }
    if (send->receivers == 1) {
        return ts_format(
            arena, "to %s",
            short_name(arena, indexed, trace->writes[trace->links[send->first_link]].tile));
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
    const ts_bar *run = ts_bar_of(&indexed->bars, bar);
    uint32_t items_before = (uint32_t)((uint64_t)(cycle - run->start) *
                                       ts_bar_items(&indexed->bars, bar) / (run->end - run->start));
    return first == TS_NONE ? TS_NONE : first + items_before * ts_item_bytes(send->width);
}
