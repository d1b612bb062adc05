#include "sched/fabric/ipu21/search/serve.h"

#include "sched/fabric/ipu21/policies/tournament.h"
#include "sched/fabric/ipu21/search/offers.h"

enum {
    WINDOW = 96, // a receiver looks at no more of its wants than this
    FORMATS = 3,
    MOST_LOOKS = 1 << 26, // after which the rest is sent without choosing
    LANE_TAIL = 128,      // cycles from a lane's last item to the end of the phase, roughly
    SMALL_DELAY = 8,      // cycles that controls may put a send off without another choice
};

typedef struct {
    ts_indices wants;
    uint32_t left[FORMATS]; // items
    uint32_t format;        // of its last arrival
    int32_t write_delay;
    uint32_t chosen; // the last send that it was chosen for
    uint32_t lane_items;
} tile_state;

typedef struct {
    ts_arena *arena;
    ts_job *job;
    ts_serving_rules rules;
    int64_t goal;
    ts_offer *offers;
    ts_want *wants;
    tile_state *tiles;
    ts_tournament due; // tiles, by when their next write could be, or some cycle before that
    ts_indices joined; // the wants of the send in hand
    uint32_t sends;
    uint64_t looks;
} server;

static uint32_t format_of(const ts_want *w) {
    return w->ends[0].port % TS_PORTS;
}

static int32_t ready_of(const server *s, const ts_want *w) {
    const int32_t *free_from = s->job->free_from;
    int32_t ready = TS_MAX(ts_end_free(free_from, w->ends[0]), ts_end_free(free_from, w->ends[1]));
    return TS_MAX(ready, w->not_before);
}

static int32_t lane_free(const server *s, const ts_offer *o) {
    const int32_t *free_from = s->job->free_from;
    return TS_MAX(free_from[o->lanes[0] * TS_PORTS + TS_PORT_LANE],
                  free_from[o->lanes[1] * TS_PORTS + TS_PORT_LANE]);
}

static uint32_t lane_items(const server *s, const ts_offer *o) {
    return TS_MAX(s->tiles[o->lanes[0]].lane_items, s->tiles[o->lanes[1]].lane_items);
}

// Whether taking the want means a change of format that the tile will have to make again.
static bool is_disloyal(const server *s, const ts_want *w) {
    const tile_state *one = &s->tiles[ts_end_tile(w->ends[0])];
    const tile_state *other = &s->tiles[ts_end_tile(w->ends[1])];
    return (one->format != format_of(w) && one->left[one->format]) ||
           (other->format != format_of(w) && other->left[other->format]);
}

static bool can_repeat(const server *s, const ts_offer *o, int32_t start) {
    int64_t spare = s->goal - LANE_TAIL - start - lane_items(s, o);
    return o->splits && 4 * spare >= (int64_t)o->items * s->rules.thrift;
}

// An offer that must go to all its receivers at once is worth a longer wait.
static int32_t latest_start(const server *s, const ts_offer *o, int32_t start) {
    uint64_t longer =
        can_repeat(s, o, start) ? 0 : (uint64_t)o->items * s->rules.long_patience / 256;
    return start + (int32_t)(s->rules.patience + TS_MIN(longer, UINT16_MAX));
}

// The share of the offer's receivers that could join, in 256ths.
static int32_t company_at(server *s, const ts_offer *o, int32_t start) {
    int32_t latest = latest_start(s, o, start);
    uint32_t joining = 0;
    s->looks += o->end_want - o->first_want;
    for (const ts_want *w = &s->wants[o->first_want]; w < &s->wants[o->end_want]; w++) {
        joining += !w->served && ready_of(s, w) <= latest && !is_disloyal(s, w);
    }
    return (int32_t)(256 * joining / o->wants_left);
}

typedef struct {
    ts_want *want;
    int32_t start;
    int32_t write; // the cycle of its first write on the tile that chose it
} choice;

static choice choose(server *s, uint32_t tile) {
    tile_state *state = &s->tiles[tile];
    choice best = {0};
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < TS_MIN(state->wants.count, WINDOW); s->looks += 2) {
        ts_want *w = &s->wants[state->wants.items[i]];
        if (w->served) {
            state->wants.items[i] = state->wants.items[--state->wants.count];
            continue;
        }
        i++;
        const ts_offer *o = &s->offers[w->offer];
        int32_t start = TS_MAX(ready_of(s, w), lane_free(s, o));
        int32_t write = start + w->ends[ts_end_tile(w->ends[1]) == tile].delay + state->write_delay;
        int64_t cost = (int64_t)write - o->head_start + (is_disloyal(s, w) ? s->rules.loyalty : 0) -
                       (int64_t)lane_items(s, o) * s->rules.urgency / 256;
        if (s->rules.company && cost - s->rules.company < least) {
            cost -= (int64_t)s->rules.company * company_at(s, o, start) / 256;
        }
        if (cost < least) {
            least = cost;
            best = (choice){w, start, write};
        }
    }
    return best;
}

// A piece of the batch, for the wants that have joined.
static ts_piece piece_for_joined(server *s, const ts_offer *o, ts_piece piece) {
    if (s->joined.count == o->end_want - o->first_want) {
        return piece;
    }
    s->sends++;
    for (uint32_t i = 0; i < s->joined.count; i++) {
        const ts_want *w = &s->wants[s->joined.items[i]];
        s->tiles[ts_end_tile(w->ends[0])].chosen = s->tiles[ts_end_tile(w->ends[1])].chosen =
            s->sends;
    }
    uint32_t *receivers =
        TS_NEW_RAW(s->arena, uint32_t, s->joined.count * ts_item_words(piece.width));
    uint32_t count = 0;
    for (uint32_t i = 0; i < ts_piece_receiver_count(s->job->phase, &piece); i++) {
        if (s->tiles[ts_piece_destination(s->job->phase, &piece, i).tile].chosen == s->sends) {
            receivers[count++] = piece.receiver_count ? piece.receivers[i] : i;
        }
    }
    piece.receiver_count = count;
    piece.receivers = receivers;
    return piece;
}

static int32_t earliest_for_joined(server *s, const ts_offer *o, int32_t from) {
    int32_t earliest = -1;
    for (uint32_t b = 0; b < 2 && o->batches[b]; b++) {
        ts_piece piece = piece_for_joined(s, o, *o->batches[b]->pieces);
        piece.start = (uint32_t)from;
        int32_t own = s->job->earliest(s->job, &piece);
        earliest = TS_MAX(earliest, own);
    }
    s->looks += 16 * (uint64_t)s->joined.count;
    return earliest;
}

// Lists who joins the send, and returns when they all can.
static int32_t gather(server *s, const choice *c) {
    const ts_offer *o = &s->offers[c->want->offer];
    int32_t latest = latest_start(s, o, c->start);
    bool all = !can_repeat(s, o, c->start);
    int32_t start = c->start;
    s->joined.count = 0;
    for (uint32_t i = o->first_want; i < o->end_want; i++) {
        const ts_want *w = &s->wants[i];
        bool is_free = ready_of(s, w) <= latest && !is_disloyal(s, w);
        if (!w->served && (all || is_free || w == c->want)) {
            *TS_PUSH(s->arena, &s->joined) = i;
            start = TS_MAX(start, ready_of(s, w));
        }
    }
    return start;
}

// An element or a base switch holds the send up. Notes for whom.
static void note_delays(server *s, const ts_offer *o, const choice *c, int32_t start,
                        int32_t delayed) {
    uint32_t count = s->joined.count;
    int32_t latest = latest_start(s, o, c->start);
    bool blamed = false;
    for (uint32_t i = 0; i < count && can_repeat(s, o, c->start); i++) {
        ts_want *w = &s->wants[s->joined.items[0] = s->joined.items[i]];
        s->joined.count = 1;
        int32_t own = earliest_for_joined(s, o, start);
        if (own > latest + SMALL_DELAY) {
            w->not_before = own;
            blamed = true;
        }
    }
    if (!blamed) {
        c->want->not_before = delayed;
    }
}

// Of tiles that are due at once, the one with the most left goes first.
static uint64_t turn_of(const server *s, uint32_t tile, int32_t write) {
    const uint32_t *left = s->tiles[tile].left;
    uint64_t most = UINT32_MAX >> s->due.player_bits;
    uint64_t load = TS_MIN((uint64_t)left[0] + left[1] + left[2], most);
    return (uint64_t)write << 32 | (most - load) << s->due.player_bits | tile;
}

static void count_lane_items(server *s, const ts_offer *o, uint32_t items) {
    s->tiles[o->lanes[0]].lane_items += items;
    s->tiles[o->lanes[1]].lane_items += o->lanes[1] == o->lanes[0] ? 0 : items;
}

static uint32_t tiles_in(const ts_want *w) {
    return w->ends[0].side == w->ends[1].side ? 1 : 2;
}

static void send(server *s, ts_offer *o) {
    for (uint32_t b = 0; b < 2 && o->batches[b]; b++) {
        for (uint32_t p = 0; p < o->batches[b]->count; p++) {
            ts_piece piece = piece_for_joined(s, o, o->batches[b]->pieces[p]);
            s->job->place(s->job, &piece);
        }
    }
    for (uint32_t i = 0; i < s->joined.count; i++) {
        ts_want *w = &s->wants[s->joined.items[i]];
        w->served = true;
        for (const ts_end *end = w->ends; end < w->ends + tiles_in(w); end++) {
            uint32_t tile = ts_end_tile(*end);
            tile_state *state = &s->tiles[tile];
            state->format = format_of(w);
            state->left[state->format] -= o->items;
            ts_tournament_set(&s->due, tile,
                              turn_of(s, tile, s->job->free_from[end->port] + state->write_delay));
        }
    }
    o->wants_left -= s->joined.count;
    count_lane_items(s, o, o->wants_left ? 0 : -o->items);
}

// Returns false once the placer has failed.
static bool take_turn(server *s, uint32_t tile) {
    choice c = choose(s, tile);
    uint64_t turn = c.want ? turn_of(s, tile, c.write) : TS_OUT_OF_TOURNAMENT;
    ts_tournament_set(&s->due, tile, turn);
    if (!c.want || ts_tournament_least(&s->due) != turn) {
        return true;
    }
    ts_offer *o = &s->offers[c.want->offer];
    int32_t latest = latest_start(s, o, c.start);
    int32_t start = gather(s, &c);
    if (start > latest) {
        c.want->not_before = start;
        return true;
    }
    int32_t possible = earliest_for_joined(s, o, start);
    if (possible > latest + SMALL_DELAY) {
        note_delays(s, o, &c, start, possible);
    } else if (possible >= 0) {
        send(s, o);
    }
    return possible >= 0;
}

static void list_offer(server *s, ts_offer *o, ts_random *random) {
    o->head_start = (int32_t)(ts_random_below(random, s->rules.jitter + 1) +
                              (o->batches[0]->tier ? 0 : s->rules.precedence));
    count_lane_items(s, o, o->items);
    for (uint32_t i = o->first_want; i < o->end_want; i++) {
        const ts_want *w = &s->wants[i];
        for (const ts_end *end = w->ends; end < w->ends + tiles_in(w); end++) {
            tile_state *state = &s->tiles[ts_end_tile(*end)];
            state->left[format_of(w)] += o->items;
            *TS_PUSH(s->arena, &state->wants) = i;
        }
    }
}

static void send_the_rest(server *s, uint32_t offer_count) {
    for (ts_offer *o = s->offers; o < s->offers + offer_count; o++) {
        s->joined.count = 0;
        for (uint32_t i = o->first_want; i < o->end_want; i++) {
            if (!s->wants[i].served) {
                *TS_PUSH(s->arena, &s->joined) = i;
            }
        }
        if (s->joined.count) {
            send(s, o);
        }
    }
}

uint64_t ts_serve(ts_arena *arena, ts_job *job, ts_batches batches, ts_serving_rules rules,
                  int32_t goal, ts_random *random) {
    uint32_t tiles = job->phase->tile_count;
    ts_offers offers = ts_offers_find(arena, job, batches);
    server s = {.arena = arena,
                .job = job,
                .rules = rules,
                .goal = (int64_t)goal + (int64_t)goal * rules.leeway / 64,
                .offers = offers.all.items,
                .wants = offers.wants.items,
                .tiles = TS_NEW(arena, tile_state, tiles),
                .due = ts_tournament_new(arena, tiles)};
    for (uint32_t i = 0; i < offers.all.count; i++) {
        list_offer(&s, &s.offers[i], random);
    }
    for (uint32_t tile = 0; tile < tiles; tile++) {
        s.tiles[tile].write_delay = job->machine->tiles[tile].write_delay;
        if (s.tiles[tile].wants.count) {
            ts_tournament_set(&s.due, tile, turn_of(&s, tile, 0));
        }
    }
    while (ts_tournament_least(&s.due) != TS_OUT_OF_TOURNAMENT && s.looks < MOST_LOOKS &&
           take_turn(&s, ts_tournament_winner(&s.due))) {
    }
    send_the_rest(&s, offers.all.count);
    return s.looks + tiles;
}
