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
    const ts_readahead *ahead = resource;
    if (ahead->descriptor >= 0) {
        close(ahead->descriptor);
    }
}

static uint32_t *slot_of(const ts_readahead *ahead, uint32_t number) {
    uint32_t at = (uint32_t)(number * 0x9e3779b97f4a7c15U >> (64 - ahead->slot_bits));
    while (ahead->slots[at] != TS_NONE && ahead->entries.items[ahead->slots[at]].number != number) {
        at = (at + 1) & ((1U << ahead->slot_bits) - 1);
    }
    return &ahead->slots[at];
}

static void make_slots(ts_readahead *ahead, uint32_t bits) {
    ahead->slots = TS_NEW_RAW(ahead->arena, uint32_t, 1U << bits);
    ahead->slot_bits = bits;
    memset(ahead->slots, 0xff, sizeof *ahead->slots << bits);
    for (uint32_t i = 0; i < ahead->entries.count; i++) {
        *slot_of(ahead, ahead->entries.items[i].number) = i;
    }
}

ts_readahead *ts_readahead_new(ts_arena *arena) {
    ts_readahead *ahead = TS_NEW(arena, ts_readahead, 1);
    *ahead = (ts_readahead){.arena = arena, .descriptor = -1};
    ts_arena_defer(arena, release, ahead);
    make_slots(ahead, FIRST_SLOT_BITS);
    return ahead;
}

ts_readahead_entry *ts_readahead_find(const ts_readahead *ahead, uint32_t number) {
    uint32_t index = *slot_of(ahead, number);
    return index == TS_NONE ? NULL : &ahead->entries.items[index];
}

ts_readahead_entry *ts_readahead_add(ts_readahead *ahead, uint32_t number) {
    if (ahead->entries.count >> (ahead->slot_bits - 1)) {
        make_slots(ahead, ahead->slot_bits + 1);
    }
    ts_readahead_entry *entry = TS_PUSH(ahead->arena, &ahead->entries);
    *entry = (ts_readahead_entry){.number = number, .first_run = TS_NONE, .last_run = TS_NONE};
    *slot_of(ahead, number) = ahead->entries.count - 1;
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

static bool spill(ts_readahead *ahead, const ts_indices *words, ts_error *error) {
    if (ahead->descriptor < 0) {
        char *path = ts_format(ahead->arena, "%s/tilesim-XXXXXX", temporary_folder());
        ahead->descriptor = mkstemp(path);
        if (ahead->descriptor < 0) {
            return fail_in_file(errno, error);
        }
        unlink(path);
    }
    int failure = ts_write_fully(ahead->descriptor, words->items, words->count * sizeof(uint32_t));
    ahead->spilled += words->count;
    return !failure || fail_in_file(failure, error);
}

static void add_run(ts_readahead *ahead, ts_readahead_entry *entry, uint32_t count) {
    uint64_t start = ahead->spilled + ahead->recent.count;
    entry->word_count += count;
    if (entry->last_run == TS_NONE) {
        entry->first_run = ahead->runs.count;
    } else {
        ts_readahead_run *last = &ahead->runs.items[entry->last_run];
        if (last->start + last->count == start) {
            last->count += count;
            return;
        }
        last->next = ahead->runs.count;
    }
    entry->last_run = ahead->runs.count;
    *TS_PUSH(ahead->arena, &ahead->runs) = (ts_readahead_run){start, count, TS_NONE};
}

bool ts_readahead_put(ts_readahead *ahead, ts_readahead_entry *entry, const ts_indices *words,
                      ts_error *error) {
    entry->waiting = true;
    if (!words->count) {
        return true;
    }
    add_run(ahead, entry, words->count);
    ts_indices *recent = &ahead->recent;
    if ((uint64_t)recent->count + words->count > RECENT_WORDS) {
        bool spilled = spill(ahead, recent, error) && spill(ahead, words, error);
        recent->count = 0;
        return spilled;
    }
    TS_RESERVE(ahead->arena, recent, recent->count + words->count);
    memcpy(recent->items + recent->count, words->items, words->count * sizeof(uint32_t));
    recent->count += words->count;
    return true;
}

static bool read_run(const ts_readahead *ahead, ts_readahead_run run, uint32_t *words,
                     ts_error *error) {
    uint64_t in_file =
        run.start < ahead->spilled ? TS_MIN(ahead->spilled - run.start, run.count) : 0;
    for (size_t done = 0, size = in_file * sizeof *words; done < size;) {
        ssize_t got = pread(ahead->descriptor, (char *)words + done, size - done,
                            (off_t)(run.start * sizeof *words + done));
        if (got <= 0) {
            return fail_in_file(got ? errno : EIO, error);
        }
        done += (size_t)got;
    }
    if (in_file < run.count) {
        memcpy(words + in_file, ahead->recent.items + (run.start + in_file - ahead->spilled),
               (run.count - in_file) * sizeof *words);
    }
    return true;
}

bool ts_readahead_take(ts_readahead *ahead, ts_readahead_entry *entry, ts_arena *arena,
                       ts_indices *words, ts_error *error) {
    entry->waiting = false;
    *words = (ts_indices){TS_NEW_RAW(arena, uint32_t, entry->word_count), 0, entry->word_count};
    for (uint32_t i = entry->first_run; i != TS_NONE; i = ahead->runs.items[i].next) {
        if (!read_run(ahead, ahead->runs.items[i], words->items + words->count, error)) {
            return false;
        }
        words->count += ahead->runs.items[i].count;
    }
    return true;
}
