#include "sched/run/advise/moves.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"

#include <inttypes.h>

enum {
    MOST_TRIES = 24, // on one tile, for one phase; more would be no advice but a new layout
    MOST_ANCHORS = 8,
    PAIRED_BYTES = 2 * TS_WORD_BYTES,
};

// The elements that a tile uses in one phase.
typedef struct {
    ts_elements read, written;
    bool loops_back;
} element_use;

// The work on one tile.
typedef struct {
    ts_arena *arena;
    const ts_memory_map *map;
    ts_block_place *layout;
    ts_byte_range reserved;
    uint32_t phase;
    ts_move_reason reason;
    uint32_t tile, first_block, block_count;
    const ts_block_access *accesses, *accesses_end;
    element_use *before, *after; // by phase
    bool moved;
} mover;

// Blocks that keep their distances, and go wherever the whole fits.
typedef struct {
    ts_indices blocks;
    bool *has;       // by block of the tile
    int64_t *starts; // likewise; the whole may be shifted by any multiple of 8
    bool padded;     // they take the gaps between them along
} proposal;

static ts_elements elements_of(const mover *m, const ts_block_access *access, int64_t block_start) {
    uint32_t offset = access->start - m->map->blocks[access->block].start;
    return ts_element_set(m->map->machine, (uint32_t)block_start + offset, access->bytes);
}

// As they are, or with a proposal carried out.
static void find_uses(const mover *m, const proposal *p, int64_t shift, element_use *uses) {
    for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
        uses[access->phase] = (element_use){0};
    }
    for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
        uint32_t own = access->block - m->first_block;
        element_use *use = &uses[access->phase];
        *(access->writes ? &use->written : &use->read) |= elements_of(
            m, access, p && p->has[own] ? p->starts[own] + shift : m->layout[access->block].start);
        const ts_phase *phase = &m->map->capture->phases[access->phase];
        use->loops_back |= access->writes && phase->transfers[access->transfer].source == m->tile;
    }
}

// The accesses of the proposed blocks that would meet an element conflict, weighted by their runs.
// UINT64_MAX rules the place out.
static uint64_t conflicts_at(const mover *m, const proposal *p, int64_t shift) {
    find_uses(m, p, shift, m->after);
    uint64_t conflicts = 0;
    for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
        uint32_t own = access->block - m->first_block;
        const element_use *before = &m->before[access->phase];
        const element_use *after = &m->after[access->phase];
        if (!p->has[own] ||
            !(elements_of(m, access, p->starts[own] + shift) & after->read & after->written)) {
            continue;
        }
        bool in_vain = access->phase == m->phase && m->reason == TS_MOVE_OUT_OF_ELEMENT;
        if (in_vain || after->loops_back || !(before->read & before->written)) {
            return UINT64_MAX;
        }
        conflicts += m->map->capture->phases[access->phase].iterations;
    }
    return conflicts;
}

static uint32_t bytes_taken(const mover *m, const proposal *p, uint32_t block) {
    return p->padded ? m->layout[block].padded : m->map->blocks[block].bytes;
}

static bool fits(const mover *m, const proposal *p, const ts_byte_ranges *room, int64_t shift) {
    for (uint32_t i = 0; i < p->blocks.count; i++) {
        int64_t start = p->starts[p->blocks.items[i] - m->first_block] + shift;
        uint32_t at = 0;
        TS_FIRST_WHERE(at, 0, room->count, room->items[at].end > start);
        if (at == room->count || start < room->items[at].start ||
            start + bytes_taken(m, p, p->blocks.items[i]) > room->items[at].end) {
            return false;
        }
    }
    return true;
}

static ts_byte_ranges room_for(const mover *m, const proposal *p) {
    ts_byte_ranges used = {0};
    *TS_PUSH(m->arena, &used) = m->reserved;
    for (uint32_t own = 0; own < m->block_count; own++) {
        const ts_block_place *place = &m->layout[m->first_block + own];
        if (!p->has[own]) {
            *TS_PUSH(m->arena, &used) = (ts_byte_range){place->start, place->start + place->padded};
        }
    }
    return ts_ranges_between(m->arena, ts_usable_memory(m->map->machine), &used);
}

// The points of a proposal that are worth putting on the border of two elements: its start, and
// wherever the phase changes between reading and writing it.
static uint32_t find_anchors(const mover *m, const proposal *p, int64_t *anchors) {
    anchors[0] = INT64_MAX;
    for (uint32_t i = 0; i < p->blocks.count; i++) {
        anchors[0] = TS_MIN(anchors[0], p->starts[p->blocks.items[i] - m->first_block]);
    }
    uint32_t count = 1;
    const ts_block_access *last = NULL;
    for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
        uint32_t own = access->block - m->first_block;
        if (p->has[own] && access->phase == m->phase) {
            if (last && last->writes != access->writes && count < MOST_ANCHORS) {
                anchors[count++] =
                    p->starts[own] + access->start - m->map->blocks[access->block].start;
            }
            last = access;
        }
    }
    return count;
}

typedef struct {
    int64_t shift;
    uint64_t conflicts;
} choice;

static void consider(const mover *m, const proposal *p, const ts_byte_ranges *room, int64_t shift,
                     choice *best) {
    shift += shift & (PAIRED_BYTES - 1);
    if (best->conflicts > 0 && fits(m, p, room, shift)) {
        uint64_t conflicts = conflicts_at(m, p, shift);
        *best = conflicts < best->conflicts ? (choice){shift, conflicts} : *best;
    }
}

// It looks from the top of memory down, since the rows need room at the bottom.
static bool carry_out(mover *m, const proposal *p) {
    const ts_machine *machine = m->map->machine;
    ts_byte_ranges room = room_for(m, p);
    int64_t anchors[MOST_ANCHORS];
    uint32_t anchor_count = find_anchors(m, p, anchors);
    choice best = {0, UINT64_MAX};
    if (m->reason != TS_MOVE_OUT_OF_ELEMENT) {
        consider(m, p, &room, 0, &best);
    }
    for (uint32_t element = machine->element_count; element-- > 0;) {
        for (uint32_t i = 0; i < anchor_count; i++) {
            consider(m, p, &room, ts_element_start(machine, element) - anchors[i], &best);
        }
    }
    for (uint32_t i = room.count; i-- > 0 && room.count - i <= TS_MAX_ELEMENTS;) {
        consider(m, p, &room, room.items[i].start - anchors[0], &best);
    }
    if (best.conflicts == UINT64_MAX) {
        return false;
    }
    for (uint32_t i = 0; i < p->blocks.count; i++) {
        uint32_t block = p->blocks.items[i];
        m->layout[block] =
            (ts_block_place){(uint32_t)(p->starts[block - m->first_block] + best.shift),
                             bytes_taken(m, p, block), m->reason};
    }
    find_uses(m, NULL, 0, m->before);
    m->moved = true;
    return true;
}

static proposal empty_proposal(const mover *m, bool padded) {
    return (proposal){.has = TS_NEW(m->arena, bool, m->block_count),
                      .starts = TS_NEW(m->arena, int64_t, m->block_count),
                      .padded = padded};
}

static void propose(const mover *m, proposal *p, uint32_t block, int64_t start) {
    *TS_PUSH(m->arena, &p->blocks) = block;
    p->has[block - m->first_block] = true;
    p->starts[block - m->first_block] = start;
}

static void move_buffer(mover *m, uint32_t buffer, uint32_t offset) {
    proposal p = empty_proposal(m, true);
    for (uint32_t block = buffer; block < m->first_block + m->block_count; block++) {
        if (m->map->blocks[block].buffer == buffer) {
            propose(m, &p, block, (int64_t)m->layout[block].start + offset);
        }
    }
    carry_out(m, &p);
}

// Moves the smallest of the buffers that share an element, until none do.
static void separate(mover *m) {
    uint64_t *bytes = TS_NEW(m->arena, uint64_t, m->block_count); // UINT64_MAX once it is tried
    for (uint32_t block = m->first_block; block < m->first_block + m->block_count; block++) {
        bytes[m->map->blocks[block].buffer - m->first_block] += m->map->blocks[block].bytes;
    }
    for (uint32_t tries = 0; tries < MOST_TRIES; tries++) {
        ts_elements shared = m->before[m->phase].read & m->before[m->phase].written;
        uint32_t smallest = TS_NONE;
        for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
            uint32_t own = m->map->blocks[access->block].buffer - m->first_block;
            if (access->phase == m->phase &&
                bytes[own] < (smallest == TS_NONE ? UINT64_MAX : bytes[smallest]) &&
                elements_of(m, access, m->layout[access->block].start) & shared) {
                smallest = own;
            }
        }
        if (smallest == TS_NONE) {
            return;
        }
        bytes[smallest] = UINT64_MAX;
        move_buffer(m, m->first_block + smallest, 0);
    }
}

// Shifts by one word each buffer that the phase could pair more of that way.
static void align(mover *m) {
    const ts_phase *phase = &m->map->capture->phases[m->phase];
    int64_t *gains = TS_NEW(m->arena, int64_t, m->block_count);
    for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
        if (access->phase == m->phase && phase->transfers[access->transfer].words % 2 == 0) {
            uint32_t address = ts_moved_address(m->map, m->layout, access->block, access->start);
            gains[m->map->blocks[access->block].buffer - m->first_block] +=
                address % PAIRED_BYTES ? access->bytes : -(int64_t)access->bytes;
        }
    }
    for (uint32_t own = 0, tries = 0; own < m->block_count && tries < MOST_TRIES; own++) {
        if (gains[own] > 0) {
            move_buffer(m, m->first_block + own, TS_WORD_BYTES);
            tries++;
        }
    }
}

static bool overlaps_itself(const mover *m, const proposal *p) {
    ts_keyed *order = TS_NEW_RAW(m->arena, ts_keyed, p->blocks.count);
    for (uint32_t i = 0; i < p->blocks.count; i++) {
        int64_t start = p->starts[p->blocks.items[i] - m->first_block];
        order[i] = (ts_keyed){(uint64_t)(start + UINT32_MAX), p->blocks.items[i]};
    }
    ts_sort_keyed(m->arena, order, p->blocks.count);
    for (uint32_t i = 1; i < p->blocks.count; i++) {
        if (order[i - 1].key + m->map->blocks[order[i - 1].index].bytes > order[i].key) {
            return true;
        }
    }
    return false;
}

static int64_t source_now(const mover *m, const ts_transfer *transfer, uint32_t iteration) {
    uint32_t address = ts_source_address(&m->map->capture->phases[m->phase], transfer, iteration);
    return ts_moved_address(m->map, m->layout, ts_block_at(m->map, m->tile, address), address);
}

static int64_t first_step(const mover *m, const ts_transfer *transfer) {
    return imaxabs(source_now(m, transfer, 1) - source_now(m, transfer, 0));
}

static bool move_together(const mover *m, const ts_transfer *a, const ts_transfer *b) {
    int64_t distance = source_now(m, a, 0) - source_now(m, b, 0);
    for (uint32_t i = 1; i < a->address_count; i++) {
        if (source_now(m, a, i) - source_now(m, b, i) != distance) {
            return false;
        }
    }
    return true;
}

// Spaces a source's places as those of the source that sets the base are.
static void follow_base(mover *m, const ts_transfer *transfer, const ts_transfer *leader) {
    const ts_phase *phase = &m->map->capture->phases[m->phase];
    int64_t lead = source_now(m, transfer, 0) - source_now(m, leader, 0);
    proposal p = empty_proposal(m, false);
    for (uint32_t i = 0; i < phase->iterations; i++) {
        uint32_t block = ts_block_at(m->map, m->tile, ts_source_address(phase, transfer, i));
        int64_t start =
            m->layout[block].start + source_now(m, leader, i) + lead - source_now(m, transfer, i);
        if (!p.has[block - m->first_block]) {
            propose(m, &p, block, start);
        } else if (p.starts[block - m->first_block] != start) {
            return;
        }
    }
    if (!overlaps_itself(m, &p)) {
        carry_out(m, &p);
    }
}

// The base follows the largest group of sources that move together, and the others are patched.
static void unpatch(mover *m) {
    const ts_phase *phase = &m->map->capture->phases[m->phase];
    const ts_transfer *moving[MOST_TRIES];
    uint32_t count = 0;
    for (const ts_block_access *access = m->accesses; access < m->accesses_end; access++) {
        if (access->phase != m->phase || access->writes || count == MOST_TRIES) {
            continue;
        }
        const ts_transfer *transfer = &phase->transfers[access->transfer];
        if (access->start == ts_source_address(phase, transfer, 0) &&
            ts_transfer_moves(phase, transfer)) {
            moving[count++] = transfer;
        }
    }
    if (count < 2) {
        return;
    }
    const ts_transfer *leader = moving[0];
    for (uint32_t i = 0, most = 0; i < count; i++) {
        uint32_t followers = 0;
        for (uint32_t other = 0; other < count; other++) {
            followers += move_together(m, moving[i], moving[other]);
        }
        // Of two alike, the longer step leaves room between its places for the other's buffer.
        if (followers > most ||
            (followers == most && first_step(m, moving[i]) > first_step(m, leader))) {
            leader = moving[i];
            most = followers;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!move_together(m, moving[i], leader)) {
            follow_base(m, moving[i], leader);
        }
    }
}

bool ts_moves_find(ts_arena *arena, const ts_memory_map *map, uint32_t phase, ts_move_reason reason,
                   ts_byte_range reserved, ts_block_place *layout) {
    ts_arena *scratch = ts_arena_child(arena);
    const ts_capture *capture = map->capture;
    mover m = {.map = map,
               .layout = layout,
               .reserved = reserved,
               .phase = phase,
               .reason = reason,
               .before = TS_NEW(scratch, element_use, capture->phase_count),
               .after = TS_NEW(scratch, element_use, capture->phase_count)};
    for (m.tile = 0; m.tile < capture->tile_count; m.tile++) {
        m.arena = ts_arena_child(scratch);
        m.first_block = map->first_block[m.tile];
        m.block_count = map->first_block[m.tile + 1] - m.first_block;
        m.accesses = &map->accesses[map->first_access[m.tile]];
        m.accesses_end = &map->accesses[map->first_access[m.tile + 1]];
        find_uses(&m, NULL, 0, m.before);
        switch (reason) {
        case TS_MOVE_OUT_OF_ELEMENT:
            separate(&m);
            break;
        case TS_MOVE_TO_ALIGN:
            align(&m);
            break;
        case TS_MOVE_ONTO_BASE:
            unpatch(&m);
            break;
        }
        ts_arena_free(m.arena);
    }
    ts_arena_free(scratch);
    return m.moved;
}
