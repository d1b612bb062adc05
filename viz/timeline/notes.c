#include "viz/timeline/notes.h"

#include "sim/base/text.h"
#include "sim/fabric/listing.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/hit.h"

#include <inttypes.h>
#include <math.h>

enum {
    TOOLTIP_DESTINATIONS = 4,
    PANEL_DESTINATIONS = 8,
    INSTRUCTIONS_BEFORE = 3,
    LISTED_INSTRUCTIONS = 9,
};

ts_note_line *ts_add_note(ts_note_writer *w, ts_note_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ts_vformat(w->arena, format, arguments);
    va_end(arguments);
    *TS_PUSH(w->arena, &w->notes) = (ts_note_line){.style = style, .text = text};
    return &w->notes.items[w->notes.count - 1];
}

void ts_add_share(ts_note_writer *w, uint32_t cycles, uint32_t whole, const char *what) {
    ts_note_line *line = ts_add_note(w, TS_NOTE_SHARE, "%s", what);
    line->margin = ts_format(w->arena, "%s", TS_THOUSANDS(cycles));
    line->share = (double)cycles / TS_MAX(whole, 1);
}

// "tile 3 at 0x60000", or "the host at offset 0x40"
static const char *place_text(const ts_note_writer *w, uint32_t tile, uint32_t address) {
    ts_destination place = ts_named_place(w->indexed->schedule.phase, tile, address);
    return place.tile == TS_HOST ? ts_format(w->arena, "the host at offset 0x%x", place.address)
                                 : ts_format(w->arena, "tile %u at 0x%x", tile, address);
}

static void note_destination(ts_note_writer *w, const ts_destination *destination) {
    ts_add_note(w, TS_NOTE_TEXT, "to %s", place_text(w, destination->tile, destination->address));
}

// A destination on `tile` comes first, however long the list is.
static void note_transfer(ts_note_writer *w, uint32_t index, uint32_t tile) {
    const ts_phase *phase = w->indexed->schedule.phase;
    const ts_transfer *transfer = &phase->transfers[index];
    const ts_destination *destinations = ts_destinations(phase, transfer);
    uint32_t iteration = w->indexed->trace->iteration;
    ts_add_note(w, TS_NOTE_HEADING, "Transfer %u: %s", index,
                ts_counted(w->arena, transfer->words, "word"));
    ts_add_note(w, TS_NOTE_TEXT, "from %s%s",
                place_text(w, transfer->source, ts_source_address(phase, transfer, iteration)),
                ts_transfer_moves(phase, transfer)
                    ? ts_format(w->arena, " in iteration %u", iteration)
                    : "");
    uint32_t most = w->brief ? TOOLTIP_DESTINATIONS : PANEL_DESTINATIONS;
    uint32_t listed = 0;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        if (destinations[i].tile == tile) {
            note_destination(w, &destinations[i]);
            listed++;
        }
    }
    for (uint32_t i = 0; i < transfer->destination_count && listed < most; i++) {
        if (destinations[i].tile != tile) {
            note_destination(w, &destinations[i]);
            listed++;
        }
    }
    if (listed < transfer->destination_count) {
        ts_add_note(w, TS_NOTE_TEXT, "and %s",
                    ts_counted(w->arena, transfer->destination_count - listed, "more tile"));
    }
}

static void note_bar(ts_note_writer *w, const ts_hit *hit) {
    const ts_bar *bar = ts_bar_of(&w->indexed->bars, hit->bar);
    if (hit->transfer != TS_NONE) {
        note_transfer(w, hit->transfer, hit->tile);
    } else {
        ts_add_note(w, TS_NOTE_HEADING,
                    hit->write == TS_NONE ? "No tile receives this" : "No transfer writes this");
    }
    ts_add_note(w, TS_NOTE_ASIDE, "Tile %u: %s in %s", hit->tile, ts_bar_styles[bar->kind].name,
                ts_cycles_text(w->arena, (ts_interval){bar->start, bar->end}));
    uint32_t address = ts_item_address(w->indexed, hit->bar, hit->cycle);
    if (hit->bar.track == TS_TRACK_WRITES) {
        const ts_trace_write *write = &w->indexed->trace->writes[hit->write];
        ts_add_note(w, TS_NOTE_ASIDE, "It left tile %u in cycle %s, %u cycles before",
                    w->indexed->trace->sends[write->send].tile, TS_THOUSANDS(write->send_cycle),
                    write->cycle - write->send_cycle);
    }
    if (ts_bar_items(&w->indexed->bars, hit->bar) != bar->end - bar->start) {
        ts_add_note(w, TS_NOTE_ASIDE, "%s, %.2f a cycle",
                    ts_counted(w->arena, ts_bar_words(&w->indexed->bars, hit->bar), "word"),
                    (double)ts_bar_words(&w->indexed->bars, hit->bar) / (bar->end - bar->start));
    } else if (address != TS_NONE) {
        ts_add_note(w, TS_NOTE_ASIDE, "Cycle %s %s 0x%x", TS_THOUSANDS(hit->cycle),
                    hit->bar.track == TS_TRACK_WRITES ? "writes" : "reads", address);
    }
}

static void note_tile(ts_note_writer *w, uint32_t tile) {
    const ts_rows *rows = w->indexed->schedule.rows;
    uint32_t lent = ts_indexed_trace_items(w->indexed, TS_TRACK_LENDS, tile);
    const ts_machine *machine = w->indexed->schedule.machine;
    const ts_network_trace *network = w->indexed->trace->network;
    char *name = ts_format(w->arena, "%s", ts_tile_label(w->arena, w->indexed, tile));
    name[0] = name[0] == 'h' ? 'H' : 'T';
    ts_add_note(w, TS_NOTE_HEADING, "%s", name);
    ts_add_note(
        w, TS_NOTE_TEXT, "sends %s, receives %s",
        ts_counted(w->arena, ts_indexed_trace_items(w->indexed, TS_TRACK_SENDS, tile), "item"),
        TS_THOUSANDS(ts_indexed_trace_items(w->indexed, TS_TRACK_WRITES, tile)));
    if (lent > 0) {
        ts_add_note(w, TS_NOTE_TEXT, "lends its lane for %s", ts_counted(w->arena, lent, "cycle"));
    }
    if (rows && tile < rows->tile_count) {
        ts_add_note(w, TS_NOTE_TEXT, "its row has %s and lasts %s",
                    ts_counted(w->arena, ts_row_bytes(&rows->tiles[tile]), "byte"),
                    ts_counted(w->arena, ts_indexed_trace_row_cycles(w->indexed, tile), "cycle"));
    }
    if (network && network->tile_roles && tile < w->indexed->trace->tile_count &&
        network->tile_roles[tile]) {
        ts_add_note(w, TS_NOTE_ASIDE, "%s", network->tile_roles[tile]);
    } else if (machine->chips.count > 1) {
        ts_add_note(w, TS_NOTE_ASIDE, "Tile %u of chip %u", tile % machine->chips.tiles,
                    tile / machine->chips.tiles);
    } else if (machine->grid.width == 0 && tile < machine->tile_count) {
        ts_add_note(w, TS_NOTE_ASIDE, "Physical number %u", machine->tiles[tile].physical);
    }
}

static void note_origin(ts_note_writer *w, const char *verb, ts_origin origin) {
    if (origin.tile != TS_NONE) {
        ts_add_note(w, TS_NOTE_TEXT, "%s %s", verb, place_text(w, origin.tile, origin.address));
    }
}

static void note_fault(ts_note_writer *w, uint32_t index) {
    const ts_verdict *verdict = &w->indexed->schedule.verdict;
    const ts_fault *fault = &verdict->faults[index];
    ts_add_note(w, TS_NOTE_ALERT, "%s (%u of %s)", ts_rule_name(fault->rule), index + 1,
                TS_THOUSANDS(verdict->total_faults));
    ts_add_note(w, TS_NOTE_TEXT, "%s", fault->cause);
    if (fault->tile != TS_NONE && fault->cycle != TS_NONE) {
        ts_add_note(
            w, TS_NOTE_TEXT, "on tile %u in cycle %s%s", fault->tile, TS_THOUSANDS(fault->cycle),
            fault->address != TS_NONE ? ts_format(w->arena, " at 0x%x", fault->address) : "");
    }
    note_origin(w, "should come from", fault->expected);
    note_origin(w, "really comes from", fault->actual);
    if (fault->other_tile != TS_NONE && fault->other_cycle != TS_NONE) {
        ts_add_note(w, TS_NOTE_ASIDE, "The other end is tile %u in cycle %s", fault->other_tile,
                    TS_THOUSANDS(fault->other_cycle));
    }
}

static void note_usage(ts_note_writer *w, uint32_t cycle) {
    const ts_usage usages[] = {w->indexed->sending, w->indexed->receiving};
    const char *verbs[] = {"sending", "receiving"};
    const ts_trace_step *step = ts_step_at(w->indexed, cycle);
    ts_add_note(w, TS_NOTE_HEADING, "Cycle %s", TS_THOUSANDS(cycle));
    for (size_t i = 0; i < TS_COUNT(usages); i++) {
        double busy = ts_usage_mean(&usages[i], cycle, cycle + 1.0);
        double percent = 100 * busy / w->indexed->trace->tile_count;
        if (w->indexed->trace->network) {
            ts_add_note(w, TS_NOTE_TEXT, "%s at about %.0f%% of the full rate", verbs[i], percent);
        } else {
            ts_add_note(w, TS_NOTE_TEXT, "%s %s (%.0f%%)",
                        ts_counted(w->arena, (uint64_t)busy, "tile"), verbs[i], percent);
        }
    }
    if (step) {
        ts_add_note(w, TS_NOTE_ASIDE, "The %s step takes %s", step->name,
                    ts_cycles_text(w->arena, (ts_interval){step->cycle, step->end}));
    }
}

static void note_hit(ts_note_writer *w, const ts_hit *hit) {
    if (hit->fault != TS_NONE) {
        note_fault(w, hit->fault);
    }
    if (hit->carrier != TS_NONE) {
        ts_note_carrier(w, hit);
    }
    if (hit->bar.index != TS_NONE) {
        note_bar(w, hit);
    } else if (hit->transfer != TS_NONE) {
        note_transfer(w, hit->transfer, hit->tile);
    } else if (hit->control != TS_NONE) {
        ts_add_note(w, TS_NOTE_HEADING, "%s",
                    ts_control_label(w->arena, &w->indexed->trace->controls[hit->control]));
        ts_add_note(w, TS_NOTE_TEXT, "on tile %u in cycle %s", hit->tile, TS_THOUSANDS(hit->cycle));
    } else if (hit->fault == TS_NONE && hit->tile != TS_NONE) {
        note_tile(w, hit->tile);
    } else if (hit->fault == TS_NONE && hit->carrier == TS_NONE && hit->packet == TS_NONE &&
               hit->cycle != TS_NONE) {
        note_usage(w, hit->cycle);
    }
}

ts_notes ts_hover_notes(ts_arena *arena, const ts_view *view, const ts_hit *hit) {
    if (hit->pane == TS_NONE) {
        return (ts_notes){0};
    }
    ts_note_writer w = {arena, view, view->panes[hit->pane], .brief = true};
    note_hit(&w, hit);
    return w.notes;
}

// The instruction of the selected control or fault, for as long as the cursor stays on it.
static uint32_t selected_word(const ts_note_writer *w, uint32_t cycle) {
    const ts_hit *hit = &w->view->selection;
    if (hit->cycle != cycle) {
        return TS_NONE;
    }
    if (hit->bar.index != TS_NONE && hit->bar.track == TS_TRACK_SENDS &&
        w->indexed->schedule.machine->grid.width > 0) {
        return w->indexed->trace->sends[hit->bar.index].word;
    }
    return hit->control != TS_NONE ? w->indexed->trace->controls[hit->control].word
           : hit->fault != TS_NONE ? w->indexed->schedule.verdict.faults[hit->fault].word
                                   : TS_NONE;
}

static void note_row(ts_note_writer *w, uint32_t tile, uint32_t cycle) {
    const ts_rows *rows = w->indexed->schedule.rows;
    if (ts_stream_tile_at(w->indexed->schedule.phase, tile)) {
        return;
    }
    ts_add_note(w, TS_NOTE_HEADING, "Tile %u's row in cycle %s", tile, TS_THOUSANDS(cycle));
    if (!rows || tile >= rows->tile_count || !rows->tiles[tile].listed) {
        ts_add_note(w, TS_NOTE_ASIDE, rows ? "The tile is idle." : "The schedule has no rows.");
        return;
    }
    ts_row_listing listing =
        ts_list_row(w->arena, w->indexed->schedule.machine, ts_indexed_trace_fabric(w->indexed),
                    &rows->tiles[tile], tile, w->indexed->trace->iteration);
    uint32_t word = selected_word(w, cycle);
    uint32_t current =
        word != TS_NONE ? ts_line_of_word(&listing, word) : ts_line_in_cycle(&listing, cycle);
    uint32_t first = current == TS_NONE ? 0 : current - TS_MIN(current, INSTRUCTIONS_BEFORE);
    for (uint32_t i = first; i < first + LISTED_INSTRUCTIONS && i < listing.lines.count; i++) {
        const ts_row_line *line = &listing.lines.items[i];
        ts_add_note(w, i == current ? TS_NOTE_CURRENT_CODE : TS_NOTE_CODE, "%s", line->text)
            ->margin =
            line->cycle == TS_NO_CYCLE ? "" : ts_format(w->arena, "%" PRIu64, line->cycle);
    }
}

static void note_chain(ts_note_writer *w) {
    const ts_chain *chain = &w->indexed->chain;
    uint32_t cycles = w->indexed->trace->cycles;
    if (!ts_has_chain(w->indexed->schedule.machine, w->indexed->schedule.phase)) {
        ts_add_note(w, TS_NOTE_ASIDE, "No chain here: %s.", ts_no_chain_text);
        return;
    }
    ts_add_note(w, TS_NOTE_HEADING, "The chain of waits: %s",
                ts_counted(w->arena, chain->count, "send"));
    if (chain->count == 0) {
        return;
    }
    for (uint32_t wait = 0; wait < TS_WAIT_COUNT; wait++) {
        if (chain->waits[wait] > 0) {
            ts_add_share(w, chain->waited[wait], cycles,
                         ts_format(w->arena, "%s (%s)", ts_wait_text((ts_wait)wait),
                                   ts_counted(w->arena, chain->waits[wait], "wait")));
        }
    }
    ts_add_share(w, chain->gaps, cycles, "gaps between the sends");
    ts_add_share(w, chain->last_send, cycles, "the last send");
    ts_add_note(
        w, TS_NOTE_ASIDE,
        "The cycles of one iteration, by what they wait for. Tile %u has the most waits, %s.",
        chain->busiest_tile, TS_THOUSANDS(chain->busiest_waits));
}

static void note_traffic(ts_note_writer *w, const ts_measurement *traffic) {
    ts_interval range = w->view->measured;
    double cycles = range.end - range.first;
    const char *about = traffic->estimated ? "about " : "";
    ts_add_note(w, TS_NOTE_HEADING, "In %s%s%s", ts_cycles_text(w->arena, range),
                w->view->pane_count > 1 ? " of " : "",
                w->view->pane_count > 1 ? w->indexed->schedule.name : "");
    ts_add_note(w, TS_NOTE_TEXT, "%s%s sent by %s, %.2f a cycle", about,
                ts_counted(w->arena, (uint64_t)llround(traffic->sent), "word"),
                ts_counted(w->arena, traffic->senders, "tile"), traffic->sent / cycles);
    ts_add_note(w, TS_NOTE_TEXT, "%s%s received by %s, %.2f a cycle", about,
                ts_counted(w->arena, (uint64_t)llround(traffic->received), "word"),
                ts_counted(w->arena, traffic->receivers, "tile"), traffic->received / cycles);
    if (traffic->busiest_tile != TS_NONE) {
        ts_add_note(w, TS_NOTE_ASIDE, "The busiest is %s, with %s one way",
                    ts_tile_label(w->arena, w->indexed, traffic->busiest_tile),
                    ts_counted(w->arena, (uint64_t)llround(traffic->busiest_words), "word"));
    }
    if (traffic->busiest_carrier != TS_NONE) {
        ts_add_note(w, TS_NOTE_ASIDE, "The busiest link or port is %s, at %.0f%%",
                    w->indexed->loads.trace->carriers[traffic->busiest_carrier].name,
                    100 * traffic->busiest_load.busy);
    }
}

static void note_overview(ts_note_writer *w) {
    const ts_trace *trace = w->indexed->trace;
    uint32_t last = 0;
    for (uint32_t tile = 0; tile < trace->tile_count; tile++) {
        last = trace->row_cycles[tile] > trace->row_cycles[last] ? tile : last;
    }
    ts_add_note(w, TS_NOTE_HEADING, "%s", w->indexed->schedule.name);
    ts_add_note(w, TS_NOTE_TEXT, "%s and %s", ts_counted(w->arena, trace->send_count, "send"),
                ts_counted(w->arena, trace->write_count, "receive"));
    if (trace->cycles > 0) {
        double percent = 100.0 / trace->tile_count;
        ts_add_note(w, TS_NOTE_TEXT,
                    trace->network ? "sending at %.0f%% of the full rate, receiving at %.0f%%"
                                   : "on average %.0f%% send and %.0f%% receive",
                    ts_usage_mean(&w->indexed->sending, 0, trace->cycles) * percent,
                    ts_usage_mean(&w->indexed->receiving, 0, trace->cycles) * percent);
        ts_add_note(w, TS_NOTE_TEXT, "%s ends last", ts_tile_label(w->arena, w->indexed, last));
    }
    ts_note_network(w);
}

ts_notes ts_panel_notes(ts_arena *arena, const ts_view *view) {
    const ts_hit *selection = &view->selection;
    ts_note_writer w = {.arena = arena, .view = view};
    for (uint32_t pane = 0; pane < view->pane_count && view->measured.end > 0; pane++) {
        w.indexed = view->panes[pane];
        note_traffic(&w, &view->traffic[pane]);
    }
    w.indexed = view->panes[ts_view_active_pane(view)];
    if (selection->packet != TS_NONE) {
        ts_note_packet(&w, selection->packet);
    }
    if (selection->pane != TS_NONE) {
        note_hit(&w, selection);
    }
    // The diagnosis has the rows already, until the cursor moves on.
    if (selection->tile != TS_NONE &&
        (view->diagnosis.rows == 0 || selection->cycle != (uint32_t)view->cursor)) {
        note_row(&w, selection->tile, (uint32_t)view->cursor);
    }
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        w.indexed = view->panes[pane];
        if (selection->pane == TS_NONE) {
            note_overview(&w);
        }
        if (view->chain && (selection->pane == TS_NONE || selection->pane == pane)) {
            note_chain(&w);
        }
    }
    return w.notes;
}
