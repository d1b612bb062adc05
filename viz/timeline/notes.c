#include "viz/timeline/notes.h"

#include "isa/ipu21/disasm.h"
#include "sim/base/text.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/hit.h"

enum {
    TOOLTIP_DESTINATIONS = 4,
    PANEL_DESTINATIONS = 8,
    INSTRUCTIONS_BEFORE = 3,
    LISTED_INSTRUCTIONS = 9,
};

typedef struct {
    ts_arena *arena;
    const ts_view *view;
    const ts_indexed_trace *indexed;
    uint32_t most_destinations;
    ts_notes notes;
} writer;

TS_PRINTF(3, 4) static void note(writer *w, ts_note_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ts_vformat(w->arena, format, arguments);
    va_end(arguments);
    *TS_PUSH(w->arena, &w->notes) = (ts_note){.style = style, .text = text};
}

static const char *cycles_text(ts_arena *arena, uint32_t start, uint32_t end) {
    return end - start == 1
               ? ts_format(arena, "cycle %s", TS_THOUSANDS(start))
               : ts_format(arena, "cycles %s to %s", TS_THOUSANDS(start), TS_THOUSANDS(end - 1));
}

static void note_destination(writer *w, const ts_destination *destination) {
    note(w, TS_NOTE_TEXT, "to tile %u at 0x%x", destination->tile, destination->address);
}

// A destination on `tile` comes first, however long the list is.
static void note_transfer(writer *w, uint32_t index, uint32_t tile) {
    const ts_phase *phase = w->indexed->schedule.phase;
    const ts_transfer *transfer = &phase->transfers[index];
    const ts_destination *destinations = ts_destinations(phase, transfer);
    uint32_t iteration = w->indexed->trace->iteration;
    note(w, TS_NOTE_HEADING, "Transfer %u: %s", index,
         ts_counted(w->arena, transfer->words, "word"));
    note(w, TS_NOTE_TEXT, "from tile %u at 0x%x%s", transfer->source,
         ts_source_address(phase, transfer, iteration),
         ts_transfer_moves(phase, transfer) ? ts_format(w->arena, " in iteration %u", iteration)
                                            : "");
    uint32_t listed = 0;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        if (destinations[i].tile == tile) {
            note_destination(w, &destinations[i]);
            listed++;
        }
    }
    for (uint32_t i = 0; i < transfer->destination_count && listed < w->most_destinations; i++) {
        if (destinations[i].tile != tile) {
            note_destination(w, &destinations[i]);
            listed++;
        }
    }
    if (listed < transfer->destination_count) {
        note(w, TS_NOTE_TEXT, "and %s",
             ts_counted(w->arena, transfer->destination_count - listed, "more tile"));
    }
}

static void note_bar(writer *w, const ts_hit *hit) {
    const ts_bar *bar = ts_bar_of(&w->indexed->bars, hit->bar);
    if (hit->transfer != TS_NONE) {
        note_transfer(w, hit->transfer, hit->tile);
    } else {
        note(w, TS_NOTE_HEADING,
             hit->write == TS_NONE ? "No tile receives this" : "No transfer writes this");
    }
    note(w, TS_NOTE_ASIDE, "Tile %u: %s in %s", hit->tile, ts_bar_styles[bar->kind].name,
         cycles_text(w->arena, bar->start, bar->end));
    uint32_t address = ts_item_address(w->indexed, hit->bar, hit->cycle);
    if (hit->bar.track == TS_TRACK_WRITES) {
        const ts_trace_write *write = &w->indexed->trace->writes[hit->write];
        note(w, TS_NOTE_ASIDE, "It left tile %u in cycle %s, %u cycles before",
             w->indexed->trace->sends[write->send].tile, TS_THOUSANDS(write->send_cycle),
             write->cycle - write->send_cycle);
    }
    if (address != TS_NONE) {
        note(w, TS_NOTE_ASIDE, "Cycle %s %s 0x%x", TS_THOUSANDS(hit->cycle),
             hit->bar.track == TS_TRACK_WRITES ? "writes" : "reads", address);
    }
}

static void note_tile(writer *w, uint32_t tile) {
    const ts_rows *rows = w->indexed->schedule.rows;
    uint32_t lent = ts_indexed_trace_items(w->indexed, TS_TRACK_LENDS, tile);
    note(w, TS_NOTE_HEADING, "Tile %u", tile);
    note(w, TS_NOTE_TEXT, "sends %s, receives %s",
         ts_counted(w->arena, ts_indexed_trace_items(w->indexed, TS_TRACK_SENDS, tile), "item"),
         TS_THOUSANDS(ts_indexed_trace_items(w->indexed, TS_TRACK_WRITES, tile)));
    if (lent > 0) {
        note(w, TS_NOTE_TEXT, "lends its lane for %s", ts_counted(w->arena, lent, "cycle"));
    }
    if (rows && tile < rows->tile_count) {
        note(w, TS_NOTE_TEXT, "its row has %s and lasts %s",
             ts_counted(w->arena, ts_row_bytes(&rows->tiles[tile]), "byte"),
             ts_counted(w->arena, ts_indexed_trace_row_cycles(w->indexed, tile), "cycle"));
    }
    note(w, TS_NOTE_ASIDE, "Physical number %u",
         w->indexed->schedule.machine->tiles[tile].physical);
}

static void note_origin(writer *w, const char *verb, ts_origin origin) {
    if (origin.tile != TS_NONE) {
        note(w, TS_NOTE_TEXT, "%s tile %u at 0x%x", verb, origin.tile, origin.address);
    }
}

static void note_fault(writer *w, uint32_t index) {
    const ts_verdict *verdict = &w->indexed->schedule.verdict;
    const ts_fault *fault = &verdict->faults[index];
    note(w, TS_NOTE_ALERT, "%s (%u of %s)", ts_rule_name(fault->rule), index + 1,
         TS_THOUSANDS(verdict->total_faults));
    note(w, TS_NOTE_TEXT, "%s", fault->cause);
    if (fault->tile != TS_NONE && fault->cycle != TS_NONE) {
        note(w, TS_NOTE_TEXT, "on tile %u in cycle %s%s", fault->tile, TS_THOUSANDS(fault->cycle),
             fault->address != TS_NONE ? ts_format(w->arena, " at 0x%x", fault->address) : "");
    }
    note_origin(w, "should come from", fault->expected);
    note_origin(w, "really comes from", fault->actual);
    if (fault->other_tile != TS_NONE && fault->other_cycle != TS_NONE) {
        note(w, TS_NOTE_ASIDE, "The other end is tile %u in cycle %s", fault->other_tile,
             TS_THOUSANDS(fault->other_cycle));
    }
}

static void note_usage(writer *w, uint32_t cycle) {
    const ts_usage usages[] = {w->indexed->sending, w->indexed->receiving};
    const char *verbs[] = {"sending", "receiving"};
    note(w, TS_NOTE_HEADING, "Cycle %s", TS_THOUSANDS(cycle));
    for (size_t i = 0; i < TS_COUNT(usages); i++) {
        double busy = ts_usage_mean(&usages[i], cycle, cycle + 1.0);
        note(w, TS_NOTE_TEXT, "%s %s (%.0f%%)", ts_counted(w->arena, (uint64_t)busy, "tile"),
             verbs[i], 100 * busy / w->indexed->trace->tile_count);
    }
}

static void note_hit(writer *w, const ts_hit *hit) {
    if (hit->fault != TS_NONE) {
        note_fault(w, hit->fault);
    }
    if (hit->bar.index != TS_NONE) {
        note_bar(w, hit);
    } else if (hit->transfer != TS_NONE) {
        note_transfer(w, hit->transfer, hit->tile);
    } else if (hit->control != TS_NONE) {
        note(w, TS_NOTE_HEADING, "%s",
             ts_control_label(w->arena, &w->indexed->trace->controls[hit->control]));
        note(w, TS_NOTE_TEXT, "on tile %u in cycle %s", hit->tile, TS_THOUSANDS(hit->cycle));
    } else if (hit->fault == TS_NONE && hit->tile != TS_NONE) {
        note_tile(w, hit->tile);
    } else if (hit->fault == TS_NONE) {
        note_usage(w, hit->cycle);
    }
}

ts_notes ts_hover_notes(ts_arena *arena, const ts_view *view, const ts_hit *hit) {
    if (hit->pane == TS_NONE) {
        return (ts_notes){0};
    }
    writer w = {arena, view, view->panes[hit->pane], .most_destinations = TOOLTIP_DESTINATIONS};
    note_hit(&w, hit);
    return w.notes;
}

// The start of a walk along a row as it is in the trace's iteration.
static ts_listing listing_of(const writer *w, uint32_t tile) {
    const ts_row *row = &w->indexed->schedule.rows->tiles[tile];
    uint32_t iteration = w->indexed->trace->iteration;
    return (ts_listing){
        .machine = w->indexed->schedule.machine,
        .tile = tile,
        .words = ts_row_patched(w->arena, row, iteration),
        .word_count = row->word_count,
        .incoming_base = row->incoming_base,
        .outgoing_base = ts_outgoing_base(row, iteration),
    };
}

// The instruction to mark: the one that holds `word`, or else the one running in `cycle`.
static uint32_t find_instruction(ts_listing listing, uint32_t cycle, uint32_t word) {
    uint32_t count = 0;
    while (ts_listing_next(&listing) &&
           (word != TS_NONE ? listing.word <= word : listing.cycle <= cycle)) {
        count++;
    }
    return count > 0 ? count - 1 : 0;
}

// The instruction of the selected control or fault, for as long as the cursor stays on it.
static uint32_t selected_word(const writer *w, uint32_t cycle) {
    const ts_hit *hit = &w->view->selection;
    if (hit->cycle != cycle) {
        return TS_NONE;
    }
    return hit->control != TS_NONE ? w->indexed->trace->controls[hit->control].word
           : hit->fault != TS_NONE ? w->indexed->schedule.verdict.faults[hit->fault].word
                                   : TS_NONE;
}

static void note_row(writer *w, uint32_t tile, uint32_t cycle) {
    const ts_rows *rows = w->indexed->schedule.rows;
    note(w, TS_NOTE_HEADING, "Tile %u's row in cycle %s", tile, TS_THOUSANDS(cycle));
    if (!rows || tile >= rows->tile_count || !rows->tiles[tile].listed) {
        note(w, TS_NOTE_ASIDE, rows ? "The tile is idle." : "The schedule has no rows.");
        return;
    }
    ts_listing listing = listing_of(w, tile);
    uint32_t current = find_instruction(listing, cycle, selected_word(w, cycle));
    uint32_t first = current - TS_MIN(current, INSTRUCTIONS_BEFORE);
    for (uint32_t i = 0; i < first + LISTED_INSTRUCTIONS && ts_listing_next(&listing); i++) {
        if (i >= first) {
            char text[TS_DISASM_TEXT];
            note(w, i == current ? TS_NOTE_CURRENT_CODE : TS_NOTE_CODE, "%s",
                 ts_listing_text(&listing, text));
            w->notes.items[w->notes.count - 1].margin =
                ts_format(w->arena, "%llu", (unsigned long long)listing.cycle);
        }
    }
}

static void note_chain(writer *w) {
    const ts_chain *chain = &w->indexed->chain;
    uint32_t waits[TS_WAIT_COUNT] = {0};
    uint32_t *links_on = TS_NEW(w->arena, uint32_t, TS_MAX_TILES);
    uint32_t busiest = 0;
    uint64_t slack = 0;
    for (uint32_t i = 0; i < chain->count; i++) {
        uint32_t tile = ts_bar_tile(&w->indexed->bars, chain->links[i].held);
        busiest = ++links_on[tile] > links_on[busiest] ? tile : busiest;
        waits[chain->links[i].wait]++;
        slack += chain->links[i].slack;
    }
    note(w, TS_NOTE_HEADING, "The chain of waits: %s", ts_counted(w->arena, chain->count, "send"));
    for (uint32_t wait = 0; wait < TS_WAIT_COUNT; wait++) {
        if (waits[wait] > 0) {
            note(w, TS_NOTE_TEXT, "%s wait%s for %s", TS_THOUSANDS(waits[wait]),
                 waits[wait] == 1 ? "s" : "", ts_wait_text((ts_wait)wait));
        }
    }
    if (chain->count > 0) {
        note(w, TS_NOTE_ASIDE,
             "Tile %u has the most of these waits, %s. The gaps in the chain come to %s.", busiest,
             TS_THOUSANDS(links_on[busiest]), ts_counted(w->arena, slack, "cycle"));
    }
}

static void note_overview(writer *w) {
    const ts_trace *trace = w->indexed->trace;
    uint32_t last = 0;
    for (uint32_t tile = 0; tile < trace->tile_count; tile++) {
        last = trace->row_cycles[tile] > trace->row_cycles[last] ? tile : last;
    }
    note(w, TS_NOTE_HEADING, "%s", w->indexed->schedule.name);
    note(w, TS_NOTE_TEXT, "%s and %s", ts_counted(w->arena, trace->send_count, "send"),
         ts_counted(w->arena, trace->write_count, "receive"));
    if (trace->cycles > 0) {
        double percent = 100.0 / trace->tile_count;
        note(w, TS_NOTE_TEXT, "on average %.0f%% send and %.0f%% receive",
             ts_usage_mean(&w->indexed->sending, 0, trace->cycles) * percent,
             ts_usage_mean(&w->indexed->receiving, 0, trace->cycles) * percent);
        note(w, TS_NOTE_TEXT, "tile %u ends last", last);
    }
}

ts_notes ts_panel_notes(ts_arena *arena, const ts_view *view) {
    const ts_hit *selection = &view->selection;
    writer w = {arena, view, view->panes[ts_view_active_pane(view)],
                .most_destinations =
                    view->height >= 780 ? PANEL_DESTINATIONS : TOOLTIP_DESTINATIONS};
    if (selection->pane != TS_NONE) {
        note_hit(&w, selection);
    }
    if (selection->tile != TS_NONE) {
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
