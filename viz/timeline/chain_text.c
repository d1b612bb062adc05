// The chain of waits, for a terminal.
#include "sim/base/sort.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "viz/timeline/chain.h"

enum {
    LISTED_SENDS = 10
};

static void add_share(ts_string_builder *text, uint32_t cycles, uint32_t whole, const char *what) {
    ts_append(text, "  %11s %5.1f%%  %s\n", TS_THOUSANDS(cycles), 100.0 * cycles / TS_MAX(whole, 1),
              what);
}

static void add_link(ts_string_builder *text, const ts_bars *bars, const ts_link *link) {
    const ts_trace_send *send = &bars->trace->sends[ts_bar_send(bars, link->held)];
    ts_append(text, "    cycle %s: tile %u sends %s words", TS_THOUSANDS(send->cycle), send->tile,
              TS_THOUSANDS((uint64_t)send->items * ts_item_words(send->width)));
    if (send->transfer != TS_NONE) {
        ts_append(text, " of transfer %u", send->transfer);
    }
    ts_append(text, ", after waiting for %s", ts_wait_text(link->wait));
    if (link->wait != TS_WAIT_START) {
        ts_append(text, " on tile %u", ts_bar_tile(bars, link->held));
    }
    ts_append(text, link->slack > 0 ? ", and a gap of %s\n" : "\n", TS_THOUSANDS(link->slack));
}

// Those that start longest after the send before them, in order of time.
static void add_longest_waits(ts_string_builder *text, const ts_chain *chain, const ts_bars *bars) {
    ts_keyed *order = TS_NEW_RAW(text->arena, ts_keyed, chain->count);
    bool *listed = TS_NEW(text->arena, bool, chain->count);
    uint32_t before = 0;
    for (uint32_t i = chain->count; i-- > 0;) {
        uint32_t start = bars->trace->sends[ts_bar_send(bars, chain->links[i].held)].cycle;
        order[i] = (ts_keyed){UINT32_MAX - (start - TS_MIN(start, before)), i};
        before = start;
    }
    ts_sort_keyed(text->arena, order, chain->count);
    for (uint32_t i = 0; i < TS_MIN(chain->count, LISTED_SENDS); i++) {
        listed[order[i].index] = true;
    }
    if (chain->count > LISTED_SENDS) {
        ts_append(text, "  The %d longest waits:\n", LISTED_SENDS);
    }
    for (uint32_t i = chain->count; i-- > 0;) {
        if (listed[i]) {
            add_link(text, bars, &chain->links[i]);
        }
    }
}

const char *ts_chain_text(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          const ts_trace *trace) {
    if (!ts_has_chain(machine, phase)) {
        return ts_format(arena, "phase %u: %s\n", phase->number, ts_no_chain_text);
    }
    ts_bars bars = ts_bars_build(arena, machine, trace);
    ts_chain chain = ts_chain_find(arena, machine, phase, &bars);
    if (chain.count == 0) {
        return ts_format(arena, "phase %u sends nothing, so nothing waits\n", phase->number);
    }
    ts_string_builder text = {.arena = arena};
    ts_append(&text, "phase %u: a chain of %s send%s sets the %s cycles of one iteration\n",
              phase->number, TS_THOUSANDS(chain.count), ts_plural(chain.count),
              TS_THOUSANDS(trace->cycles));
    for (uint32_t wait = 0; wait < TS_WAIT_COUNT; wait++) {
        if (chain.waits[wait] > 0) {
            add_share(&text, chain.waited[wait], trace->cycles,
                      ts_format(arena, "waiting for %s (%s send%s)", ts_wait_text((ts_wait)wait),
                                TS_THOUSANDS(chain.waits[wait]), ts_plural(chain.waits[wait])));
        }
    }
    add_share(&text, chain.gaps, trace->cycles, "gaps, in which the next send could have started");
    add_share(&text, chain.last_send, trace->cycles, "the last send, and its way");
    ts_append(&text, "  Tile %u has the most waits, %s.\n", chain.busiest_tile,
              TS_THOUSANDS(chain.busiest_waits));
    add_longest_waits(&text, &chain, &bars);
    return ts_built(&text);
}
