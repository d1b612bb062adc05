// The plain twin of several chips and their host. It reads the rows' bits itself, steps the links
// through every cycle, moves every word, and leaves each exchange to the IPU21's twin. It is meant
// to be read beside docs/chips.md, and suits small phases only.
#ifndef TESTS_CHIPS_TWIN_H
#define TESTS_CHIPS_TWIN_H

#include "tests/twin/twin.h"

typedef struct {
    bool right;
    uint32_t cycles;
    uint64_t link_words, host_words;
} chips_twin_verdict;

// The phase names the host as TS_HOST, as a file does. The rows' headers and the lengths of their
// entries must be sound, and host_bytes must be 1, 2 or 4.
chips_twin_verdict chips_twin_replay(ts_arena *arena, const ts_machine *machine,
                                     const ts_phase *phase, const ts_rows *rows);

#endif
