// A still timeline of a whole phase, for reports.
#ifndef TS_VIZ_TIMELINE_PICTURE_H
#define TS_VIZ_TIMELINE_PICTURE_H

#include "viz/draw/canvas.h"
#include "viz/timeline/shown_schedule.h"

// Writes a .png, .svg or .pdf, whose heading is `title` (which may be empty) and the phase's
// number. The arena is used only for the time of the call. Threads may call it at once.
bool ts_timeline_picture(ts_arena *arena, const ts_shown_schedule *schedule, const char *title,
                         const char *path, ts_picture_size size, ts_error *error);

#endif
