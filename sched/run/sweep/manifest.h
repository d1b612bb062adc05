// manifest.json: how a sweep was made, and the SHA-256 of all that went in and came out.
#ifndef TS_SCHED_RUN_SWEEP_MANIFEST_H
#define TS_SCHED_RUN_SWEEP_MANIFEST_H

#include "isa/machine.h"
#include "sim/base/vector.h"

// One run of a command.
typedef struct {
    const char *command, *version;
    const char *model; // the simulated machine
    uint64_t clock_mhz;
    const char *system, *processor; // the computer that was timed
    uint64_t cores;
    uint64_t seed, repeats;
    const char *timings_sha256; // of a sweep within a merge, which this tells from any other
    // Version 0.1.0 recorded neither: they are then "" and NULL.
    const char *build; // a digest of the sources of the library that measured
    const ts_machine *machine;
} ts_sweep_run;

typedef struct {
    const char *path;          // of an input as it was given, of a result from the folder
    const char *absolute_path; // of an input that is a file; else ""
    const char *sha256;
} ts_hashed_file;

typedef TS_VECTOR(ts_hashed_file) ts_hashed_files;

// A sweep is resumed only with the same settings.
typedef struct {
    const char *name, *value;
} ts_sweep_setting;

typedef struct {
    bool complete;
    ts_sweep_run run;
    TS_VECTOR(ts_sweep_run) merged; // the sweeps that a merge was made from
    TS_VECTOR(ts_sweep_setting) settings;
    ts_hashed_files inputs; // the capture first
    ts_hashed_files results;
} ts_manifest;

// Fills in the version, the build and this computer.
TS_API ts_sweep_run ts_sweep_run_here(ts_arena *arena);

// Whether two machines differ in nothing but their clocks, which change no count of cycles. NULL
// stands for the IPU21.
bool ts_machines_alike(ts_arena *arena, const ts_machine *a, const ts_machine *b);

// The spec of a run's machine.
const char *ts_sweep_machine_spec(ts_arena *arena, const ts_sweep_run *run);

// "tilesim 0.2.0, build 3f9c...". Points are comparable only where this is the same.
const char *ts_sweep_program(ts_arena *arena, const ts_sweep_run *run);

// The setting's value, or "".
TS_API const char *ts_manifest_setting(const ts_manifest *manifest, const char *name);

// NULL if the path is not listed.
TS_API ts_hashed_file *ts_hashed_find(const ts_hashed_files *files, const char *path);

// Lists a result with the hash that it has now.
TS_API bool ts_manifest_record(ts_arena *arena, ts_manifest *manifest, const char *folder,
                               const char *name, ts_error *error);

TS_API bool ts_manifest_load(ts_arena *arena, const char *folder, ts_manifest *manifest,
                             ts_error *error);
TS_API bool ts_manifest_write(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                              ts_error *error);

#endif
