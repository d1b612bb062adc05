#include "sim/io/phase_file.h"

#include "sim/base/limits.h"

enum {
    MOST_DRAFT_WORDS = 2000000000,
};

void ts_draft_append(ts_draft *draft, const uint32_t *words, size_t count) {
    TS_RESERVE(draft->arena, &draft->words, draft->words.count + count);
    uint32_t end = draft->words.count;
    for (size_t i = 0; i < count; i++) {
        draft->words.items[end + i] = words[i];
    }
    draft->words.count += (uint32_t)count;
}

void ts_draft_clear_parts(ts_draft *draft) {
    for (size_t i = 0; i < TS_COUNT(draft->parts); i++) {
        draft->parts[i].count = 0;
    }
}

uint32_t ts_draft_line(const ts_csv *csv) {
    return (uint32_t)TS_MIN(ts_csv_line(csv), UINT32_MAX);
}

void ts_phase_file_reset_draft(ts_phase_file *file) {
    ts_arena_free(file->draft.arena);
    file->draft = (ts_draft){0};
    file->draft.arena = ts_arena_child(file->arena);
}

bool ts_phase_file_add_entry(ts_phase_file *file, uint32_t number, ts_error *error) {
    if (file->ahead->entries.count == TS_MAX_PHASES) {
        return TS_FAIL(error, "there are more phases than the limit of %d", TS_MAX_PHASES);
    }
    ts_readahead_add(file->ahead, number);
    return true;
}

bool ts_phase_file_check_size(uint64_t words, ts_error *error) {
    return words <= MOST_DRAFT_WORDS ||
           TS_FAIL(error, "the phase holds more numbers than the limit of %d", MOST_DRAFT_WORDS);
}

static bool keep_for_later(ts_phase_file *file, ts_error *error) {
    ts_readahead_entry *entry = ts_readahead_find(file->ahead, file->draft.number);
    return ts_readahead_put(file->ahead, entry, &file->draft.words, error);
}

// A phase cannot be handed over without the tile count, which may be the file's last word.
static bool read_json_to_tile_count(ts_phase_file *file, ts_error *error) {
    if (!ts_phase_file_start_json(file, error)) {
        return false;
    }
    while (!file->tile_count && !file->ended) {
        ts_next next = ts_phase_file_next_json(file, true, error);
        if (next == TS_NEXT_ERROR || (next == TS_NEXT_ITEM && !keep_for_later(file, error))) {
            return false;
        }
    }
    return true;
}

// Once the whole file is read.
static bool check_phases(const ts_phase_file *file, const ts_selection *wanted, ts_error *error) {
    uint32_t count = file->ahead->entries.count;
    if (!count) {
        return TS_FAIL(error, "the file has no phases");
    }
    if (ts_selection_is_all(wanted)) {
        return true;
    }
    ts_arena *scratch = ts_arena_child(file->arena);
    ts_keyed *numbers = TS_NEW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        numbers[i].key = file->ahead->entries.items[i].number;
    }
    ts_selection present = ts_selection_of(scratch, numbers, count);
    bool found = ts_selection_check_phases(scratch, wanted, &present, error);
    ts_arena_free(scratch);
    return found;
}

static bool fail_for_phase(const ts_phase_file *file, uint32_t number, ts_error *error) {
    ts_selection wanted = {{&(ts_range){number, number}, 1, 1}};
    return check_phases(file, &wanted, error) &&
           TS_FAIL(error, "phase %u was read before, or is not selected", number);
}

// Where the file is of the other kind, that says more than what went wrong in reading it.
static bool explain_kind(const ts_phase_file *file, ts_error *error) {
    if (file->seems_other_kind && file->kind->contents == TS_HOLDS_ROWS) {
        ts_error_set(error, "%s: this is a capture, but rows are needed here", file->name);
    } else if (file->seems_other_kind && file->json) {
        ts_error_set(error, "%s: this is a rows file, but a capture is needed here", file->name);
    }
    return false;
}

static bool start_reading(ts_phase_file *file, ts_error *error) {
    ts_phase_file_reset_draft(file);
    if (ts_input_is_json(file->input)) {
        file->json = ts_json_stream_new(file->arena, file->input);
        if (!read_json_to_tile_count(file, error)) {
            return TS_FAIL_AT(error, "%s", file->name);
        }
    } else if (!ts_phase_file_read_csv(file, error)) {
        return false;
    }
    if (!file->tile_count) {
        file->tile_count = TS_MIN((file->highest_tile | 1) + (uint64_t)1, file->most_tiles);
        file->tile_count_inferred = true;
    }
    return !file->ended || check_phases(file, &file->selection, error) ||
           TS_FAIL_AT(error, "%s", file->name);
}

bool ts_phase_file_open(ts_arena *arena, const ts_phase_file_kind *kind, ts_input *input,
                        ts_selection selection, uint32_t tile_count, uint32_t most_tiles,
                        ts_phase_file *file, ts_error *error) {
    *file = (ts_phase_file){
        .arena = ts_arena_child(arena),
        .kind = kind,
        .input = input,
        .name = ts_input_name(input),
        .selection = selection,
        .tile_count = tile_count,
        .most_tiles = most_tiles,
        .tile_count_given = tile_count > 0,
    };
    file->ahead = ts_readahead_new(file->arena);
    ts_contents contents = ts_input_contents(arena, input);
    file->seems_other_kind = contents != TS_HOLDS_OTHER && contents != kind->contents;
    // A capture's table has the columns of rows too, and would be read as nonsense.
    if (file->seems_other_kind && contents == TS_HOLDS_CAPTURE && !ts_input_is_json(input)) {
        return explain_kind(file, error);
    }
    if (tile_count > most_tiles) {
        file->refused_tile_count = tile_count;
        return TS_FAIL(error, "%s: %u tiles are more than the machine's %u", file->name, tile_count,
                       most_tiles);
    }
    return start_reading(file, error) || explain_kind(file, error);
}

static ts_readahead_entry *waiting_entry(ts_phase_file *file, uint32_t number) {
    ts_readahead *ahead = file->ahead;
    if (number != TS_NONE) {
        ts_readahead_entry *entry = ts_readahead_find(ahead, number);
        return entry && entry->waiting ? entry : NULL;
    }
    for (; file->next_entry < ahead->entries.count; file->next_entry++) {
        if (ahead->entries.items[file->next_entry].waiting) {
            return &ahead->entries.items[file->next_entry];
        }
    }
    return NULL;
}

static ts_next fetch_draft(ts_phase_file *file, uint32_t number, ts_error *error) {
    ts_readahead_entry *entry = waiting_entry(file, number);
    if (entry) {
        ts_phase_file_reset_draft(file);
        file->draft.number = entry->number;
        return ts_readahead_take(file->ahead, entry, file->draft.arena, &file->draft.words, error)
                   ? TS_NEXT_ITEM
                   : TS_NEXT_ERROR;
    }
    while (!file->ended) {
        ts_next next = ts_phase_file_next_json(file, true, error);
        if (next == TS_NEXT_ITEM && number != TS_NONE && number != file->draft.number) {
            if (!keep_for_later(file, error)) {
                return TS_NEXT_ERROR;
            }
        } else if (next != TS_NEXT_END) {
            return next;
        }
    }
    bool whole = check_phases(file, &file->selection, error) &&
                 (number == TS_NONE || fail_for_phase(file, number, error));
    return whole ? TS_NEXT_END : TS_NEXT_ERROR;
}

typedef struct {
    ts_phase_file *file;
    uint32_t number;
    ts_draft_builder *build;
    ts_arena *arena;
    void *result;
    ts_next next;
} request;

static bool serve(void *context, ts_error *error) {
    request *asked = context;
    asked->next = fetch_draft(asked->file, asked->number, error);
    if (asked->next != TS_NEXT_ITEM) {
        return asked->next == TS_NEXT_END;
    }
    bool built = asked->build(asked->file, asked->arena, asked->result, error);
    ts_phase_file_reset_draft(asked->file);
    return built;
}

static bool serve_guarded(void *context, ts_error *error) {
    const request *asked = context;
    return ts_arena_guard(asked->file->arena, serve, context, error);
}

ts_next ts_phase_file_read(ts_phase_file *file, uint32_t number, ts_draft_builder *build,
                           ts_arena *arena, void *result, ts_error *error) {
    request asked = {file, number, build, arena, result, TS_NEXT_ERROR};
    if (!ts_arena_guard(arena, serve_guarded, &asked, error)) {
        ts_error_prefix(error, "%s", file->name);
        explain_kind(file, error);
        return TS_NEXT_ERROR;
    }
    return asked.next;
}

double ts_phase_file_fraction(const ts_phase_file *file) {
    uint32_t count = file->ahead->entries.count;
    return file->ended ? (double)TS_MIN(file->next_entry + 1, count) / TS_MAX(count, 1)
                       : ts_input_fraction(file->input);
}

static bool read_rest(void *context, ts_error *error) {
    ts_phase_file *file = context;
    return (file->ended || ts_phase_file_next_json(file, false, error) == TS_NEXT_END) &&
           check_phases(file, &file->selection, error);
}

bool ts_phase_file_finish(ts_phase_file *file, ts_error *error) {
    return ts_arena_guard(file->arena, read_rest, file, error) ||
           TS_FAIL_AT(error, "%s", file->name);
}
