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
} ts_note_style;

typedef struct {
    ts_note_style style;
    const char *text;
    const char *margin; // an instruction's cycle; else NULL
} ts_note;

typedef TS_VECTOR(ts_note) ts_notes;

ts_notes ts_hover_notes(ts_arena *arena, const ts_view *view, const ts_hit *hit);
ts_notes ts_panel_notes(ts_arena *arena, const ts_view *view);

#endif
