// Marks, and rolling back to them.
#include "sched/fabric/ipu21/place/placer.h"

#include <string.h>

void ts_placer_remember(ts_placer *placer, uint32_t tile, bool receives) {
    const ts_agenda *agenda = &placer->agendas[tile];
    const ts_guards *guards = &placer->guards[tile];
    ts_undo *undo = TS_PUSH(placer->arena, &placer->undo);
    *undo = (ts_undo){
        .piece = placer->pieces.count,
        .tile = tile,
        .received = receives,
        .last_arrival = agenda->last,
        .lane_end = agenda->lane_end,
        .sends = agenda->sends.count,
        .switches = guards->switches.count,
        .reads = guards->reads.count,
        .writes = guards->writes.count,
    };
    if (undo->sends) {
        undo->last_send = agenda->sends.items[undo->sends - 1];
    }
    memcpy(undo->free_from, &placer->free_from[tile * TS_PORTS], sizeof undo->free_from);
}

static void restore_tile(ts_placer *placer, const ts_undo *undo) {
    ts_agenda *agenda = &placer->agendas[undo->tile];
    ts_guards *guards = &placer->guards[undo->tile];
    if (undo->received) {
        ts_agenda_unreceive(agenda, &undo->last_arrival);
    }
    agenda->lane_end = undo->lane_end;
    agenda->sends.count = undo->sends;
    if (undo->sends) {
        agenda->sends.items[undo->sends - 1] = undo->last_send;
    }
    guards->switches.count = undo->switches;
    guards->reads.count = undo->reads;
    guards->writes.count = undo->writes;
    memcpy(&placer->free_from[undo->tile * TS_PORTS], undo->free_from, sizeof undo->free_from);
}

uint32_t ts_placer_mark(ts_placer *placer) {
    placer->first_mark = TS_MIN(placer->first_mark, placer->pieces.count);
    return placer->pieces.count;
}

void ts_placer_rollback(ts_placer *placer, uint32_t mark) {
    while (placer->undo.count && placer->undo.items[placer->undo.count - 1].piece >= mark) {
        restore_tile(placer, &placer->undo.items[--placer->undo.count]);
    }
    while (placer->pieces.count > mark) {
        const ts_piece *piece = &placer->pieces.items[--placer->pieces.count];
        if (placer->tracks_progress) {
            ts_progress_remove(&placer->progress, piece);
        }
    }
    placer->base.job.ready_count = placer->progress.ready_count;
}
