#include "viz/timeline/diagnosis.h"

#include "sim/fabric/diagnosis.h"

#include <ctype.h>
#include <string.h>

enum {
    BLOCK_GAP = 4, // characters
    WRAPPED_INDENT = 8,
    LEAST_COLUMNS = 30,
};

uint32_t ts_line_in_cycle(const ts_row_listing *listing, uint32_t cycle) {
    const ts_row_line *lines = listing->lines.items;
    uint32_t found = TS_NONE;
    for (uint32_t i = 0; i < listing->lines.count && cycle != TS_NONE; i++) {
        if (lines[i].cycle <= cycle && (found == TS_NONE || lines[i].cycle >= lines[found].cycle)) {
            found = i;
        }
    }
    return found;
}

// Around the instruction that began last by the other end's cycle.
static void add_other_row(ts_string_builder *text, const ts_indexed_trace *indexed,
                          const ts_fault *fault) {
    const ts_shown_schedule *schedule = &indexed->schedule;
    if (!ts_row_is_shown(text, schedule->rows, fault->other_tile)) {
        return;
    }
    ts_row_listing listing = ts_list_row(
        text->arena, schedule->machine, ts_indexed_trace_fabric(indexed),
        &schedule->rows->tiles[fault->other_tile], fault->other_tile, ts_fault_iteration(fault));
    uint32_t line = ts_line_in_cycle(&listing, fault->other_cycle);
    ts_show_excerpt(text, &listing,
                    (ts_row_excerpt){fault->other_tile, fault->other_cycle, line,
                                     line == TS_NONE ? 0 : TS_NONE,
                                     &schedule->rows->tiles[fault->other_tile]});
}

// Where the fabric shows only the row at fault, the other end's is added.
const char *ts_fault_text(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t index) {
    const ts_shown_schedule *schedule = &indexed->schedule;
    const ts_fault *fault = &schedule->verdict.faults[index];
    ts_string_builder text = {.arena = arena};
    ts_append(&text, "%s",
              ts_fault_diagnosis(arena, schedule->machine, schedule->phase, schedule->rows, fault));
    const char *heading = ts_format(arena, "\n  tile %u", fault->other_tile);
    bool shown = false;
    for (const char *at = strstr(ts_built(&text), heading); at; at = strstr(at + 1, heading)) {
        shown |= !isdigit((unsigned char)at[strlen(heading)]);
    }
    if (!shown && schedule->rows && fault->other_tile < ts_real_tile_count(schedule->phase)) {
        add_other_row(&text, indexed, fault);
    }
    return ts_built(&text);
}

const char *ts_cause_text(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cause) {
    const ts_shown_schedule *schedule = &indexed->schedule;
    if (cause >= schedule->causes.count) {
        ts_payload_result group = schedule->payload;
        group.mismatch_groups = ts_cause_at(schedule, cause);
        group.mismatch_group_count = 1;
        return ts_mismatch_groups_text(arena, &group);
    }
    ts_causes one = schedule->causes;
    one.mended_passes &= one.count == 1;
    one.items += cause;
    one.count = 1;
    return ts_causes_text(arena, schedule->machine, schedule->phase, schedule->rows, &one);
}

uint32_t ts_cause_cycle(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cause) {
    const ts_shown_schedule *schedule = &indexed->schedule;
    const ts_cause *chosen = ts_cause_at(schedule, cause);
    if (chosen->word == TS_NONE || !schedule->rows) {
        return TS_NONE;
    }
    ts_row_listing listing = ts_list_row(arena, schedule->machine, ts_indexed_trace_fabric(indexed),
                                         ts_row_at(schedule->rows, chosen->tile), chosen->tile,
                                         indexed->trace->iteration);
    uint32_t line = ts_line_of_word(&listing, chosen->word);
    return line < listing.lines.count ? (uint32_t)TS_MIN(listing.lines.items[line].cycle, TS_NONE)
                                      : TS_NONE;
}

// Adds a line, broken at spaces where it is wider than `columns`. Each part takes the next row.
static void add_line(ts_arena *arena, ts_diagnosis *block, const char *text, size_t length,
                     uint32_t columns) {
    ts_diagnosis_line line = {.heading = block->rows == 0,
                              .marked = strncmp(text, "    >", 5) == 0};
    for (int indent = 0; length > 0; indent = WRAPPED_INDENT) {
        size_t room = columns - (size_t)indent;
        size_t part = TS_MIN(length, room);
        while (part < length && part > room / 2 && text[part] != ' ') {
            part--;
        }
        part = part < length && text[part] != ' ' ? room : part;
        line.text = ts_format(arena, "%*s%.*s", indent, "", (int)part, text);
        line.row = block->rows++;
        *TS_PUSH(arena, &block->lines) = line;
        part += part < length && text[part] == ' ';
        text += part;
        length -= part;
    }
}

// A block runs up to the next line that introduces a tile's row.
static ts_diagnosis read_block(ts_arena *arena, const char **text, uint32_t columns) {
    ts_diagnosis block = {0};
    do {
        size_t length = strcspn(*text, "\n");
        add_line(arena, &block, *text, length, columns);
        *text += length + ((*text)[length] != '\0');
    } while (**text && strncmp(*text, "  tile ", 7) != 0);
    return block;
}

ts_diagnosis ts_set_diagnosis(ts_arena *arena, const char *text, uint32_t columns) {
    columns = TS_MAX(columns, LEAST_COLUMNS);
    ts_diagnosis all = {0};
    uint32_t left = 0;
    uint32_t top = 0;
    while (*text) {
        ts_diagnosis block = read_block(arena, &text, columns);
        uint32_t width = all.lines.count == 0 ? columns : 0;
        for (uint32_t i = 0; i < block.lines.count; i++) {
            width = TS_MAX(width, (uint32_t)strlen(block.lines.items[i].text));
        }
        if (left + width > columns) {
            left = 0;
            top = all.rows + 1;
        }
        for (uint32_t i = 0; i < block.lines.count; i++) {
            ts_diagnosis_line line = block.lines.items[i];
            line.column = left;
            line.row += top;
            line.width = width;
            *TS_PUSH(arena, &all.lines) = line;
        }
        all.rows = TS_MAX(all.rows, top + block.rows);
        left += width + BLOCK_GAP;
    }
    return all;
}
