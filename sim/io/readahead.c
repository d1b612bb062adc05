#include "sim/io/readahead.h"

#include "sim/io/replacement.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FIRST_SLOT_BITS = 4,
    RECENT_WORDS = 1 << 22,
};

static void release(void *resource) {
    const ts_readahead *shelf = resource;
    if (shelf->descriptor >= 0) {
        close(shelf->descriptor);
    }
}

static uint32_t *slot_of(const ts_readahead *shelf, uint32_t number) {
    uint32_t at = (uint32_t)(number * 0x9e3779b97f4a7c15U >> (64 - shelf->slot_bits));
    while (shelf->slots[at] != TS_NONE && shelf->entries.items[shelf->slots[at]].number != number) {
        at = (at + 1) & ((1U << shelf->slot_bits) - 1);
    }
    return &shelf->slots[at];
}

static void make_slots(ts_readahead *shelf, uint32_t bits) {
    shelf->slots = TS_NEW_RAW(shelf->arena, uint32_t, 1U << bits);
    shelf->slot_bits = bits;
    memset(shelf->slots, 0xff, sizeof *shelf->slots << bits);
    for (uint32_t i = 0; i < shelf->entries.count; i++) {
        *slot_of(shelf, shelf->entries.items[i].number) = i;
    }
}

ts_readahead *ts_readahead_new(ts_arena *arena) {
    ts_readahead *shelf = TS_NEW(arena, ts_readahead, 1);
    *shelf = (ts_readahead){.arena = arena, .descriptor = -1};
    ts_arena_defer(arena, release, shelf);
    make_slots(shelf, FIRST_SLOT_BITS);
    return shelf;
}

ts_readahead_entry *ts_readahead_find(const ts_readahead *shelf, uint32_t number) {
    uint32_t index = *slot_of(shelf, number);
    return index == TS_NONE ? NULL : &shelf->entries.items[index];
}

ts_readahead_entry *ts_readahead_add(ts_readahead *shelf, uint32_t number) {
    if (shelf->entries.count >> (shelf->slot_bits - 1)) {
        make_slots(shelf, shelf->slot_bits + 1);
    }
    ts_readahead_entry *entry = TS_PUSH(shelf->arena, &shelf->entries);
    *entry = (ts_readahead_entry){.number = number, .first_run = TS_NONE, .last_run = TS_NONE};
    *slot_of(shelf, number) = shelf->entries.count - 1;
    return entry;
}

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static bool fail_in_file(int failure, ts_error *error) {
    return TS_FAIL(error,
                   "cannot keep the phases that are read ahead in %s: %s; set TMPDIR to a folder "
                   "with room",
                   temporary_folder(), strerror(failure));
}

static bool spill(ts_readahead *shelf, const ts_indices *words, ts_error *error) {
    if (shelf->descriptor < 0) {
        char *path = ts_format(shelf->arena, "%s/tilesim-XXXXXX", temporary_folder());
        shelf->descriptor = mkstemp(path);
        if (shelf->descriptor < 0) {
            return fail_in_file(errno, error);
        }
        unlink(path);
    }
    int failure = ts_write_fully(shelf->descriptor, words->items, words->count * sizeof(uint32_t));
    shelf->spilled += words->count;
    return !failure || fail_in_file(failure, error);
}

static void add_run(ts_readahead *shelf, ts_readahead_entry *entry, uint32_t count) {
    uint64_t start = shelf->spilled + shelf->recent.count;
    entry->word_count += count;
    if (entry->last_run == TS_NONE) {
        entry->first_run = shelf->runs.count;
    } else {
        ts_readahead_run *last = &shelf->runs.items[entry->last_run];
        if (last->start + last->count == start) {
            last->count += count;
            return;
        }
        last->next = shelf->runs.count;
    }
    entry->last_run = shelf->runs.count;
    *TS_PUSH(shelf->arena, &shelf->runs) = (ts_readahead_run){start, count, TS_NONE};
}

bool ts_readahead_put(ts_readahead *shelf, ts_readahead_entry *entry, const ts_indices *words,
                      ts_error *error) {
    entry->waiting = true;
    if (!words->count) {
        return true;
    }
    add_run(shelf, entry, words->count);
    ts_indices *recent = &shelf->recent;
    if ((uint64_t)recent->count + words->count > RECENT_WORDS) {
        bool spilled = spill(shelf, recent, error) && spill(shelf, words, error);
        recent->count = 0;
        return spilled;
    }
    TS_RESERVE(shelf->arena, recent, recent->count + words->count);
    memcpy(recent->items + recent->count, words->items, words->count * sizeof(uint32_t));
    recent->count += words->count;
    return true;
}

static bool read_run(const ts_readahead *shelf, ts_readahead_run run, uint32_t *words,
                     ts_error *error) {
    uint64_t in_file =
        run.start < shelf->spilled ? TS_MIN(shelf->spilled - run.start, run.count) : 0;
    for (size_t done = 0, size = in_file * sizeof *words; done < size;) {
        ssize_t got = pread(shelf->descriptor, (char *)words + done, size - done,
                            (off_t)(run.start * sizeof *words + done));
        if (got <= 0) {
            return fail_in_file(got ? errno : EIO, error);
        }
        done += (size_t)got;
    }
    if (in_file < run.count) {
        memcpy(words + in_file, shelf->recent.items + (run.start + in_file - shelf->spilled),
               (run.count - in_file) * sizeof *words);
    }
    return true;
}

bool ts_readahead_take(ts_readahead *shelf, ts_readahead_entry *entry, ts_arena *arena,
                       ts_indices *words, ts_error *error) {
    entry->waiting = false;
    *words = (ts_indices){TS_NEW_RAW(arena, uint32_t, entry->word_count), 0, entry->word_count};
    for (uint32_t i = entry->first_run; i != TS_NONE; i = shelf->runs.items[i].next) {
        if (!read_run(shelf, shelf->runs.items[i], words->items + words->count, error)) {
            return false;
        }
        words->count += shelf->runs.items[i].count;
    }
    return true;
}
