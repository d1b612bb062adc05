// A program outside the project: it schedules and replays a capture with the installed library.
//
//     cc outside.c $(pkg-config --cflags --libs tilesim)
#include <stdio.h>
#include <tilesim.h>

static bool report(void *context, ts_arena *arena, const ts_phase *phase, const ts_result *result,
                   ts_error *error) {
    (void)context, (void)arena, (void)error;
    printf("%u,%s,%u\n", phase->number, ts_status_name(result->verdict.status),
           result->verdict.cycles);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: outside CAPTURE\n", stderr);
        return 2;
    }
    ts_machine machine;
    ts_machine_ipu21(&machine);
    ts_source source;
    ts_batch batch = {
        .machine = &machine,
        .capture = argv[1],
        .source_count = 1,
        .sources = &source,
        .report = report,
    };
    ts_error error = {"out of memory"};
    ts_arena *arena = ts_arena_new();
    bool ran = arena && ts_source_policy(arena, "automatic", &source, &error) &&
               ts_batch_run(arena, &batch, &error);
    if (!ran) {
        fprintf(stderr, "%s\n", error.message);
    }
    ts_arena_free(arena);
    return ran ? 0 : 2;
}
