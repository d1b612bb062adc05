// The library never prints. What it has to tell on the way goes to a listener, which the caller
// sets on an arena. That arena's later children and pipeline jobs inherit it.
#ifndef TS_SIM_BASE_LISTENER_H
#define TS_SIM_BASE_LISTENER_H

#include "sim/base/arena.h"

// The functions are called from any thread. Each may be NULL.
typedef struct {
    // Something that the user should know, though it is no error: a sentence that names the file.
    void (*note)(void *context, const char *text);
    // Long work is under way. `fraction` runs from 0 to 1, or is negative if it is unknown.
    void (*progress)(void *context, const char *work, double fraction);
    void *context;
    bool strict; // input that is probably a mistake is refused, not noted
} ts_listener;

// The listener must outlive the arena. NULL stops the listening.
TS_API void ts_arena_listen(ts_arena *arena, const ts_listener *listener);
const ts_listener *ts_arena_listener(const ts_arena *arena);

void ts_note(ts_arena *arena, const char *format, ...) TS_PRINTF(2, 3);

// For input that is probably a mistake. A strict listener makes the text an error, and the result
// false. Otherwise the text is a note.
bool ts_note_or_refuse(ts_arena *arena, ts_error *error, const char *format, ...) TS_PRINTF(3, 4);

// Cheap enough to call every millisecond. `work` is a few words: "searching phase 3".
void ts_report_progress(const ts_arena *arena, const char *work, double fraction);

#endif
