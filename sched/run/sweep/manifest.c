#include "sched/run/sweep/manifest.h"

#include "sched/run/sweep/digest.h"
#include "sched/run/sweep/folder.h"
#include "sim/base/pipeline.h"
#include "sim/io/json.h"
#include "sim/machine/file.h"
#include "sim/machine/spec.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

extern const char ts_source_digest[]; // written by source_digest.sh

static const char format_name[] = "tilesim-sweep";

enum {
    FORMAT_VERSION = 1,
    MOST_CLOCK_MHZ = 1000000,
};

static const char *processor_name(ts_arena *arena) {
    char name[128] = "unknown";
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file != NULL) {
        char line[256];
        while (fgets(line, sizeof line, file) && sscanf(line, "model name : %127[^\n]", name) < 1) {
        }
        fclose(file);
    }
    return ts_format(arena, "%s", name);
}

ts_sweep_run ts_sweep_run_here(ts_arena *arena) {
    struct utsname system = {0};
    uname(&system);
    return (ts_sweep_run){
        .version = TS_VERSION,
        .build = ts_source_digest,
        .system = ts_format(arena, "%s %s %s", system.sysname, system.release, system.machine),
        .processor = processor_name(arena),
        .cores = ts_core_count(),
    };
}

// A spec is not enough, since it does not have a machine's own links.
static const char *without_clock(ts_arena *arena, const ts_machine *given) {
    ts_machine *machine = TS_NEW(arena, ts_machine, 1);
    if (given != NULL) {
        *machine = *given;
    } else {
        ts_machine_ipu21(machine);
    }
    machine->clock_mhz = 1;
    ts_output *text = ts_output_memory(arena);
    ts_machine_to_json(arena, ts_json_writer_new(arena, text, false), NULL, machine);
    return ts_output_bytes(text, NULL);
}

bool ts_machines_alike(ts_arena *arena, const ts_machine *a, const ts_machine *b) {
    ts_arena *scratch = ts_arena_child(arena);
    bool alike = strcmp(without_clock(scratch, a), without_clock(scratch, b)) == 0;
    ts_arena_free(scratch);
    return alike;
}

const char *ts_sweep_machine_spec(ts_arena *arena, const ts_sweep_run *run) {
    return run->machine != NULL ? ts_machine_spec(arena, run->machine) : "ipu21";
}

const char *ts_sweep_program(ts_arena *arena, const ts_sweep_run *run) {
    return run->build != NULL && *run->build
               ? ts_format(arena, "tilesim %s, build %s", run->version, run->build)
               : ts_format(arena, "tilesim %s", run->version);
}

const char *ts_manifest_setting(const ts_manifest *manifest, const char *name) {
    for (uint32_t i = 0; i < manifest->settings.count; i++) {
        if (strcmp(manifest->settings.items[i].name, name) == 0) {
            return manifest->settings.items[i].value;
        }
    }
    return "";
}

ts_hashed_file *ts_hashed_find(const ts_hashed_files *files, const char *path) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (strcmp(files->items[i].path, path) == 0) {
            return &files->items[i];
        }
    }
    return NULL;
}

bool ts_manifest_record(ts_arena *arena, ts_manifest *manifest, const char *folder,
                        const char *name, ts_error *error) {
    ts_hashed_file *file = ts_hashed_find(&manifest->results, name);
    if (file == NULL) {
        file = TS_PUSH(arena, &manifest->results);
    }
    *file = (ts_hashed_file){.path = name, .absolute_path = "", .sha256 = ""};
    return ts_file_sha256(arena, ts_path_in(arena, folder, name), &file->sha256, error);
}

static const char *text_or_empty(const ts_json *object, const char *key) {
    const ts_json *member = ts_json_find(object, key);
    return member != NULL ? member->text : "";
}

static bool read_machine(ts_arena *arena, const ts_json *description, ts_sweep_run *run,
                         ts_error *error) {
    ts_machine *machine = description != NULL ? TS_NEW(arena, ts_machine, 1) : NULL;
    run->machine = machine;
    return machine == NULL || ts_machine_from_json(arena, description, machine, error);
}

static bool read_run(ts_arena *arena, const ts_json *object, ts_sweep_run *run, ts_error *error) {
    const ts_json *machine;
    run->build = text_or_empty(object, "build");
    run->timings_sha256 = text_or_empty(object, "timings_sha256");
    return ts_json_get_string(object, "command", &run->command, error) &&
           ts_json_get_string(object, "version", &run->version, error) &&
           ts_json_get(object, "machine", TS_JSON_OBJECT, &machine, error) &&
           ts_json_get_string(machine, "model", &run->model, error) &&
           read_machine(arena, ts_json_find(machine, "description"), run, error) &&
           ts_json_get_whole(machine, "clock_mhz", MOST_CLOCK_MHZ, &run->clock_mhz, error) &&
           ts_json_get_string(machine, "system", &run->system, error) &&
           ts_json_get_string(machine, "processor", &run->processor, error) &&
           ts_json_get_whole(machine, "cores", UINT32_MAX, &run->cores, error) &&
           ts_json_get_whole(object, "seed", UINT64_MAX, &run->seed, error) &&
           ts_json_get_whole(object, "repeats", UINT32_MAX, &run->repeats, error);
}

static bool read_merged(ts_arena *arena, const ts_json *list, ts_manifest *manifest,
                        ts_error *error) {
    for (uint32_t i = 0; list != NULL && i < list->count; i++) {
        if (!read_run(arena, &list->items[i], TS_PUSH(arena, &manifest->merged), error)) {
            return false;
        }
    }
    return true;
}

static bool read_settings(ts_arena *arena, const ts_json *root, ts_manifest *manifest,
                          ts_error *error) {
    const ts_json *settings;
    if (!ts_json_get(root, "settings", TS_JSON_OBJECT, &settings, error)) {
        return false;
    }
    for (uint32_t i = 0; i < settings->count; i++) {
        *TS_PUSH(arena, &manifest->settings) =
            (ts_sweep_setting){settings->items[i].key, settings->items[i].text};
    }
    return true;
}

static bool read_files(ts_arena *arena, const ts_json *root, const char *key,
                       ts_hashed_files *files, ts_error *error) {
    const ts_json *list;
    if (!ts_json_get(root, key, TS_JSON_ARRAY, &list, error)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        const ts_json *item = &list->items[i];
        ts_hashed_file *file = TS_PUSH(arena, files);
        file->absolute_path = text_or_empty(item, "absolute_path");
        if (!ts_json_get_string(item, "path", &file->path, error) ||
            !ts_json_get_string(item, "sha256", &file->sha256, error)) {
            return false;
        }
    }
    return true;
}

static bool check_format(const ts_json *root, const char *path, ts_error *error) {
    uint64_t version;
    if (strcmp(text_or_empty(root, "format"), format_name) != 0) {
        return TS_FAIL(error, "%s: this is not the manifest of a tilesim sweep", path);
    }
    if (!ts_json_get_whole(root, "format_version", UINT32_MAX, &version, error)) {
        return false;
    }
    return version == FORMAT_VERSION ||
           TS_FAIL(error, "%s: the format's version is %" PRIu64 ", and this tilesim reads %d",
                   path, version, FORMAT_VERSION);
}

static bool check_files(const ts_manifest *manifest, const char *path, ts_error *error) {
    for (uint32_t i = 0; i < manifest->results.count; i++) {
        const char *name = manifest->results.items[i].path;
        if (name[0] == '/' || strstr(name, "..") != NULL) {
            return TS_FAIL(error, "%s: result %u lies outside the folder", path, i);
        }
    }
    return manifest->inputs.count > 0 || TS_FAIL(error, "%s: the inputs lack the capture", path);
}

bool ts_manifest_load(ts_arena *arena, const char *folder, ts_manifest *manifest, ts_error *error) {
    const char *path = ts_path_in(arena, folder, TS_MANIFEST_FILE);
    const ts_json *root;
    const ts_json *complete;
    *manifest = (ts_manifest){0};
    if (!ts_json_load(arena, path, &root, error) || !check_format(root, path, error) ||
        !ts_json_get(root, "complete", TS_JSON_BOOL, &complete, error)) {
        return false;
    }
    manifest->complete = strcmp(complete->text, "true") == 0;
    return read_run(arena, root, &manifest->run, error) &&
           read_merged(arena, ts_json_find(root, "merged"), manifest, error) &&
           read_settings(arena, root, manifest, error) &&
           read_files(arena, root, "inputs", &manifest->inputs, error) &&
           read_files(arena, root, "results", &manifest->results, error) &&
           check_files(manifest, path, error);
}

static void put_run(ts_arena *arena, ts_json_writer *json, const ts_sweep_run *run) {
    ts_json_put_string(json, "command", run->command);
    ts_json_put_string(json, "version", run->version);
    if (run->build != NULL && *run->build) {
        ts_json_put_string(json, "build", run->build);
    }
    ts_json_begin_object(json, "machine");
    ts_json_put_string(json, "model", run->model);
    if (run->machine != NULL) {
        ts_json_put_string(json, "spec", ts_sweep_machine_spec(arena, run));
        ts_machine_to_json(arena, json, "description", run->machine);
    }
    ts_json_put_number(json, "clock_mhz", run->clock_mhz);
    ts_json_put_string(json, "system", run->system);
    ts_json_put_string(json, "processor", run->processor);
    ts_json_put_number(json, "cores", run->cores);
    ts_json_end_object(json);
    ts_json_put_number(json, "seed", run->seed);
    ts_json_put_number(json, "repeats", run->repeats);
}

static void put_merged(ts_arena *arena, ts_json_writer *json, const ts_manifest *manifest) {
    ts_json_begin_array(json, "merged");
    for (uint32_t i = 0; i < manifest->merged.count; i++) {
        ts_json_begin_object(json, NULL);
        put_run(arena, json, &manifest->merged.items[i]);
        ts_json_put_string(json, "timings_sha256", manifest->merged.items[i].timings_sha256);
        ts_json_end_object(json);
    }
    ts_json_end_array(json);
}

static void put_files(ts_json_writer *json, const char *key, const ts_hashed_files *files) {
    ts_json_begin_array(json, key);
    for (uint32_t i = 0; i < files->count; i++) {
        ts_json_begin_object(json, NULL);
        ts_json_put_string(json, "path", files->items[i].path);
        if (*files->items[i].absolute_path) {
            ts_json_put_string(json, "absolute_path", files->items[i].absolute_path);
        }
        ts_json_put_string(json, "sha256", files->items[i].sha256);
        ts_json_end_object(json);
    }
    ts_json_end_array(json);
}

bool ts_manifest_write(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                       ts_error *error) {
    ts_output *output;
    if (!ts_output_open(arena, ts_path_in(arena, folder, TS_MANIFEST_FILE), &output, error)) {
        return false;
    }
    ts_json_writer *json = ts_json_writer_new(arena, output, true);
    ts_json_begin_object(json, NULL);
    ts_json_put_string(json, "format", format_name);
    ts_json_put_number(json, "format_version", FORMAT_VERSION);
    ts_json_put_bool(json, "complete", manifest->complete);
    put_run(arena, json, &manifest->run);
    if (manifest->merged.count > 0) {
        put_merged(arena, json, manifest);
    }
    ts_json_begin_object(json, "settings");
    for (uint32_t i = 0; i < manifest->settings.count; i++) {
        const ts_sweep_setting *setting = &manifest->settings.items[i];
        ts_json_put_string(json, setting->name, setting->value);
    }
    ts_json_end_object(json);
    put_files(json, "inputs", &manifest->inputs);
    put_files(json, "results", &manifest->results);
    ts_json_end_object(json);
    return ts_output_commit(output, error);
}
