#include "sim/capture/formats.h"

#include "sim/base/limits.h"
#include "sim/base/sort.h"

#include <strings.h>

// A line in a draft: these, and then its source addresses.
enum {
    LINE,
    TRANSFER, // or TS_NONE
    TILE,
    ADDRESS,
    SOURCE,
    WORDS,
    WIDTH,
    ADDRESS_COUNT,
    HEAD_WORDS,
};

// A tile's number, or the host's name.
static bool read_tile(const ts_csv *csv, uint32_t column, uint32_t *tile, ts_draft *draft,
                      ts_error *error) {
    const char *text = ts_csv_text(csv, column);
    if (*text > '9' && strcasecmp(text, TS_HOST_NAME) == 0) {
        *tile = TS_HOST;
        return true;
    }
    if (!ts_csv_identifier(csv, column, TS_TILE_LIMIT - 1, tile, error)) {
        return false;
    }
    draft->highest_tile = TS_MAX(draft->highest_tile, *tile);
    return true;
}

bool ts_capture_read_line(const ts_csv *csv, ts_draft *draft, ts_error *error) {
    uint32_t head[HEAD_WORDS] = {[LINE] = ts_draft_line(csv), [TRANSFER] = TS_NONE};
    ts_indices *addresses = &draft->parts[0];
    bool paired = false;
    draft->highest_tile = 0;
    if (!ts_csv_identifier(csv, TS_CAPTURE_TRANSFER, TS_NONE - 1, &head[TRANSFER], error) ||
        !read_tile(csv, TS_CAPTURE_SOURCE, &head[SOURCE], draft, error) ||
        !ts_csv_list(csv, TS_CAPTURE_SOURCE_ADDRESS, 0, UINT32_MAX, draft->arena, addresses,
                     error) ||
        !ts_csv_u32(csv, TS_CAPTURE_WORDS, 1, UINT32_MAX, &head[WORDS], error) ||
        !read_tile(csv, TS_CAPTURE_TILE, &head[TILE], draft, error) ||
        !ts_csv_u32(csv, TS_CAPTURE_ADDRESS, 0, UINT32_MAX, &head[ADDRESS], error) ||
        !ts_csv_width(csv, TS_CAPTURE_WIDTH, &paired, error)) {
        return false;
    }
    if (addresses->count > TS_MAX_ITERATIONS) {
        return TS_CSV_FAIL(csv, TS_CAPTURE_SOURCE_ADDRESS, error,
                           "%u iterations are more than the limit of %d", addresses->count,
                           TS_MAX_ITERATIONS);
    }
    head[WIDTH] = paired ? TS_PAIRED : TS_ORDINARY;
    head[ADDRESS_COUNT] = addresses->count;
    ts_draft_append(draft, head, HEAD_WORDS);
    ts_draft_append(draft, addresses->items, addresses->count);
    return true;
}

// The draft's lines by transfer. Each becomes one destination, so they share their indices.
typedef struct {
    const ts_draft *draft;
    TS_VECTOR(ts_keyed) order;
} line_list;

static const uint32_t *line_at(const line_list *lines, uint32_t index) {
    return &lines->draft->words.items[lines->order.items[index].index];
}

static bool fail_at(const line_list *lines, uint32_t index, uint32_t transfer, ts_error *error) {
    const uint32_t *line = line_at(lines, index);
    return TS_FAIL_AT(error, "line %u: phase %u, transfer %u", line[LINE], lines->draft->number,
                      line[TRANSFER] == TS_NONE ? transfer : line[TRANSFER]);
}

static bool sort_lines(line_list *lines, ts_error *error) {
    const ts_draft *draft = lines->draft;
    const uint32_t *words = draft->words.items;
    for (uint32_t at = 0; at < draft->words.count; at += HEAD_WORDS + words[at + ADDRESS_COUNT]) {
        if ((words[at + TRANSFER] == TS_NONE) != (words[TRANSFER] == TS_NONE)) {
            return TS_FAIL(error,
                           "line %u: some lines of phase %u have a transfer and some have none; "
                           "fill in all of them",
                           words[at + LINE], draft->number);
        }
        *TS_PUSH(draft->arena, &lines->order) = (ts_keyed){words[at + TRANSFER], at};
    }
    ts_sort_keyed(draft->arena, lines->order.items, lines->order.count);
    return true;
}

static const char *differing_column(const uint32_t *first, const uint32_t *line) {
    if (line[SOURCE] != first[SOURCE]) {
        return "source";
    }
    if (line[WORDS] != first[WORDS]) {
        return "words";
    }
    if (line[WIDTH] != first[WIDTH]) {
        return "width";
    }
    bool same =
        line[ADDRESS_COUNT] == first[ADDRESS_COUNT] &&
        memcmp(line + HEAD_WORDS, first + HEAD_WORDS, line[ADDRESS_COUNT] * sizeof *line) == 0;
    return same ? NULL : "source_address";
}

static bool add_transfers(const line_list *lines, ts_phase_builder *builder, ts_error *error) {
    const uint32_t *first = NULL;
    for (uint32_t i = 0; i < lines->order.count; i++) {
        const uint32_t *line = line_at(lines, i);
        if (!first || line[TRANSFER] == TS_NONE || line[TRANSFER] != first[TRANSFER]) {
            first = line;
            ts_phase_add_transfer(builder, line[SOURCE], line[WORDS], (ts_width)line[WIDTH]);
            for (uint32_t iteration = 0; iteration < line[ADDRESS_COUNT]; iteration++) {
                ts_phase_add_source_address(builder, line[HEAD_WORDS + iteration]);
            }
        } else if (differing_column(first, line)) {
            ts_error_set(error, "\"%s\" differs from line %u, which is the same multicast",
                         differing_column(first, line), first[LINE]);
            return fail_at(lines, i, 0, error);
        }
        ts_phase_add_destination(builder, line[TILE], line[ADDRESS]);
    }
    return true;
}

// The destination with which a transfer that is not valid first fails.
static uint32_t first_failure(const ts_machine *machine, const ts_phase *phase,
                              const ts_transfer *transfer, ts_error *error) {
    ts_transfer part = *transfer;
    bool starts_with_loopback = ts_destinations(phase, transfer)->tile == transfer->source;
    part.destination_count = TS_MIN(starts_with_loopback ? 2U : 1U, transfer->destination_count);
    while (ts_transfer_validate(machine, phase, &part, error)) {
        part.destination_count++;
    }
    bool loopback_suspect = starts_with_loopback && part.destination_count == 2;
    return part.first_destination + (loopback_suspect ? 0 : part.destination_count - 1);
}

bool ts_capture_build_lines(const ts_machine *machine, const ts_draft *draft,
                            ts_phase_builder *builder, ts_error *error) {
    line_list lines = {.draft = draft};
    if (!sort_lines(&lines, error) || !add_transfers(&lines, builder, error)) {
        return false;
    }
    uint32_t failed = 0;
    if (lines.order.count && !ts_phase_take_host(machine, builder, &failed, error)) {
        return fail_at(&lines, builder->transfers.items[failed].first_destination, failed, error);
    }
    ts_phase phase = ts_phase_end(builder);
    for (uint32_t i = 0; lines.order.count && i < phase.transfer_count; i++) {
        if (!ts_transfer_validate(machine, &phase, &phase.transfers[i], error)) {
            return fail_at(&lines, first_failure(machine, &phase, &phase.transfers[i], error), i,
                           error);
        }
    }
    return true;
}
