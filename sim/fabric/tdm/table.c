#include "sim/fabric/tdm/table.h"

#include "sim/capture/poseidon/problem.h"
#include "sim/judge/blame.h"

typedef struct {
    ts_arena *arena;
    const ts_phase *phase;
    ts_tdm_table *table;
    // Of the present row.
    uint32_t tile, word;
    const ts_patch **patches; // by word, or NULL. Those that a piece takes are cleared.
    ts_tdm_channel *channel;
    uint32_t earliest_period;
    uint64_t free_from; // the slot after the channel's last packet
} decoder;

static const char *add_period(decoder *self, uint32_t period) {
    if (self->word > 0) {
        return "the period stands only at the start of a row";
    }
    if (self->table->period && period != self->table->period) {
        return ts_format(self->arena, "the period is %u here, but %u on the tiles before", period,
                         self->table->period);
    }
    self->table->period = period;
    return NULL;
}

static const char *add_channel(decoder *self, const ts_tdm_instruction *instruction) {
    ts_tdm_table *table = self->table;
    if (instruction->tile >= table->network.machine->tile_count) {
        return ts_format(self->arena, "the channel leads to tile %u, which is off the grid",
                         instruction->tile);
    }
    self->channel = TS_PUSH(self->arena, &table->channels);
    *self->channel = (ts_tdm_channel){
        .source = self->tile,
        .tile = instruction->tile,
        .phits = instruction->phits,
        .word = self->word,
        .first_burst = table->bursts.count,
        .first_piece = table->pieces.count,
    };
    self->earliest_period = 0;
    self->free_from = 0;
    return NULL;
}

static const char *add_burst(decoder *self, const ts_tdm_instruction *instruction) {
    ts_tdm_table *table = self->table;
    ts_tdm_channel *channel = self->channel;
    uint32_t slot = instruction->value;
    if (slot >= table->period) {
        return ts_format(self->arena, "slot %u is past the period of %u", slot, table->period);
    }
    if (channel->burst_count && slot < table->bursts.items[table->bursts.count - 1].slot) {
        return "a channel's packets must be listed by rising slot";
    }
    char *route = TS_NEW_RAW(self->arena, char, instruction->hops + 2);
    ts_tdm_decode_route(instruction, route);
    uint64_t end = slot + (uint64_t)instruction->count * channel->phits;
    uint32_t first_slot =
        channel->burst_count ? table->bursts.items[channel->first_burst].slot : slot;
    bool carries = slot >= self->free_from && end <= first_slot + table->period;
    *TS_PUSH(self->arena, &table->bursts) = (ts_tdm_burst){
        .channel = (uint32_t)(channel - table->channels.items),
        .word = self->word,
        .slot = slot,
        .count = instruction->count,
        .latency = ts_tdm_walk_to_end(&table->network, self->tile, route).delay,
        .first_packet = carries ? channel->packets : TS_NONE,
        .route = route,
    };
    channel->burst_count++;
    if (carries) {
        channel->packets += instruction->count;
        self->free_from = end;
    }
    return NULL;
}

static const char *add_piece(decoder *self, const ts_tdm_instruction *instruction) {
    const ts_tdm_settings *tdm = &self->table->network.machine->tdm;
    uint32_t phits = self->channel->phits;
    if (phits <= tdm->header_phits) {
        return "the channel's packets are all header, and can carry no piece";
    }
    if (!ts_is_tdm_problem(self->phase) && phits != tdm->packet_phits) {
        return ts_format(self->arena, "the channel's packets have %u phits, and the machine's %u",
                         phits, tdm->packet_phits);
    }
    const ts_patch *patch = self->patches ? self->patches[self->word + 1] : NULL;
    if (patch) {
        self->patches[self->word + 1] = NULL;
    }
    *TS_PUSH(self->arena, &self->table->pieces) = (ts_tdm_piece){
        .word = self->word,
        .words = instruction->value,
        .earliest_period = self->earliest_period,
        .source_address = patch ? patch->values[0] : instruction->words[1],
        .address = instruction->words[2],
        .patched = patch && patch->value_count > 1 ? patch->values : NULL,
        .send = TS_NONE,
    };
    self->channel->piece_count++;
    return NULL;
}

static const char *add_instruction(decoder *self, const ts_tdm_instruction *instruction) {
    if (self->word == 0 && instruction->opcode != TS_TDM_PERIOD) {
        return "a TDM row starts with its period";
    }
    if (instruction->opcode > TS_TDM_CHANNEL && !self->channel) {
        return "this instruction needs a channel before it";
    }
    switch (instruction->opcode) {
    case TS_TDM_PERIOD:
        return add_period(self, instruction->value);
    case TS_TDM_CHANNEL:
        return add_channel(self, instruction);
    case TS_TDM_PACKETS:
        return add_burst(self, instruction);
    case TS_TDM_WAIT:
        self->earliest_period = instruction->value;
        return NULL;
    case TS_TDM_PIECE:
        return add_piece(self, instruction);
    }
    return NULL;
}

static void decode_row(decoder *self, const ts_row *row, ts_fault_log *log) {
    ts_place place = ts_always(self->tile, TS_NONE);
    if (row->patch_count) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is meant
        self->patches = TS_NEW(self->arena, const ts_patch *, row->word_count);
        for (uint32_t i = 0; i < row->patch_count; i++) {
            self->patches[row->patches[i].word] = &row->patches[i];
        }
    }
    for (ts_tdm_instruction next; self->word < row->word_count; self->word += next.size) {
        const char *problem =
            ts_tdm_decode(&row->words[self->word], row->word_count - self->word, &next);
        if (self->tile >= self->table->network.machine->tile_count) {
            problem = "the tile has a row, but is off the grid";
        }
        problem = problem ? problem : add_instruction(self, &next);
        if (problem) {
            ts_blame_word(ts_report(log, TS_RULE_BAD_INSTRUCTION, place, "%s", problem),
                          self->word);
            return;
        }
    }
    for (uint32_t i = 0; i < row->patch_count; i++) {
        uint32_t word = row->patches[i].word;
        if (self->patches[word]) {
            ts_blame_word(ts_report(log, TS_RULE_BAD_PATCH, place,
                                    "word %u is patched, but is no piece's source address", word),
                          word);
        }
    }
}

ts_tdm_table ts_tdm_table_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                             const ts_rows *rows, ts_fault_log *log) {
    ts_tdm_table table = {.network = ts_tdm_network_new(arena, machine)};
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        if (rows->tiles[tile].listed) {
            decoder self = {.arena = arena, .phase = phase, .table = &table, .tile = tile};
            decode_row(&self, &rows->tiles[tile], log);
        }
    }
    return table;
}

bool ts_tdm_table_read(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_rows *rows, ts_tdm_table *table, ts_error *error) {
    if (machine->fabric != TS_FABRIC_TDM) {
        return TS_FAIL(error, "%s has no slot table; tdm-mesh and tdm-torus do", machine->name);
    }
    ts_fault_log log = {.arena = arena, .limit = 1, .iterations = 1};
    *table = ts_tdm_table_of(arena, machine, phase, rows, &log);
    const ts_fault *fault = log.faults.items;
    return !fault || TS_FAIL(error, "phase %u, tile %u, word %u: %s", phase->number, fault->tile,
                             fault->word, fault->cause);
}

const char *ts_tdm_carrier_text(ts_arena *arena, const ts_tdm_network *network, uint32_t carrier) {
    const ts_grid *grid = &network->machine->grid;
    uint32_t tile = carrier / TS_TDM_PORTS;
    uint32_t port = carrier % TS_TDM_PORTS;
    if (port < TS_TDM_DIRECTIONS) {
        return ts_format(arena, "link %s to %s", TS_TDM_NODE(grid, tile),
                         TS_TDM_NODE(grid, network->next[carrier]));
    }
    return ts_format(arena, "the %s port of %s", port == TS_TDM_EJECTION ? "ejection" : "injection",
                     TS_TDM_NODE(grid, tile));
}
