#include "tools/cli/progress.h"

#include "sim/base/clock.h"
#include "tools/cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    REDRAW_MS = 100,
};

// There is one terminal, so there is one bar.
static struct {
    bool started, wanted, visible;
    double next_draw_ms;
    uint32_t frames;
} bar;

static int terminal_width(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

static bool is_due(void) {
    double now = ts_clock_ms();
    if (!bar.started) {
        const char *terminal = getenv("TERM");
        bar.started = true;
        bar.wanted = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    }
    if (!bar.wanted || now < bar.next_draw_ms) {
        return false;
    }
    bar.next_draw_ms = now + REDRAW_MS;
    return true;
}

void cli_progress(double fraction, const char *format, ...) {
    if (!is_due()) {
        return;
    }
    char cells[BAR_WIDTH + 1] = "";
    char line[256];
    int used = 0;
    memset(cells, '.', BAR_WIDTH);
    if (fraction < 0) {
        cells[bar.frames++ % BAR_WIDTH] = '#';
        used = snprintf(line, sizeof line, "[%s] ", cells);
    } else {
        fraction = TS_MIN(fraction, 1);
        memset(cells, '#', (size_t)(fraction * BAR_WIDTH));
        used = snprintf(line, sizeof line, "[%s] %3d%% ", cells, (int)(fraction * 100));
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - (size_t)used, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%.*s\033[K", terminal_width() - 1, line);
    bar.visible = true;
}

void cli_progress_clear(void) {
    if (bar.visible) {
        fputs("\r\033[K", stderr);
        bar.visible = false;
        bar.next_draw_ms = 0;
    }
}

void cli_note(const char *format, ...) {
    cli_progress_clear();
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("tilesim: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
