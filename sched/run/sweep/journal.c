// The journal is CSV. An empty line follows the header and each measurement, and shows that it is
// whole: no cell has a line break.
#include "sched/run/sweep/journal.h"

#include "sim/io/replacement.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct ts_journal {
    const char *path;
    int file;
    pthread_mutex_t lock; // guards what follows, and the file
    int failure;          // after a write that failed half way, no other may follow
};

static void close_journal(void *resource) {
    ts_journal *journal = resource;
    close(journal->file);
    pthread_mutex_destroy(&journal->lock);
}

// The length up to the last empty line, or -1.
static off_t whole_length(int file) {
    off_t length = lseek(file, 0, SEEK_END);
    for (; length >= 2; length--) {
        char ending[2];
        if (pread(file, ending, sizeof ending, length - 2) != sizeof ending) {
            return -1;
        }
        if (ending[0] == '\n' && ending[1] == '\n') {
            return length;
        }
    }
    return length < 0 ? -1 : 0;
}

static bool append_record(ts_journal *journal, ts_output *record, ts_error *error) {
    ts_output_text(record, "\n");
    size_t size;
    const char *bytes = ts_output_bytes(record, &size);
    pthread_mutex_lock(&journal->lock);
    if (journal->failure == 0) {
        journal->failure = ts_write_fully(journal->file, bytes, size);
    }
    int failure = journal->failure;
    pthread_mutex_unlock(&journal->lock);
    return failure == 0 || TS_FAIL(error, "%s: cannot write: %s", journal->path, strerror(failure));
}

bool ts_journal_open(ts_arena *arena, const char *path, ts_journal **journal,
                     ts_sweep_points *points, ts_error *error) {
    ts_journal *opened = TS_NEW(arena, ts_journal, 1);
    opened->path = path;
    opened->file = open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (opened->file < 0) {
        return TS_FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    }
    pthread_mutex_init(&opened->lock, NULL);
    ts_arena_defer(arena, close_journal, opened);
    *journal = opened;

    off_t length = whole_length(opened->file);
    if (length < 0 || ftruncate(opened->file, length) != 0) {
        return TS_FAIL(error, "%s: cannot resume: %s", path, strerror(errno));
    }
    if (length > 0) {
        return ts_points_read(arena, path, TS_TABLE_JOURNAL, points, error);
    }
    ts_csv_writer csv = {.output = ts_output_memory(arena)};
    ts_points_put_header(&csv, TS_TABLE_JOURNAL);
    return append_record(opened, csv.output, error);
}

bool ts_journal_has_points(const char *path) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return errno != ENOENT;
    }
    uint32_t records = 0; // the header is the first
    for (int byte, last = 0; records < 2 && (byte = getc(file)) != EOF; last = byte) {
        records += byte == '\n' && last == '\n';
    }
    bool any = records == 2 || ferror(file);
    fclose(file);
    return any;
}

bool ts_journal_append(ts_arena *arena, ts_journal *journal, const ts_sweep_points *points,
                       ts_error *error) {
    ts_csv_writer csv = {.output = ts_output_memory(arena)};
    for (uint32_t i = 0; i < points->count; i++) {
        ts_point_put(&csv, TS_TABLE_JOURNAL, &points->items[i]);
    }
    return append_record(journal, csv.output, error);
}
