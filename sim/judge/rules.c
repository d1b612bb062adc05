#include "sim/judge/rules.h"

#include <assert.h>
#include <stdio.h>

static const struct {
    const char *name;
    ts_status status;
} table[] = {
#define X(name, ...) [TS_RULE_##name] = {__VA_ARGS__},
    TS_RULES(X)
#undef X
};

#define X(name, text, status) text " "
static_assert(sizeof(TS_RULES(X)) <= TS_RULE_SET_TEXT, "the names of all rules fit");
#undef X
static_assert(TS_RULE_COUNT <= 64, "a set of rules fits in one word");

const char *ts_status_name(ts_status status) {
    switch (status) {
    case TS_PASS:
        return "pass";
    case TS_UNTESTED:
        return "untested";
    case TS_FAILED:
        return "fail";
    }
    return "";
}

const char *ts_rule_name(ts_rule rule) {
    return table[rule].name;
}

ts_status ts_rule_status(ts_rule rule) {
    return table[rule].status;
}

ts_status ts_rule_set_status(ts_rule_set rules) {
    ts_status status = TS_PASS;
    for (uint32_t rule = 0; rule < TS_RULE_COUNT; rule++) {
        if (rules & ts_rule_bit(rule) && table[rule].status > status) {
            status = table[rule].status;
        }
    }
    return status;
}

const char *ts_rule_set_text(ts_rule_set rules, char text[TS_RULE_SET_TEXT]) {
    int length = 0;
    text[0] = '\0';
    for (uint32_t rule = 0; rule < TS_RULE_COUNT; rule++) {
        if (rules & ts_rule_bit(rule)) {
            length += snprintf(text + length, (size_t)(TS_RULE_SET_TEXT - length), "%s%s",
                               length ? " " : "", table[rule].name);
        }
    }
    return text;
}
