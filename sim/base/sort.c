#include "sim/base/sort.h"

#include <string.h>

enum {
    FEW = 48,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    ON_STACK = 512,
};

static void insertion_sort(ts_keyed *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        ts_keyed entry = entries[i];
        size_t at = i;
        for (; at > 0 && entries[at - 1].key > entry.key; at--) {
            entries[at] = entries[at - 1];
        }
        entries[at] = entry;
    }
}

static void sort_by_digit(const ts_keyed *from, ts_keyed *to, size_t count, int shift) {
    size_t next[DIGITS] = {0};
    for (size_t i = 0; i < count; i++) {
        next[from[i].key >> shift & (DIGITS - 1)]++;
    }
    size_t total = 0;
    for (size_t digit = 0; digit < DIGITS; digit++) {
        size_t size = next[digit];
        next[digit] = total;
        total += size;
    }
    for (size_t i = 0; i < count; i++) {
        to[next[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
    }
}

void ts_sort_keyed(ts_arena *arena, ts_keyed *entries, size_t count) {
    if (count <= FEW) {
        insertion_sort(entries, count);
        return;
    }
    uint64_t varying = 0; // bits in which all keys agree need no pass
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= entries[i].key ^ entries[0].key;
        sorted &= entries[i - 1].key <= entries[i].key;
    }
    if (sorted) {
        return;
    }
    ts_keyed small[ON_STACK];
    ts_arena *scratch = count > ON_STACK ? ts_arena_child(arena) : NULL;
    ts_keyed *from = entries;
    ts_keyed *to = scratch ? TS_NEW_RAW(scratch, ts_keyed, count) : small;
    while (varying) {
        int shift = __builtin_ctzll(varying);
        sort_by_digit(from, to, count, shift);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        ts_keyed *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != entries) {
        memcpy(entries, from, count * sizeof *entries);
    }
    ts_arena_free(scratch);
}
