#include "sched/plugin/loader.h"

#include "sim/base/path.h"

#include <dlfcn.h>
#include <string.h>

static void unload(void *library) {
    dlclose(library);
}

static bool check_options(const char *path, const char *const *options, uint32_t count,
                          ts_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (options[i][0] == '=' || !strchr(options[i], '=')) {
            return TS_FAIL(error, "%s: option '%s' is not of the form key=value", path, options[i]);
        }
    }
    return true;
}

// The version comes first: in another one, the entry point may mean something else.
static bool find_entry(void *library, ts_plugin *plugin, ts_error *error) {
    const uint32_t *version = dlsym(library, "ts_plugin_version");
    if (!version) {
        return TS_FAIL(error, "it has no symbol ts_plugin_version, so it is not a tilesim plugin");
    }
    if (*version != TS_PLUGIN_VERSION) {
        return TS_FAIL(error,
                       "it is built for plugin version %u, and this tilesim takes version %d; "
                       "rebuild it against this tilesim's plugin.h",
                       *version, TS_PLUGIN_VERSION);
    }
    void *entry = dlsym(library, "ts_plugin_schedule");
    if (!entry) {
        return TS_FAIL(error, "it has no symbol ts_plugin_schedule, a plugin's entry point");
    }
    memcpy(&plugin->schedule, &entry, sizeof entry); // C has no cast from data to code
    return true;
}

// The file's name, without its folder and its .so.
static const char *plugin_name(ts_arena *arena, const char *path) {
    const char *name = path + ts_folder_length(path);
    size_t length = strlen(name);
    bool has_suffix = length > 3 && strcmp(name + length - 3, ".so") == 0;
    return ts_format(arena, "%.*s", (int)(has_suffix ? length - 3 : length), name);
}

bool ts_policy_load(ts_arena *arena, const char *path, const char *const *options,
                    uint32_t option_count, ts_policy *policy, ts_error *error) {
    if (!check_options(path, options, option_count, error)) {
        return false;
    }
    // Without a slash, the loader would search the system's folders and not the current one.
    const char *file = strchr(path, '/') ? path : ts_format(arena, "./%s", path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return TS_FAIL(error, "cannot load the plugin: %s", dlerror());
    }
    ts_arena_defer(arena, unload, library);
    ts_plugin *plugin = TS_NEW(arena, ts_plugin, 1);
    plugin->path = ts_format(arena, "%s", path);
    if (!find_entry(library, plugin, error)) {
        return TS_FAIL_AT(error, "%s", path);
    }
    *policy = (ts_policy){
        .name = plugin_name(arena, path),
        .family = "plugin",
        .plugin = plugin,
        .option_count = option_count,
        .options = options,
    };
    return true;
}
