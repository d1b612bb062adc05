#include "tools/replay/listings.h"

#include "sim/base/sort.h"
#include "sim/fabric/tdm/channels.h"
#include "sim/judge/fault_fields.h"
#include "tools/cli/paths.h"

const cli_option listing_options[] = {
    {"faults", 0, "FILE", CLI_TEXT(listing_settings, paths[REPLAY_FAULTS]),
     .help = "list every fault"},
    {"causes", 0, "FILE", CLI_TEXT(listing_settings, paths[REPLAY_CAUSES]),
     .help = "list the root causes, the likeliest first"},
    {"events", 0, "FILE", CLI_TEXT(listing_settings, paths[REPLAY_EVENTS]),
     .help = "list when each piece leaves, and when it has arrived on each receiver"},
    {"channels", 0, "FILE", CLI_TEXT(listing_settings, paths[REPLAY_CHANNELS]),
     .help = "on a TDM machine, list each channel's guaranteed bandwidth and worst-case latency"},
    {0},
};

static void put_optional(ts_csv_writer *csv, uint32_t number) {
    if (number == TS_NONE) {
        ts_csv_put_empty(csv);
    } else {
        ts_csv_put_number(csv, number);
    }
}

static void put_tile(ts_csv_writer *csv, const ts_phase *phase, uint32_t tile) {
    if (ts_stream_tile_at(phase, tile)) {
        ts_csv_put_text(csv, "host");
    } else {
        put_optional(csv, tile);
    }
}

static void add_faults(ts_csv_writer *csv, ts_arena *arena, const ts_phase *phase,
                       const ts_result *result) {
    for (uint32_t i = 0; i < result->verdict.fault_count; i++) {
        ts_arena *scratch = ts_arena_child(arena);
        const char *fields[TS_FAULT_COLUMNS];
        ts_fault named = ts_fault_named(phase, &result->verdict.faults[i]);
        ts_fault_fields(scratch, phase->number, &named, fields);
        for (uint32_t column = 0; column < TS_FAULT_COLUMNS; column++) {
            ts_csv_put_text(csv, fields[column]);
        }
        ts_csv_end_row(csv);
        ts_arena_free(scratch);
    }
}

static void put_causes(ts_csv_writer *csv, const ts_phase *phase, const ts_cause *causes,
                       uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        ts_csv_put_number(csv, phase->number);
        ts_csv_put_text(csv, causes[i].kind);
        put_tile(csv, phase, causes[i].tile);
        put_optional(csv, causes[i].word);
        ts_csv_put_number(csv, causes[i].faults);
        ts_csv_put_text(csv, causes[i].text);
        ts_csv_put_text(csv, causes[i].confirmed ? "True" : "False");
        ts_csv_end_row(csv);
    }
}

static void add_causes(ts_csv_writer *csv, ts_arena *arena, const ts_phase *phase,
                       const ts_result *result) {
    (void)arena;
    put_causes(csv, phase, result->causes.items, result->causes.count);
    put_causes(csv, phase, result->payload.mismatch_groups, result->payload.mismatch_group_count);
}

// By transfer, then by the cycle of sending, then by tile.
static void add_events(ts_csv_writer *csv, ts_arena *arena, const ts_phase *phase,
                       const ts_result *result) {
    const ts_trace *trace = result->verdict.trace;
    uint32_t count = trace ? trace->write_count : 0;
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] =
            (ts_keyed){(uint64_t)trace->writes[i].transfer << 32 | trace->writes[i].send_cycle, i};
    }
    ts_sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        const ts_trace_write *write = &trace->writes[order[i].index];
        ts_csv_put_number(csv, phase->number);
        put_optional(csv, write->transfer);
        put_tile(csv, phase, trace->sends[write->send].tile);
        put_tile(csv, phase, write->tile);
        ts_csv_put_number(csv, (uint64_t)write->items * ts_item_words(write->width));
        ts_csv_put_number(csv, write->send_cycle);
        ts_csv_put_number(csv, write->end - 1);
        ts_csv_end_row(csv);
    }
}

static const struct {
    const char *header; // NULL for that of the faults
    void (*add)(ts_csv_writer *csv, ts_arena *arena, const ts_phase *phase,
                const ts_result *result);
} kinds[REPLAY_LISTINGS] = {
    [REPLAY_FAULTS] = {NULL, add_faults},
    [REPLAY_CAUSES] = {"phase,cause,tile,row_word,faults,text,confirmed", add_causes},
    [REPLAY_EVENTS] = {"phase,transfer,source,tile,words,sent,arrived", add_events},
    [REPLAY_CHANNELS] = {TS_TDM_CHANNEL_COLUMNS, NULL},
};

static void put_header(ts_csv_writer *csv, replay_listing kind) {
    if (kinds[kind].header) {
        ts_csv_put_header(csv, kinds[kind].header);
        return;
    }
    for (uint32_t column = 0; column < TS_FAULT_COLUMNS; column++) {
        ts_csv_put_text(csv, ts_fault_column(column));
    }
    ts_csv_end_row(csv);
}

bool replay_listings_open(cli_context *cli, const listing_settings *settings,
                          replay_listings *listings, ts_run_options *run, ts_error *error) {
    for (replay_listing kind = 0; kind < REPLAY_LISTINGS; kind++) {
        const char *path = settings->paths[kind];
        if (!path) {
            continue;
        }
        if (listings->uses_stdout && ts_path_is_stdout(path)) {
            return TS_FAIL(error, "only one file can go to standard output");
        }
        listings->uses_stdout |= ts_path_is_stdout(path);
        if (!cli_check_output(cli, path, error) ||
            !ts_output_open(cli->arena, path, &listings->files[kind].output, error)) {
            return false;
        }
        put_header(&listings->files[kind], kind);
    }
    listings->machine = &cli->machine;
    run->replay.all_faults |= settings->paths[REPLAY_FAULTS] != NULL;
    run->replay.trace |= settings->paths[REPLAY_EVENTS] != NULL;
    return true;
}

bool replay_listings_add(replay_listings *listings, ts_arena *arena, const ts_phase *phase,
                         const ts_result *result, ts_error *error) {
    for (replay_listing kind = 0; kind < REPLAY_LISTINGS; kind++) {
        ts_csv_writer *csv = &listings->files[kind];
        if (!csv->output) {
            continue;
        }
        if (kinds[kind].add) {
            kinds[kind].add(csv, arena, phase, result);
        } else if (result->verdict.status != TS_FAILED && // a wrong table guarantees nothing
                   !ts_tdm_write_channels(arena, listings->machine, phase, &result->schedule.rows,
                                          csv, error)) {
            return TS_FAIL_AT(error, "--channels");
        }
        if (!ts_output_check(csv->output, error)) {
            return false;
        }
    }
    return true;
}

bool replay_listings_commit(replay_listings *listings, ts_error *error) {
    for (replay_listing kind = 0; kind < REPLAY_LISTINGS; kind++) {
        if (listings->files[kind].output &&
            !ts_output_commit(listings->files[kind].output, error)) {
            return false;
        }
    }
    return true;
}
