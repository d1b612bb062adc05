#include "sim/fabric/tdm/channels.h"

#include "sim/base/text.h"
#include "sim/fabric/tdm/table.h"

ts_tdm_guarantee ts_tdm_guarantee_of(const ts_tdm_table *table, const ts_tdm_channel *channel) {
    uint32_t header = TS_MIN(table->network.machine->tdm.header_phits, channel->phits);
    ts_tdm_guarantee sure = {.words = channel->packets * (channel->phits - header)};
    const ts_tdm_burst *bursts = &table->bursts.items[channel->first_burst];
    uint32_t first = TS_NONE;
    uint32_t last = 0;
    for (const ts_tdm_burst *burst = bursts; burst < bursts + channel->burst_count; burst++) {
        if (burst->first_packet != TS_NONE) {
            sure.slot_wait = first == TS_NONE ? 0 : TS_MAX(sure.slot_wait, burst->slot - last);
            sure.latency = TS_MAX(sure.latency, burst->latency);
            first = TS_MIN(first, burst->slot);
            last = burst->slot + (burst->count - 1) * channel->phits;
        }
    }
    sure.slot_wait = TS_MAX(sure.slot_wait, first + table->period - last);
    sure.worst_latency = sure.slot_wait - 1 + sure.latency + channel->phits;
    return sure;
}

const char *ts_tdm_channel_summary(ts_arena *arena, const ts_tdm_table *table) {
    const ts_grid *grid = &table->network.machine->grid;
    const ts_tdm_channel *slowest = NULL;
    uint32_t count = 0;
    uint32_t words[2] = {UINT32_MAX, 0}; // least and most
    uint32_t latency = 0;
    for (uint32_t i = 0; i < table->channels.count; i++) {
        const ts_tdm_channel *channel = &table->channels.items[i];
        if (channel->packets) {
            ts_tdm_guarantee sure = ts_tdm_guarantee_of(table, channel);
            count++;
            slowest = sure.worst_latency > latency ? channel : slowest;
            words[0] = TS_MIN(words[0], sure.words);
            words[1] = TS_MAX(words[1], sure.words);
            latency = TS_MAX(latency, sure.worst_latency);
        }
    }
    if (!slowest) {
        return NULL;
    }
    ts_string_builder text = {.arena = arena};
    ts_append(&text, "%s channel%s with a guaranteed bandwidth of %s", TS_THOUSANDS(count),
              ts_plural(count), TS_THOUSANDS(words[0]));
    if (words[1] > words[0]) {
        ts_append(&text, " to %s", TS_THOUSANDS(words[1]));
    }
    ts_append(&text, " word%s in a period of %s\n", ts_plural(words[1]),
              TS_THOUSANDS(table->period));
    ts_append(&text, "the worst-case latency of a packet is at most %s cycles, from %s to %s\n",
              TS_THOUSANDS(latency), TS_TDM_NODE(grid, slowest->source),
              TS_TDM_NODE(grid, slowest->tile));
    return ts_built(&text);
}

bool ts_tdm_write_channels(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_rows *rows, ts_csv_writer *csv, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_tdm_table table;
    bool decoded = ts_tdm_table_read(scratch, machine, phase, rows, &table, error);
    for (uint32_t i = 0; decoded && i < table.channels.count; i++) {
        const ts_tdm_channel *channel = &table.channels.items[i];
        if (channel->packets == 0) {
            continue;
        }
        ts_tdm_guarantee sure = ts_tdm_guarantee_of(&table, channel);
        ts_csv_put_number(csv, phase->number);
        ts_csv_put_number(csv, channel->source);
        ts_csv_put_number(csv, channel->tile);
        ts_csv_put_number(csv, table.period);
        ts_csv_put_number(csv, channel->packets);
        ts_csv_put_number(csv, channel->phits);
        ts_csv_put_real(csv, (double)sure.words / table.period, 8);
        ts_csv_put_number(csv, sure.slot_wait);
        ts_csv_put_number(csv, sure.latency);
        ts_csv_put_number(csv, sure.worst_latency);
        ts_csv_end_row(csv);
    }
    ts_arena_free(scratch);
    return decoded;
}
