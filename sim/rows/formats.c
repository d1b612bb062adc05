#include "sim/rows/formats.h"

#include "isa/machine.h"
#include "sim/base/limits.h"
#include "sim/io/number.h"

enum {
    PART_WORDS,
    PART_BASES,
    PART_PATCHES,
};

#define TOO_MANY_PATCHES "the row has more patches than the limit of %d"

static void append_row(ts_draft *draft, uint32_t *head) {
    head[TS_ROW_WORD_COUNT] = draft->parts[PART_WORDS].count;
    head[TS_ROW_BASE_COUNT] = draft->parts[PART_BASES].count;
    ts_draft_append(draft, head, TS_ROW_HEAD_WORDS);
    for (int part = PART_WORDS; part <= PART_PATCHES; part++) {
        ts_draft_append(draft, draft->parts[part].items, draft->parts[part].count);
    }
    draft->highest_tile = head[TS_ROW_TILE];
}

// Returns where the patch starts among the draft's patches.
static uint32_t begin_patch(ts_draft *draft, uint32_t *head) {
    ts_indices *patches = &draft->parts[PART_PATCHES];
    head[TS_ROW_PATCH_COUNT]++;
    *TS_PUSH(draft->arena, patches) = 0;
    *TS_PUSH(draft->arena, patches) = 0;
    return patches->count - 2;
}

static bool read_patch(ts_json_stream *json, ts_draft *draft, uint32_t start, ts_error *error) {
    static const ts_bytes keys[] = {TS_KEY("word"), TS_KEY("values")};
    ts_indices *patches = &draft->parts[PART_PATCHES];
    uint32_t seen = 0;
    for (uint32_t key = 0; ts_json_take_key(json, keys, TS_COUNT(keys), &seen, &key, error);) {
        if (key == TS_NONE) {
            patches->items[start + 1] = patches->count - start - 2;
            return ts_json_require(json, keys, (1U << TS_COUNT(keys)) - 1, seen, error) &&
                   ts_phase_file_check_size(patches->count, error);
        }
        if (!(key == 0
                  ? ts_json_take_whole(json, "a patch's \"word\"", &patches->items[start], error)
                  : ts_json_take_list(json, "a patch's \"values\"", TS_MAX_ITERATIONS, draft->arena,
                                      patches, error))) {
            break;
        }
    }
    return false;
}

static bool read_patches(ts_json_stream *json, ts_draft *draft, uint32_t *head, ts_error *error) {
    if (ts_json_take(json)->kind != TS_TOKEN_ARRAY) {
        return TS_JSON_UNEXPECTED(json, "\"patches\"", "a list", error);
    }
    ts_token_kind kind = TS_TOKEN_FAILED;
    while ((kind = ts_json_take(json)->kind) == TS_TOKEN_OBJECT) {
        if (head[TS_ROW_PATCH_COUNT] == TS_MAX_PATCHES) {
            return TS_JSON_FAIL(json, error, TOO_MANY_PATCHES, TS_MAX_PATCHES);
        }
        if (!read_patch(json, draft, begin_patch(draft, head), error)) {
            return false;
        }
    }
    return kind == TS_TOKEN_CLOSE || TS_JSON_UNEXPECTED(json, "a patch", "an object", error);
}

typedef enum {
    KEY_TILE,
    KEY_WORDS,
    KEY_INCOMING_BASE,
    KEY_OUTGOING_BASE,
    KEY_ADDRESS,
    KEY_PATCHES,
} row_key;

static bool read_member(ts_json_stream *json, row_key key, uint32_t *head, ts_draft *draft,
                        ts_error *error) {
    switch (key) {
    case KEY_TILE:
        return ts_json_take_whole(json, "\"tile\"", &head[TS_ROW_TILE], error);
    case KEY_WORDS:
        return ts_json_take_list(json, "\"words\"", TS_MAX_ROW_WORDS, draft->arena,
                                 &draft->parts[PART_WORDS], error);
    case KEY_INCOMING_BASE:
        return ts_json_take_whole(json, "\"incoming_base\"", &head[TS_ROW_INCOMING_BASE], error);
    case KEY_OUTGOING_BASE:
        return ts_json_take_list(json, "\"outgoing_base\"", TS_MAX_ITERATIONS, draft->arena,
                                 &draft->parts[PART_BASES], error);
    case KEY_ADDRESS:
        head[TS_ROW_HAS_ADDRESS] = true;
        return ts_json_take_whole(json, "\"address\"", &head[TS_ROW_ADDRESS], error);
    case KEY_PATCHES:
        return read_patches(json, draft, head, error);
    }
    return false;
}

bool ts_rows_read_object(ts_json_stream *json, ts_draft *draft, ts_error *error) {
    static const ts_bytes keys[] = {
        [KEY_TILE] = TS_KEY("tile"),
        [KEY_WORDS] = TS_KEY("words"),
        [KEY_INCOMING_BASE] = TS_KEY("incoming_base"),
        [KEY_OUTGOING_BASE] = TS_KEY("outgoing_base"),
        [KEY_ADDRESS] = TS_KEY("address"),
        [KEY_PATCHES] = TS_KEY("patches"),
    };
    uint32_t head[TS_ROW_HEAD_WORDS] = {0};
    uint32_t seen = 0;
    for (uint32_t key = 0; key != TS_NONE;) {
        if (!ts_json_take_key(json, keys, TS_COUNT(keys), &seen, &key, error) ||
            (key != TS_NONE && !read_member(json, (row_key)key, head, draft, error))) {
            return false;
        }
    }
    append_row(draft, head);
    return ts_json_require(json, keys, 1U << KEY_TILE | 1U << KEY_WORDS, seen, error);
}

static bool read_hex_words(ts_bytes list, ts_draft *draft, ts_error *error) {
    ts_indices *words = &draft->parts[PART_WORDS];
    for (ts_bytes word; ts_next_word(&list, &word);) {
        if (!ts_parse_hex_word(word, TS_PUSH(draft->arena, words), error)) {
            return false;
        }
    }
    if (words->count > TS_MAX_ROW_WORDS) {
        return TS_FAIL(error, "there are more words than the limit of %d", TS_MAX_ROW_WORDS);
    }
    return words->count || TS_FAIL(error, "the cell is empty");
}

// Such as "1: 784c0001 784c8001 5: 78500001 78508001": a word's index, and its values in hex.
static bool read_patch_list(ts_bytes list, ts_draft *draft, uint32_t *head, ts_error *error) {
    ts_indices *patches = &draft->parts[PART_PATCHES];
    uint32_t start = TS_NONE;
    for (ts_bytes word; ts_next_word(&list, &word);) {
        if (word.bytes[word.size - 1] == ':') {
            uint64_t index = 0;
            word.size--;
            if (!ts_parse_whole(word, false, 0, UINT32_MAX, &index, error)) {
                return false;
            }
            if (head[TS_ROW_PATCH_COUNT] == TS_MAX_PATCHES) {
                return TS_FAIL(error, TOO_MANY_PATCHES, TS_MAX_PATCHES);
            }
            start = begin_patch(draft, head);
            patches->items[start] = (uint32_t)index;
        } else if (start == TS_NONE) {
            return TS_FAIL(error, "a patch starts with its word's index, as in \"1: 784c0001\"");
        } else if (!ts_parse_hex_word(word, TS_PUSH(draft->arena, patches), error)) {
            return false;
        } else if (++patches->items[start + 1] > TS_MAX_ITERATIONS) {
            return TS_FAIL(error, "a patch has more values than the limit of %d",
                           TS_MAX_ITERATIONS);
        }
    }
    return true;
}

bool ts_rows_read_line(const ts_csv *csv, ts_draft *draft, ts_error *error) {
    uint32_t head[TS_ROW_HEAD_WORDS] = {
        [TS_ROW_LINE] = ts_draft_line(csv),
        [TS_ROW_HAS_ADDRESS] = ts_csv_has(csv, TS_ROWS_ADDRESS),
    };
    if (!ts_csv_identifier(csv, TS_ROWS_TILE, TS_TILE_LIMIT - 1, &head[TS_ROW_TILE], error) ||
        !ts_csv_u32(csv, TS_ROWS_INCOMING_BASE, 0, UINT32_MAX, &head[TS_ROW_INCOMING_BASE],
                    error) ||
        !ts_csv_u32(csv, TS_ROWS_ADDRESS, 0, UINT32_MAX, &head[TS_ROW_ADDRESS], error) ||
        !ts_csv_list(csv, TS_ROWS_OUTGOING_BASE, 0, UINT32_MAX, draft->arena,
                     &draft->parts[PART_BASES], error)) {
        return false;
    }
    if (!read_hex_words(ts_bytes_of(ts_csv_text(csv, TS_ROWS_WORDS)), draft, error)) {
        ts_csv_locate(csv, TS_ROWS_WORDS, error);
        return false;
    }
    if (!read_patch_list(ts_bytes_of(ts_csv_text(csv, TS_ROWS_PATCHES)), draft, head, error)) {
        ts_csv_locate(csv, TS_ROWS_PATCHES, error);
        return false;
    }
    append_row(draft, head);
    return true;
}
