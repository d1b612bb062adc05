// What the tiles did in one iteration, as runs of items.
//
// Each list is sorted by tile and then by cycle, and comes with an index: tile t's sends are
// sends[first_send[t]] up to sends[first_send[t + 1]]. On the IPU21 a run takes one cycle
// for each item. One tile's sends never overlap in time there, nor do its lends, and its writes do
// only under format-mismatch. On other fabrics an item is a word, and runs may pause and overlap.
#ifndef TS_SIM_FABRIC_TRACE_H
#define TS_SIM_FABRIC_TRACE_H

#include "isa/ipu21/instruction.h"
#include "isa/machine.h"

// Items read from consecutive addresses: a `send` and the instructions that continue its stream.
typedef struct {
    uint32_t tile, cycle, items;
    uint32_t address;    // of the first item; it may lie outside memory in failing rows
    uint32_t word;       // its first instruction, as an index into the tile's row
    uint32_t transfer;   // that of its first write, or TS_NONE
    uint32_t receivers;  // different tiles that take any of it; more than 1 is a multicast
    uint32_t first_link; // its writes are those that links[first_link] onwards name
    uint32_t link_count;
    ts_width width;
    uint32_t directions; // 1, 2 or 3
    uint32_t end;        // the cycle after its last item
} ts_trace_send;

// Items of one send and one transfer, written to consecutive addresses.
typedef struct {
    uint32_t tile, cycle, items;
    uint32_t address;    // TS_NONE if the pointer was unset
    uint32_t send;       // index into sends
    uint32_t send_cycle; // in which the first of these items left
    uint32_t transfer;   // index in the phase, or TS_NONE if no transfer writes there
    ts_width width;
    uint32_t end; // the cycle after its last item
} ts_trace_write;

// The tile's lane is borrowed by its partner's paired send.
typedef struct {
    uint32_t tile, cycle, items;
    uint32_t send;
} ts_trace_lend;

typedef struct {
    uint32_t tile, cycle; // in which it acts
    uint32_t word;        // its instruction, as an index into the tile's row
    ts_control_kind kind;
    // Mux and pair mux: the logical source, or TS_NONE for none (or no such tile). Pointer: the
    // byte address, with the incoming base. Format: 0, 1 or 2.
    uint32_t value;
} ts_trace_control;

typedef struct ts_trace {
    uint32_t iteration;
    uint32_t tile_count;        // the capture's, or more if tiles beyond it have rows
    uint32_t cycles;            // of the longest row; writes of failing rows may fall later
    const uint32_t *row_cycles; // by tile

    uint32_t send_count, write_count, lend_count, control_count;
    const ts_trace_send *sends;
    const ts_trace_write *writes;
    const ts_trace_lend *lends;
    const ts_trace_control *controls;
    const uint32_t *first_send, *first_write, *first_lend, *first_control; // tile_count + 1 each

    const uint32_t *links; // write_count indices into writes, send after send

    const struct ts_network_trace *network; // NULL on one IPU21; see sim/fabric/network_trace.h
} ts_trace;

#endif
