// Which item of A is which of B, and how each pair has changed.
#include "tools/diff/diff.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ts_arena *arena;
    const diff_items *sides[2];
    uint32_t *partners[2]; // by item: its index on the other side, or TS_NONE
    ts_keyed *numbers[2];  // the items by rising number
} matching;

static void join(matching *match, uint32_t a, uint32_t b) {
    match->partners[0][a] = b;
    match->partners[1][b] = a;
}

// The item of B that has a number and no partner, or TS_NONE.
static uint32_t free_with_number(const matching *match, int64_t number) {
    const ts_keyed *numbers = match->numbers[1];
    uint32_t count = match->sides[1]->count;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, count, (int64_t)numbers[at].key >= number);
    bool found = at < count && (int64_t)numbers[at].key == number &&
                 match->partners[1][numbers[at].index] == TS_NONE;
    return found ? numbers[at].index : TS_NONE;
}

static int compare_items(const void *a, const void *b) {
    const diff_item *first = *(const diff_item *const *)a;
    const diff_item *second = *(const diff_item *const *)b;
    return first->name != NULL ? strcmp(first->name, second->name)
                               : (first->fingerprint > second->fingerprint) -
                                     (first->fingerprint < second->fingerprint);
}

static int compare_in_order(const void *a, const void *b) {
    const diff_item *first = *(const diff_item *const *)a;
    const diff_item *second = *(const diff_item *const *)b;
    int order = compare_items(a, b);
    return order != 0 ? order : (first > second) - (first < second);
}

// Joins cases of one name, or phases of one content. Where several are alike, they go in order.
static void join_alike(matching *match) {
    const diff_item **sorted[2];
    uint32_t counts[2] = {0};
    for (uint32_t side = 0; side < 2; side++) {
        sorted[side] = TS_NEW(match->arena, const diff_item *, match->sides[side]->count);
        for (uint32_t i = 0; i < match->sides[side]->count; i++) {
            const diff_item *item = &match->sides[side]->items[i];
            if (match->partners[side][i] == TS_NONE && (item->name || item->fingerprint)) {
                sorted[side][counts[side]++] = item;
            }
        }
        qsort((void *)sorted[side], counts[side], sizeof(const diff_item *), compare_in_order);
    }
    for (uint32_t a = 0, b = 0; a < counts[0] && b < counts[1];) {
        int order = compare_items(&sorted[0][a], &sorted[1][b]);
        if (order == 0) {
            join(match, (uint32_t)(sorted[0][a] - match->sides[0]->items),
                 (uint32_t)(sorted[1][b] - match->sides[1]->items));
        }
        a += order <= 0;
        b += order >= 0;
    }
}

// A compiler that adds or drops a phase renumbers those after it. So phases are matched by content
// first, and one that has changed is taken to have moved as far as the phase before it.
static void join_phases(matching *match) {
    const diff_item *a = match->sides[0]->items;
    const diff_item *b = match->sides[1]->items;
    uint32_t count = match->sides[0]->count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = free_with_number(match, a[i].number);
        if (other != TS_NONE && a[i].fingerprint == b[other].fingerprint) {
            join(match, i, other);
        }
    }
    join_alike(match);
    int64_t shift = 0;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t i = match->numbers[0][k].index;
        uint32_t other = match->partners[0][i];
        if (other != TS_NONE) {
            shift = (int64_t)b[other].number - a[i].number;
        } else if ((other = free_with_number(match, a[i].number + shift)) != TS_NONE) {
            join(match, i, other);
        }
    }
}

diff_pairs diff_match(ts_arena *arena, const diff_items *a, const diff_items *b) {
    matching match = {.arena = arena, .sides = {a, b}};
    for (uint32_t side = 0; side < 2; side++) {
        const diff_items *items = match.sides[side];
        match.partners[side] = TS_NEW(arena, uint32_t, items->count);
        match.numbers[side] = TS_NEW(arena, ts_keyed, items->count);
        for (uint32_t i = 0; i < items->count; i++) {
            match.partners[side][i] = TS_NONE;
            match.numbers[side][i] = (ts_keyed){items->items[i].number, i};
        }
        ts_sort_keyed(arena, match.numbers[side], items->count);
    }
    if (a->count > 0 && a->items[0].name != NULL) {
        join_alike(&match);
    } else {
        join_phases(&match);
    }
    diff_pairs pairs = {0};
    for (uint32_t next = 0, i = 0; i <= b->count; i++) {
        uint32_t partner = i < b->count ? match.partners[1][i] : a->count;
        for (; partner != TS_NONE && next < partner; next++) {
            if (match.partners[0][next] == TS_NONE) {
                *TS_PUSH(arena, &pairs) = (diff_pair){{&a->items[next], NULL}, .summary = ""};
            }
        }
        if (i < b->count) {
            diff_item *old = partner != TS_NONE ? &a->items[partner] : NULL;
            *TS_PUSH(arena, &pairs) = (diff_pair){{old, &b->items[i]}, .summary = ""};
        }
    }
    return pairs;
}

// A figure that only one side has is no difference: an older version did not write it.
static bool outcomes_differ(const diff_item *a, const diff_item *b) {
    for (uint32_t i = 0; i < DIFF_FIGURES; i++) {
        if (a->figures[i] != b->figures[i] && a->figures[i] != DIFF_UNKNOWN &&
            b->figures[i] != DIFF_UNKNOWN) {
            return true;
        }
    }
    return strcmp(a->status, b->status) != 0 || strcmp(a->rules, b->rules) != 0;
}

static diff_change change_of(const diff_pair *pair) {
    const diff_item *a = pair->items[0];
    const diff_item *b = pair->items[1];
    if (a == NULL || b == NULL) {
        return a == NULL ? DIFF_CAME : DIFF_WENT;
    }
    if (*pair->summary || outcomes_differ(a, b)) {
        return DIFF_CHANGED;
    }
    return a->number == b->number ? DIFF_SAME : DIFF_RENUMBERED;
}

uint32_t diff_classify(ts_arena *arena, diff_pairs *pairs) {
    uint32_t different = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        diff_pair *pair = &pairs->items[i];
        diff_item *const *items = pair->items;
        pair->change = change_of(pair);
        if (items[0] && items[1] && items[0]->parts.count > 0 && items[1]->parts.count > 0) {
            pair->parts = diff_match(arena, &items[0]->parts, &items[1]->parts);
        }
        for (uint32_t k = 0; k < pair->parts.count; k++) {
            diff_pair *part = &pair->parts.items[k];
            part->change = change_of(part);
            pair->change = part->change != DIFF_SAME ? DIFF_CHANGED : pair->change;
        }
        different += pair->change != DIFF_SAME;
    }
    return different;
}

uint64_t diff_total(const diff_items *items, diff_figure figure) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < items->count; i++) {
        uint64_t value = items->items[i].figures[figure];
        if (value == DIFF_UNKNOWN) {
            return DIFF_UNKNOWN;
        }
        total = figure == DIFF_MAX_ROW_BYTES ? TS_MAX(total, value) : total + value;
    }
    return total;
}
