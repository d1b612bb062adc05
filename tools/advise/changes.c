#include "tools/advise/changes.h"

#include "sched/run/advise/nearness.h"
#include "sched/run/advise/pair_loads.h"
#include "sim/base/sort.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"

#include <string.h>

enum {
    LONGEST_LIST = 60, // characters
};

static const struct {
    const char *name, *title;
} steps[TS_ADVICE_STEPS] = {
    [TS_ADVICE_RENUMBERED] = {"renumber", "Renumber the tiles"},
    [TS_ADVICE_SPARED] = {"spare-receivers", "Add spare receivers"},
    [TS_ADVICE_MOVED +
        TS_MOVE_OUT_OF_ELEMENT] = {"move-out-of-element", "Move buffers out of shared elements"},
    [TS_ADVICE_MOVED + TS_MOVE_TO_ALIGN] = {"move-to-align", "Move buffers to multiples of 8"},
    [TS_ADVICE_MOVED + TS_MOVE_ONTO_BASE] = {"move-onto-base", "Move buffers to follow the base"},
};

const char *advise_move_name(ts_move_reason reason) {
    return steps[TS_ADVICE_MOVED + reason].name;
}

static const char *list_text(ts_arena *arena, const ts_selection *list) {
    return list->ranges.count ? ts_selection_text(arena, list) : "";
}

// "phase 3" or "phases 0-2,7".
static const char *named(ts_arena *arena, const char *noun, const ts_selection *list) {
    const ts_range *first = list->ranges.items;
    const char *text = list_text(arena, list);
    int length = (int)strlen(text);
    bool cut = length > LONGEST_LIST;
    for (length = cut ? LONGEST_LIST : length; cut && text[length] != ',';) {
        length--;
    }
    return ts_format(arena, "%s%s %.*s%s", noun,
                     list->ranges.count == 1 && first->first == first->last ? "" : "s", length,
                     text, cut ? " and more" : "");
}

static void add_phase(const advise_outcome *o, ts_selection *list, uint32_t p) {
    ts_selection_add(o->arena, list, o->capture->phases[p].number, o->capture->phases[p].number);
}

// By a hundredth at least, in cycles or in patching.
static bool is_shorter(const ts_advice_step *now, const ts_advice_step *before, uint32_t p) {
    return now->measured[p].cycles < 0.99 * before->measured[p].cycles ||
           now->measured[p].patch_words < before->measured[p].patch_words;
}

static void tell_partners(const advise_outcome *o, ts_string_builder *text) {
    static const char *const effects[] = {
        "tiles that receive the same multicasts become partners",
        "busy receivers get idle partners",
        "heavy senders no longer share a pair of lanes",
    };
    const ts_advice_step *all = o->advice.steps;
    ts_selection phases[TS_COUNT(effects)] = {0};
    for (uint32_t p = 0; p < o->capture->phase_count; p++) {
        if (!is_shorter(&all[TS_ADVICE_SPARED], &all[TS_ADVICE_CAPTURED], p)) {
            continue;
        }
        ts_arena *scratch = ts_arena_child(o->arena);
        ts_phase phase =
            ts_placement_apply(scratch, &all[TS_ADVICE_RENUMBERED].placement, p, TS_SPARE_NONE);
        ts_pair_summary was = ts_pair_summary_of(scratch, &o->capture->phases[p]);
        ts_pair_summary is = ts_pair_summary_of(scratch, &phase);
        ts_arena_free(scratch);
        if (is.shared > was.shared + was.delivered / 20) {
            add_phase(o, &phases[0], p);
        } else if (is.most_received < was.most_received - was.most_received / 20) {
            add_phase(o, &phases[1], p);
        }
        if (is.most_sent < was.most_sent - was.most_sent / 20 &&
            2 * was.most_sent > is.most_received) {
            add_phase(o, &phases[2], p);
        }
    }
    for (size_t i = 0; i < TS_COUNT(effects); i++) {
        if (phases[i].ranges.count) {
            ts_append(text, " In %s, %s.", named(o->arena, "phase", &phases[i]), effects[i]);
        }
    }
    if (all[TS_ADVICE_SPARED].changes) {
        ts_append(text,
                  " The spare receivers are chosen for these numbers: together the two save "
                  "%s program cycles.",
                  TS_THOUSANDS(all[TS_ADVICE_CAPTURED].cycles - all[TS_ADVICE_SPARED].cycles));
    }
}

static void tell_renumbering(const advise_outcome *o, ts_string_builder *text) {
    const uint32_t *new_tile = o->advice.steps[TS_ADVICE_RENUMBERED].placement.new_tile;
    uint32_t moved = 0;
    for (uint32_t tile = 0; tile < o->capture->tile_count; tile++) {
        moved += new_tile[tile] != tile;
    }
    ts_append(text, "Give %s of the %s tiles new numbers, the same in every phase.",
              TS_THOUSANDS(moved), TS_THOUSANDS(o->capture->tile_count));
    if (ts_advice_pairs(o->machine)) {
        tell_partners(o, text);
        return;
    }
    ts_route_summary was = ts_route_summary_of(o->arena, o->machine, o->capture, NULL);
    ts_route_summary is = ts_route_summary_of(o->arena, o->machine, o->capture, new_tile);
    bool chips = o->machine->chips.count > 0;
    ts_append(text,
              " A word then crosses %.2f links%s on average, not %.2f. With each receiver's words "
              "sent on their own%s, the busiest link carries %s words, not %s.",
              is.mean_hops, chips ? " between chips" : "", was.mean_hops,
              chips ? "" : " and along x first", TS_THOUSANDS((uint64_t)is.busiest_link_words),
              TS_THOUSANDS((uint64_t)was.busiest_link_words));
}

// "up to 4,096 bytes on each of 72 tiles (3,9-12)", for the buffers that have the reason.
static const char *bytes_on_tiles(const advise_outcome *o, const ts_buffers *buffers,
                                  ts_move_reason reason) {
    ts_selection tiles = {0};
    uint32_t count = 0;
    uint32_t most = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0, bytes = 0; i < buffers->count; i++) {
        const ts_buffer *buffer = &buffers->items[i];
        bytes += buffer->reason == reason ? buffer->bytes : 0;
        if (bytes && (i + 1 == buffers->count || buffer[1].tile != buffer->tile)) {
            ts_selection_add(o->arena, &tiles, buffer->tile, buffer->tile);
            most = TS_MAX(most, bytes);
            least = TS_MIN(least, bytes);
            count++;
            bytes = 0;
        }
    }
    const char *where = named(o->arena, "tile", &tiles);
    return ts_format(o->arena, "%s%s bytes on %s", least < most ? "up to " : "", TS_THOUSANDS(most),
                     count > 1 ? ts_format(o->arena, "each of %s tiles (%s)", TS_THOUSANDS(count),
                                           where + strlen("tiles "))
                               : where);
}

static void tell_spares(const advise_outcome *o, ts_string_builder *text) {
    const ts_advice_step *step = &o->advice.steps[TS_ADVICE_SPARED];
    ts_capture spared = ts_capture_of_step(o->arena, step);
    ts_buffers buffers = ts_spare_buffers(o->arena, &step->placement, &spared);
    uint64_t transfers = 0;
    uint64_t receivers = 0;
    for (uint32_t p = 0; p < o->capture->phase_count; p++) {
        const ts_phase *was = &o->capture->phases[p];
        const ts_phase *is = &spared.phases[p];
        receivers += is->destination_count - was->destination_count;
        for (uint32_t t = 0; t < was->transfer_count; t++) {
            transfers += is->transfers[t].destination_count > was->transfers[t].destination_count;
        }
    }
    ts_append(text,
              "%s %s destination%s to %s transfer%s. A lone receiver's partner takes the same "
              "words into a spare buffer, so that the transfer can be paired. That needs %s. ",
              step[-1].changes ? "After renumbering, add" : "Add", TS_THOUSANDS(receivers),
              ts_plural(receivers), TS_THOUSANDS(transfers), ts_plural(transfers),
              bytes_on_tiles(o, &buffers, (ts_move_reason)0));
    ts_append(text, "The buffers lie %swhere no phase reads or writes. %s",
              o->spare_range_given ? "within --spare, and " : "",
              o->spare_range_given
                  ? "The capture cannot show the compiler's other data."
                  : "The capture cannot show the compiler's other data, so check that this memory "
                    "is free, or name some with --spare.");
}

static void tell_moves(const advise_outcome *o, uint32_t step, ts_string_builder *text) {
    static const char *const effects[TS_MOVE_REASONS] = {
        [TS_MOVE_OUT_OF_ELEMENT] = "so that a tile no longer receives into an element that it "
                                   "sends from, and can do both at once",
        [TS_MOVE_TO_ALIGN] = "so that their transfers can be paired",
        [TS_MOVE_ONTO_BASE] = "so that a Repeat source steps as its tile's outgoing base does, and "
                              "its row needs no patch",
    };
    ts_move_reason reason = (ts_move_reason)(step - TS_ADVICE_MOVED);
    ts_buffers moved = ts_moved_buffers(o->arena, &o->advice.steps[step].placement);
    ts_append(text, "Move %s, %s.", bytes_on_tiles(o, &moved, reason), effects[reason]);
    for (const ts_buffer *buffer = moved.items; buffer < moved.items + moved.count; buffer++) {
        if (buffer->reason == reason) {
            ts_append(text, " On tile %u, for one, %s bytes go from 0x%x to 0x%x.", buffer->tile,
                      TS_THOUSANDS(buffer->bytes), buffer->address, buffer->new_address);
            break;
        }
    }
    ts_append(text, " A buffer moves in every phase, to memory that no phase uses.");
    ts_selection changed = {0};
    for (uint32_t p = 0; p < o->capture->phase_count; p++) {
        if (o->advice.steps[step].rules[p] != o->advice.steps[step - 1].rules[p]) {
            add_phase(o, &changed, p);
        }
    }
    if (changed.ranges.count) {
        ts_append(text, " The spare receivers of %s are then chosen anew.",
                  named(o->arena, "phase", &changed));
    }
}

static advise_change change_of_step(const advise_outcome *o, uint32_t index) {
    const ts_advice_step *step = &o->advice.steps[index];
    const ts_advice_step *before = step - 1;
    ts_string_builder text = {.arena = o->arena};
    if (index == TS_ADVICE_RENUMBERED) {
        tell_renumbering(o, &text);
    } else if (index == TS_ADVICE_SPARED) {
        tell_spares(o, &text);
    } else {
        tell_moves(o, index, &text);
    }
    ts_selection phases = {0};
    for (uint32_t p = 0; p < o->capture->phase_count; p++) {
        if (is_shorter(step, before, p)) {
            add_phase(o, &phases, p);
        }
    }
    return (advise_change){
        .name = steps[index].name,
        .title = steps[index].title,
        .text = ts_built(&text),
        .phases = list_text(o->arena, &phases),
        .saved_cycles = (int64_t)before->cycles - (int64_t)step->cycles,
        .saved_patch_cycles = (int64_t)before->patch_cycles - (int64_t)step->patch_cycles,
        .applied = index <= o->last_step,
    };
}

static void add_hot_spot(const advise_outcome *o, uint32_t p, advise_changes *changes) {
    const ts_phase *phase = &o->capture->phases[p];
    ts_phase_score measured = o->advice.steps[TS_ADVICE_STEPS - 1].measured[p];
    ts_hot_spot spot = ts_hot_spot_of(o->arena, o->machine, phase, measured);
    if (spot.tile == TS_NONE) {
        return;
    }
    const char *others = spot.alike ? ts_format(o->arena, ", and %s other%s nearly as many",
                                                TS_THOUSANDS(spot.alike), ts_plural(spot.alike))
                                    : "";
    *TS_PUSH(o->arena, changes) = (advise_change){
        .name = "hot-spot",
        .title = "Spread a hot spot",
        .text =
            ts_format(o->arena,
                      "In phase %u, tile %u %s %s words%s; the mean is %s. With the load spread "
                      "over all tiles, a run would take at least %s cycles, not %s. This is a "
                      "bound, not a measurement.",
                      phase->number, spot.tile, spot.sends ? "sends" : "receives",
                      TS_THOUSANDS(spot.words), others, TS_THOUSANDS(spot.mean_words),
                      TS_THOUSANDS(spot.even_cycles), TS_THOUSANDS(measured.cycles)),
        .phases = ts_format(o->arena, "%u", phase->number),
        .saved_cycles = ((int64_t)measured.cycles - spot.even_cycles) * phase->iterations,
        .is_bound = true,
    };
}

advise_changes advise_rank_changes(const advise_outcome *outcome) {
    ts_arena *arena = outcome->arena;
    advise_changes found = {0};
    for (uint32_t step = TS_ADVICE_RENUMBERED; step < TS_ADVICE_STEPS; step++) {
        if (outcome->advice.steps[step].changes) {
            *TS_PUSH(arena, &found) = change_of_step(outcome, step);
        }
    }
    for (uint32_t p = 0; p < outcome->capture->phase_count; p++) {
        add_hot_spot(outcome, p, &found);
    }
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, found.count);
    for (uint32_t i = 0; i < found.count; i++) {
        order[i] = (ts_keyed){INT64_MAX - (uint64_t)found.items[i].saved_cycles, i};
    }
    ts_sort_keyed(arena, order, found.count);
    advise_changes ranked = {0};
    for (uint32_t i = 0; i < found.count; i++) {
        *TS_PUSH(arena, &ranked) = found.items[order[i].index];
    }
    return ranked;
}
