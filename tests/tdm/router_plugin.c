// A plugin for meshes that chooses routes and slots. It sends each packet along y first, from slot
// `from` on. `route=TEXT` takes that route whatever the destination.
#include "sched/plugin/plugin.h"

#include <stdlib.h>
#include <string.h>

const uint32_t ts_plugin_version = TS_PLUGIN_VERSION;

static const char *y_first(ts_job *job, uint32_t source, uint32_t tile) {
    const ts_grid *grid = &job->machine->grid;
    int x = (int)ts_grid_x(grid, tile) - (int)ts_grid_x(grid, source);
    int y = (int)ts_grid_y(grid, tile) - (int)ts_grid_y(grid, source);
    char *route = job->allocate(job, grid->width + grid->height, 1);
    memset(route, y < 0 ? 'N' : 'S', (size_t)abs(y));
    memset(route + abs(y), x < 0 ? 'W' : 'E', (size_t)abs(x));
    route[abs(x) + abs(y)] = 'L';
    return route;
}

bool ts_plugin_schedule(ts_job *job) {
    if (!job->place_routed) {
        return job->fail(job, "it needs a TDM machine");
    }
    const char *from = job->option(job, "from");
    const char *fixed = job->option(job, "route");
    // All that is placed here is taken back, and must leave no trace.
    for (uint32_t i = 0; i < job->ready_count; i++) {
        ts_piece piece = ts_whole_transfer(job, job->ready[i]);
        job->place(job, &piece);
    }
    job->rollback(job, 0);
    for (uint32_t i = 0; i < job->ready_count; i++) {
        const ts_transfer *transfer = &job->phase->transfers[job->ready[i]];
        uint32_t tile = ts_destinations(job->phase, transfer)->tile;
        const char *route = fixed ? fixed : y_first(job, transfer->source, tile);
        ts_piece piece = ts_whole_transfer(job, job->ready[i]);
        piece.words = job->packet_words(job, piece.transfer);
        for (; piece.offset < transfer->words; piece.offset += piece.words) {
            piece.start = from ? (uint32_t)strtoul(from, NULL, 10) : 0;
            while (job->place_routed(job, &piece, route, (int32_t)piece.start) >
                   (int32_t)piece.start) {
                piece.start++;
            }
        }
    }
    return true;
}
