#include "sim/io/selection.h"

#include "sim/io/number.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

// The first range that ends at the number or later.
static uint32_t find_range(const ts_selection *selection, uint32_t number) {
    uint32_t low = 0;
    for (uint32_t high = selection->ranges.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (selection->ranges.items[middle].last < number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool ts_selection_has(const ts_selection *selection, uint32_t number) {
    uint32_t at = find_range(selection, number);
    return ts_selection_is_all(selection) ||
           (at < selection->ranges.count && selection->ranges.items[at].first <= number);
}

void ts_selection_add(ts_arena *arena, ts_selection *selection, uint32_t first, uint32_t last) {
    assert(first <= last);
    uint32_t count = selection->ranges.count;
    TS_RESERVE(arena, &selection->ranges, count + 1);
    ts_range *ranges = selection->ranges.items;
    ts_range joined = {first, last};
    uint32_t at = find_range(selection, first ? first - 1 : 0);
    uint32_t end = at;
    for (; end < count && ranges[end].first <= (uint64_t)last + 1; end++) {
        joined.first = TS_MIN(joined.first, ranges[end].first);
        joined.last = TS_MAX(joined.last, ranges[end].last);
    }
    memmove(&ranges[at + 1], &ranges[end], (count - end) * sizeof *ranges);
    ranges[at] = joined;
    selection->ranges.count = at + 1 + (count - end);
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
    return ts_parse_whole((ts_bytes){start, (size_t)(end - start)}, false, 0, TS_NONE - 1, number,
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
    ts_selection_add(arena, selection, (uint32_t)first, (uint32_t)last);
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
    size_t capacity = selection->ranges.count * sizeof ",4294967295-4294967295" + 1;
    char *text = TS_NEW(arena, char, capacity);
    size_t used = 0;
    for (uint32_t i = 0; i < selection->ranges.count; i++) {
        ts_range range = selection->ranges.items[i];
        used += (size_t)snprintf(text + used, capacity - used, "%s%u", i ? "," : "", range.first);
        if (range.last > range.first) {
            used += (size_t)snprintf(text + used, capacity - used, "-%u", range.last);
        }
    }
    return text;
}
