#include "sim/io/csv_ignored.h"

#include "sim/base/listener.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "sim/io/number.h"

#include <ctype.h>

enum {
    MOST_WORDS = 6,
    WORD_BYTES = 32,
    MOST_LISTED = 8,
    MOST_HEADINGS = 1000,    // that are searched for near misses
    UNMATCHED_WORD_COST = 4, // as so many wrong letters
};

// "maxCycles", "max cycles" and "MAX_CYCLES" all have the words "max" and "cycles".
typedef struct {
    char words[MOST_WORDS][WORD_BYTES];
    uint32_t count;
} name_words;

static name_words words_of(const char *name) {
    name_words split = {0};
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (!isalnum(*at) || (length && isupper(*at) && islower(at[-1]))) {
            length = 0;
        }
        if (!isalnum(*at) || length == WORD_BYTES - 1) {
            continue;
        }
        if (!length && split.count == MOST_WORDS) {
            break;
        }
        split.count += !length;
        split.words[split.count - 1][length++] = (char)tolower(*at);
    }
    return split;
}

// The letters by which two words differ, or TS_NONE if they are not alike. A word is like one that
// it shortens: "addr" and "address".
static uint32_t word_distance(const char *typed, const char *known) {
    ts_nearest nearest = {.typed = typed};
    ts_nearest_offer(&nearest, known);
    bool same_start = typed[0] == known[0];
    return nearest.best && (same_start || nearest.distance == 1) ? nearest.distance : TS_NONE;
}

// Two names are near if each word of the shorter is like a word of the longer, in any order.
static uint32_t name_distance(const char *heading, const char *name) {
    name_words typed = words_of(heading);
    name_words known = words_of(name);
    uint32_t matched = 0;
    uint32_t letters = 0;
    for (uint32_t i = 0; i < known.count; i++) {
        uint32_t least = TS_NONE;
        for (uint32_t j = 0; j < typed.count; j++) {
            uint32_t distance = word_distance(typed.words[j], known.words[i]);
            least = TS_MIN(least, distance);
        }
        matched += least != TS_NONE;
        letters += least != TS_NONE ? least : 0;
    }
    uint32_t fewer = TS_MIN(typed.count, known.count);
    if (!matched || matched < fewer) {
        uint32_t whole = word_distance(heading, name);
        return whole <= 2 ? whole : TS_NONE;
    }
    return letters + UNMATCHED_WORD_COST * (TS_MAX(typed.count, known.count) - fewer);
}

static const char *heading_at(const ts_csv_placement *placed, uint32_t position) {
    return ts_csv_record_cell(placed->header, position).bytes;
}

// A column with no heading, such as the index that pandas writes, is not worth a note.
static bool is_ignored(const ts_csv_placement *placed, uint32_t position) {
    for (uint32_t column = 0; column < placed->table->column_count; column++) {
        if (placed->positions[column] == position) {
            return false;
        }
    }
    return heading_at(placed, position)[0] != '\0';
}

// The absent column that an ignored heading stands for, or TS_NONE. A heading that is nearest to a
// column which the file has too is no slip.
static uint32_t meant_column(const ts_csv_placement *placed, uint32_t position) {
    if (position >= MOST_HEADINGS) {
        return TS_NONE;
    }
    uint32_t meant = TS_NONE;
    uint32_t least = TS_NONE;
    for (uint32_t column = 0; column < placed->table->column_count; column++) {
        bool absent = placed->positions[column] == TS_NONE;
        uint32_t distance =
            name_distance(heading_at(placed, position), placed->table->columns[column].name);
        if (distance < least || (distance == least && !absent)) {
            least = distance;
            meant = absent ? column : TS_NONE;
        }
    }
    return meant;
}

const char *ts_csv_near_miss(const ts_csv_placement *placed, uint32_t column) {
    for (uint32_t position = 0; position < placed->header->cells.count; position++) {
        if (is_ignored(placed, position) && meant_column(placed, position) == column) {
            return heading_at(placed, position);
        }
    }
    return NULL;
}

static const char *if_absent(const ts_csv_table *table, uint32_t column) {
    return table->if_absent ? table->if_absent[column] : NULL;
}

static bool report_near_miss(ts_arena *arena, const char *file, const ts_csv_table *table,
                             const char *heading, uint32_t column, ts_error *error) {
    const char *follows = if_absent(table, column);
    return ts_note_or_refuse(
        arena, error, "%s: the column \"%s\" is ignored, so %s; did you mean \"%s\"?", file,
        ts_excerpt_of(ts_bytes_of(heading)).text, follows ? follows : "its cells have no effect",
        table->columns[column].name);
}

// Any of the ignored columns may hold what an absent one would, under a name that is not near.
static void append_consequences(ts_string_builder *text, const ts_csv_placement *placed) {
    for (uint32_t column = 0; column < placed->table->column_count; column++) {
        const char *follows = if_absent(placed->table, column);
        if (follows && placed->positions[column] == TS_NONE && !ts_csv_near_miss(placed, column)) {
            ts_append(text, "; there is no \"%s\", so %s", placed->table->columns[column].name,
                      follows);
        }
    }
}

bool ts_csv_report_ignored(ts_arena *arena, const char *file, const ts_csv_placement *placed,
                           ts_error *error) {
    ts_string_builder others = {.arena = arena};
    uint32_t count = 0;
    for (uint32_t position = 0; position < placed->header->cells.count; position++) {
        if (!is_ignored(placed, position)) {
            continue;
        }
        const char *heading = heading_at(placed, position);
        uint32_t meant = meant_column(placed, position);
        if (meant != TS_NONE) {
            if (!report_near_miss(arena, file, placed->table, heading, meant, error)) {
                return false;
            }
        } else if (count++ < MOST_LISTED) {
            ts_append(&others, "%s\"%s\"", count > 1 ? ", " : "",
                      ts_excerpt_of(ts_bytes_of(heading)).text);
        }
    }
    if (count > MOST_LISTED) {
        ts_append(&others, " and %u more", count - MOST_LISTED);
    }
    if (count) {
        ts_append(&others, " %s ignored", count > 1 ? "are" : "is");
        append_consequences(&others, placed);
        ts_note(arena, "%s: the column%s %s", file, ts_plural(count), ts_built(&others));
    }
    return true;
}
