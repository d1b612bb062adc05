// stopwatch FILE COMMAND...: runs the command, and writes its times and peak memory to the file.
//
// Linux charges a new process with the memory of the one that forked it. The benchmark may be large
// by then, so it starts commands through this small program.
#include "sim/base/clock.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#define MAXRSS_UNIT_BYTES 1
#else
#define MAXRSS_UNIT_BYTES 1024
#endif

static double milliseconds(struct timeval time) {
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("Usage: stopwatch FILE COMMAND...\n", stderr);
        return 2;
    }
    double start = ts_clock_ms();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child) {
        perror("stopwatch");
        return 2;
    }
    double wall_ms = ts_clock_ms() - start;
    FILE *file = fopen(argv[1], "w");
    if (!file) {
        perror(argv[1]);
        return 2;
    }
    fprintf(file, "wall_ms,cpu_ms,peak_mb\n%.2f,%.2f,%.2f\n", wall_ms,
            milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
            (double)usage.ru_maxrss * MAXRSS_UNIT_BYTES / 1e6);
    if (fclose(file) != 0) {
        perror(argv[1]);
        return 2;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
