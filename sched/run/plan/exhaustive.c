// Branch and bound over all choices. A branch is cut where a step of the staircase is as small and
// as fast as anything in it could be. A row never makes a tile's table smaller, so what is chosen
// so far is a sound start for that bound.
#include "sched/run/plan/search.h"

#include "sim/base/sort.h"

enum {
    MOST_OPEN_PHASES = 32 // with more, no limit on the work would be enough
};

typedef struct {
    ts_search *search;
    uint64_t last_work;
    uint32_t count;
    ts_keyed open[MOST_OPEN_PHASES]; // the phases that have a choice
    // The least that the phases from each depth on can add.
    uint64_t least_cycles[MOST_OPEN_PHASES + 1];
    int64_t *least_bytes; // by depth * tile_count + tile
} tree;

static void find_least(tree *t) {
    const ts_tile_storage *storage = &t->search->storage;
    size_t tiles = storage->tile_count;
    t->least_bytes = TS_NEW(t->search->arena, int64_t, (t->count + 1) * tiles);
    for (uint32_t depth = t->count; depth-- > 0;) {
        uint32_t first = storage->first_option[t->open[depth].index];
        uint32_t end = storage->first_option[t->open[depth].index + 1];
        t->least_cycles[depth] = t->least_cycles[depth + 1] + storage->cycles[first];
        for (uint32_t tile = 0; tile < tiles; tile++) {
            uint32_t least = UINT32_MAX;
            for (uint32_t option = first; option < end; option++) {
                least = TS_MIN(least, ts_tile_storage_entry_of(storage, option, tile)->own_bytes);
            }
            t->least_bytes[depth * tiles + tile] =
                t->least_bytes[(depth + 1) * tiles + tile] + least;
        }
    }
}

static bool is_hopeless(const tree *t, uint32_t depth) {
    const ts_tile_storage *storage = &t->search->storage;
    const int64_t *least = &t->least_bytes[(size_t)depth * storage->tile_count];
    int64_t bytes = 0;
    for (uint32_t tile = 0; tile < storage->tile_count; tile++) {
        bytes = TS_MAX(bytes, storage->bytes[tile] + least[tile]);
    }
    const ts_step *rival = ts_staircase_within(&t->search->staircase, (uint64_t)bytes);
    return rival && rival->cycles <= t->search->cycles + t->least_cycles[depth];
}

static bool branch(tree *t, uint32_t depth) {
    ts_search *search = t->search;
    if (depth == t->count) {
        ts_search_record(search);
        return true;
    }
    if (is_hopeless(t, depth)) {
        return true;
    }
    uint32_t phase = t->open[depth].index;
    for (uint32_t option = search->storage.first_option[phase];
         option < search->storage.first_option[phase + 1]; option++) {
        ts_search_set(search, phase, option);
        if (search->storage.work > t->last_work || !branch(t, depth + 1)) {
            return false;
        }
    }
    ts_search_set(search, phase, TS_NONE);
    return true;
}

bool ts_search_exhaustively(ts_search *search, uint64_t work) {
    const ts_tile_storage *storage = &search->storage;
    tree t = {.search = search};
    for (uint32_t p = 0; p < storage->phase_count; p++) {
        uint32_t first = storage->first_option[p];
        uint32_t last = storage->first_option[p + 1] - 1;
        if (last == first) {
            continue;
        }
        if (t.count == MOST_OPEN_PHASES) {
            return false;
        }
        // The phases with the most cycles at stake go first, where their cuts save the most.
        t.open[t.count++] = (ts_keyed){~(storage->cycles[last] - storage->cycles[first]), p};
        ts_search_set(search, p, TS_NONE);
    }
    ts_sort_keyed(search->arena, t.open, t.count);
    find_least(&t);
    t.last_work = storage->work + work;
    return branch(&t, 0);
}
