// Several IPU21s and their host as a fabric: it runs the steps in order, with the barriers between.
#include "isa/chips/machine.h"
#include "sim/base/sort.h"
#include "sim/fabric/chips/engine.h"
#include "sim/judge/blame.h"

void ts_chips_keep_busy(ts_chips_engine *engine, uint32_t tile, uint64_t end) {
    uint32_t *row_cycles = &engine->simulation->row_cycles[tile];
    *row_cycles = TS_MAX(*row_cycles, (uint32_t)end);
    if (tile < engine->tile_count) {
        uint64_t *chip_end = &engine->chip_ends[ts_chip_of(engine->machine, tile)];
        *chip_end = TS_MAX(*chip_end, end);
    }
}

uint32_t ts_chips_read(ts_chips_engine *engine, uint32_t tile, ts_motion address, uint32_t words,
                       uint64_t cycle, uint32_t word) {
    ts_chips_keep_busy(engine, tile, cycle + words);
    *TS_PUSH(engine->arena, &engine->read_words) = word;
    ts_read read = {.cycle = (uint32_t)cycle, .words = words, .tile = (uint16_t)tile};
    return ts_judge_add_read(engine->judge, read, address);
}

// Words that go straight on from the tile's last write become a part of it.
void ts_chips_write(ts_chips_engine *engine, uint32_t tile, uint32_t address, ts_slice words,
                    uint64_t cycle) {
    ts_chips_keep_busy(engine, tile, cycle + words.words);
    ts_write *last =
        engine->last_write[tile] ? &engine->writes.items[engine->last_write[tile] - 1] : NULL;
    if (last && last->read == words.read && last->offset + last->words == words.offset &&
        last->cycle + last->words == cycle &&
        ts_word_address(last->address, last->words) == address) {
        last->words += words.words;
        return;
    }
    *TS_PUSH(engine->arena, &engine->writes) = (ts_write){.cycle = (uint32_t)cycle,
                                                          .words = words.words,
                                                          .address = address,
                                                          .read = words.read,
                                                          .offset = words.offset};
    *TS_PUSH(engine->arena, &engine->write_tiles) = tile;
    engine->last_write[tile] = engine->writes.count;
}

void ts_chips_carry(ts_chips_engine *engine, uint32_t carrier, uint32_t words, uint64_t cycle,
                    uint64_t end) {
    engine->carriers[carrier].words += words;
    if (engine->simulation->options->trace) {
        *TS_PUSH(engine->arena, &engine->busy_times) =
            (ts_busy_time){carrier, {.cycle = (uint32_t)cycle, .end = (uint32_t)end}};
    }
}

void ts_chips_report(ts_chips_engine *engine, ts_rule rule, uint32_t tile, uint32_t word,
                     const char *format, ...) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    va_list arguments;
    va_start(arguments, format);
    const char *cause = ts_vformat(scratch, format, arguments);
    va_end(arguments);
    ts_place place = ts_always(tile, (uint32_t)engine->now);
    ts_blame_word(ts_report(&engine->judge->log, rule, place, "%s", cause), word);
    ts_arena_free(scratch);
}

static void make_carriers(ts_chips_engine *engine) {
    uint32_t chips = engine->machine->chips.count;
    engine->link_count = chips > 2 ? 2 * chips : 2 * (chips - 1);
    engine->carrier_count = engine->link_count + (engine->judge->phase->uses_host ? 2 * chips : 0);
    engine->carriers = TS_NEW(engine->arena, ts_link_use, engine->carrier_count);
    for (uint32_t i = 0; chips > 1 && i < engine->link_count; i++) {
        uint32_t to = (i + (i < chips ? 1 : chips - 1)) % chips;
        engine->carriers[i] =
            (ts_link_use){.kind = TS_CARRIER_CHIP_LINK, .from = i % chips, .to = to};
    }
    for (uint32_t chip = 0; chip < chips && engine->judge->phase->uses_host; chip++) {
        engine->carriers[ts_host_carrier(engine, chip, false)] =
            (ts_link_use){.kind = TS_CARRIER_HOST, .from = TS_NONE, .to = chip};
        engine->carriers[ts_host_carrier(engine, chip, true)] =
            (ts_link_use){.kind = TS_CARRIER_HOST, .from = chip, .to = TS_NONE};
    }
}

static ts_chips_engine *new_engine(ts_simulation *simulation) {
    ts_judge *judge = simulation->judge;
    const ts_phase *phase = judge->phase;
    ts_arena *arena = judge->arena;
    ts_machine *chip = TS_NEW_RAW(arena, ts_machine, 1);
    ts_one_chip(judge->machine, chip);
    ts_chips_engine *engine = TS_NEW(arena, ts_chips_engine, 1);
    *engine = (ts_chips_engine){
        .arena = arena,
        .simulation = simulation,
        .judge = judge,
        .machine = judge->machine,
        .chip = chip,
        .tile_count = phase->uses_host ? ts_real_tile_count(phase)
                                       : TS_MIN(judge->tile_count, judge->machine->tile_count),
        .tile_free = TS_NEW(arena, uint64_t, judge->tile_count),
        .last_write = TS_NEW(arena, uint32_t, judge->tile_count),
        .traffic = TS_NEW(arena, ts_ring_traffic, 1),
    };
    for (uint32_t i = phase->stream_tile_count; i-- > 0;) {
        const ts_stream_tile *stretch = &phase->stream_tiles[i];
        ts_stream_position *stream = &engine->streams[stretch->output];
        stream->next = stretch->offset;
        stream->end = TS_MAX(stream->end, stretch->offset + stretch->bytes);
    }
    make_carriers(engine);
    // Right rows need about this much, which saves growing the lists.
    TS_RESERVE(arena, &engine->writes, phase->destination_count + 1);
    TS_RESERVE(arena, &engine->write_tiles, phase->destination_count + 1);
    return engine;
}

static bool run_step(ts_chips_engine *engine, ts_step_sections sections, ts_error *error) {
    uint32_t chips = engine->machine->chips.count;
    engine->now += engine->steps.count ? engine->machine->sync_cycles : 0;
    for (uint32_t chip = 0; chip < chips; chip++) {
        engine->chip_ends[chip] = engine->now;
    }
    ts_chips_step step = {.kind = sections.items->section.kind, .cycle = (uint32_t)engine->now};
    switch (step.kind) {
    case TS_STEP_EXCHANGE:
        if (!ts_run_exchange_step(engine, sections, error)) {
            return false;
        }
        break;
    case TS_STEP_LINK:
        ts_run_link_step(engine, sections);
        break;
    case TS_STEP_HOST:
        ts_run_host_step(engine, sections);
        break;
    }
    for (uint32_t chip = 1; chip < chips; chip++) {
        bool slower = engine->chip_ends[chip] > engine->chip_ends[step.slowest_chip];
        step.slowest_chip = slower ? chip : step.slowest_chip;
    }
    engine->now = engine->chip_ends[step.slowest_chip];
    step.end = (uint32_t)engine->now;
    *TS_PUSH(engine->arena, &engine->steps) = step;
    return engine->now <= TS_MAX_CYCLES ||
           TS_FAIL(error, "step %u: the phase lasts more than %d cycles",
                   sections.items->section.step, TS_MAX_CYCLES);
}

// The judge wants the reads tile after tile, and each tile's in order of time.
static void sort_reads(ts_chips_engine *engine) {
    ts_arena *scratch = ts_arena_child(engine->arena);
    ts_copies *sent = &engine->judge->sent;
    uint32_t count = sent->reads.count;
    const ts_read *reads = TS_COPY(scratch, ts_read, sent->reads.items, count);
    const uint32_t *words = TS_COPY(scratch, uint32_t, engine->read_words.items, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    uint32_t *numbers = TS_NEW_RAW(scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){(uint64_t)reads[i].tile << 32 | reads[i].cycle, i};
    }
    ts_sort_keyed(scratch, order, count);
    for (uint32_t i = 0; i < count; i++) {
        sent->reads.items[i] = reads[order[i].index];
        engine->read_words.items[i] = words[order[i].index];
        numbers[order[i].index] = i;
    }
    for (uint32_t i = 0; i < engine->writes.count; i++) {
        engine->writes.items[i].read = numbers[engine->writes.items[i].read];
    }
    for (uint32_t i = 0; i < engine->lends.count; i++) {
        engine->lends.items[i].send = numbers[engine->lends.items[i].send];
    }
    ts_arena_free(scratch);
}

static bool run(ts_simulation *simulation, ts_error *error) {
    ts_chips_engine *engine = simulation->state = new_engine(simulation);
    ts_find_sections(engine);
    const ts_tile_section *sections = engine->sections.items;
    for (uint32_t first = 0, end = 0; first < engine->sections.count; first = end) {
        TS_FIRST_WHERE(end, first, engine->sections.count,
                       sections[end].section.step > sections[first].section.step);
        if (!run_step(engine, (ts_step_sections){&sections[first], end - first}, error)) {
            return false;
        }
    }
    ts_check_streams_used(engine);
    sort_reads(engine);
    ts_judge *judge = engine->judge;
    ts_judge_take_writes(judge, engine->writes.items, engine->write_tiles.items,
                         engine->writes.count);
    // A real tile does one thing at a time, in the order in which it was found. A stream tile
    // serves all chips at once, and the writes of failing rows may fall after the end of their
    // step.
    judge->sent.interleaved = judge->phase->uses_host || judge->log.faults.count > 0;
    return true;
}

static ts_link_use finished_use(ts_arena *arena, const ts_chips_settings *chips, ts_link_use use) {
    bool is_host = use.kind == TS_CARRIER_HOST;
    use.busy = ts_cycles_to_move(use.words, is_host ? chips->host_bytes : chips->link_bytes);
    use.name = !is_host            ? ts_format(arena, "chip %u to %u", use.from, use.to)
               : use.to == TS_NONE ? ts_format(arena, "chip %u to host", use.from)
                                   : ts_format(arena, "host to chip %u", use.to);
    return use;
}

const ts_chips_usage *ts_chips_usage_of(ts_arena *arena, const ts_chips_engine *engine) {
    ts_link_use *carriers = TS_NEW(arena, ts_link_use, engine->carrier_count);
    for (uint32_t i = 0; i < engine->carrier_count; i++) {
        carriers[i] = finished_use(arena, &engine->machine->chips, engine->carriers[i]);
    }
    ts_chips_usage *usage = TS_NEW(arena, ts_chips_usage, 1);
    *usage = (ts_chips_usage){
        .step_count = engine->steps.count,
        .carrier_count = engine->carrier_count,
        .steps = TS_COPY(arena, ts_chips_step, engine->steps.items, engine->steps.count),
        .carriers = carriers,
        .sync_cycles = (uint32_t)engine->now,
        .cut = ts_busiest_cut(engine->machine, engine->traffic),
    };
    for (const ts_chips_step *step = usage->steps; step < usage->steps + usage->step_count;
         step++) {
        usage->cycles[step->kind] += step->end - step->cycle;
        usage->sync_cycles -= step->end - step->cycle;
    }
    return usage;
}

// How far apart the tiles first send or write.
static uint32_t first_activity_span(const ts_chips_engine *engine) {
    const ts_copies *sent = &engine->judge->sent;
    uint32_t earliest = TS_NONE;
    uint32_t latest = 0;
    for (uint32_t tile = 0, read = 0; tile < engine->tile_count; tile++) {
        bool writes = sent->first_write[tile] < sent->first_write[tile + 1];
        uint32_t first = writes ? sent->writes.items[sent->first_write[tile]].cycle : TS_NONE;
        for (; read < sent->reads.count && sent->reads.items[read].tile == tile; read++) {
            first = TS_MIN(first, sent->reads.items[read].cycle);
        }
        earliest = TS_MIN(earliest, first);
        latest = first == TS_NONE ? latest : TS_MAX(latest, first);
    }
    return earliest == TS_NONE ? 0 : latest - earliest;
}

static void measure(const ts_simulation *simulation, ts_arena *arena, ts_verdict *verdict) {
    const ts_chips_engine *engine = simulation->state;
    const ts_chips_usage *usage = verdict->usage = ts_chips_usage_of(arena, engine);
    verdict->cycles = (uint32_t)engine->now;
    verdict->first_activity_span = first_activity_span(engine);
    verdict->has_links = true;
    verdict->modelled = usage->cycles[TS_STEP_EXCHANGE] < verdict->cycles;
    for (uint32_t i = 0; i < usage->carrier_count; i++) {
        *(i < engine->link_count ? &verdict->link_words : &verdict->host_words) +=
            usage->carriers[i].words;
    }
    if (simulation->options->remarks && verdict->modelled) {
        verdict->remarks = ts_chips_usage_text(arena, usage);
    }
}

const ts_fabric ts_fabric_chips = {
    .run = run,
    .measure = measure,
    .trace = ts_chips_trace,
    .list = ts_chips_list,
};
