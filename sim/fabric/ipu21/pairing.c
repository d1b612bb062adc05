// The rules that tie the two tiles of a pair together: the borrowed lane, the shared pair mux, and
// the formats that must follow it.
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"
#include "sim/rows/walk.h"

// The format acts this many cycles after the pair mux: D - 1.
static uint32_t format_lag(const ts_engine *engine, uint32_t tile) {
    return (uint32_t)engine->machine->tiles[tile].write_delay - 1;
}

static void check_lane_conflict(ts_engine *engine, uint32_t lender, uint32_t paired) {
    uint32_t start = ts_send_at(engine, paired)->cycle;
    for (uint32_t own = ts_send_from(engine, lender, start);
         own < engine->first_send[lender + 1] &&
         ts_send_at(engine, own)->cycle < engine->send_ends[paired];
         own++) {
        const ts_read *send = ts_send_at(engine, own);
        uint32_t cycle = TS_MAX(start, send->cycle);
        ts_fault *fault =
            ts_report(&engine->judge->log, TS_RULE_LANE_CONFLICT, ts_always(lender, cycle),
                      "the tile sends while its partner sends paired on its lane");
        ts_blame_send(engine->judge, fault, own, (cycle - send->cycle) << send->pace);
        ts_blame_tile(fault, ts_partner(lender), cycle);
    }
}

static void check_lender_early_return(ts_engine *engine, uint32_t lender, uint32_t paired) {
    uint32_t length = engine->row_cycles[lender];
    if (length < engine->send_ends[paired]) {
        const ts_read *send = ts_send_at(engine, paired);
        uint32_t cycle = TS_MAX(length, send->cycle);
        ts_fault *fault =
            ts_report(&engine->judge->log, TS_RULE_EARLY_RETURN, ts_always(lender, cycle),
                      "the row lasts %u cycles, but its borrowed lane needs %u", length,
                      engine->send_ends[paired]);
        ts_blame_send(engine->judge, fault, paired, (cycle - send->cycle) << send->pace);
    }
}

static void check_borrowed_lane(ts_engine *engine, uint32_t tile) {
    for (uint32_t send = engine->first_send[tile]; send < engine->first_send[tile + 1]; send++) {
        if (ts_send_at(engine, send)->pace == TS_PAIRED) {
            check_lane_conflict(engine, ts_partner(tile), send);
            check_lender_early_return(engine, ts_partner(tile), send);
        }
    }
}

// A fault on `tile`, in a cycle that has to do with a selection of `driver`'s pair mux.
static void blame_selection(ts_engine *engine, ts_fault *fault, uint32_t driver,
                            const ts_setting *selection, uint32_t cycle) {
    uint32_t source = selection->value;
    int64_t left = (int64_t)cycle - ts_route_between(engine->machine, source, driver).mux_delay;
    uint32_t send = ts_send_from(engine, source, left < 0 ? 0 : (uint32_t)left);
    if (fault && send < engine->first_send[source + 1] && ts_send_at(engine, send)->cycle <= left) {
        const ts_read *read = ts_send_at(engine, send);
        ts_blame_send(engine->judge, fault, send, ((uint32_t)left - read->cycle) << read->pace);
    }
    if (fault && fault->tile != driver) {
        ts_blame_tile(fault, driver, cycle);
    }
}

static void check_double_selection(ts_engine *engine, uint32_t driver, const ts_setting *selection,
                                   uint32_t tile, ts_control_kind kind) {
    const ts_setting *other =
        ts_setting_within(ts_settings_of(engine, tile, kind), selection->start, selection->end);
    if (other) {
        uint32_t cycle = TS_MAX(selection->start, other->start);
        ts_fault *fault =
            ts_report(&engine->judge->log, TS_RULE_FORMAT_MISMATCH, ts_always(tile, cycle),
                      "the %s selects tile %u while tile %u's pair mux selects tile %u",
                      ts_control_name(kind), other->value, driver, selection->value);
        blame_selection(engine, fault, driver, selection, cycle);
    }
}

static void check_format_follows(ts_engine *engine, uint32_t driver, const ts_setting *selection,
                                 uint32_t tile) {
    ts_settings formats = ts_settings_of(engine, tile, TS_CONTROL_FORMAT);
    uint32_t direction = ts_route_between(engine->machine, selection->value, driver).direction;
    uint32_t lag = format_lag(engine, tile);
    for (uint32_t cycle = selection->start + lag;
         cycle < TS_MIN(selection->end + lag, TS_FOREVER);) {
        const ts_setting *format = ts_setting_within(formats, cycle, cycle + 1);
        if (!format || format->value != direction) {
            ts_fault *fault =
                ts_report(&engine->judge->log, TS_RULE_FORMAT_MISMATCH, ts_always(tile, cycle),
                          "the format is %u, but the pair mux's selection of cycle %u needs %u",
                          format ? format->value : 0, cycle - lag, direction);
            blame_selection(engine, fault, driver, selection, cycle - lag);
            return;
        }
        cycle = format->end;
    }
}

static void check_selections(ts_engine *engine, uint32_t driver) {
    ts_settings selections = ts_settings_of(engine, driver, TS_CONTROL_PAIR_MUX);
    uint32_t partner = ts_partner(driver);
    for (uint32_t i = 0; i < selections.count; i++) {
        const ts_setting *selection = &selections.items[i];
        check_double_selection(engine, driver, selection, driver, TS_CONTROL_MUX);
        check_double_selection(engine, driver, selection, partner, TS_CONTROL_MUX);
        if (driver < partner) {
            check_double_selection(engine, driver, selection, partner, TS_CONTROL_PAIR_MUX);
        }
        check_format_follows(engine, driver, selection, driver);
        check_format_follows(engine, driver, selection, partner);
    }
}

// The first cycle in which a format is on with no selection behind it, or its end.
static uint32_t first_idle_cycle(const ts_engine *engine, uint32_t tile, const ts_setting *format) {
    ts_settings own = ts_settings_of(engine, tile, TS_CONTROL_PAIR_MUX);
    ts_settings partners = ts_settings_of(engine, ts_partner(tile), TS_CONTROL_PAIR_MUX);
    uint32_t lag = format_lag(engine, tile);
    uint32_t cycle = format->start;
    while (cycle >= lag && cycle < format->end) {
        const ts_setting *behind = ts_setting_within(own, cycle - lag, cycle - lag + 1);
        behind = behind ? behind : ts_setting_within(partners, cycle - lag, cycle - lag + 1);
        if (!behind) {
            break;
        }
        cycle = behind->end + lag;
    }
    return cycle;
}

static void check_idle_format(ts_engine *engine, uint32_t tile) {
    ts_settings formats = ts_settings_of(engine, tile, TS_CONTROL_FORMAT);
    for (uint32_t i = 0; i < formats.count; i++) {
        uint32_t cycle = first_idle_cycle(engine, tile, &formats.items[i]);
        if (cycle < formats.items[i].end) {
            ts_report(&engine->judge->log, TS_RULE_IDLE_SELECT, ts_always(tile, cycle),
                      "the format is on, but no pair mux selected %u cycles before",
                      format_lag(engine, tile));
        }
    }
}

// Releasing a mux also breaks this rule. Releases leave no setting, so this walks the row itself.
static void check_pair_turnaround(ts_engine *engine, uint32_t later) {
    uint32_t driver = ts_partner(later);
    ts_settings selections = ts_settings_of(engine, driver, TS_CONTROL_PAIR_MUX);
    uint32_t lag = format_lag(engine, later);
    uint32_t next = 0;
    for (ts_walk walk = {.row = ts_row_of(engine, later)};
         next < selections.count && ts_walk_next(&walk);) {
        if (!walk.instruction.control_count || !ts_is_xpic(walk.instruction.controls[0].kind)) {
            continue;
        }
        uint32_t cycle = ts_walk_control_cycle(&walk);
        while (next < selections.count && selections.items[next].end + lag <= cycle) {
            next++;
        }
        if (next < selections.count && selections.items[next].start <= cycle) {
            const ts_setting *selection = &selections.items[next];
            uint32_t selected = TS_MIN(cycle, selection->end - 1);
            ts_fault *fault = ts_report(
                &engine->judge->log, TS_RULE_PAIR_TURNAROUND, ts_always(later, cycle),
                "a mux is set within %u cycles of the partner's paired selection in cycle %u", lag,
                selected);
            ts_blame_word(fault, walk.word);
            blame_selection(engine, fault, driver, selection, selected);
        }
    }
}

void ts_check_pairing(ts_engine *engine) {
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        check_borrowed_lane(engine, tile);
        check_selections(engine, tile);
        check_idle_format(engine, tile);
        check_pair_turnaround(engine, tile);
    }
}
