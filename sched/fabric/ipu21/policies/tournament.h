// The least of a fixed set of keys, any of which may change.
#ifndef TS_SCHED_FABRIC_IPU21_POLICIES_TOURNAMENT_H
#define TS_SCHED_FABRIC_IPU21_POLICIES_TOURNAMENT_H

#include "sim/base/vector.h"

#include <string.h>

#define TS_OUT_OF_TOURNAMENT UINT64_MAX

typedef struct {
    uint32_t players;
    uint32_t player_bits; // a key ends in its player's number, which has this many bits
    uint64_t *keys;       // a binary tree from index 1, in which each node holds its lesser child
} ts_tournament;

static inline ts_tournament ts_tournament_new(ts_arena *arena, uint32_t players) {
    uint64_t *keys = TS_NEW_RAW(arena, uint64_t, 2 * (size_t)players);
    memset(keys, 0xff, 2 * (size_t)players * sizeof *keys);
    return (ts_tournament){players, 32 - (uint32_t)__builtin_clz(players | 1), keys};
}

static inline uint64_t ts_tournament_least(const ts_tournament *tournament) {
    return tournament->keys[1];
}

static inline uint32_t ts_tournament_winner(const ts_tournament *tournament) {
    return (uint32_t)(ts_tournament_least(tournament) & ((1ULL << tournament->player_bits) - 1));
}

static inline void ts_tournament_set(ts_tournament *tournament, uint32_t player, uint64_t key) {
    uint64_t *keys = tournament->keys;
    size_t node = (size_t)tournament->players + player;
    for (; node > 1; node /= 2) {
        keys[node] = key;
        key = TS_MIN(key, keys[node ^ 1]);
    }
    keys[1] = key;
}

// Leaves a key that is already less.
static inline void ts_tournament_lower(ts_tournament *tournament, uint32_t player, uint64_t key) {
    uint64_t *keys = tournament->keys;
    for (size_t node = (size_t)tournament->players + player; node && key < keys[node]; node /= 2) {
        keys[node] = key;
    }
}

#endif
