// The rules that rows are judged by, listed once. docs/rules.md says when each is broken.
#ifndef TS_SIM_JUDGE_RULES_H
#define TS_SIM_JUDGE_RULES_H

#include "isa/api.h"

// In rising order of gravity.
typedef enum {
    TS_PASS,
    TS_UNTESTED, // well defined in the model, but not known to work on a chip
    TS_FAILED,
} ts_status;

// X(NAME, text, the status that breaking it gives)
// Programs hold these numbers, so new rules go at the end.
#define TS_RULES(X)                                                \
    X(WRONG_PAYLOAD, "wrong-payload", TS_FAILED)                   \
    X(STRAY_WRITE, "stray-write", TS_FAILED)                       \
    X(ELEMENT_CONFLICT, "element-conflict", TS_FAILED)             \
    X(LANE_CONFLICT, "lane-conflict", TS_FAILED)                   \
    X(FORMAT_MISMATCH, "format-mismatch", TS_FAILED)               \
    X(MERGED_PAIRED_CONTROL, "merged-paired-control", TS_FAILED)   \
    X(SENDPICP_ALIGNMENT, "sendpicp-alignment", TS_FAILED)         \
    X(LONE_LOOPBACK, "lone-loopback", TS_FAILED)                   \
    X(BAD_SOURCE, "bad-source", TS_FAILED)                         \
    X(OPEN_MUX, "open-mux", TS_FAILED)                             \
    X(EARLY_RETURN, "early-return", TS_FAILED)                     \
    X(ADDRESS_RANGE, "address-range", TS_FAILED)                   \
    X(BAD_INSTRUCTION, "bad-instruction", TS_FAILED)               \
    X(BAD_PATCH, "bad-patch", TS_FAILED)                           \
    X(ROW_STORAGE, "row-storage", TS_FAILED)                       \
    X(IDLE_SELECT, "idle-select", TS_UNTESTED)                     \
    X(CONTROL_AT_SEND_START, "control-at-send-start", TS_UNTESTED) \
    X(BROKEN_STREAM, "broken-stream", TS_UNTESTED)                 \
    X(PAIR_TURNAROUND, "pair-turnaround", TS_UNTESTED)             \
    X(EARLY_POINTER, "early-pointer", TS_UNTESTED)                 \
    X(UNRECEIVED_ITEM, "unreceived-item", TS_UNTESTED)             \
    X(SAMPLE_MISMATCH, "sample-mismatch", TS_FAILED)               \
    X(UNENCODABLE, "unencodable", TS_FAILED)                       \
    X(ROW_BUDGET, "row-budget", TS_FAILED)                         \
    X(UNPROVEN_PATTERN, "unproven-pattern", TS_UNTESTED)           \
    X(SLOT_COLLISION, "slot-collision", TS_FAILED)                 \
    X(WRONG_ROUTE, "wrong-route", TS_FAILED)                       \
    X(MISSING_PACKET, "missing-packet", TS_FAILED)                 \
    X(EARLY_FORWARD, "early-forward", TS_FAILED)                   \
    X(DEADLOCK, "deadlock", TS_FAILED)                             \
    X(BAD_LINK_LIST, "bad-link-list", TS_FAILED)                   \
    X(STREAM_ORDER, "stream-order", TS_FAILED)                     \
    X(EARLY_START, "early-start", TS_FAILED)

typedef enum {
#define X(name, ...) TS_RULE_##name,
    TS_RULES(X)
#undef X
} ts_rule;

enum {
#define X(...) +1 // NOLINT(bugprone-macro-parentheses): a term of a sum
    TS_RULE_COUNT = 0 TS_RULES(X),
#undef X
    TS_RULE_SET_TEXT = 1024, // bytes that hold the names of all rules
};

// A bit for each rule.
typedef uint64_t ts_rule_set;

static inline ts_rule_set ts_rule_bit(ts_rule rule) {
    return (ts_rule_set)1 << rule;
}

TS_API const char *ts_status_name(ts_status status); // "pass", "untested" or "fail"
TS_API const char *ts_rule_name(ts_rule rule);
TS_API ts_status ts_rule_status(ts_rule rule);

// The gravest status among the rules.
TS_API ts_status ts_rule_set_status(ts_rule_set rules);

// Writes the rules' names, separated by spaces, and returns `text`.
TS_API const char *ts_rule_set_text(ts_rule_set rules, char text[TS_RULE_SET_TEXT]);

#endif
