// A suspect is a tile that many faults involve. The fabric guesses at what is wrong in the rows of
// the chief suspects, and each guess is put to a replay. Once one holds, the search starts again on
// the mended rows.
#include "sim/fabric/causes.h"

#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/fabric/listing.h"

#include <string.h>

enum {
    MOST_CAUSES = 8,
    MOST_SUSPECTS = 3,
    MOST_TRIALS = 8,          // replays for one cause
    FAULTS_WEIGHED = 1024,    // the earliest so many pick the suspects
    FAULTS_COUNTED = 1 << 18, // for a cause with no mend
    MOST_INVOLVED = 4,        // tiles in one fault
};

typedef struct {
    ts_inquiry inquiry; // its rows have the mends so far
    const ts_fabric *fabric;
    ts_verdict verdict;
    bool passes;
    bool *set_aside; // by tile: it has a cause with no mend, so its faults are passed over
    bool *disturbed; // by tile: it has a fault that involves a tile which is set aside
    TS_VECTOR(ts_cause) causes;
} search;

typedef struct {
    uint32_t tile;
    uint32_t faults;       // of those weighed, how many involve it
    const ts_fault *proof; // a fault that its row has whatever the other rows do, or NULL
} suspect;

static bool replay(const search *state, ts_arena *arena, const ts_rows *rows,
                   ts_replay_options options, ts_verdict *verdict) {
    ts_error ignored; // rows that cannot be run are no mend
    return ts_replay(arena, state->inquiry.machine, state->inquiry.phase, rows, &options, verdict,
                     &ignored);
}

static bool concerns_one_row(const ts_fault *fault) {
    const ts_rule_set rules =
        ts_rule_bit(TS_RULE_BAD_INSTRUCTION) | ts_rule_bit(TS_RULE_BAD_PATCH) |
        ts_rule_bit(TS_RULE_ROW_STORAGE) | ts_rule_bit(TS_RULE_BROKEN_STREAM) |
        ts_rule_bit(TS_RULE_SENDPICP_ALIGNMENT) | ts_rule_bit(TS_RULE_MERGED_PAIRED_CONTROL) |
        ts_rule_bit(TS_RULE_CONTROL_AT_SEND_START) | ts_rule_bit(TS_RULE_OPEN_MUX) |
        ts_rule_bit(TS_RULE_BAD_SOURCE) | ts_rule_bit(TS_RULE_WRONG_ROUTE);
    return rules & ts_rule_bit(fault->rule);
}

// The other end of a transfer from a tile that takes part in it. Of several receivers, the first.
static uint32_t far_end(const ts_phase *phase, const ts_transfer *transfer, uint32_t tile) {
    return transfer->source == tile ? ts_destinations(phase, transfer)->tile : transfer->source;
}

// The tiles whose rows could have made the fault, each once.
static uint32_t involved_tiles(const search *state, const ts_fault *fault,
                               uint32_t tiles[MOST_INVOLVED]) {
    const ts_phase *phase = state->inquiry.phase;
    const ts_transfer *transfer =
        fault->transfer < phase->transfer_count ? &phase->transfers[fault->transfer] : NULL;
    const uint32_t candidates[MOST_INVOLVED] = {
        fault->tile,
        fault->other_tile,
        transfer ? far_end(phase, transfer, fault->tile) : TS_NONE,
        state->verdict.paired && fault->tile != TS_NONE ? ts_partner(fault->tile) : TS_NONE,
    };
    bool alone = concerns_one_row(fault) || fault->rule == TS_RULE_EARLY_RETURN;
    uint32_t count = 0;
    for (uint32_t i = 0; i < (alone ? 1 : MOST_INVOLVED); i++) {
        bool known = candidates[i] >= state->verdict.trace->tile_count ||
                     ts_stream_tile_at(phase, candidates[i]);
        for (uint32_t k = 0; k < count; k++) {
            known |= tiles[k] == candidates[i];
        }
        if (!known) {
            tiles[count++] = candidates[i];
        }
    }
    return count;
}

// The same, but none for a fault that a cause with no mend accounts for: one that involves its
// tile, or an untested pattern that follows on a tile which it disturbs.
static uint32_t open_tiles(const search *state, const ts_fault *fault,
                           uint32_t tiles[MOST_INVOLVED]) {
    uint32_t count = involved_tiles(state, fault, tiles);
    if (count && state->disturbed[tiles[0]] && ts_rule_status(fault->rule) == TS_UNTESTED &&
        !concerns_one_row(fault)) {
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (state->set_aside[tiles[i]]) {
            return 0;
        }
    }
    return count;
}

// The chief suspects: first those with proof, then those with the most faults. A tile on which a
// fault shows goes before one that only takes part in it.
static uint32_t find_suspects(const search *state, suspect found[MOST_SUSPECTS]) {
    ts_arena *arena = state->inquiry.arena;
    uint32_t tile_count = state->verdict.trace->tile_count;
    suspect *all = TS_NEW(arena, suspect, tile_count);
    uint32_t *shown = TS_NEW(arena, uint32_t, tile_count);
    for (uint32_t i = 0; i < state->verdict.fault_count; i++) {
        const ts_fault *fault = &state->verdict.faults[i];
        uint32_t tiles[MOST_INVOLVED];
        uint32_t count = open_tiles(state, fault, tiles);
        for (uint32_t k = 0; k < count; k++) {
            all[tiles[k]].faults++;
            shown[tiles[k]] += (k == 0) + (k < 2);
        }
        if (count && concerns_one_row(fault) && !all[tiles[0]].proof) {
            all[tiles[0]].proof = fault;
        }
    }
    TS_VECTOR(ts_keyed) order = {0};
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        all[tile].tile = tile;
        if (all[tile].faults) {
            uint64_t rank = (uint64_t)(all[tile].proof != NULL) << 60 |
                            (uint64_t)all[tile].faults << 32 | shown[tile];
            *TS_PUSH(arena, &order) = (ts_keyed){~rank, tile};
        }
    }
    ts_sort_keyed(arena, order.items, order.count);
    uint32_t count = 0;
    for (; count < TS_MIN(order.count, MOST_SUSPECTS); count++) {
        found[count] = all[order.items[count].index];
        if (count > 0 && (found[0].proof || 2 * found[count].faults < found[0].faults)) {
            break;
        }
    }
    return count;
}

// The fabric's guesses in the order in which to try them.
static ts_guesses make_guesses(const search *state, const suspect *suspects, uint32_t count) {
    ts_arena *arena = state->inquiry.arena;
    ts_guesses made = {0};
    TS_VECTOR(ts_keyed) order = {0};
    if (!state->fabric->guess) {
        return made;
    }
    if (2 * suspects->faults < state->verdict.fault_count) {
        state->fabric->guess(&state->inquiry, TS_NONE, &made);
    }
    for (uint32_t i = 0; i < made.count; i++) {
        *TS_PUSH(arena, &order) = (ts_keyed){0, i};
    }
    for (const suspect *one = suspects; one < suspects + count; one++) {
        state->fabric->guess(&state->inquiry, one->tile, &made);
        for (uint32_t i = order.count; i < made.count; i++) {
            *TS_PUSH(arena, &order) =
                (ts_keyed){~((uint64_t)one->faults << 32 | made.items[i].weight), i};
        }
    }
    ts_sort_keyed(arena, order.items, order.count);
    ts_guesses sorted = {0};
    for (uint32_t i = 0; i < order.count; i++) {
        *TS_PUSH(arena, &sorted) = made.items[order.items[i].index];
    }
    return sorted;
}

// About how many of all faults involve the suspect.
static uint64_t faults_of(const search *state, const suspect *one) {
    uint64_t listed = TS_MAX(state->verdict.fault_count, 1);
    return TS_MAX(state->verdict.total_faults * one->faults / listed, 1);
}

// Finds the guess whose mend removes the most faults, or NULL if none removes any.
static const ts_guess *try_guesses(const search *state, const ts_guesses *guesses,
                                   const suspect *chief, uint64_t *removed) {
    uint64_t total = state->verdict.total_faults;
    const ts_guess *best = NULL;
    *removed = 0;
    for (uint32_t i = 0, trials = 0;
         i < guesses->count && trials < MOST_TRIALS && *removed < faults_of(state, chief); i++) {
        const ts_guess *guess = &guesses->items[i];
        if (!guess->mended) {
            continue;
        }
        trials++;
        ts_arena *scratch = ts_arena_child(state->inquiry.arena);
        ts_verdict verdict;
        if (replay(state, scratch, guess->mended, (ts_replay_options){0}, &verdict) &&
            verdict.total_faults + *removed < total) {
            best = guess;
            *removed = total - verdict.total_faults;
        }
        ts_arena_free(scratch);
    }
    return best;
}

// With no mend that holds, the cause is the proof, or a guess that no replay has refuted, or the
// tile alone.
static ts_cause unconfirmed_cause(const search *state, const suspect *chief,
                                  const ts_guesses *guesses, const ts_guess *helpful) {
    ts_arena *arena = state->inquiry.arena;
    const ts_fault *proof = chief->proof;
    if (proof) {
        const char *where =
            proof->word == TS_NONE ? "" : ts_format(arena, ", word %u", proof->word);
        return (ts_cause){ts_rule_name(proof->rule),
                          chief->tile,
                          proof->word,
                          0,
                          false,
                          ts_format(arena, "tile %u's row%s: %s", chief->tile, where, proof->cause),
                          ts_fault_iteration(proof)};
    }
    for (uint32_t i = 0; i < guesses->count; i++) {
        const ts_guess *guess = &guesses->items[i];
        if (guess->cause.tile != TS_NONE && (guess == helpful || !guess->mended)) {
            return guess->cause;
        }
    }
    return (ts_cause){
        "common-tile",
        chief->tile,
        TS_NONE,
        0,
        false,
        ts_format(arena, "tile %u's row, which takes part in each of them", chief->tile),
        0};
}

static uint64_t count_open(const search *state, const ts_verdict *verdict) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        uint32_t tiles[MOST_INVOLVED];
        count += open_tiles(state, &verdict->faults[i], tiles) > 0;
    }
    return count;
}

// Returns how many more faults that accounts for.
static uint64_t set_aside(search *state, uint32_t tile) {
    ts_arena *scratch = ts_arena_child(state->inquiry.arena);
    ts_verdict whole = state->verdict;
    if (whole.fault_count < whole.total_faults &&
        !replay(state, scratch, state->inquiry.rows,
                (ts_replay_options){.kept_faults = FAULTS_COUNTED}, &whole)) {
        whole = state->verdict;
    }
    uint64_t count = count_open(state, &whole);
    state->set_aside[tile] = true;
    for (uint32_t i = 0; i < whole.fault_count; i++) {
        uint32_t tiles[MOST_INVOLVED];
        for (uint32_t k = involved_tiles(state, &whole.faults[i], tiles); k-- > 0;) {
            state->disturbed[tiles[0]] |= tiles[k] == tile;
        }
    }
    count -= count_open(state, &whole);
    ts_arena_free(scratch);
    return count;
}

static bool examine(search *state, const ts_rows *rows) {
    state->inquiry.rows = rows;
    return replay(state, state->inquiry.arena, rows,
                  (ts_replay_options){.trace = true, .kept_faults = FAULTS_WEIGHED},
                  &state->verdict);
}

// Returns whether there may be more.
static bool find_next_cause(search *state) {
    const ts_fault *first = state->verdict.faults;
    if (state->verdict.fault_count > 0 && first->rule == TS_RULE_DEADLOCK) {
        *TS_PUSH(state->inquiry.arena, &state->causes) =
            (ts_cause){.kind = ts_rule_name(first->rule),
                       .tile = first->tile,
                       .word = TS_NONE,
                       .faults = state->verdict.total_faults,
                       .text = "a deadlock"};
        return false;
    }
    suspect suspects[MOST_SUSPECTS];
    uint32_t count = find_suspects(state, suspects);
    if (count == 0) {
        return false;
    }
    ts_guesses guesses = make_guesses(state, suspects, count);
    uint64_t removed = 0;
    const ts_guess *best = try_guesses(state, &guesses, suspects, &removed);
    // A guess holds if its mend removes most of the faults that involve the chief suspect.
    const ts_guess *held = 4 * removed >= 3 * faults_of(state, suspects) ? best : NULL;
    ts_cause cause = held ? held->cause : unconfirmed_cause(state, suspects, &guesses, best);
    cause.confirmed = held != NULL;
    cause.faults = held ? removed : set_aside(state, cause.tile);
    *TS_PUSH(state->inquiry.arena, &state->causes) = cause;
    if (!held) {
        return true;
    }
    if (removed == state->verdict.total_faults) {
        state->passes = true;
        return false;
    }
    return examine(state, held->mended);
}

ts_causes ts_find_causes(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_rows *rows) {
    ts_arena *scratch = ts_arena_child(arena);
    search state = {
        .inquiry = {scratch, machine, phase, rows, &state.verdict},
        .fabric = ts_fabric_of(ts_phase_fabric(machine, phase)),
        .set_aside = TS_NEW(scratch, bool, TS_TILE_LIMIT),
        .disturbed = TS_NEW(scratch, bool, TS_TILE_LIMIT),
    };
    ts_causes found = {0};
    if (examine(&state, rows)) {
        found.total_faults = state.verdict.total_faults;
        while (state.causes.count < MOST_CAUSES && find_next_cause(&state)) {
        }
        ts_cause *causes = TS_NEW(arena, ts_cause, state.causes.count);
        for (uint32_t i = 0; i < state.causes.count; i++) {
            causes[i] = state.causes.items[i];
            causes[i].text = ts_format(arena, "%s", causes[i].text);
        }
        found.count = state.causes.count;
        found.items = causes;
        found.mended_passes = state.passes;
    }
    ts_arena_free(scratch);
    return found;
}

static void add_cause(ts_string_builder *text, const ts_causes *causes, const ts_cause *cause) {
    const char *verb = cause->confirmed ? "trace" : "probably trace";
    if (cause->faults < causes->total_faults) {
        ts_append(text, "%s of %s faults %s%s", TS_THOUSANDS(cause->faults),
                  TS_THOUSANDS(causes->total_faults), verb, cause->faults == 1 ? "s" : "");
    } else if (cause->faults == 1) {
        ts_append(text, "the one fault %ss", verb);
    } else {
        ts_append(text, "all %s faults %s", TS_THOUSANDS(cause->faults), verb);
    }
    ts_append(text, " to %s.\n", cause->text);
}

const char *ts_causes_text(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_rows *rows, const ts_causes *causes) {
    ts_string_builder text = {.arena = arena};
    for (const ts_cause *cause = causes->items; cause && cause < causes->items + causes->count;
         cause++) {
        ts_append(&text, "Phase %u: ", phase->number);
        add_cause(&text, causes, cause);
        if (cause->word != TS_NONE && (cause->confirmed || cause == causes->items)) {
            ts_show_word(&text, machine, ts_phase_fabric(machine, phase), rows,
                         (ts_row_place){cause->tile, cause->word, TS_NONE, cause->iteration});
        }
    }
    if (causes->mended_passes) {
        ts_append(&text, "With %s mended, the phase passes.\n",
                  causes->count == 1 ? "that" : "those");
    }
    return ts_built(&text);
}
