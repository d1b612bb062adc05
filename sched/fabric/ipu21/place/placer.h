// The placer: it finds the earliest legal cycle for a piece, and keeps the tiles' agendas.
#ifndef TS_SCHED_FABRIC_IPU21_PLACE_PLACER_H
#define TS_SCHED_FABRIC_IPU21_PLACE_PLACER_H

#include "sched/fabric/ipu21/place/elements.h"
#include "sched/fabric/ipu21/place/encodable.h"
#include "sched/plugin/job.h"
#include "sched/progress.h"

// What a tile's agenda does not show, but placing must respect.
typedef struct {
    ts_elements shared_elements; // that the phase both reads and writes here
    ts_cycles switches;
    ts_uses reads, writes;
} ts_guards;

// A tile before a piece was added to it.
typedef struct {
    uint32_t piece, tile;
    bool received;
    ts_reception last_arrival;
    ts_send last_send;
    int32_t lane_end;
    uint32_t sends, switches, reads, writes;
    int32_t free_from[TS_PORTS];
} ts_undo;

typedef struct {
    ts_job_base base; // first, so that a job leads back to its placer
    const ts_form *form;
    bool proven;
    ts_arena *arena;
    ts_dependencies dependencies;
    ts_motions motions;
    ts_progress progress;
    bool tracks_progress;         // only dependencies and checks need it
    ts_elements *moving_elements; // by transfer, in a phase with Repeat

    ts_agenda *agendas;
    ts_guards *guards;
    int32_t *free_from;
    TS_VECTOR(ts_piece) pieces;
    ts_reception *arrivals; // of the piece in hand

    uint32_t first_mark; // undo is kept only from there on; TS_NONE before it
    TS_VECTOR(ts_undo) undo;
} ts_placer;

// It is ready once ts_job_open has cleared it. The form must last.
ts_placer *ts_placer_new(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                         bool proven);

// By tile, the elements that the phase both reads and writes.
const ts_elements *ts_shared_elements(ts_arena *arena, const ts_machine *machine,
                                      const ts_phase *phase);

// Takes everything out.
void ts_placer_clear(ts_placer *placer);
void ts_placer_clear_side(ts_placer *placer, uint32_t side); // leaves its pieces listed

// Gives the earliest start of a valid piece of a ready transfer, and places it if that is no later
// than `latest`. Past TS_MAX_CYCLES the placer fails, and from then on this gives -1.
int32_t ts_placer_place(ts_placer *placer, const ts_piece *piece, int32_t latest);

// Notes how a tile is before the next piece changes it.
void ts_placer_remember(ts_placer *placer, uint32_t tile, bool receives);

uint32_t ts_placer_mark(ts_placer *placer);
void ts_placer_rollback(ts_placer *placer, uint32_t mark);

static inline ts_placer *ts_placer_of(ts_job *job) {
    return (ts_placer *)job;
}

#endif
