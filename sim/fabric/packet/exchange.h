// One phase on a packet network, for the files of this folder: the decoded rows, and what became of
// their messages.
#ifndef TS_SIM_FABRIC_PACKET_EXCHANGE_H
#define TS_SIM_FABRIC_PACKET_EXCHANGE_H

#include "isa/packet/instruction.h"
#include "sim/base/random.h"
#include "sim/base/sort.h"
#include "sim/fabric/fabric.h"
#include "sim/fabric/packet/network/monitor.h"

// The Wormhole's memories, as the network numbers them. The DRAM channels come first.
enum {
    TS_FIRST_TILE_MEMORY = TS_DRAM_CHANNELS,                         // by tile
    TS_FIRST_MEMORY_PORT = TS_FIRST_TILE_MEMORY + TS_WORMHOLE_TILES, // by router: its way into that
    TS_WORMHOLE_MEMORIES = TS_FIRST_MEMORY_PORT + 2 * TS_WORMHOLE_TILES,
};

// An instruction of a row. A message is one that puts packets on the network.
typedef struct {
    ts_packet_instruction instruction;
    uint32_t tile, word;                   // where it stands
    uint32_t packets;                      // that its words are cut into; 0 if it is no message
    uint32_t first_receipt, receipt_count; // by rising tile
    uint32_t first_time;                   // in `times`: when each packet's head left
    uint32_t end;                          // the cycle after its last tail left; 0 before that
    uint32_t read;                         // its index among the judge's reads, or TS_NONE
    const uint32_t *patch;                 // its source address in each iteration, or NULL
} ts_command;

// A message at one of its receivers.
typedef struct {
    uint32_t command, tile;
    uint32_t missing;    // packets
    uint32_t first_time; // in `times`: when each packet's tail came
    uint32_t end;        // the cycle after the last
} ts_receipt;

typedef struct {
    uint32_t next, end; // commands
    uint32_t cycle;     // that the row has reached, which may be ahead of the network's
    uint32_t finish;    // the cycle after the last word or acknowledgement for its commands came
} ts_row_state;

// Sums over the packets that have arrived.
typedef struct {
    uint64_t packets;
    uint64_t queueing, unloaded, contention;
    uint32_t slowest; // from sent to arrived
} ts_latency_sums;

typedef struct {
    ts_simulation *simulation;
    ts_arena *arena;
    const ts_machine *machine;
    TS_VECTOR(ts_command) commands; // row after row
    TS_VECTOR(ts_receipt) receipts;
    uint32_t *times;
    uint64_t time_count;
    ts_row_state *rows;

    // The receipts in the order in which waits count them, keyed by ts_wait_key. At the first of
    // each key, `counted` says how many the row has already seen come. NULL if no row waits.
    ts_keyed *awaited;
    uint32_t *counted;

    ts_network *network;
    ts_monitor *monitor; // NULL unless there are to be remarks or a trace
    ts_latency_sums latency;
    TS_VECTOR(ts_trace_packet) listed; // until the trace is made, `send` is a command
    TS_VECTOR(ts_hop) hops;
} ts_exchange;

// The tile whose memory a message's words come from.
static inline uint32_t ts_command_source(const ts_command *command) {
    return command->instruction.op == TS_PACKET_READ ? command->instruction.tile : command->tile;
}

// `from` is a tile, or TS_NONE for the receiver's own reads.
static inline uint64_t ts_wait_key(uint32_t receiver, uint32_t from) {
    return (uint64_t)receiver << 32 | from;
}

// decode.c. Reports bad instructions and patches.
bool ts_exchange_decode(ts_exchange *exchange, ts_error *error);
void ts_list_packet_row(ts_arena *arena, const ts_machine *machine, const ts_row *row,
                        uint32_t tile, uint32_t iteration, ts_row_listing *listing);

// A packet's `tag` is its command, and its `part` is its number in the message. A response or an
// acknowledgement has those of its request, with this flag in `part`.
enum {
    TS_ANSWER = 1 << 30
};

// A read's words are in its answers, and a send's in its own packets.
static inline bool ts_has_words(const ts_command *command, const ts_packet *packet) {
    return ts_moves_words(command->instruction.op) &&
           (command->instruction.op == TS_PACKET_READ) == ((packet->part & TS_ANSWER) != 0);
}

// packets.c. The first completes a packet that has its tag and part, and the second is the network
// client's `branch`. A rate is in bytes in 100 cycles.
void ts_fill_packet(const ts_exchange *exchange, uint32_t router, ts_packet *packet);
bool ts_start_branch(const ts_exchange *exchange, uint32_t router, uint32_t port,
                     ts_packet *branch);
uint32_t ts_data_flits(const ts_packet_settings *settings, const ts_command *command,
                       const ts_packet *packet);
uint32_t ts_flit_ticks(const ts_packet_settings *settings, uint32_t rate);

// interfaces.c. Runs the rows and the network until nothing moves.
bool ts_exchange_run(ts_exchange *exchange, ts_error *error);

// waits.c. Whether a row can pass the wait that it is at. Its cycle then moves on to the wait's
// end.
bool ts_wait_is_over(ts_exchange *exchange, const ts_command *wait);
void ts_report_deadlock(ts_exchange *exchange); // if there is one

// report.c
void ts_note_arrival(ts_exchange *exchange, const ts_packet *packet, ts_trace_packet about);
const char *ts_exchange_remarks(const ts_exchange *exchange, ts_arena *arena, uint32_t cycles);
const ts_network_trace *ts_exchange_trace(const ts_exchange *exchange, ts_arena *arena,
                                          uint32_t cycles);

#endif
