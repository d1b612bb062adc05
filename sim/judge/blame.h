// Completes faults with their instruction, their other end and their transfer. Rows do not say
// which transfer a send serves, so that is found by address. Each `fault` may be NULL.
#ifndef TS_SIM_JUDGE_BLAME_H
#define TS_SIM_JUDGE_BLAME_H

#include "sim/judge/judge.h"

void ts_blame_word(ts_fault *fault, uint32_t word);
void ts_blame_tile(ts_fault *fault, uint32_t other_tile, int64_t other_cycle);
void ts_blame_memory(ts_fault *fault, uint32_t address, uint32_t words);

// The fault concerns a send from this word on. If it is on another tile, the send is its other end.
void ts_blame_send(ts_judge *judge, ts_fault *fault, uint32_t send, uint32_t offset);

// A transfer that reads the word in that iteration, by preference one to the tile; or TS_NONE.
uint32_t ts_transfer_reading(ts_judge *judge, ts_origin word, uint32_t iteration, uint32_t tile);

// Says how a fault's actual origin relates to its transfer and expected origin (relation.c).
void ts_blame_relation(ts_judge *judge, ts_fault *fault);

// The send that most likely was to carry a word of a transfer, with that word's offset in it. Its
// read is TS_NONE if no send reads the word.
ts_slice ts_send_meant_for(ts_judge *judge, uint32_t transfer, uint32_t offset);

#endif
