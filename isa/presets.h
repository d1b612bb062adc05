// Machines by name, and their settings as tables. The tables drive the reading and writing of a
// machine, `tilesim machine` and the error messages.
#ifndef TS_ISA_PRESETS_H
#define TS_ISA_PRESETS_H

#include "isa/machine.h"

// How a default is known.
typedef enum {
    TS_DOCUMENTED, // by the maker, or by the tool that is the reference
    TS_RECOVERED,  // from a chip, by people outside its maker
    TS_MEASURED,
    TS_FITTED,
    TS_ASSUMED,
} ts_evidence;

// A uint32_t in ts_machine that a user may set.
typedef struct {
    const char *key;
    size_t offset;
    uint32_t least, most;
    const char *const *names; // of the values from `least` to `most`, or NULL for a number
    const char *meaning;      // starts in lower case, and has no full stop
    ts_evidence evidence;
    const char *source; // of the default
} ts_machine_setting;

#define TS_MACHINE_FIELD(field) offsetof(ts_machine, field)

// Names for a setting from 0 to 1.
extern const char *const ts_off_on[];

enum {
    TS_SETTING_LISTS = 6
};

struct ts_preset {
    const char *name; // "tdm-mesh"
    const char *summary;
    bool takes_size; // as in tdm-mesh:8x8, which sets the grid's width and height
    // Each list ends with {0}, and the lists with NULL. Of two entries for one key, the first
    // holds.
    const ts_machine_setting *settings[TS_SETTING_LISTS];
    // Gives a machine that is otherwise zeroed the defaults.
    void (*set_defaults)(ts_machine *machine);
    // Works out all that follows from the settings, and may be called again after they change.
    // Returns why there can be no such machine, or NULL.
    const char *(*derive)(ts_machine *machine);
};

// Each fabric's presets, ending with {0}.
#define X(upper, lower) extern const ts_preset ts_presets_##lower[];
TS_FABRICS(X)
#undef X

// NULL after the last.
const ts_preset *ts_preset_at(uint32_t index);
const ts_machine_setting *ts_preset_setting(const ts_preset *preset, uint32_t index);

// A preset's defaults, not yet derived. The size counts only if the preset takes one.
void ts_machine_start(ts_machine *machine, const ts_preset *preset, uint32_t width,
                      uint32_t height);

uint32_t ts_machine_get(const ts_machine *machine, const ts_machine_setting *setting);
void ts_machine_put(ts_machine *machine, const ts_machine_setting *setting, uint32_t value);

// What all presets share: the clock and the barrier, and the IPU21's memory map as the default.
extern const ts_machine_setting ts_barrier_settings[];
void ts_set_shared_defaults(ts_machine *machine);

// What routed machines share: a tile for each place of the grid, and memory of any size with no
// element conflicts, pairs or aperture.
extern const ts_machine_setting ts_routed_settings[];
const char *ts_derive_routed(ts_machine *machine);

#endif
