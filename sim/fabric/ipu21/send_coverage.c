// The rules on who takes a send's items: unreceived-item and lone-loopback.
#include "sim/base/sort.h"
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"

// How far the takes so far reach into a send.
typedef struct {
    uint32_t send;
    uint32_t judged, by_sender, by_other;
} coverage;

static void report(ts_engine *engine, ts_rule rule, uint32_t send, ts_part items,
                   const char *cause) {
    const ts_read *read = ts_send_at(engine, send);
    uint32_t count = items.end - items.first;
    ts_fault *fault =
        ts_report(&engine->judge->log, rule, ts_always(read->tile, read->cycle + items.first),
                  "%u item%s %s", count, count == 1 ? " is" : "s are", cause);
    ts_blame_send(engine->judge, fault, send, items.first << read->pace);
}

// Judges the items before `end`, which no later take can cover.
static void judge_until(ts_engine *engine, coverage *covered, uint32_t end) {
    uint32_t first = TS_MAX(covered->judged, covered->by_other);
    uint32_t lone_end = TS_MIN(covered->by_sender, end);
    if (first < lone_end) {
        report(engine, TS_RULE_LONE_LOOPBACK, covered->send, (ts_part){first, lone_end},
               "received by the sender and by no other tile");
        first = lone_end;
    }
    if (first < end) {
        report(engine, TS_RULE_UNRECEIVED_ITEM, covered->send, (ts_part){first, end},
               "sent that no tile receives");
    }
    covered->judged = end;
}

static void add_take(ts_engine *engine, coverage *covered, const ts_take *take) {
    judge_until(engine, covered, take->first);
    if (take->by_other) {
        covered->by_other = TS_MAX(covered->by_other, take->end);
    }
    if (take->by_sender) {
        covered->by_sender = TS_MAX(covered->by_sender, take->end);
    }
    if (take->by_sender && ts_send_at(engine, take->send)->directions != TS_SCTL_DIRECTIONS) {
        report(engine, TS_RULE_LONE_LOOPBACK, take->send, (ts_part){take->first, take->end},
               "received by the sender, but not sent in both directions");
    }
}

void ts_check_send_coverage(ts_engine *engine) {
    const ts_take *takes = engine->takes.items;
    uint32_t count = engine->takes.count;
    ts_keyed *order = TS_NEW_RAW(engine->arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){(uint64_t)takes[i].send << 32 | takes[i].first, i};
    }
    ts_sort_keyed(engine->arena, order, count);
    uint32_t next = 0;
    for (uint32_t send = 0; send < engine->judge->sent.reads.count; send++) {
        bool whole = engine->taken_whole[send];
        coverage covered = {.send = send, .by_other = whole ? TS_FOREVER : 0};
        for (; next < count && order[next].key >> 32 == send; next++) {
            add_take(engine, &covered, &takes[order[next].index]);
        }
        if (!whole) {
            judge_until(engine, &covered, ts_send_items(ts_send_at(engine, send)));
        }
    }
}
