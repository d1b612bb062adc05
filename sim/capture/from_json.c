// The versions of the schema do not clash, so the forms of all four are accepted in any of them.
#include "sim/capture/formats.h"

#include "sim/base/limits.h"

#include <strings.h>

// A transfer in a draft: these, its source addresses, and a tile and address for each destination.
enum {
    SOURCE,
    WORDS,
    WIDTH,
    ADDRESS_COUNT,
    DESTINATION_COUNT,
    HEAD_WORDS,
};

enum {
    PART_ADDRESSES,
    PART_DESTINATIONS,
};

typedef enum {
    KEY_SOURCE,
    KEY_ADDRESSES,
    KEY_DESTINATIONS,
    KEY_WORDS,
    KEY_WIDTH,
    KEY_ADDRESS,
} transfer_key;

static const ts_bytes transfer_keys[] = {
    [KEY_SOURCE] = TS_KEY("source"),
    [KEY_ADDRESSES] = TS_KEY("source_addresses"),
    [KEY_DESTINATIONS] = TS_KEY("destinations"),
    [KEY_WORDS] = TS_KEY("words"),
    [KEY_WIDTH] = TS_KEY("width"),
    [KEY_ADDRESS] = TS_KEY("source_address"),
};

static const char *const destination_parts[] = {"a destination's tile", "a destination's address"};

// A tile's number, or the host's name.
static bool take_tile(ts_json_stream *json, const char *what, uint32_t *tile, ts_error *error) {
    const ts_token *token = ts_json_take(json);
    if (token->kind == TS_TOKEN_STRING && token->size == strlen(TS_HOST_NAME) &&
        strncasecmp(ts_token_text(json, token).bytes, TS_HOST_NAME, token->size) == 0) {
        *tile = TS_HOST;
        return true;
    }
    return ts_json_whole(json, token, what, tile, error) &&
           (*tile != TS_HOST || TS_JSON_UNEXPECTED(json, what, "a tile or \"host\"", error));
}

static bool read_destination_pair(ts_json_stream *json, uint32_t *pair, ts_error *error) {
    return take_tile(json, destination_parts[0], &pair[0], error) &&
           ts_json_take_whole(json, destination_parts[1], &pair[1], error) &&
           (ts_json_take(json)->kind == TS_TOKEN_CLOSE ||
            TS_JSON_UNEXPECTED(json, "what follows a destination's tile and address", "]", error));
}

static bool read_destination_object(ts_json_stream *json, uint32_t *pair, ts_error *error) {
    static const ts_bytes keys[] = {TS_KEY("tile"), TS_KEY("address")};
    uint32_t seen = 0;
    for (uint32_t key = 0; ts_json_take_key(json, keys, TS_COUNT(keys), &seen, &key, error);) {
        if (key == TS_NONE) {
            return ts_json_require(json, keys, (1U << TS_COUNT(keys)) - 1, seen, error);
        }
        if (!(key == 0 ? take_tile : ts_json_take_whole)(json, destination_parts[key], &pair[key],
                                                         error)) {
            break;
        }
    }
    return false;
}

static bool read_destinations(ts_json_stream *json, ts_draft *draft, ts_error *error) {
    if (ts_json_take(json)->kind != TS_TOKEN_ARRAY) {
        return TS_JSON_UNEXPECTED(json, "\"destinations\"", "a list", error);
    }
    ts_indices *pairs = &draft->parts[PART_DESTINATIONS];
    for (ts_token_kind kind; (kind = ts_json_take(json)->kind) != TS_TOKEN_CLOSE;
         pairs->count += 2) {
        if (kind != TS_TOKEN_ARRAY && kind != TS_TOKEN_OBJECT) {
            return TS_JSON_UNEXPECTED(json, "a destination", "[tile, address]", error);
        }
        if (pairs->count == 2 * TS_TILE_LIMIT) {
            return TS_JSON_FAIL(json, error,
                                "there are more destinations than the machine has tiles");
        }
        TS_RESERVE(draft->arena, pairs, pairs->count + 2);
        uint32_t *pair = &pairs->items[pairs->count];
        if (!(kind == TS_TOKEN_ARRAY ? read_destination_pair(json, pair, error)
                                     : read_destination_object(json, pair, error))) {
            return false;
        }
    }
    return true;
}

static bool read_width(ts_json_stream *json, uint32_t *width, ts_error *error) {
    const ts_token *token = ts_json_take(json);
    *width = ts_token_is(json, token, ts_captured_width_name(TS_PAIRED)) ? TS_PAIRED : TS_ORDINARY;
    return *width == TS_PAIRED || ts_token_is(json, token, ts_captured_width_name(TS_ORDINARY)) ||
           TS_JSON_UNEXPECTED(json, "\"width\"", "\"Word32\" or \"Paired64\"", error);
}

static bool read_member(ts_json_stream *json, transfer_key key, uint32_t *head, ts_draft *draft,
                        ts_error *error) {
    switch (key) {
    case KEY_SOURCE:
        return take_tile(json, "\"source\"", &head[SOURCE], error);
    case KEY_ADDRESSES:
    case KEY_ADDRESS:
        if (draft->parts[PART_ADDRESSES].count) {
            return TS_JSON_FAIL(json, error,
                                "both \"source_address\" and \"source_addresses\" are given");
        }
        return ts_json_take_list(
            json, key == KEY_ADDRESS ? "\"source_address\"" : "\"source_addresses\"",
            TS_MAX_ITERATIONS, draft->arena, &draft->parts[PART_ADDRESSES], error);
    case KEY_DESTINATIONS:
        return read_destinations(json, draft, error);
    case KEY_WORDS:
        return ts_json_take_whole(json, "\"words\"", &head[WORDS], error);
    case KEY_WIDTH:
        return read_width(json, &head[WIDTH], error);
    }
    return false;
}

bool ts_capture_read_object(ts_json_stream *json, ts_draft *draft, ts_error *error) {
    uint32_t head[HEAD_WORDS] = {[WIDTH] = TS_ORDINARY};
    uint32_t seen = 0;
    for (uint32_t key = 0; key != TS_NONE;) {
        if (!ts_json_take_key(json, transfer_keys, TS_COUNT(transfer_keys), &seen, &key, error) ||
            (key != TS_NONE && !read_member(json, (transfer_key)key, head, draft, error))) {
            return false;
        }
    }
    uint32_t required = 1U << KEY_SOURCE | 1U << KEY_DESTINATIONS | 1U << KEY_WORDS;
    required |= seen >> KEY_ADDRESS & 1 ? 0 : 1U << KEY_ADDRESSES;
    const ts_indices *addresses = &draft->parts[PART_ADDRESSES];
    const ts_indices *pairs = &draft->parts[PART_DESTINATIONS];
    head[ADDRESS_COUNT] = addresses->count;
    head[DESTINATION_COUNT] = pairs->count / 2;
    ts_draft_append(draft, head, HEAD_WORDS);
    ts_draft_append(draft, addresses->items, addresses->count);
    ts_draft_append(draft, pairs->items, pairs->count);
    return ts_json_require(json, transfer_keys, required, seen, error);
}

static uint32_t transfer_size(const uint32_t *head) {
    return HEAD_WORDS + head[ADDRESS_COUNT] + 2 * head[DESTINATION_COUNT];
}

// So that a phase takes no more memory than it needs.
static void reserve(const ts_draft *draft, ts_phase_builder *builder) {
    size_t transfers = 0;
    size_t addresses = 0;
    size_t destinations = 0;
    for (uint32_t at = 0; at < draft->words.count; at += transfer_size(&draft->words.items[at])) {
        transfers++;
        addresses += draft->words.items[at + ADDRESS_COUNT];
        destinations += draft->words.items[at + DESTINATION_COUNT];
    }
    TS_RESERVE(builder->arena, &builder->transfers, transfers);
    TS_RESERVE(builder->arena, &builder->source_addresses, addresses);
    TS_RESERVE(builder->arena, &builder->destinations, destinations);
}

void ts_capture_build_objects(const ts_draft *draft, ts_phase_builder *builder) {
    reserve(draft, builder);
    for (uint32_t at = 0; at < draft->words.count; at += transfer_size(&draft->words.items[at])) {
        const uint32_t *head = &draft->words.items[at];
        const uint32_t *word = head + HEAD_WORDS;
        ts_phase_add_transfer(builder, head[SOURCE], head[WORDS], (ts_width)head[WIDTH]);
        for (uint32_t i = 0; i < head[ADDRESS_COUNT]; i++) {
            ts_phase_add_source_address(builder, *word++);
        }
        for (uint32_t i = 0; i < head[DESTINATION_COUNT]; i++, word += 2) {
            ts_phase_add_destination(builder, word[0], word[1]);
        }
    }
}

bool ts_capture_build_json(const ts_machine *machine, const ts_draft *draft,
                           ts_phase_builder *builder, ts_error *error) {
    uint32_t failed = 0;
    ts_capture_build_objects(draft, builder);
    return ts_phase_take_host(machine, builder, &failed, error) ||
           TS_FAIL_AT(error, "phase %u, transfer %u", draft->number, failed);
}
