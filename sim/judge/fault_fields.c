#include "sim/judge/fault_fields.h"
#include "sim/base/vector.h"

#include <assert.h>
#include <string.h>

// X(name, its text for `fault`)
#define COLUMNS(X)                                                       \
    X("phase", ts_format(arena, "%u", phase_number))                     \
    X("rule", ts_rule_name(fault->rule))                                 \
    X("status", ts_status_name(ts_rule_status(fault->rule)))             \
    X("iteration", decimal(arena, ts_fault_iteration(fault)))            \
    X("every_iteration", fault->iteration == TS_NONE ? "True" : "False") \
    X("tile", ts_tile_text(arena, fault->tile))                          \
    X("cycle", decimal(arena, fault->cycle))                             \
    X("transfer", decimal(arena, fault->transfer))                       \
    X("address", hex(arena, fault->address))                             \
    X("words", decimal(arena, fault->words))                             \
    X("row_word", decimal(arena, fault->word))                           \
    X("other_tile", ts_tile_text(arena, fault->other_tile))              \
    X("other_cycle", decimal(arena, fault->other_cycle))                 \
    X("expected_tile", ts_tile_text(arena, fault->expected.tile))        \
    X("expected_address", hex(arena, fault->expected.address))           \
    X("actual_tile", ts_tile_text(arena, fault->actual.tile))            \
    X("actual_address", hex(arena, fault->actual.address))               \
    X("relation", fault->relation ? fault->relation : "")                \
    X("cause", fault->cause)

static const char *const names[] = {
#define X(name, text) name,
    COLUMNS(X)
#undef X
};

static_assert(TS_COUNT(names) == TS_FAULT_COLUMNS, "the header counts the columns");

static const char *decimal(ts_arena *arena, uint32_t number) {
    return number == TS_NONE ? "" : ts_format(arena, "%u", number);
}

static const char *hex(ts_arena *arena, uint32_t number) {
    return number == TS_NONE ? "" : ts_format(arena, "0x%x", number);
}

const char *ts_tile_text(ts_arena *arena, uint32_t tile) {
    return tile == TS_HOST ? "host" : decimal(arena, tile);
}

static void name_place(const ts_phase *phase, uint32_t *tile, uint32_t *address) {
    ts_destination named = ts_named_place(phase, *tile, *address);
    *tile = named.tile;
    *address = *address == TS_NONE ? TS_NONE : named.address;
}

ts_fault ts_fault_named(const ts_phase *phase, const ts_fault *fault) {
    ts_fault named = *fault;
    name_place(phase, &named.tile, &named.address);
    name_place(phase, &named.other_tile, &(uint32_t){TS_NONE});
    name_place(phase, &named.expected.tile, &named.expected.address);
    name_place(phase, &named.actual.tile, &named.actual.address);
    return named;
}

const char *ts_fault_column(uint32_t column) {
    assert(column < TS_FAULT_COLUMNS);
    return names[column];
}

void ts_fault_fields(ts_arena *arena, uint32_t phase_number, const ts_fault *fault,
                     const char *fields[TS_FAULT_COLUMNS]) {
    const char *const texts[] = {
#define X(name, text) (text),
        COLUMNS(X)
#undef X
    };
    memcpy(fields, texts, sizeof texts);
}
