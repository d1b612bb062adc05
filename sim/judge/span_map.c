#include "sim/judge/span_map.h"

enum {
    TOP_WORDS = 64 * 64 * 64 // positions under one word of the top level
};

static uint64_t bit(uint32_t position) {
    return (uint64_t)1 << position % 64;
}

static uint64_t bits_below(uint32_t position) {
    return bit(position) - 1;
}

static uint64_t bits_above(uint32_t position) {
    return ~(uint64_t)1 << position % 64;
}

static uint32_t lowest(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static uint32_t highest(uint64_t bits) {
    return 63 - (uint32_t)__builtin_clzll(bits);
}

static void mark(ts_span_map *map, uint32_t word, uint32_t owner) {
    map->owners[word] = owner;
    map->bottom[word / 64] |= bit(word);
    map->middle[word / 4096] |= bit(word / 64);
    map->top[word / TOP_WORDS] |= bit(word / 4096);
}

static void unmark(ts_span_map *map, uint32_t word) {
    if ((map->bottom[word / 64] &= ~bit(word)) == 0 &&
        (map->middle[word / 4096] &= ~bit(word / 64)) == 0) {
        map->top[word / TOP_WORDS] &= ~bit(word / 4096);
    }
}

// Both ends are always marked, so that every search finds something.
static void mark_ends(ts_span_map *map) {
    mark(map, 0, TS_NONE);
    mark(map, map->end, TS_NONE);
}

ts_span_map *ts_span_map_new(ts_arena *arena, uint32_t words) {
    ts_span_map *map = TS_NEW(arena, ts_span_map, 1);
    map->end = words + 1;
    map->top = TS_NEW(arena, uint64_t, map->end / TOP_WORDS + 1);
    map->middle = TS_NEW(arena, uint64_t, map->end / 4096 + 1);
    map->bottom = TS_NEW(arena, uint64_t, map->end / 64 + 1);
    map->owners = TS_NEW_RAW(arena, uint32_t, map->end + 1);
    mark_ends(map);
    return map;
}

void ts_span_map_clear(ts_span_map *map) {
    for (uint32_t at = 0; at <= map->end / TOP_WORDS; at++) {
        for (uint64_t *top = &map->top[at]; *top; *top &= *top - 1) {
            uint32_t group = 64 * at + lowest(*top);
            for (uint64_t *middle = &map->middle[group]; *middle; *middle &= *middle - 1) {
                map->bottom[64 * group + lowest(*middle)] = 0;
            }
        }
    }
    mark_ends(map);
}

// A group is the 4,096 positions under one word of `middle`. These find the nearest with a start.
static uint32_t group_before(const ts_span_map *map, uint32_t group) {
    uint32_t at = group / 64;
    uint64_t groups = map->top[at] & bits_below(group);
    while (!groups) {
        groups = map->top[--at];
    }
    return 64 * at + highest(groups);
}

static uint32_t group_after(const ts_span_map *map, uint32_t group) {
    uint32_t at = group / 64;
    uint64_t groups = map->top[at] & bits_above(group);
    while (!groups) {
        groups = map->top[++at];
    }
    return 64 * at + lowest(groups);
}

uint32_t ts_span_map_owner(const ts_span_map *map, uint32_t word) {
    uint32_t leaf = word / 64;
    uint64_t starts = map->bottom[leaf] & ~bits_above(word);
    if (!starts) {
        uint32_t group = leaf / 64;
        uint64_t leaves = map->middle[group] & bits_below(leaf);
        if (!leaves) {
            group = group_before(map, group);
            leaves = map->middle[group];
        }
        leaf = 64 * group + highest(leaves);
        starts = map->bottom[leaf];
    }
    return map->owners[64 * leaf + highest(starts)];
}

static inline uint32_t start_after(const ts_span_map *map, uint32_t word) {
    uint32_t leaf = word / 64;
    uint64_t starts = map->bottom[leaf] & bits_above(word);
    if (!starts) {
        uint32_t group = leaf / 64;
        uint64_t leaves = map->middle[group] & bits_above(leaf);
        if (!leaves) {
            group = group_after(map, group);
            leaves = map->middle[group];
        }
        leaf = 64 * group + lowest(leaves);
        starts = map->bottom[leaf];
    }
    return 64 * leaf + lowest(starts);
}

uint32_t ts_span_map_end(const ts_span_map *map, uint32_t word) {
    return start_after(map, word);
}

void ts_span_map_assign(ts_span_map *map, uint32_t first, uint32_t end, uint32_t owner) {
    if (!(map->bottom[end / 64] & bit(end))) {
        mark(map, end, ts_span_map_owner(map, end));
    }
    mark(map, first, owner);
    for (uint32_t word = start_after(map, first); word < end; word = start_after(map, word)) {
        unmark(map, word);
    }
}
