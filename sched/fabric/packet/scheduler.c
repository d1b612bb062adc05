// The table of the packet scheduler: where the order of the pieces comes from.
#include "sched/fabric/packet/parts.h"
#include "sched/plugin/loader.h"
#include "sched/plugin/order.h"

static bool by_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    if (!policy->plugin->path) {
        ts_piece_list pieces = ts_order_for_packets(arena, machine, phase, policy);
        return ts_encode_packet_rows(arena, machine, phase, pieces.items, pieces.count, schedule,
                                     error);
    }
    ts_dependencies dependencies = ts_dependencies_find(arena, machine, phase);
    ts_order order;
    return ts_order_by_policy(arena, &(ts_order_request){machine, phase, &dependencies, NULL},
                              policy, &order, error) &&
           ts_encode_packet_rows(arena, machine, phase, order.pieces, order.piece_count, schedule,
                                 error);
}

// There is no search, and so only one trade.
static bool find_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedules *trades, ts_error *error) {
    ts_schedule *only = TS_NEW(arena, ts_schedule, 1);
    *trades = (ts_schedules){1, only};
    return by_policy(arena, machine, phase, policy, only, error);
}

static bool check_pieces(const ts_machine *machine, const ts_phase *phase, const ts_piece *pieces,
                         uint32_t count, ts_error *error) {
    for (const ts_piece *piece = pieces; piece < pieces + count; piece++) {
        if (piece->width == TS_PAIRED || piece->route) {
            return TS_FAIL(error, "transfer %u: %s %s", piece->transfer, machine->name,
                           piece->route ? "takes no route, since its routers choose that"
                                        : "has no paired items");
        }
        if (!ts_piece_check(phase, piece, error)) {
            return false;
        }
    }
    return true;
}

static bool take_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_piece *pieces, uint32_t count, ts_order *order, ts_error *error) {
    ts_dependencies dependencies = ts_dependencies_find(arena, machine, phase);
    return ts_order_as_listed(arena, &(ts_order_request){machine, phase, &dependencies, NULL},
                              pieces, count, order, error);
}

static bool in_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                     ts_error *error) {
    ts_order order;
    return check_pieces(machine, phase, pieces, count, error) &&
           take_order(arena, machine, phase, pieces, count, &order, error) &&
           ts_encode_packet_rows(arena, machine, phase, order.pieces, order.piece_count, schedule,
                                 error);
}

// Whether the pieces are listed as a schedule lists them: in an order that is right, and in which
// each tile's starts never fall.
static bool is_in_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_piece_list *pieces) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t *starts = TS_NEW(scratch, uint32_t, phase->tile_count);
    bool rising = true;
    for (const ts_piece *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        uint32_t *start = &starts[ts_issuer(machine, phase, piece->transfer)];
        rising &= piece->start >= *start;
        *start = piece->start;
    }
    ts_order order;
    ts_error ignored;
    bool right = rising && take_order(scratch, machine, phase, pieces->items, pieces->count, &order,
                                      &ignored);
    ts_arena_free(scratch);
    return right;
}

// A time is that at which a piece is handed to its interface, at the earliest.
static bool at_times(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                     ts_error *error) {
    if (!check_pieces(machine, phase, pieces, count, error)) {
        return false;
    }
    ts_piece_list own = {TS_COPY(arena, ts_piece, pieces, count), count, count};
    if (!is_in_order(arena, machine, phase, &own)) {
        ts_sort_by_start(arena, &own);
    }
    return ts_encode_packet_rows(arena, machine, phase, own.items, count, schedule, error);
}

const ts_scheduler ts_scheduler_packet = {
    .by_policy = by_policy,
    .trades = find_trades,
    .ordered = in_order,
    .timed = at_times,
    .bound = ts_packet_bound,
    .policies = ts_packet_policies,
};
