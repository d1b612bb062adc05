#include "sched/fabric/ipu21/place/set_aside.h"

ts_set_aside ts_set_aside_new(ts_placer *placer) {
    uint32_t tiles = placer->base.job.phase->tile_count;
    placer->tracks_progress = false;
    return (ts_set_aside){TS_NEW(placer->arena, ts_agenda, tiles),
                          TS_NEW(placer->arena, ts_guards, tiles)};
}

static void move_side(uint32_t side, ts_agenda *agenda, ts_guards *guards, const ts_agenda *from,
                      const ts_guards *from_guards) {
    if (ts_is_lane_side(side)) {
        agenda->sends = from->sends;
        agenda->lane_end = from->lane_end;
        guards->switches = from_guards->switches;
        guards->reads = from_guards->reads;
    } else {
        agenda->cues = from->cues;
        agenda->last = from->last;
        guards->writes = from_guards->writes;
    }
}

// The two places exchange what they hold, so no list is ever copied.
void ts_set_aside_put_back(ts_set_aside *stash, ts_placer *placer, uint32_t side) {
    uint32_t tile = side / TS_SIDES;
    ts_agenda agenda = placer->agendas[tile];
    ts_guards guards = placer->guards[tile];
    move_side(side, &placer->agendas[tile], &placer->guards[tile], &stash->agendas[tile],
              &stash->guards[tile]);
    move_side(side, &stash->agendas[tile], &stash->guards[tile], &agenda, &guards);
}

void ts_set_aside_take(ts_set_aside *stash, ts_placer *placer, uint32_t side) {
    ts_set_aside_put_back(stash, placer, side);
    ts_placer_clear_side(placer, side);
}
