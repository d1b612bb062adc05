// What the tooltip and the side panel say, as styled lines.
#ifndef TS_VIZ_TIMELINE_NOTES_H
#define TS_VIZ_TIMELINE_NOTES_H

#include "viz/timeline/view.h"

typedef enum {
    TS_NOTE_HEADING,
    TS_NOTE_ALERT,
    TS_NOTE_TEXT,
    TS_NOTE_ASIDE,
    TS_NOTE_CODE,
    TS_NOTE_CURRENT_CODE,
    TS_NOTE_SHARE, // a figure, with a bar for its share of a whole
} ts_note_style;

typedef struct {
    ts_note_style style;
    const char *text;
    const char *margin; // the cycle of an instruction or a hop, or a share's figure; else NULL
    double share;
} ts_note_line;

typedef TS_VECTOR(ts_note_line) ts_notes;

// For the files that write notes.
typedef struct {
    ts_arena *arena;
    const ts_view *view;
    const ts_indexed_trace *indexed;
    bool brief; // for a tooltip
    ts_notes notes;
} ts_note_writer;

// Returns the note, which lasts until the next.
ts_note_line *ts_add_note(ts_note_writer *w, ts_note_style style, const char *format, ...)
    TS_PRINTF(3, 4);
void ts_add_share(ts_note_writer *w, uint32_t cycles, uint32_t whole, const char *what);

// network_notes.c
void ts_note_carrier(ts_note_writer *w, const ts_hit *hit);
void ts_note_packet(ts_note_writer *w, uint32_t index);
void ts_note_network(ts_note_writer *w);

ts_notes ts_hover_notes(ts_arena *arena, const ts_view *view, const ts_hit *hit);
ts_notes ts_panel_notes(ts_arena *arena, const ts_view *view);

#endif
