// The encoder against a search through every row that could carry an agenda.
#include "sched/fabric/ipu21/encode/encoder.h"
#include "sim/base/random.h"
#include "tests/sched/support.h"

enum {
    MOST_CYCLES = 400,
    IMPOSSIBLE = 1 << 20,
    IDLE = -1,
};

// An agenda, cycle by cycle.
typedef struct {
    ts_agenda agenda;
    bool has_base;
    int send_at[MOST_CYCLES + 1]; // an index, or IDLE
    bool xpic[MOST_CYCLES + 1], pic[MOST_CYCLES + 1];
} plan;

static uint32_t some_cycles(ts_random *random, uint32_t scale) {
    static const uint32_t limits[] = {13, 14, 64, 65, 128, 129};
    bool near_a_limit = scale > 8 && ts_random_below(random, 4) == 0;
    return near_a_limit ? limits[ts_random_below(random, 6)] + ts_random_below(random, 2) * 13
                        : 1 + ts_random_below(random, scale);
}

static void plan_sends(plan *p, ts_arena *arena, ts_random *random, uint32_t scale) {
    for (int cycle = 0; cycle <= MOST_CYCLES; cycle++) {
        p->send_at[cycle] = IDLE;
    }
    int32_t cycle = 0;
    for (uint32_t left = ts_random_below(random, 5); left > 0; left--) {
        ts_send send = {.start = cycle + (int32_t)some_cycles(random, scale + 20 * p->has_base) - 1,
                        .items = some_cycles(random, scale),
                        .address = HERE + left * 0x1000,
                        .sctl = 1,
                        .motion = p->has_base && ts_random_below(random, 2) ? TS_RIDING : TS_FIXED};
        if (ts_send_end(&send) > MOST_CYCLES / 2) {
            break;
        }
        for (cycle = send.start; cycle < ts_send_end(&send); cycle++) {
            p->send_at[cycle] = (int)p->agenda.sends.count;
        }
        *TS_PUSH(arena, &p->agenda.sends) = send;
    }
    p->agenda.lane_end = cycle;
}

static void plan_controls(plan *p, ts_arena *arena, ts_random *random, uint32_t scale) {
    int32_t cycle = 0;
    for (uint32_t left = ts_random_below(random, 9); left > 0 && cycle < MOST_CYCLES / 4; left--) {
        cycle += (int32_t)some_cycles(random, scale);
        uint32_t kinds = 1 + ts_random_below(random, 3);
        p->xpic[cycle] = kinds & 1;
        p->pic[cycle] = kinds & 2;
        if (p->xpic[cycle]) {
            *TS_PUSH(arena, &p->agenda.cues) = (ts_cue){cycle, left, TS_CONTROL_MUX, false};
        }
        if (p->pic[cycle]) {
            *TS_PUSH(arena, &p->agenda.cues) = (ts_cue){cycle, left, TS_CONTROL_POINTER, false};
        }
    }
    p->agenda.lane_end = TS_MAX(p->agenda.lane_end, cycle) + (int32_t)some_cycles(random, scale);
}

// Whether one instruction, from `start` for `cycles`, does just what the plan has there.
static bool fits(const plan *p, ts_op op, int start, int cycles, bool odd, bool riding) {
    int send = p->send_at[start];
    int controls_at = op == TS_OP_DELAYPIC || op == TS_OP_DELAYXPIC ? start + cycles : start + 1;
    for (int cycle = start + 1; cycle <= start + cycles; cycle++) {
        if (p->send_at[cycle - 1] != send ||
            (cycle != controls_at && (p->xpic[cycle] || p->pic[cycle]))) {
            return false;
        }
    }
    int controls = p->xpic[controls_at] + p->pic[controls_at];
    bool sends = send != IDLE;
    bool goes_on = sends && start > p->agenda.sends.items[send].start;
    if (sends && riding != (p->agenda.sends.items[send].motion == TS_RIDING)) {
        return false;
    }
    switch (op) {
    case TS_OP_DELAY:
        return !sends && controls == 0;
    case TS_OP_DELAYPIC:
        return !sends && controls == 1 && p->pic[controls_at] && cycles <= 128;
    case TS_OP_DELAYXPIC:
        return !sends && controls == 1 && p->xpic[controls_at];
    case TS_OP_SEND:
        return sends && controls == 0 && cycles <= 64;
    case TS_OP_SENDOFF:
        return goes_on && controls == 0;
    case TS_OP_SENDPIC:
        return goes_on && controls == 1 && cycles <= 64;
    case TS_OP_SENDPICP:
        return controls == 2 && cycles <= 64 && !odd;
    case TS_OP_BASE_MOVING:
    case TS_OP_BASE_ZERO:
        return !sends && controls == 0 && cycles == 13;
    case TS_OP_RETURN:
        break;
    }
    return false;
}

// Tries every instruction at every length, from every cycle, parity and base.
static uint32_t fewest_words(const plan *p) {
    uint32_t words[MOST_CYCLES + 1][2][2] = {0};
    int end = p->agenda.lane_end;
    for (int start = end; start >= 0; start--) {
        for (int state = 0; state < 4; state++) {
            bool odd = state & 1;
            bool riding = state & 2;
            uint32_t best = start == end ? 1 : IMPOSSIBLE;
            for (ts_op op = TS_OP_DELAY; op < TS_OP_RETURN; op++) {
                uint32_t size = op == TS_OP_SENDPICP ? 2 : 1;
                bool rides = op == TS_OP_BASE_MOVING || (riding && op != TS_OP_BASE_ZERO);
                for (int cycles = 1; start + cycles <= end; cycles++) {
                    uint32_t total = size + words[start + cycles][(odd + size) % 2][rides];
                    best = total < best && fits(p, op, start, cycles, odd, riding) ? total : best;
                }
            }
            words[start][odd][riding] = best;
        }
    }
    return words[0][0][p->has_base];
}

static void assert_row_follows(const plan *p, const ts_row *row, uint32_t seed) {
    int cycle = 0;
    bool riding = p->has_base;
    ts_instruction instruction;
    for (uint32_t at = 0, size = 0; at + 1 < row->word_count; at += size) {
        size = ts_decode(&row->words[at], row->word_count - at, &instruction);
        cr_assert(size && fits(p, instruction.op, cycle, (int)instruction.cycles, at % 2, riding),
                  "seed %u: word %u does not fit", seed, at);
        riding =
            instruction.op == TS_OP_BASE_MOVING || (riding && instruction.op != TS_OP_BASE_ZERO);
        cycle += (int)instruction.cycles;
    }
    cr_assert_eq(cycle, p->agenda.lane_end, "seed %u", seed);
    cr_assert_eq(row->words[row->word_count - 1], 0x43a00000);
}

Test(encoder, no_row_is_shorter_and_none_is_missed, .timeout = 300) {
    const ts_transfer transfer = {.words = 1, .address_count = 1};
    const ts_phase phase = {.tile_count = 1,
                            .iterations = 1,
                            .transfers = &transfer,
                            .source_addresses = (uint32_t[]){HERE}};
    uint32_t encoded = 0;
    uint32_t odd_sendpicps = 0;
    for (uint32_t seed = 0; seed < 2000; seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_random random = {seed};
        plan p = {.has_base = seed % 2};
        uint32_t scale = (const uint32_t[]){2, 4, 8, 30}[seed / 2 % 4];
        plan_sends(&p, arena, &random, scale);
        plan_controls(&p, arena, &random, scale);

        ts_motions motions = {.bases = &(ts_base){p.has_base ? (uint32_t[]){0} : NULL, 0}};
        ts_encoder encoder = {.scratch = arena, .phase = &phase, .motions = &motions};
        ts_rows rows;
        if (ts_encoder_rows(&encoder, arena, &p.agenda, &rows) == TS_NONE) {
            assert_row_follows(&p, &rows.tiles[0], seed);
            cr_assert_eq(rows.tiles[0].word_count, fewest_words(&p), "seed %u", seed);
            encoded++;
        } else {
            cr_assert_geq(fewest_words(&p), IMPOSSIBLE, "seed %u: %s", seed, encoder.snag.cause);
            odd_sendpicps += strcmp(encoder.snag.cause, TS_ODD_SENDPICP) == 0;
        }
        ts_arena_free(arena);
    }
    cr_assert(encoded > 700 && odd_sendpicps > 5, "%u and %u", encoded, odd_sendpicps);
}

Test(encoder, the_longest_instructions_are_filled, .timeout = 60) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 0, 4);
    ts_phase_add_unicast(&builder, 0, HERE, 64 + 2 * 4096 + 1, 2, ELSEWHERE);
    ts_phase phase = valid_phase(&builder);
    ts_piece piece = {.words = phase.transfers[0].words, .start = (1 << 19) + 1};
    ts_schedule schedule;
    ts_error error;
    cr_assert(
        ts_schedule_timed(test_arena(), test_machine(), &phase, &piece, 1, &schedule, &error));
    assert_passes(test_arena(), &phase, &schedule, "a long wait");
    // Two delays, a send, three sendoffs and the return.
    cr_assert_eq(schedule.rows.tiles[0].word_count, 7);
}
