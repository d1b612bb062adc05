#include "tools/bench/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bench_tally tally;

bench_tally bench_targets(void) {
    return tally;
}

void bench_fail(const char *format, ...) {
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    fputs("tilesim-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    bench_clean_up();
    exit(2);
}

// About four significant digits, and no fraction on a count.
static int decimals_for(double value) {
    double size = fabs(value);
    if (size >= 1000 || (size >= 10 && value == floor(value))) {
        return 0;
    }
    return size >= 100 ? 1 : size >= 10 ? 2 : 3;
}

void bench_figure(const char *what, double value, const char *unit, bench_target target) {
    printf("  %-56s %9.*f ", what, decimals_for(value), value);
    if (target.kind == BENCH_NONE) {
        printf("%s\n", unit);
    } else {
        bool ceiling = target.kind == BENCH_CEILING;
        bool met = ceiling ? value <= target.value : value >= target.value;
        tally.met += met;
        tally.missed += !met;
        printf("%-11s %-8s %-6g %s\n", unit, ceiling ? "at most" : "at least", target.value,
               met ? "met" : "MISSED");
    }
    fflush(stdout);
}

void bench_time(bench_context *bench, const char *what, double ms, bench_target target) {
    if (bench->captures) {
        bench_figure(what, ms / bench_yardstick_ms(bench), "yardsticks", target);
    } else {
        bench_figure(what, ms, "ms", BENCH_NO_TARGET);
    }
}
