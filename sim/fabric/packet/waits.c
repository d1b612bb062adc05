// A row's waits for messages, and what to say when one never ends.
#include "sim/base/search.h"
#include "sim/base/text.h"
#include "sim/fabric/packet/exchange.h"

enum {
    MOST_NAMED = 16 // of the tiles in a circle
};

static void index_receipts(ts_exchange *exchange) {
    uint32_t count = exchange->receipts.count;
    exchange->awaited = TS_NEW_RAW(exchange->arena, ts_keyed, count);
    exchange->counted = TS_NEW(exchange->arena, uint32_t, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const ts_receipt *receipt = &exchange->receipts.items[i];
        const ts_command *command = &exchange->commands.items[receipt->command];
        uint32_t from = command->instruction.op == TS_PACKET_READ ? TS_NONE : command->tile;
        exchange->awaited[i] = (ts_keyed){ts_wait_key(receipt->tile, from), i};
    }
    ts_sort_keyed(exchange->arena, exchange->awaited, count);
}

// The messages that a wait counts, as indices into `awaited`.
static ts_part counted_by(const ts_exchange *exchange, const ts_command *wait) {
    const ts_packet_instruction *instruction = &wait->instruction;
    uint64_t key =
        ts_wait_key(wait->tile, instruction->op == TS_PACKET_WAIT ? instruction->tile : TS_NONE);
    uint32_t count = exchange->receipts.count;
    ts_part part = {0};
    TS_FIRST_WHERE(part.first, 0, count, exchange->awaited[part.first].key >= key);
    TS_FIRST_WHERE(part.end, part.first, count, exchange->awaited[part.end].key > key);
    return part;
}

bool ts_wait_is_over(ts_exchange *exchange, const ts_command *wait) {
    if (!exchange->awaited) {
        index_receipts(exchange);
    }
    ts_part messages = counted_by(exchange, wait);
    if (wait->instruction.count > messages.end - messages.first) {
        return false;
    }
    ts_row_state *row = &exchange->rows[wait->tile];
    for (uint32_t *seen = &exchange->counted[messages.first]; *seen < wait->instruction.count;
         ++*seen) {
        const ts_receipt *receipt =
            &exchange->receipts.items[exchange->awaited[messages.first + *seen].index];
        if (receipt->missing) {
            return false;
        }
        row->cycle = TS_MAX(row->cycle, receipt->end);
    }
    return true;
}

// The wait at which a tile's row is stuck, or NULL.
static const ts_command *stuck_at(const ts_exchange *exchange, uint32_t tile) {
    const ts_row_state *row = &exchange->rows[tile];
    return row->next < row->end ? &exchange->commands.items[row->next] : NULL;
}

// How many of the messages that a wait asks for no row has.
static uint32_t never_sent(const ts_exchange *exchange, const ts_command *wait) {
    ts_part messages = counted_by(exchange, wait);
    return wait->instruction.count - TS_MIN(wait->instruction.count, messages.end - messages.first);
}

static void report(ts_exchange *exchange, uint32_t tile, uint32_t cycle, const ts_command *wait,
                   const char *cause) {
    ts_fault *fault = ts_report(&exchange->simulation->judge->log, TS_RULE_DEADLOCK,
                                ts_always(tile, cycle), "%s", cause);
    if (fault && wait) {
        fault->word = wait->word;
    }
}

// A wait for reads that are issued always ends, so one that is stuck is before its reads.
static uint32_t awaited_tile(const ts_command *wait) {
    return wait->instruction.op == TS_PACKET_WAIT ? wait->instruction.tile : wait->tile;
}

static void report_circle(ts_exchange *exchange, uint32_t first) {
    ts_string_builder text = {.arena = exchange->arena};
    ts_append(&text, "rows wait for each other in a circle: tile %u waits for", first);
    uint32_t count = 0;
    for (uint32_t tile = first; (tile = awaited_tile(stuck_at(exchange, tile))) != first;) {
        if (++count < MOST_NAMED) {
            ts_append(&text, " tile %u, which waits for", tile);
        }
    }
    if (count >= MOST_NAMED) {
        ts_append(&text, " %u more in turn, and the last of those for", count + 1 - MOST_NAMED);
    }
    ts_append(&text, " tile %u", first);
    report(exchange, first, exchange->rows[first].cycle, stuck_at(exchange, first),
           ts_built(&text));
}

// Reports the end of each chain of waits once.
static void report_stuck_rows(ts_exchange *exchange) {
    uint32_t tiles = exchange->simulation->judge->tile_count;
    uint32_t *walks = TS_NEW(exchange->arena, uint32_t, tiles); // by tile: where its walk began + 1
    for (uint32_t start = 0; start < tiles; start++) {
        const ts_command *wait = NULL;
        for (uint32_t tile = start; !walks[tile] && (wait = stuck_at(exchange, tile));) {
            walks[tile] = start + 1;
            uint32_t lacking = never_sent(exchange, wait);
            if (lacking) {
                uint32_t count = wait->instruction.count;
                report(exchange, tile, exchange->rows[tile].cycle, wait,
                       ts_format(
                           exchange->arena,
                           "the row waits for %u %s%s, but the row of tile %u has only %u for it",
                           count, wait->instruction.op == TS_PACKET_WAIT ? "message" : "read",
                           ts_plural(count), awaited_tile(wait), count - lacking));
                break;
            }
            tile = awaited_tile(wait);
            if (walks[tile] == start + 1) {
                report_circle(exchange, tile);
            }
        }
    }
}

void ts_report_deadlock(ts_exchange *exchange) {
    ts_string_builder text = {.arena = exchange->arena};
    uint32_t tile = 0;
    if (ts_network_deadlock(exchange->network, &text, &tile)) {
        // The circle may pass only routers whose tiles the capture does not use.
        report(exchange, tile < exchange->simulation->judge->tile_count ? tile : TS_NONE,
               ts_network_now(exchange->network), NULL, ts_built(&text));
    } else {
        report_stuck_rows(exchange);
    }
}
