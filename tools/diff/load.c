#include "tools/diff/diff.h"

#include "sim/base/listener.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/io/contents.h"
#include "sim/rows/reader.h"

diff_item diff_new_item(void) {
    diff_item item = {.status = "", .rules = ""};
    for (uint32_t i = 0; i < DIFF_FIGURES; i++) {
        item.figures[i] = DIFF_UNKNOWN;
    }
    return item;
}

// A selected phase may be missing from one side, so the readers are not told of the selection.
static ts_read_options read_options(const cli_context *cli, diff_side *side) {
    ts_read_options options = cli->read;
    options.phases = (ts_selection){0};
    options.described = options.described != NULL ? &side->machine : NULL;
    return options;
}

static bool load_phases(const cli_context *cli, ts_input *input, diff_side *side, diff_items *items,
                        ts_error *error) {
    ts_read_options options = read_options(cli, side);
    ts_capture_reader *reader = NULL;
    if (!ts_capture_open_input(cli->arena, &side->machine, input, &options, &reader, error)) {
        return false;
    }
    for (;;) {
        ts_arena *arena = ts_arena_child(cli->arena);
        ts_phase *phase = TS_NEW(arena, ts_phase, 1);
        ts_next next = ts_capture_next(reader, arena, phase, error);
        if (next != TS_NEXT_ITEM) {
            return next == TS_NEXT_END;
        }
        ts_report_progress(cli->arena, "reading", ts_capture_fraction(reader));
        if (!ts_selection_has(&cli->read.phases, phase->number)) {
            ts_arena_free(arena);
            continue;
        }
        diff_item item = diff_new_item();
        item.number = phase->number;
        item.fingerprint = diff_phase_fingerprint(phase);
        item.phase = phase;
        item.figures[DIFF_PAYLOAD_BYTES] = TS_WORD_BYTES * ts_phase_words(phase);
        *TS_PUSH(cli->arena, items) = item;
    }
}

static bool load_rows(const cli_context *cli, ts_input *input, diff_side *side, ts_error *error) {
    ts_read_options options = read_options(cli, side);
    ts_rows_reader *reader = NULL;
    if (!ts_rows_open_input(cli->arena, &side->machine, input, &options, &reader, error)) {
        return false;
    }
    for (;;) {
        ts_arena *arena = ts_arena_child(cli->arena);
        ts_rows *rows = TS_NEW(arena, ts_rows, 1);
        ts_next next = ts_rows_next(reader, arena, rows, error);
        if (next != TS_NEXT_ITEM) {
            return next == TS_NEXT_END;
        }
        ts_report_progress(cli->arena, "reading", ts_input_fraction(input));
        if (!ts_selection_has(&cli->read.phases, rows->phase)) {
            ts_arena_free(arena);
            continue;
        }
        diff_item item = diff_new_item();
        diff_describe_rows(&side->machine, rows, &item);
        *TS_PUSH(cli->arena, &side->items) = item;
    }
}

bool diff_load(const cli_context *cli, const char *path, diff_side *side, ts_error *error) {
    ts_input *input = NULL;
    if (!ts_input_open(cli->arena, path, &input, error)) {
        return false;
    }
    side->name = ts_input_name(input);
    side->machine = cli->machine;
    if (diff_holds_results(cli->arena, input)) {
        side->kind = DIFF_RESULTS;
        return diff_load_results(cli->arena, input, &side->items, error);
    }
    if (ts_input_contents(cli->arena, input) == TS_HOLDS_ROWS) {
        side->kind = DIFF_ROWS;
        return load_rows(cli, input, side, error);
    }
    side->kind = DIFF_CAPTURES;
    return load_phases(cli, input, side, &side->items, error);
}

bool diff_load_capture(const cli_context *cli, const char *path, diff_side *side,
                       diff_items *phases, ts_error *error) {
    ts_input *input = NULL;
    *phases = (diff_items){0};
    return ts_input_open(cli->arena, path, &input, error) &&
           load_phases(cli, input, side, phases, error);
}

bool diff_attach_phases(ts_arena *arena, const diff_items *phases, diff_side *side,
                        ts_error *error) {
    ts_keyed *numbers = TS_NEW(arena, ts_keyed, phases->count);
    for (uint32_t i = 0; i < phases->count; i++) {
        numbers[i] = (ts_keyed){phases->items[i].number, i};
    }
    ts_sort_keyed(arena, numbers, phases->count);
    for (uint32_t i = 0; i < side->items.count; i++) {
        diff_item *item = &side->items.items[i];
        uint32_t at = 0;
        TS_FIRST_WHERE(at, 0, phases->count, numbers[at].key >= item->number);
        if (at >= phases->count || numbers[at].key != item->number) {
            return TS_FAIL(
                error,
                "%s has rows for phase %u, which the capture lacks; if the two sides have "
                "different captures, give --capture for each",
                side->name, item->number);
        }
        const diff_item *captured = &phases->items[numbers[at].index];
        item->phase = captured->phase;
        item->figures[DIFF_PAYLOAD_BYTES] = captured->figures[DIFF_PAYLOAD_BYTES];
    }
    return true;
}
