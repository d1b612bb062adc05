#include "sched/analysis/sites.h"

#include "sched/analysis/row_accesses.h"
#include "sim/base/vector.h"

typedef struct {
    ts_arena *arena;
    uint32_t iterations;
    uint32_t *addresses; // scratch, one for each iteration
    TS_VECTOR(ts_site) list;
    ts_sites sites;
} finder;

static void classify(ts_site *site, const uint32_t *addresses, uint32_t count) {
    site->address = addresses[0];
    site->stride = count > 1 ? (int32_t)(addresses[1] - addresses[0]) : 0;
    site->address_class = site->stride ? TS_ADDRESS_STRIDED : TS_ADDRESS_CONSTANT;
    for (uint32_t i = 2; i < count; i++) {
        int32_t step = (int32_t)(addresses[i] - addresses[i - 1]);
        if (step != site->stride) {
            site->address_class = TS_ADDRESS_TABLE;
            site->break_iteration = i;
            site->break_stride = step;
            return;
        }
    }
}

static void add_site(finder *f, ts_site site) {
    if (site.doubt) {
        site.address_class = TS_ADDRESS_UNPROVEN;
    }
    ts_site_counts *counts =
        site.kind == TS_SITE_SOURCE ? &f->sites.sources : &f->sites.instructions;
    counts->by_class[site.address_class]++;
    counts->total++;
    *TS_PUSH(f->arena, &f->list) = site;
}

// A patch may change a send's address field. Any other makes the row another program.
static bool patches_are_sound(ts_arena *arena, const ts_row *row) {
    uint32_t sound = 0;
    ts_access_walk walk = ts_access_walk_start(arena, row);
    while (row->patch_count && ts_access_walk_next(&walk)) {
        const ts_patch *patch = ts_access_walk_patch(&walk, walk.at.word);
        if (patch && ts_memory_use_of(walk.at.instruction.op) == TS_MEMORY_OWN_ADDRESS) {
            uint32_t changed = 0;
            for (uint32_t i = 0; i < patch->value_count; i++) {
                changed |= patch->values[i] ^ row->words[walk.at.word];
            }
            sound += (changed & ~(uint32_t)TS_ADDRESS_FIELD) == 0;
        }
    }
    return sound == row->patch_count;
}

static void add_read(finder *f, const ts_access_walk *walk, ts_site site) {
    const ts_cursor *cursor = &walk->cursor;
    site.origin_word = cursor->word;
    if (cursor->word == TS_NONE) {
        site.doubt = "no instruction has loaded the cursor";
    } else if (cursor->unproven) {
        site.doubt = "a sendoff has added a delta, whose unit is not known";
    } else {
        site.on_base = cursor->on_base && walk->at.row->outgoing_base_count > 1;
        site.patched = ts_access_walk_patch(walk, cursor->word) != NULL;
        uint32_t count = ts_cursor_may_move(walk, cursor) ? f->iterations : 1;
        for (uint32_t i = 0; i < count; i++) {
            f->addresses[i] = (uint32_t)ts_cursor_address(walk, cursor, i);
        }
        classify(&site, f->addresses, count);
    }
    add_site(f, site);
}

static void add_instruction(finder *f, const ts_access_walk *walk, ts_site site) {
    const ts_instruction *instruction = &walk->at.instruction;
    uint32_t before = f->list.count;
    site.op = instruction->op;
    site.word = walk->at.word;
    switch (ts_memory_use_of(instruction->op)) {
    case TS_MEMORY_OWN_ADDRESS:
        site.kind = TS_SITE_READ;
        break;
    case TS_MEMORY_CURSOR:
        site.kind = TS_SITE_CONTINUATION;
        break;
    case TS_MEMORY_SETS_BASE:
        f->sites.base_switches++;
        return;
    case TS_MEMORY_NONE:
        break;
    }
    if (walk->sctl) {
        add_read(f, walk, site);
    }
    for (uint32_t i = 0; i < instruction->control_count; i++) {
        if (instruction->controls[i].kind == TS_CONTROL_POINTER) {
            site.kind = TS_SITE_POINTER;
            site.address =
                walk->at.row->incoming_base + TS_WORD_BYTES * instruction->controls[i].value;
            add_site(f, site);
        }
    }
    f->sites.plain_instructions += f->list.count == before;
}

static void add_row(finder *f, ts_arena *scratch, uint32_t tile, const ts_row *row) {
    ts_site site = {.tile = tile, .origin_word = TS_NONE};
    if (!patches_are_sound(scratch, row)) {
        site.doubt = "a patch of this row changes more than a send's address";
    }
    ts_access_walk walk = ts_access_walk_start(scratch, row);
    while (ts_access_walk_next(&walk)) {
        add_instruction(f, &walk, site);
    }
    f->sites.plain_instructions += walk.at.size > 0; // its `return`
}

ts_sites ts_sites_find(ts_arena *arena, const ts_phase *phase, const ts_rows *rows) {
    ts_arena *scratch = ts_arena_child(arena);
    finder f = {.arena = arena,
                .iterations = phase->iterations,
                .addresses = TS_NEW(scratch, uint32_t, phase->iterations)};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        ts_site site = {.kind = TS_SITE_SOURCE, .tile = transfer->source, .origin_word = TS_NONE};
        classify(&site, &phase->source_addresses[transfer->first_address], transfer->address_count);
        add_site(&f, site);
    }
    for (uint32_t tile = 0; rows && tile < rows->tile_count; tile++) {
        add_row(&f, scratch, tile, &rows->tiles[tile]);
    }
    ts_arena_free(scratch);
    f.sites.count = f.list.count;
    f.sites.items = f.list.items;
    return f.sites;
}

const char *ts_address_class_name(ts_address_class address_class) {
    switch (address_class) {
    case TS_ADDRESS_CONSTANT:
        return "constant";
    case TS_ADDRESS_STRIDED:
        return "strided";
    case TS_ADDRESS_TABLE:
        return "table";
    case TS_ADDRESS_UNPROVEN:
        break;
    }
    return "unproven";
}

const char *ts_site_kind_name(ts_site_kind kind) {
    switch (kind) {
    case TS_SITE_SOURCE:
        return "source";
    case TS_SITE_READ:
        return "read";
    case TS_SITE_CONTINUATION:
        return "continuation";
    case TS_SITE_POINTER:
        break;
    }
    return "pointer";
}

double ts_static_fraction(const ts_site_counts *counts) {
    uint32_t proven = counts->by_class[TS_ADDRESS_CONSTANT] + counts->by_class[TS_ADDRESS_STRIDED];
    return counts->total ? (double)proven / counts->total : 1;
}

static const char *what_moves_it(const ts_site *site) {
    if (site->on_base && site->patched) {
        return ", through the outgoing base and a patch";
    }
    if (site->on_base) {
        return ", through the outgoing base";
    }
    return site->patched ? ", through a patch" : "";
}

const char *ts_site_reason(ts_arena *arena, const ts_site *site, uint32_t iterations) {
    switch (site->address_class) {
    case TS_ADDRESS_CONSTANT:
        if (iterations == 1) {
            return ts_format(arena, "it is 0x%x, and the phase has one iteration", site->address);
        }
        return ts_format(arena, "it is 0x%x in all %u iterations", site->address, iterations);
    case TS_ADDRESS_STRIDED:
        return ts_format(arena, "from 0x%x it steps by %+d bytes in all %u iterations%s",
                         site->address, site->stride, iterations, what_moves_it(site));
    case TS_ADDRESS_TABLE:
        return ts_format(arena,
                         "from 0x%x it steps by %+d bytes up to iteration %u, but by %+d to "
                         "iteration %u%s",
                         site->address, site->stride, site->break_iteration - 1, site->break_stride,
                         site->break_iteration, what_moves_it(site));
    case TS_ADDRESS_UNPROVEN:
        break;
    }
    return site->doubt;
}
