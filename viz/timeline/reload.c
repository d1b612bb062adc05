// Reading the files again: when they change, on F5, and when one is dropped on the window. They are
// polled, since that works on every system and on network file systems too.
#include "sim/base/clock.h"
#include "viz/timeline/session.h"

enum {
    LOOK_MS = 200
};

static bool read_files(void *context, ts_arena *arena, ts_error *error) {
    ts_reloader *reloader = context;
    const ts_provider *old = &reloader->from->provider;
    reloader->fresh = TS_NEW(arena, ts_inputs, 1);
    reloader->fresh->arena = arena;
    return old->reopen(old->context, arena, reloader->dropped, &reloader->fresh->provider, error);
}

static void start_reading(ts_timeline *timeline) {
    ts_reloader *reloader = &timeline->reloader;
    const ts_provider *provider = &timeline->wanted_inputs->provider;
    ts_error error;
    reloader->tried = ts_files_stamp(provider->files, provider->file_count);
    reloader->again = false;
    reloader->from = timeline->wanted_inputs;
    reloader->task =
        (ts_task){.body = read_files, .context = reloader, .outer = provider->listener};
    if (!ts_task_start(&reloader->task, &error)) {
        ts_timeline_complain(timeline, &error);
        return;
    }
    ts_inputs_share(reloader->from);
    if (!timeline->question) {
        ts_timeline_say(timeline, "Reading the files…");
    }
}

void ts_timeline_reload(ts_timeline *timeline, const char *dropped) {
    ts_reloader *reloader = &timeline->reloader;
    if (!timeline->wanted_inputs->provider.reopen) {
        ts_timeline_say(timeline, "There are no files to read");
    } else if (reloader->task.running && dropped) {
        ts_timeline_say(timeline, "Another file is still being read: drop %s again", dropped);
    } else if (reloader->task.running) {
        reloader->again = true;
    } else {
        reloader->dropped = dropped ? ts_format(timeline->arena, "%s", dropped) : NULL;
        start_reading(timeline);
    }
}

// Takes a task that has ended. Returns the new inputs, with a share in them, or NULL.
static ts_inputs *finish_reading(ts_reloader *reloader) {
    ts_inputs_release(reloader->from);
    if (!reloader->task.succeeded) {
        ts_arena_free(reloader->task.arena);
        return NULL;
    }
    return ts_inputs_share(reloader->fresh);
}

static void take_files(ts_timeline *timeline) {
    ts_reloader *reloader = &timeline->reloader;
    ts_inputs *fresh = finish_reading(reloader);
    if (fresh) {
        reloader->seen = reloader->tried = fresh->provider.stamp;
        ts_timeline_want_inputs(timeline, fresh);
        ts_inputs_release(fresh);
    } else if (reloader->dropped) {
        ts_timeline_complain(timeline, &reloader->task.error);
    } else {
        ts_timeline_mark_stale(timeline, &reloader->task.error);
    }
    if (reloader->again) {
        ts_timeline_reload(timeline, NULL);
    }
}

// A file is read once it has stayed the same between two looks, so that most writers have finished.
bool ts_timeline_poll_files(ts_timeline *timeline, bool wait) {
    ts_reloader *reloader = &timeline->reloader;
    const ts_provider *provider = &timeline->wanted_inputs->provider;
    if (reloader->task.running) {
        if (!ts_task_join(&reloader->task, wait)) {
            return false;
        }
        take_files(timeline);
        return true;
    }
    if (wait || provider->file_count == 0 || timeline->view.pane_count == 0 ||
        ts_clock_ms() < reloader->looked_ms + LOOK_MS) {
        return false;
    }
    uint64_t before = reloader->seen;
    reloader->seen = ts_files_stamp(provider->files, provider->file_count);
    reloader->looked_ms = ts_clock_ms();
    if (reloader->seen != before || reloader->seen == reloader->tried) {
        return false;
    }
    ts_timeline_reload(timeline, NULL);
    return true;
}

void ts_timeline_stop_reloading(ts_timeline *timeline) {
    ts_reloader *reloader = &timeline->reloader;
    if (reloader->task.running && ts_task_join(&reloader->task, true)) {
        ts_inputs_release(finish_reading(reloader));
    }
}
