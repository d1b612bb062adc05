// An exchange step. Each chip's sections run on the IPU21's own fabric, with a judge of their own
// that only collects what they do. That is then moved to the chip's tiles and the step's cycles.
#include "sim/fabric/chips/engine.h"

typedef struct {
    ts_chips_engine *engine;
    ts_arena *scratch;
    uint32_t chip, first_tile;
    uint32_t step;
    ts_phase phase; // with no transfers
    ts_rows rows;
    uint32_t *first_words; // by tile of the chip: where its section's body starts
    ts_simulation simulation;
    uint32_t first_read; // the number that the chip's first read gets in the whole phase
} chip_run;

// A section's body as a row.
static ts_row row_of(const chip_run *run, const ts_tile_section *own) {
    const ts_chips_engine *engine = run->engine;
    const ts_section *section = &own->section;
    const ts_row *whole = &engine->simulation->rows->tiles[own->tile];
    ts_patch *patches = TS_NEW_RAW(run->scratch, ts_patch, own->end_patch - own->first_patch);
    ts_row row = {.listed = true,
                  .word_count = section->end - section->first,
                  .words = section->first ? &whole->words[section->first] : whole->words,
                  .patches = patches};
    for (uint32_t i = own->first_patch; i < own->end_patch; i++) {
        ts_patch patch = engine->patches.items[i];
        if (patch.word >= section->first && patch.word < section->end) {
            patch.word -= section->first;
            patches[row.patch_count++] = patch;
        }
    }
    if (section->bases == TS_BASES_OF_ROW) {
        row.incoming_base = whole->incoming_base;
        row.outgoing_base_count = whole->outgoing_base_count;
        row.outgoing_bases = whole->outgoing_bases;
    } else if (section->bases == TS_BASES_IN_HEADER) {
        const ts_patch *patch = ts_section_patch(engine, own, section->first - 1);
        row.incoming_base = whole->words[section->first - 2];
        row.outgoing_base_count = patch ? patch->value_count : 1;
        row.outgoing_bases = patch ? patch->values : &whole->words[section->first - 1];
    }
    return row;
}

static uint32_t shifted(uint32_t value, uint64_t by) {
    return value == TS_NONE ? TS_NONE : (uint32_t)(value + by);
}

// The idle partner of an odd capture's last tile is no tile of the phase.
static uint32_t machine_tile(const chip_run *run, uint32_t tile) {
    return tile < run->phase.tile_count ? run->first_tile + tile : TS_NONE;
}

static void take_fault(const chip_run *run, const ts_fault *found) {
    ts_chips_engine *engine = run->engine;
    ts_place place = {found->iteration, machine_tile(run, found->tile),
                      shifted(found->cycle, engine->now)};
    const char *where =
        run->chip || engine->now
            ? ts_format(run->scratch,
                        " (in step %u on chip %u, which counts from tile %u and "
                        "cycle %u)",
                        run->step, run->chip, run->first_tile, (uint32_t)engine->now)
            : "";
    ts_fault *fault =
        ts_report(&engine->judge->log, found->rule, place, "%s%s", found->cause, where);
    if (!fault) {
        return;
    }
    fault->word =
        place.tile == TS_NONE ? TS_NONE : shifted(found->word, run->first_words[found->tile]);
    fault->address = found->address;
    fault->words = found->words;
    fault->other_tile = machine_tile(run, found->other_tile);
    fault->other_cycle = shifted(found->other_cycle, engine->now);
}

// Storage is checked for whole rows, and not for their sections.
static void take_faults(const chip_run *run) {
    ts_fault_log *own = &run->simulation.judge->log;
    for (uint32_t i = 0; i < own->faults.count; i++) {
        if (own->faults.items[i].rule != TS_RULE_ROW_STORAGE) {
            take_fault(run, &own->faults.items[i]);
            own->counts[own->faults.items[i].rule]--;
        }
    }
    for (uint32_t rule = 0; rule < TS_RULE_COUNT; rule++) {
        run->engine->judge->log.counts[rule] += rule == TS_RULE_ROW_STORAGE ? 0 : own->counts[rule];
    }
}

static void take_copies(const chip_run *run) {
    ts_chips_engine *engine = run->engine;
    const ts_copies *own = &run->simulation.judge->sent;
    for (uint32_t i = 0; i < own->reads.count; i++) {
        ts_read read = own->reads.items[i];
        read.tile = (uint16_t)(read.tile + run->first_tile);
        read.cycle += (uint32_t)engine->now;
        ts_judge_add_read(engine->judge, read,
                          read.motion == TS_NONE ? (ts_motion){.offset = read.address}
                                                 : own->motions.items[read.motion]);
        *TS_PUSH(engine->arena, &engine->read_words) = TS_NONE;
    }
    for (uint32_t tile = 0; tile < run->phase.tile_count; tile++) {
        for (uint32_t i = own->first_write[tile]; i < own->first_write[tile + 1]; i++) {
            ts_write write = own->writes.items[i];
            write.cycle += (uint32_t)engine->now;
            write.read += run->first_read;
            *TS_PUSH(engine->arena, &engine->writes) = write;
            *TS_PUSH(engine->arena, &engine->write_tiles) = run->first_tile + tile;
        }
        if (run->simulation.row_cycles[tile]) {
            ts_chips_keep_busy(engine, run->first_tile + tile,
                               engine->now + run->simulation.row_cycles[tile]);
        }
    }
}

static void take_trace(const chip_run *run) {
    ts_chips_engine *engine = run->engine;
    const ts_trace *trace = ts_make_trace(&ts_fabric_ipu21, &run->simulation, run->scratch, 0);
    for (uint32_t i = 0; i < trace->send_count; i++) {
        engine->read_words.items[run->first_read + i] =
            shifted(trace->sends[i].word, run->first_words[trace->sends[i].tile]);
    }
    for (uint32_t i = 0; i < trace->control_count; i++) {
        ts_trace_control control = trace->controls[i];
        control.word += run->first_words[control.tile];
        control.tile += run->first_tile;
        control.cycle += (uint32_t)engine->now;
        control.value = ts_is_xpic(control.kind) ? machine_tile(run, control.value) : control.value;
        *TS_PUSH(engine->arena, &engine->controls) = control;
    }
    for (uint32_t i = 0; i < trace->lend_count; i++) {
        ts_trace_lend lend = trace->lends[i];
        if (lend.tile < run->phase.tile_count) {
            *TS_PUSH(engine->arena, &engine->lends) =
                (ts_trace_lend){lend.tile + run->first_tile, lend.cycle + (uint32_t)engine->now,
                                lend.items, lend.send + run->first_read};
        }
    }
}

static bool run_chip(chip_run *run, ts_step_sections sections, ts_error *error) {
    ts_chips_engine *engine = run->engine;
    uint32_t tiles = TS_MIN(engine->machine->chips.tiles, engine->tile_count - run->first_tile);
    uint32_t whole_pairs = tiles + tiles % 2;
    run->phase = (ts_phase){.number = engine->judge->phase->number,
                            .tile_count = tiles,
                            .iterations = engine->judge->phase->iterations};
    run->rows = (ts_rows){.tile_count = tiles, .tiles = TS_NEW(run->scratch, ts_row, tiles)};
    run->first_words = TS_NEW(run->scratch, uint32_t, tiles);
    for (const ts_tile_section *own = sections.items; own < sections.items + sections.count;
         own++) {
        run->rows.tiles[own->tile - run->first_tile] = row_of(run, own);
        run->first_words[own->tile - run->first_tile] = own->section.first;
    }
    run->simulation = (ts_simulation){
        .judge = ts_judge_new(run->scratch, engine->chip, &run->phase, whole_pairs,
                              engine->judge->log.limit),
        .rows = &run->rows,
        .options = engine->simulation->options,
        .row_cycles = TS_NEW(run->scratch, uint32_t, whole_pairs),
    };
    if (!ts_fabric_ipu21.run(&run->simulation, error)) {
        return TS_FAIL_AT(error, "step %u, chip %u", run->step, run->chip);
    }
    take_faults(run);
    take_copies(run);
    if (run->simulation.options->trace) {
        take_trace(run);
    }
    return true;
}

bool ts_run_exchange_step(ts_chips_engine *engine, ts_step_sections step, ts_error *error) {
    bool ran = true;
    for (uint32_t first = 0, end = 0; first < step.count && ran; first = end) {
        uint32_t chip = ts_chip_of(engine->machine, step.items[first].tile);
        TS_FIRST_WHERE(end, first, step.count,
                       ts_chip_of(engine->machine, step.items[end].tile) > chip);
        chip_run run = {.engine = engine,
                        .scratch = ts_arena_child(engine->arena),
                        .chip = chip,
                        .first_tile = chip * engine->machine->chips.tiles,
                        .step = step.items[first].section.step,
                        .first_read = engine->judge->sent.reads.count};
        ran = run_chip(&run, (ts_step_sections){&step.items[first], end - first}, error);
        ts_arena_free(run.scratch);
    }
    return ran;
}
