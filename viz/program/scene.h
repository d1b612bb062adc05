// The program timeline: tiles down, the whole program's cycles across.
#ifndef TS_VIZ_PROGRAM_SCENE_H
#define TS_VIZ_PROGRAM_SCENE_H

#include "sim/program/program.h"
#include "viz/scene/scene.h"

// The program must have been timed. It and the texts must outlive the scene, whose state is a
// ts_program_view.
ts_scene ts_program_scene(ts_arena *arena, const ts_program *program, const char *title,
                          const char *note);

// These zoom to a range, with both its ends.
void ts_program_scene_show_cycles(ts_scene scene, uint64_t first, uint64_t last);
void ts_program_scene_show_tiles(ts_scene scene, uint32_t first, uint32_t last);

#endif
