#include "sim/base/listener.h"

void ts_note(ts_arena *arena, const char *format, ...) {
    const ts_listener *listener = ts_arena_listener(arena);
    if (listener && listener->note) {
        va_list arguments;
        va_start(arguments, format);
        const char *text = ts_vformat(arena, format, arguments);
        va_end(arguments);
        listener->note(listener->context, text);
    }
}

bool ts_note_or_refuse(ts_arena *arena, ts_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = ts_vformat(arena, format, arguments);
    va_end(arguments);
    const ts_listener *listener = ts_arena_listener(arena);
    if (listener && listener->strict) {
        return TS_FAIL(error, "%s (an error under --strict)", text);
    }
    ts_note(arena, "%s", text);
    return true;
}

void ts_report_progress(const ts_arena *arena, const char *work, double fraction) {
    const ts_listener *listener = ts_arena_listener(arena);
    if (listener && listener->progress) {
        listener->progress(listener->context, work, fraction);
    }
}
