// A phase with rows whose every cycle a test sets by hand, without any scheduler.
#ifndef TESTS_ENGINE_SCENE_H
#define TESTS_ENGINE_SCENE_H

#include "sim/capture/builder.h"
#include "sim/fabric/diagnosis.h"
#include "tests/support/files.h"

enum {
    SCENE_TILES = 8,
    SOURCE = 0x60000, // each in an element of its own
    TARGET = 0x70000,
    THIRD = 0x78000,
};

typedef struct {
    uint32_t cycle, items, address, sctl;
} scene_send;

typedef struct {
    uint32_t cycle;
    ts_control control;
} scene_control;

typedef struct {
    TS_VECTOR(scene_send) sends;
    TS_VECTOR(scene_control) controls;
    uint32_t length; // at least; the row also outlasts its sends and controls
    bool misalign;   // put a sendpicp at an odd word
} scene_tile;

typedef struct {
    ts_phase_builder builder;
    scene_tile tiles[SCENE_TILES];
    ts_phase phase; // these two are set by scene_assemble
    ts_rows rows;
} scene;

// A unicast, or a paired transfer to the pair of tile `to`.
typedef struct {
    uint32_t from, to, start, words;
    uint32_t source, target; // 0 for SOURCE and TARGET
} scene_copy;

scene *scene_new(void);

// These add a transfer and all that its rows need. They return the cycle of its first write.
uint32_t scene_ordinary(scene *self, scene_copy copy);
uint32_t scene_paired(scene *self, scene_copy copy);

// Parts of that, which leave the phase as it is.
scene_send *scene_add_send(scene *self, uint32_t tile, scene_send send);
uint32_t scene_receive(scene *self, scene_copy copy);
void scene_set(scene *self, uint32_t tile, uint32_t cycle, ts_control_kind kind, uint32_t value);

// The tile's n-th control of that kind, in the order in which they were added.
scene_control *scene_find(scene *self, uint32_t tile, ts_control_kind kind, uint32_t n);

// Encodes the rows, once. A test may then change them.
void scene_assemble(scene *self);
uint32_t *scene_word(scene *self, uint32_t tile, ts_op op); // its first such instruction

// Patches the tile's first send to read these addresses, one for each iteration.
void scene_patch(scene *self, uint32_t tile, const uint32_t *addresses, uint32_t count);

// Replays the scene with a trace, and holds the verdict to the twin's.
ts_verdict scene_replay(scene *self);
const char *scene_diagnosis(scene *self);

#endif
