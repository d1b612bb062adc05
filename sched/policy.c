#include "sched/policy.h"

#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/search/search.h"
#include "sim/base/text.h"
#include "sim/base/vector.h"
#include "sim/io/number.h"

#include <assert.h>
#include <string.h>

typedef struct {
    const char *name, *family;
    ts_plugin plugin;
} built_in;

static const built_in built_ins[] = {
#define X(name, family, function) {name, family, {function, NULL}},
    TS_POLICIES(X)
#undef X
        {"best", "best", {NULL, NULL}},
    {"rotated", "packet", {NULL, NULL}},
    {"farthest-first", "packet", {NULL, NULL}},
};

#define STANDARD_WAVES(name) \
    name "-64", name "-128", name "-256", name "-512", name "-1024", name "-4096", name "-16384"

const char *ts_standard_policy(uint32_t index) {
    static const char *const in_waves[] = {STANDARD_WAVES("stream"), STANDARD_WAVES("balanced")};
    const uint32_t by_priority = TS_STANDARD_POLICIES - TS_COUNT(in_waves);
    assert(index < TS_STANDARD_POLICIES);
    return index < by_priority ? built_ins[index].name : in_waves[index - by_priority];
}

static bool takes_number(const built_in *policy) {
    return policy->name[strlen(policy->name) - 1] == '-';
}

static bool unknown_policy(ts_arena *arena, const char *name, ts_error *error) {
    const char *number = name + strcspn(name, "0123456789");
    const char *known = "";
    ts_nearest nearest = {.typed = name};
    for (const built_in *policy = built_ins; policy < built_ins + TS_COUNT(built_ins); policy++) {
        bool numbered = takes_number(policy);
        const char *ending = *number ? number : "1024";
        ts_nearest_offer(&nearest, ts_format(arena, "%s%s", policy->name, numbered ? ending : ""));
        known = ts_format(arena, "%s%s%s%s", known, *known ? ", " : "", policy->name,
                          numbered ? "N" : "");
    }
    if (nearest.best) {
        return TS_FAIL(error, "there is no policy '%s'; did you mean '%s'?", name, nearest.best);
    }
    return TS_FAIL(error, "there is no policy '%s'; there are %s", name, known);
}

static bool set_wave_words(ts_arena *arena, const char *stem, const char *number, ts_policy *policy,
                           ts_error *error) {
    uint64_t words = 0;
    if (!ts_parse_whole(ts_bytes_of(number), false, 1, UINT32_MAX, &words, error)) {
        return TS_FAIL_AT(error, "policy '%s%s' needs the words in a wave, as in %s1024", stem,
                          number, stem);
    }
    policy->wave_words = (uint32_t)words;
    policy->name = ts_format(arena, "%s%u", stem, policy->wave_words);
    return true;
}

bool ts_policy_find(ts_arena *arena, const char *name, ts_policy *policy, ts_error *error) {
    for (const built_in *entry = built_ins; entry < built_ins + TS_COUNT(built_ins); entry++) {
        size_t length = strlen(entry->name);
        if (strncmp(name, entry->name, length) != 0 || (name[length] && !takes_number(entry))) {
            continue;
        }
        *policy =
            (ts_policy){.name = entry->name, .family = entry->family, .plugin = &entry->plugin};
        if (strcmp(entry->family, "best") == 0) {
            policy->widths = TS_WIDTHS_AUTO;
            policy->effort = TS_DEFAULT_EFFORT;
        }
        return !takes_number(entry) ||
               set_wave_words(arena, entry->name, name + length, policy, error);
    }
    return unknown_policy(arena, name, error);
}
