// The policies of a TDM machine. Both fill a table greedily and then search for a shorter period:
// `automatic` for a moment, and `best` for as long as its effort says, on several tables.
#include "sched/fabric/scheduler.h"
#include "sched/fabric/tdm/scheduler.h"
#include "sched/plugin/loader.h"

#include <string.h>

// For each step of effort.
enum {
    PROBLEM_WORK = 18000000,
    CAPTURE_WORK = 5000000,
    OTHER_TABLES_WORK = 15000000, // for the greedy tables that a search compares
};

// `automatic` has these.
static const ts_tdm_budget quick_capture = {.refills = 2500000000, .most = 100000000, .passes = 4};
static const ts_tdm_budget quick_problem = {.most = 1200000, .passes = 4};
enum {
    QUICK_WORK_A_PACKET = 300
};

static bool open_task(ts_arena *arena, ts_arena *scratch, const ts_machine *machine,
                      const ts_phase *phase, ts_tdm_task *task, ts_error *error) {
    *task = (ts_tdm_task){
        .machine = machine, .phase = phase, .network = ts_tdm_network_new(scratch, machine)};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        if (ts_tdm_packet_phits(machine, phase, t) <= machine->tdm.header_phits) {
            return TS_FAIL(error,
                           "transfer %u: its packets have no room for a word, with header_phits=%u",
                           t, machine->tdm.header_phits);
        }
        for (uint32_t i = 0; machine->tdm.links && i < transfer->destination_count; i++) {
            uint32_t tile = ts_destinations(phase, transfer)[i].tile;
            if (ts_tdm_hops(&task->network, transfer->source, tile) == TS_NONE) {
                return TS_FAIL(error,
                               "transfer %u: tile %u at %s cannot be reached from tile %u at %s", t,
                               tile, TS_TDM_NODE(&machine->grid, tile), transfer->source,
                               TS_TDM_NODE(&machine->grid, transfer->source));
            }
        }
    }
    uint32_t *indices = TS_NEW_RAW(arena, uint32_t, phase->tile_count);
    for (uint32_t i = 0; i < phase->tile_count; i++) {
        indices[i] = i;
    }
    task->indices = indices;
    task->dependencies = ts_dependencies_find(scratch, machine, phase);
    return true;
}

// A schedule that was tried, in an arena of its own.
typedef struct {
    ts_arena *arena;
    ts_schedule schedule;
    uint32_t row_bytes;
    uint32_t rounds; // 0 for one table over the whole phase
} candidate;

// The schedules that no other beats in both cycles and row bytes, fastest first.
typedef struct {
    ts_arena *arena, *scratch;
    ts_tdm_task task;
    ts_tdm_channels channels;
    TS_VECTOR(candidate) front;
} trial;

static bool covers(const candidate *a, const candidate *b) {
    return a->schedule.cycles <= b->schedule.cycles && a->row_bytes <= b->row_bytes;
}

static void offer(trial *self, candidate next) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->front.count; i++) {
        if (covers(&self->front.items[i], &next)) {
            ts_arena_free(next.arena);
            return;
        }
    }
    for (uint32_t i = 0; i < self->front.count; i++) {
        if (covers(&next, &self->front.items[i])) {
            ts_arena_free(self->front.items[i].arena);
        } else {
            self->front.items[kept++] = self->front.items[i];
        }
    }
    TS_RESERVE(self->scratch, &self->front, kept + 1);
    self->front.count = kept + 1;
    for (; kept > 0 && self->front.items[kept - 1].schedule.cycles > next.schedule.cycles; kept--) {
        self->front.items[kept] = self->front.items[kept - 1];
    }
    self->front.items[kept] = next;
}

// A table that cannot be made is passed over, and leaves its error in case none can.
static void try_table(trial *self, uint32_t rounds, ts_tdm_budget budget, ts_error *error) {
    candidate next = {.arena = ts_arena_child(self->arena), .rounds = rounds};
    bool made = rounds ? ts_tdm_periodic(next.arena, &self->task, &self->channels, rounds, budget,
                                         &next.schedule, error)
                       : ts_tdm_place(next.arena, &self->task, NULL, NULL, &next.schedule, error);
    if (made && !next.schedule.clash) {
        next.row_bytes = ts_rows_measure(&next.schedule.rows).max_row_bytes;
        offer(self, next);
    } else {
        ts_arena_free(next.arena);
    }
}

// The fastest within the limit, or else the smallest.
static uint32_t pick(const trial *self, uint32_t max_row_bytes) {
    uint32_t index = 0;
    while (max_row_bytes && index + 1 < self->front.count &&
           self->front.items[index].row_bytes > max_row_bytes) {
        index++;
    }
    return index;
}

// Whether one table over the whole phase is quick enough to lay out, and small enough to hold.
static bool can_lay_out(const trial *self) {
    uint64_t cycles = self->front.count ? self->front.items->schedule.cycles : 0;
    return self->task.phase->destination_count <= 1 << 18 &&
           cycles * self->task.network.carrier_count <= UINT64_C(1) << 30;
}

// Halves the periods again and again, for the trades between the shortest table and long ones.
static void try_other_spreads(trial *self, const ts_tdm_spreads *spreads, uint32_t effort,
                              ts_error *error) {
    uint64_t work = 0;
    uint32_t chosen = spreads->rounds[spreads->chosen];
    ts_tdm_budget budget = quick_capture;
    budget.refills /= 16;
    budget.most /= 4;
    for (uint32_t i = 1, last = spreads->rounds[0]; i < spreads->count; i++) {
        if (spreads->rounds[i] <= last / 2 && spreads->rounds[i] >= chosen / 16) {
            work += 3 * spreads->work[i];
            last = spreads->rounds[i];
            if (last != chosen && work <= (uint64_t)OTHER_TABLES_WORK * effort) {
                try_table(self, last, budget, error);
            }
        }
    }
}

static void try_capture(trial *self, uint32_t effort, uint32_t max_row_bytes, ts_error *error) {
    ts_tdm_budget budget = quick_capture;
    budget.most += (uint64_t)CAPTURE_WORK * effort;
    budget.passes += TS_MIN(effort, UINT16_MAX);
    ts_tdm_spreads spreads = ts_tdm_spreads_of(self->scratch, &self->task, &self->channels);
    uint32_t chosen = spreads.rounds[spreads.chosen];
    try_table(self, chosen, budget, error);
    // A channel's slots are lost while it waits, and waiting ends only with a period. So where
    // transfers wait, the shortest table may be better, or one that does not repeat.
    bool waits = self->task.dependencies.longest_chain > 1 || self->task.phase->earliest;
    if ((waits || effort) && spreads.chosen > 0) {
        try_table(self, spreads.rounds[0], quick_capture, error);
    }
    if (waits && can_lay_out(self)) {
        try_table(self, 0, quick_capture, error);
    }
    if (waits && effort) { // a shorter period may still make transfers wait longer
        try_table(self, chosen, quick_capture, error);
    }
    try_other_spreads(self, &spreads, effort, error);
    uint32_t rounds = self->front.count ? self->front.items[pick(self, max_row_bytes)].rounds : 0;
    if (effort && rounds && rounds != chosen) {
        try_table(self, rounds, budget, error);
    }
}

static void try_problem(trial *self, uint32_t effort, ts_error *error) {
    ts_tdm_budget budget = quick_problem;
    for (uint32_t i = 0; i < self->channels.count; i++) {
        budget.most += (uint64_t)QUICK_WORK_A_PACKET * self->channels.demands[i].packets;
    }
    budget.most += (uint64_t)PROBLEM_WORK * effort;
    budget.passes += 40 * TS_MIN(effort, UINT16_MAX);
    budget.refills = budget.most / 8;
    budget.exact_bound = effort > 0;
    try_table(self, 1, budget, error);
}

static bool try_all(trial *self, const ts_policy *policy, ts_error *error) {
    uint32_t effort = strcmp(policy->family, "best") == 0 ? policy->effort : 0;
    self->channels = ts_tdm_channels_of(self->scratch, &self->task);
    if (ts_is_tdm_problem(self->task.phase)) {
        try_problem(self, effort, error);
    } else {
        try_capture(self, effort, policy->max_row_bytes, error);
    }
    return self->front.count > 0;
}

static bool open_trial(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_policy *policy, trial *self, ts_error *error) {
    *self = (trial){.arena = arena, .scratch = ts_arena_child(arena)};
    if (policy && policy->widths == TS_WIDTHS_PAIRED) {
        return TS_FAIL(error, "%s has no paired items, so --widths paired does not apply",
                       machine->name);
    }
    return open_task(arena, self->scratch, machine, phase, &self->task, error);
}

static bool by_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    trial self;
    bool made =
        open_trial(arena, machine, phase, policy, &self, error) &&
        (policy->plugin->path ? ts_tdm_place(arena, &self.task, policy, NULL, schedule, error)
                              : try_all(&self, policy, error));
    uint32_t picked = pick(&self, policy->max_row_bytes);
    for (uint32_t i = 0; i < self.front.count; i++) {
        if (i == picked) {
            *schedule = self.front.items[i].schedule;
            schedule->stopped_at_bound &= strcmp(policy->family, "best") == 0;
        } else {
            ts_arena_free(self.front.items[i].arena);
        }
    }
    ts_arena_free(self.scratch);
    return made;
}

static bool find_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedules *trades, ts_error *error) {
    trial self;
    bool made =
        open_trial(arena, machine, phase, policy, &self, error) && try_all(&self, policy, error);
    ts_schedule *schedules = TS_NEW(arena, ts_schedule, self.front.count);
    for (uint32_t i = 0; i < self.front.count; i++) {
        schedules[i] = self.front.items[i].schedule;
    }
    *trades = (ts_schedules){self.front.count, schedules};
    ts_arena_free(self.scratch);
    return made;
}

static bool in_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                     ts_error *error) {
    trial self;
    ts_given_pieces list = {.pieces = pieces, .count = count};
    bool made = open_trial(arena, machine, phase, NULL, &self, error) &&
                ts_tdm_place(arena, &self.task, NULL, &list, schedule, error);
    ts_arena_free(self.scratch);
    return made;
}

static bool at_times(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                     ts_error *error) {
    trial self;
    bool made = open_trial(arena, machine, phase, NULL, &self, error);
    for (uint32_t i = 0; i < count && made; i++) {
        made = ts_piece_check(phase, &pieces[i], error);
    }
    made = made && ts_tdm_encode(arena, &self.task, pieces, count, schedule, error);
    ts_arena_free(self.scratch);
    return made;
}

static const char *const policies[] = {"automatic", "best", NULL};

const ts_scheduler ts_scheduler_tdm = {
    .by_policy = by_policy,
    .trades = find_trades,
    .ordered = in_order,
    .timed = at_times,
    .bound = ts_tdm_bound,
    .policies = policies,
};
