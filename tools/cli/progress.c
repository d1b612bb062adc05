#include "tools/cli/progress.h"

#include "sim/base/clock.h"
#include "tools/cli/command.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    REDRAW_MS = 100,
    STALE_MS = 400, // after so long with no word from the command, the library's progress shows
    REMEMBERED_NOTES = 1024,
};

// There is one terminal, so there is one bar.
static struct {
    bool started, wanted, visible;
    double next_draw_ms, command_spoke_ms;
    uint32_t frames;
    uint64_t followed_work; // a hash of the library's work that the bar shows
    double followed_ms;
} bar;

// Hashes of the library's latest notes.
static struct {
    uint64_t hashes[REMEMBERED_NOTES];
    uint64_t count;
} notes;

// Guards both of those, and standard error.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static bool is_due(double now) {
    if (!bar.started) {
        const char *terminal = getenv("TERM");
        bar.started = true;
        bar.wanted = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
        bar.command_spoke_ms = now;
    }
    return bar.wanted && now >= bar.next_draw_ms;
}

static void draw(double now, double fraction, const char *text) {
    char cells[BAR_WIDTH + 1] = "";
    char line[256];
    memset(cells, '.', BAR_WIDTH);
    if (fraction < 0) {
        cells[bar.frames++ % BAR_WIDTH] = '#';
        snprintf(line, sizeof line, "[%s] %.200s", cells, text);
    } else {
        fraction = TS_MIN(fraction, 1);
        memset(cells, '#', (size_t)(fraction * BAR_WIDTH));
        snprintf(line, sizeof line, "[%s] %3d%% %.200s", cells, (int)(fraction * 100), text);
    }
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
    bar.visible = true;
    bar.next_draw_ms = now + REDRAW_MS;
}

void cli_progress(double fraction, const char *format, ...) {
    double now = ts_clock_ms();
    pthread_mutex_lock(&lock);
    if (is_due(now)) {
        char text[256];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        draw(now, fraction, text);
    }
    bar.command_spoke_ms = now;
    pthread_mutex_unlock(&lock);
}

// FNV-1a.
static uint64_t hash_of(const char *text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    }
    return hash;
}

// Several threads may report at once. The bar stays with one piece of work until that falls silent.
static void show_library_progress(void *context, const char *work, double fraction) {
    (void)context;
    double now = ts_clock_ms();
    uint64_t hash = hash_of(work);
    pthread_mutex_lock(&lock);
    if (hash == bar.followed_work || now > bar.followed_ms + REDRAW_MS) {
        bar.followed_work = hash;
        bar.followed_ms = now;
        if (is_due(now) && now > bar.command_spoke_ms + STALE_MS) {
            draw(now, fraction, work);
        }
    }
    pthread_mutex_unlock(&lock);
}

static void clear_bar(void) {
    if (bar.visible) {
        fputs("\r\033[K", stderr);
        bar.visible = false;
        bar.next_draw_ms = 0;
    }
}

// The command is about to print, so workers must not bring the bar back at once.
void cli_progress_clear(void) {
    pthread_mutex_lock(&lock);
    clear_bar();
    bar.command_spoke_ms = ts_clock_ms();
    pthread_mutex_unlock(&lock);
}

void cli_note(const char *format, ...) {
    pthread_mutex_lock(&lock);
    clear_bar();
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("tilesim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    pthread_mutex_unlock(&lock);
}

// A file may be read many times, as in a suite or a sweep, and gives the same notes each time.
static void print_new_note(void *context, const char *text) {
    (void)context;
    uint64_t hash = hash_of(text);
    bool is_new = true;
    pthread_mutex_lock(&lock);
    for (uint64_t i = 0; i < TS_MIN(notes.count, REMEMBERED_NOTES); i++) {
        is_new &= notes.hashes[i] != hash;
    }
    if (is_new) {
        notes.hashes[notes.count++ % REMEMBERED_NOTES] = hash;
    }
    pthread_mutex_unlock(&lock);
    if (is_new) {
        cli_note("%s", text);
    }
}

ts_listener cli_listener(bool strict) {
    return (ts_listener){
        .note = print_new_note, .progress = show_library_progress, .strict = strict};
}
