// What a schedule is made of.
#ifndef TS_SCHED_PIECE_H
#define TS_SCHED_PIECE_H

#include "isa/machine.h"

// A part of a transfer, sent in one go to some of its receivers.
typedef struct {
    uint32_t transfer;
    uint32_t offset, words; // both in words
    ts_width width;
    uint32_t start; // the cycle in which its first item leaves; to the placer, the earliest one
    // Indices among the transfer's destinations, or 0 and NULL for all of them.
    uint32_t receiver_count;
    const uint32_t *receivers;
} ts_piece;

// Which widths a scheduler may use.
typedef enum {
    TS_WIDTHS_CAPTURED,
    TS_WIDTHS_ORDINARY,
    TS_WIDTHS_PAIRED, // for every transfer that can be paired
    TS_WIDTHS_AUTO,   // the policy's choice
} ts_widths;

TS_API const char *ts_widths_name(ts_widths widths);
TS_API bool ts_widths_parse(const char *name, ts_widths *widths);

#endif
