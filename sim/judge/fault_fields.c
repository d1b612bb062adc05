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
    X("tile", decimal(arena, fault->tile))                               \
    X("cycle", decimal(arena, fault->cycle))                             \
    X("transfer", decimal(arena, fault->transfer))                       \
    X("address", hex(arena, fault->address))                             \
    X("words", decimal(arena, fault->words))                             \
    X("row_word", decimal(arena, fault->word))                           \
    X("other_tile", decimal(arena, fault->other_tile))                   \
    X("other_cycle", decimal(arena, fault->other_cycle))                 \
    X("expected_tile", decimal(arena, fault->expected.tile))             \
    X("expected_address", hex(arena, fault->expected.address))           \
    X("actual_tile", decimal(arena, fault->actual.tile))                 \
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
