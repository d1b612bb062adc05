#include "sim/io/phase_file.h"

#include "sim/io/number.h"

enum {
    KEY_PHASES,
    KEY_TILE_COUNT,
    KEY_VERSION,
    KEY_FORMAT, // this and the next only for a kind that has a format
    KEY_INFERRED,
    TOP_KEYS,
};

enum {
    KEY_NUMBER,
    KEY_ITEMS,
    PHASE_KEYS,
};

static bool read_tile_count(ts_phase_file *file, ts_error *error) {
    uint32_t count = 0;
    if (!ts_json_take_whole(file->json, "\"tile_count\"", &count, error)) {
        return false;
    }
    if (count < 1 || count > file->most_tiles) {
        file->refused_tile_count = count;
        return TS_JSON_FAIL(file->json, error, "\"tile_count\" is %u, but must be 1 to %u", count,
                            file->most_tiles);
    }
    if (!file->tile_count_given) {
        file->tile_count = count;
    }
    return true;
}

static bool read_version(ts_phase_file *file, ts_error *error) {
    const ts_phase_file_kind *kind = file->kind;
    uint32_t version = 0;
    if (!ts_json_take_whole(file->json, kind->version_key, &version, error)) {
        return false;
    }
    return (version >= 1 && version <= kind->latest_version) ||
           TS_JSON_FAIL(file->json, error, "\"%s\" is %u, but this tilesim reads %s%u",
                        kind->version_key, version, kind->latest_version > 1 ? "1 to " : "only ",
                        kind->latest_version);
}

static bool read_format(ts_phase_file *file, ts_error *error) {
    const ts_token *token = ts_json_take(file->json);
    return ts_token_is(file->json, token, file->kind->format) ||
           TS_JSON_UNEXPECTED(file->json, "\"format\"", file->kind->format, error);
}

static bool read_inferred(ts_phase_file *file, ts_error *error) {
    const ts_token *token = ts_json_take(file->json);
    file->tile_count_inferred = !file->tile_count_given && ts_token_is(file->json, token, "true");
    return token->kind == TS_TOKEN_BOOL ||
           TS_JSON_UNEXPECTED(file->json, "\"tile_count_inferred\"", "true or false", error);
}

static bool end_document(ts_phase_file *file, const ts_bytes *keys, ts_error *error) {
    uint32_t required = 1U << KEY_PHASES;
    if (file->kind->needs_header) {
        required |= 1U << KEY_VERSION | (uint32_t)!file->tile_count_given << KEY_TILE_COUNT;
    }
    file->ended = true;
    return ts_json_require(file->json, keys, required, file->top_keys, error) &&
           ts_json_finish(file->json, error);
}

// Reads members until the list of phases opens or the document ends.
static bool read_top(ts_phase_file *file, ts_error *error) {
    static bool (*const readers[TOP_KEYS])(ts_phase_file *, ts_error *) = {
        [KEY_TILE_COUNT] = read_tile_count,
        [KEY_VERSION] = read_version,
        [KEY_FORMAT] = read_format,
        [KEY_INFERRED] = read_inferred,
    };
    const ts_bytes keys[TOP_KEYS] = {
        [KEY_PHASES] = TS_KEY("phases"),
        [KEY_TILE_COUNT] = TS_KEY("tile_count"),
        [KEY_VERSION] = ts_bytes_of(file->kind->version_key),
        [KEY_FORMAT] = TS_KEY("format"),
        [KEY_INFERRED] = TS_KEY("tile_count_inferred"),
    };
    uint32_t key_count = file->kind->format ? TOP_KEYS : KEY_FORMAT;
    for (uint32_t key = 0;
         ts_json_take_key(file->json, keys, key_count, &file->top_keys, &key, error);) {
        if (key == TS_NONE) {
            return end_document(file, keys, error);
        }
        if (key == KEY_PHASES) {
            return ts_json_take(file->json)->kind == TS_TOKEN_ARRAY ||
                   TS_JSON_UNEXPECTED(file->json, "\"phases\"", "a list", error);
        }
        if (!readers[key](file, error)) {
            break;
        }
    }
    return false;
}

bool ts_phase_file_start_json(ts_phase_file *file, ts_error *error) {
    if (ts_json_take(file->json)->kind != TS_TOKEN_OBJECT) {
        return TS_JSON_UNEXPECTED(file->json, "the JSON", "an object with \"phases\"", error);
    }
    return read_top(file, error);
}

// *item stays at the index of an item that fails.
static bool read_items(ts_phase_file *file, uint32_t *item, ts_error *error) {
    const ts_phase_file_kind *kind = file->kind;
    ts_json_stream *json = file->json;
    if (ts_json_take(json)->kind != TS_TOKEN_ARRAY) {
        return TS_JSON_UNEXPECTED(json, kind->list_key, "a list", error);
    }
    ts_token_kind token = TS_TOKEN_FAILED;
    for (*item = 0; (token = ts_json_take(json)->kind) == TS_TOKEN_OBJECT; ++*item) {
        if (*item == kind->most_items) {
            return TS_JSON_FAIL(json, error, "a phase has at most %u %s", kind->most_items,
                                kind->list_key);
        }
        ts_draft_clear_parts(&file->draft);
        if (!kind->read_object(json, &file->draft, error) ||
            !ts_phase_file_check_size(file->draft.words.count, error)) {
            return false;
        }
        file->highest_tile = TS_MAX(file->highest_tile, file->draft.highest_tile);
    }
    if (token != TS_TOKEN_CLOSE) {
        return TS_JSON_UNEXPECTED(json, "it", "an object", error);
    }
    *item = TS_NONE;
    return true;
}

static bool read_number(ts_phase_file *file, ts_error *error) {
    uint32_t number = 0;
    if (!ts_json_take_whole(file->json, "\"phase\"", &number, error)) {
        return false;
    }
    if (number == TS_NONE) {
        return TS_JSON_FAIL(file->json, error, "\"phase\": %u is too large", number);
    }
    file->draft.number = number;
    if (ts_readahead_find(file->ahead, number)) {
        return TS_JSON_FAIL(file->json, error, "an earlier phase has this number too");
    }
    return ts_phase_file_add_entry(file, number, error);
}

static bool is_wanted(const ts_phase_file *file, bool keep) {
    uint32_t number = file->draft.number;
    return keep && (number == TS_NONE || ts_selection_has(&file->selection, number));
}

static bool read_members(ts_phase_file *file, bool keep, uint32_t *item, ts_error *error) {
    const ts_bytes keys[PHASE_KEYS] = {
        [KEY_NUMBER] = TS_KEY("phase"),
        [KEY_ITEMS] = ts_bytes_of(file->kind->list_key),
    };
    uint32_t seen = 0;
    for (uint32_t key = 0; ts_json_take_key(file->json, keys, PHASE_KEYS, &seen, &key, error);) {
        if (key == TS_NONE) {
            return ts_json_require(file->json, keys, (1U << PHASE_KEYS) - 1, seen, error);
        }
        bool read = key == KEY_NUMBER       ? read_number(file, error)
                    : is_wanted(file, keep) ? read_items(file, item, error)
                                            : ts_json_skip(file->json, error);
        if (!read) {
            break;
        }
    }
    return false;
}

static bool read_phase(ts_phase_file *file, bool keep, ts_error *error) {
    ts_phase_file_reset_draft(file);
    file->draft.number = TS_NONE;
    uint32_t item = TS_NONE;
    if (read_members(file, keep, &item, error)) {
        return true;
    }
    ts_error place;
    if (file->draft.number == TS_NONE) {
        ts_error_set(&place, "entry %u of \"phases\"", file->ahead->entries.count);
    } else {
        ts_error_set(&place, "phase %u", file->draft.number);
    }
    return item == TS_NONE ? TS_FAIL_AT(error, "%s", place.message)
                           : TS_FAIL_AT(error, "%s, %s %u", place.message, file->kind->item, item);
}

ts_next ts_phase_file_next_json(ts_phase_file *file, bool keep, ts_error *error) {
    ts_token_kind token = TS_TOKEN_FAILED;
    while ((token = ts_json_take(file->json)->kind) == TS_TOKEN_OBJECT) {
        if (!read_phase(file, keep, error)) {
            return TS_NEXT_ERROR;
        }
        if (is_wanted(file, keep)) {
            return TS_NEXT_ITEM;
        }
    }
    if (token != TS_TOKEN_CLOSE) {
        ts_json_unexpected(file->json, "each of \"phases\"", "an object", error);
        return TS_NEXT_ERROR;
    }
    return read_top(file, error) ? TS_NEXT_END : TS_NEXT_ERROR;
}
