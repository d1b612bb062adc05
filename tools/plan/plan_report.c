// The figures of the report, and its CSV and JSON forms. plan_text.c has the one for people.
#include "tools/plan/plan_report.h"

#include "sched/run/plan/storage.h"
#include "sim/io/csv.h"
#include "sim/io/json.h"

static void summarise_patching(const ts_workload *workload, const ts_tile_layout *layout,
                               layout_summary *summary) {
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        const ts_slot *slot = &layout->slots.items[layout->slot_of[p]];
        if (slot->patched_words.count) {
            uint32_t break_even = ts_slot_break_even(slot);
            summary->patched_rows++;
            summary->rows_past_break_even += workload->runs[p] > break_even;
            summary->most_patched_words =
                TS_MAX(summary->most_patched_words, slot->patched_words.count);
            summary->least_break_even = TS_MIN(summary->least_break_even, break_even);
            summary->most_break_even = TS_MAX(summary->most_break_even, break_even);
        }
    }
}

static layout_summary summarise(ts_arena *arena, const ts_plan *plan) {
    const ts_capture *capture = &plan->workload->capture;
    layout_summary summary = {.rows = (uint64_t)capture->phase_count * capture->tile_count,
                              .least_break_even = UINT32_MAX};
    for (uint32_t tile = 0; tile < capture->tile_count; tile++) {
        const ts_tile_layout *layout = &plan->tiles[tile];
        summary.shapes += layout->shapes;
        summary.slots += layout->slots.count;
        summary.bytes += layout->storage.total;
        summary.unshared_bytes += layout->unshared_bytes;
        summary.most_unshared_bytes = TS_MAX(summary.most_unshared_bytes, layout->unshared_bytes);
        summarise_patching(plan->workload, layout, &summary);
        if (!layout->placed) {
            ts_selection_add(arena, &summary.unplaced, tile, tile);
            summary.unplaced_count++;
        }
    }
    return summary;
}

// A phase's cost is that of its iterations, and a run is one iteration.
static double movement_cost(const planning *planned, uint32_t p, ts_cost_weights weights) {
    const cli_context *cli = planned->cli;
    const ts_phase *phase = &planned->workload.capture.phases[p];
    const ts_rows *rows = &planned->plan.phases[p].candidate->rows;
    double cost = ts_movement_cost(ts_movement_of_rows(cli->arena, &cli->machine, phase, rows),
                                   ts_host_movement_of(cli->arena, &cli->machine, phase), weights);
    return cost * ((double)planned->workload.runs[p] / phase->iterations);
}

bool plan_report_make(const planning *planned, ts_cost_weights weights, plan_report *report,
                      ts_error *error) {
    ts_arena *arena = planned->cli->arena;
    uint32_t phase_count = planned->workload.capture.phase_count;
    *report = (plan_report){.planned = planned,
                            .layout = summarise(arena, &planned->plan),
                            .movement_costs = TS_NEW(arena, double, phase_count)};
    uint32_t *smallest = TS_NEW(arena, uint32_t, phase_count);
    for (uint32_t p = 0; p < phase_count; p++) {
        smallest[p] = ts_menu_smallest(&planned->candidates[p]);
        report->has_links |= planned->plan.phases[p].result.verdict.has_links;
    }
    for (uint32_t p = 0; p < phase_count && !report->has_links; p++) {
        report->movement_costs[p] = movement_cost(planned, p, weights);
    }
    if (report->layout.patched_rows && !planned->settings->copies &&
        planned->step == planned->unlimited) {
        ts_plan copied;
        if (!planning_vary(planned, planned->step->picks, true, &copied, error)) {
            return false;
        }
        report->copies_save = planned->plan.program.time.total - copied.program.time.total;
    }
    return planning_vary(planned, smallest, planned->settings->copies, &report->smallest, error);
}

static void put_streaming(ts_csv_writer *csv, const ts_phase_streaming *phase) {
    ts_csv_put_number(csv, phase->words);
    ts_csv_put_number(csv, phase->floor_words);
    const double figures[] = {phase->kept,
                              phase->buffers,
                              (double)phase->cycles,
                              (double)phase->hidden_cycles,
                              (double)phase->load_cycles,
                              phase->break_even_runs ? (double)phase->break_even_runs : -1,
                              phase->keep_cost,
                              phase->stream_cost,
                              phase->flip};
    for (size_t i = 0; i < TS_COUNT(figures); i++) {
        if (phase->moves && figures[i] >= 0) {
            ts_csv_put_real(csv, figures[i], i + 1 == TS_COUNT(figures) ? 6 : 0);
        } else {
            ts_csv_put_empty(csv);
        }
    }
}

static void write_csv_line(ts_csv_writer *csv, const plan_report *report, uint32_t p) {
    const ts_plan *plan = &report->planned->plan;
    const ts_planned_phase *planned = &plan->phases[p];
    const ts_program_phase *phase = &plan->program.phases[p];
    ts_csv_put_number(csv, phase->number);
    ts_csv_put_text(csv, ts_status_name(planned->result.verdict.status));
    ts_csv_put_text(csv, planned->candidate->name);
    ts_csv_put_text(csv, planned->candidate->widths);
    ts_csv_put_number(csv, phase->runs);
    ts_csv_put_number(csv, phase->exchange_cycles);
    ts_csv_put_number(csv, planned->result.sizes.max_row_bytes);
    ts_csv_put_number(csv, planned->result.sizes.total_row_bytes);
    ts_csv_put_number(csv, phase->most_patch_words);
    for (uint32_t i = 0; i < TS_ON_CHIP_ACTIVITIES; i++) {
        ts_csv_put_number(csv, phase->time.cycles[i]);
    }
    ts_csv_put_number(csv, phase->time.total);
    ts_csv_put_real(csv, ts_microseconds(plan->program.machine, phase->time.total), 3);
    if (phase->straggler == TS_NONE) {
        ts_csv_put_empty(csv);
    } else {
        ts_csv_put_number(csv, phase->straggler);
    }
    ts_csv_put_number(csv, phase->last_arrival);
    ts_csv_put_number(csv, report->smallest.program.phases[p].exchange_cycles);
    if (report->has_links) {
        ts_csv_put_empty(csv);
        ts_csv_put_number(csv, phase->time.cycles[TS_ACTIVITY_LINK]);
        ts_csv_put_number(csv, phase->time.cycles[TS_ACTIVITY_HOST]);
        ts_csv_put_number(csv, planned->result.verdict.link_words);
        ts_csv_put_number(csv, planned->result.verdict.host_words);
        ts_csv_put_text(csv, planned->result.verdict.modelled ? "True" : "False");
    } else {
        ts_csv_put_real(csv, report->movement_costs[p], 0);
    }
    if (report->streaming) {
        put_streaming(csv, &report->streaming->phases[p]);
    }
    ts_csv_end_row(csv);
}

void plan_write_csv(ts_output *out, const plan_report *report) {
    ts_csv_writer csv = {.output = out};
    static const char always[] =
        "phase,status,policy,widths,runs,cycles,max_row_bytes,total_row_bytes,max_patch_words,"
        "compute_cycles,patching_cycles,waiting_cycles,sync_cycles,exchange_cycles,total_cycles,"
        "total_us,straggler,last_arrival,smallest_rows_cycles,movement_cost";
    static const char links[] = ",link_cycles,host_cycles,link_words,host_words,modelled";
    static const char streaming[] =
        ",loaded_words,floor_words,kept_iterations,buffers,streaming_cycles,hidden_cycles,"
        "load_cycles,break_even_runs,keep_cost,stream_cost,flip_e_in";
    ts_csv_put_header(&csv, ts_format(report->planned->cli->arena, "%s%s%s", always,
                                      report->has_links ? links : "",
                                      report->streaming ? streaming : ""));
    for (uint32_t p = 0; p < report->planned->plan.program.phase_count; p++) {
        write_csv_line(&csv, report, p);
    }
}

void plan_write_curve(ts_output *out, const planning *planned) {
    ts_csv_writer csv = {.output = out};
    ts_csv_put_header(&csv, "budget,exchange_cycles,total_cycles,fullest_tile");
    for (uint32_t i = 0; i < planned->staircase.steps.count; i++) {
        const ts_step *step = &planned->staircase.steps.items[i];
        if (step != ts_staircase_take(&planned->staircase, step->bytes)) {
            continue;
        }
        ts_csv_put_number(&csv, step->bytes);
        ts_csv_put_number(&csv, step->cycles);
        ts_csv_put_number(&csv, step->total);
        ts_csv_put_number(&csv, step->tile);
        ts_csv_end_row(&csv);
    }
}

static void put_address(ts_json_writer *json, const char *key, uint32_t address) {
    if (address == TS_NONE) {
        ts_json_put_null(json, key);
    } else {
        ts_json_put_number(json, key, address);
    }
}

static void put_list(ts_json_writer *json, const char *key, const ts_indices *numbers) {
    ts_json_begin_array(json, key);
    for (uint32_t i = 0; i < numbers->count; i++) {
        ts_json_put_number(json, NULL, numbers->items[i]);
    }
    ts_json_end_array(json);
}

static void put_slot(ts_json_writer *json, const ts_slot *slot) {
    ts_json_begin_object(json, NULL);
    put_address(json, "address", slot->address);
    ts_json_put_number(json, "words", slot->word_count);
    ts_json_put_number(json, "bytes", slot->bytes);
    put_list(json, "phases", &slot->phases);
    if (slot->patched_words.count) {
        put_list(json, "patched_words", &slot->patched_words);
        ts_json_put_number(json, "variants", slot->variants);
        ts_json_put_number(json, "table_bytes",
                           ts_sharing_table_bytes(slot->variants, slot->patched_words.count));
        ts_json_put_number(json, "break_even_runs", ts_slot_break_even(slot));
    }
    ts_json_end_object(json);
}

static void put_tile(ts_json_writer *json, uint32_t tile, const ts_tile_layout *layout) {
    ts_json_begin_object(json, NULL);
    ts_json_put_number(json, "tile", tile);
    ts_json_put_number(json, "bytes", layout->storage.total);
    ts_json_put_number(json, "row_bytes", layout->storage.rows);
    ts_json_put_number(json, "padding_bytes", layout->storage.padding);
    ts_json_put_number(json, "sharing_table_bytes", layout->storage.sharing_tables);
    ts_json_put_number(json, "repeat_table_bytes", layout->storage.repeat_tables);
    ts_json_put_number(json, "saved_bytes", layout->unshared_bytes - layout->storage.total);
    ts_json_put_number(json, "shapes", layout->shapes);
    ts_json_put_bool(json, "placed", layout->placed);
    put_address(json, "tables_address", layout->tables_address);
    ts_json_begin_array(json, "slots");
    for (uint32_t i = 0; i < layout->slots.count; i++) {
        put_slot(json, &layout->slots.items[i]);
    }
    ts_json_end_array(json);
    ts_json_end_object(json);
}

void plan_write_layout(ts_output *out, const plan_report *report) {
    const planning *planned = report->planned;
    const ts_plan *plan = &planned->plan;
    ts_json_writer *json = ts_json_writer_new(planned->cli->arena, out, false);
    ts_json_begin_object(json, NULL);
    ts_json_put_string(json, "format", "tilesim-layout");
    ts_json_put_number(json, "version", 1);
    ts_json_put_number(json, "tile_count", plan->program.tile_count);
    ts_json_put_number(json, "budget", planned->cli->machine.row_budget);
    ts_json_put_bool(json, "sharing", !planned->settings->no_sharing);
    ts_json_put_number(json, "fullest_tile", plan->fullest);
    ts_json_put_number(json, "max_bytes", plan->tiles[plan->fullest].storage.total);
    ts_json_put_number(json, "shapes", report->layout.shapes);
    ts_json_put_number(json, "saved_bytes", report->layout.unshared_bytes - report->layout.bytes);
    ts_json_begin_array(json, "tiles");
    for (uint32_t tile = 0; tile < plan->program.tile_count; tile++) {
        put_tile(json, tile, &plan->tiles[tile]);
    }
    ts_json_end_array(json);
    ts_json_end_object(json);
}
