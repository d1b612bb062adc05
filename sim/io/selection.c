#include "sim/io/selection.h"

#include "sim/base/search.h"
#include "sim/base/string_builder.h"
#include "sim/io/number.h"

#include <assert.h>
#include <string.h>

// The first range that ends at the number or later.
static uint32_t find_range(const ts_selection *selection, uint32_t number) {
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, selection->ranges.count, selection->ranges.items[at].last >= number);
    return at;
}

bool ts_selection_has(const ts_selection *selection, uint32_t number) {
    uint32_t at = find_range(selection, number);
    return ts_selection_is_all(selection) ||
           (at < selection->ranges.count && selection->ranges.items[at].first <= number);
}

// Joins the range with those that it overlaps, and if `gap` is 1 also with those that it touches.
static void add_range(ts_arena *arena, ts_selection *selection, uint32_t first, uint32_t last,
                      uint32_t gap) {
    assert(first <= last);
    uint32_t count = selection->ranges.count;
    TS_RESERVE(arena, &selection->ranges, count + 1);
    ts_range *ranges = selection->ranges.items;
    ts_range joined = {first, last};
    uint32_t at = find_range(selection, first ? first - gap : 0);
    uint32_t end = at;
    for (; end < count && ranges[end].first <= (uint64_t)last + gap; end++) {
        joined.first = TS_MIN(joined.first, ranges[end].first);
        joined.last = TS_MAX(joined.last, ranges[end].last);
    }
    memmove(&ranges[at + 1], &ranges[end], (count - end) * sizeof *ranges);
    ranges[at] = joined;
    selection->ranges.count = at + 1 + (count - end);
}

void ts_selection_add(ts_arena *arena, ts_selection *selection, uint32_t first, uint32_t last) {
    add_range(arena, selection, first, last, 1);
}

static bool parse_end(const char *start, const char *end, uint64_t *number, ts_error *error) {
    while (start < end && *start == ' ') {
        start++;
    }
    while (start < end && end[-1] == ' ') {
        end--;
    }
    if (start == end) {
        return TS_FAIL(error, "a number is missing; write a list such as 3,7,9-12");
    }
    return ts_parse_identifier((ts_bytes){start, (size_t)(end - start)}, false, TS_NONE - 1, number,
                               error);
}

static bool parse_range(ts_arena *arena, ts_selection *selection, const char *start, size_t size,
                        ts_error *error) {
    const char *end = start + size;
    const char *dash = size ? memchr(start + 1, '-', size - 1) : NULL; // not a minus sign
    uint64_t first = 0;
    uint64_t last = 0;
    if (!parse_end(start, dash ? dash : end, &first, error) ||
        !parse_end(dash ? dash + 1 : start, end, &last, error)) {
        return false;
    }
    if (first > last) {
        return TS_FAIL(error, "the range %s runs backwards",
                       ts_excerpt_of((ts_bytes){start, size}).text);
    }
    // "3,4" asks for both, and "3-4" only for those that exist.
    add_range(arena, selection, (uint32_t)first, (uint32_t)last, 0);
    return true;
}

bool ts_selection_parse(ts_arena *arena, ts_selection *selection, const char *list,
                        ts_error *error) {
    for (;;) {
        size_t size = strcspn(list, ",");
        if (!parse_range(arena, selection, list, size, error)) {
            return false;
        }
        if (!list[size]) {
            return true;
        }
        list += size + 1;
    }
}

const char *ts_selection_text(ts_arena *arena, const ts_selection *selection) {
    ts_string_builder text = {.arena = arena};
    const ts_range *ranges = selection->ranges.items;
    for (uint32_t i = 0; i < selection->ranges.count; i++) {
        uint32_t first = ranges[i].first;
        ts_append(&text, "%s%u", i ? "," : "", first);
        while (i + 1 < selection->ranges.count && ranges[i + 1].first == ranges[i].last + 1) {
            i++;
        }
        if (ranges[i].last > first) {
            ts_append(&text, "-%u", ranges[i].last);
        }
    }
    return ts_built(&text);
}

bool ts_selection_check_phases(ts_arena *arena, const ts_selection *wanted,
                               const ts_selection *present, ts_error *error) {
    for (uint32_t i = 0; i < wanted->ranges.count; i++) {
        ts_range range = wanted->ranges.items[i];
        uint32_t at = find_range(present, range.first);
        if (at < present->ranges.count && present->ranges.items[at].first <= range.last) {
            continue;
        }
        bool several = present->ranges.count != 1 ||
                       present->ranges.items[0].last > present->ranges.items[0].first;
        return TS_FAIL(error, "there is no phase %s; the file has %s %s",
                       range.first == range.last
                           ? ts_format(arena, "%u", range.first)
                           : ts_format(arena, "from %u to %u", range.first, range.last),
                       several ? "phases" : "only phase",
                       ts_excerpt_of(ts_bytes_of(ts_selection_text(arena, present))).text);
    }
    return true;
}

ts_selection ts_selection_of(ts_arena *arena, ts_keyed *numbers, uint32_t count) {
    ts_sort_keyed(arena, numbers, count);
    ts_selection selection = {0};
    for (uint32_t i = 0; i < count; i++) {
        ts_selection_add(arena, &selection, (uint32_t)numbers[i].key, (uint32_t)numbers[i].key);
    }
    return selection;
}
