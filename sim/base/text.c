#include "sim/base/text.h"

#include "sim/base/vector.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 64
};

ts_digits ts_thousands(uint64_t number) {
    char plain[24];
    int length = snprintf(plain, sizeof plain, "%" PRIu64, number);
    ts_digits digits = {{0}};
    char *out = digits.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = plain[i];
    }
    return digits;
}

size_t ts_utf8_size(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t size = (size_t)__builtin_clz(~((uint32_t)bytes[0] << 24));
    if (size < 2 || size > 4) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least[size] && code <= 0x10ffff && !surrogate ? size : 0;
}

// What stands for the character at the start of the text, or NULL if it can stay.
static const char *entity_for(const char *text) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    const char *found = strchr(special, *text);
    if (found) {
        return entities[found - special];
    }
    bool control = (unsigned char)*text < ' ' && *text != '\t' && *text != '\n';
    bool noncharacter =
        strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0;
    return control || noncharacter || ts_utf8_size(text) == 0 ? "\xef\xbf\xbd" : NULL;
}

const char *ts_markup(ts_arena *arena, const char *text) {
    char *markup = ts_alloc(arena, strlen(text) + 1, sizeof "&quot;");
    for (char *out = markup; *text;) {
        const char *entity = entity_for(text);
        size_t size = TS_MAX(ts_utf8_size(text), 1);
        out = entity ? stpcpy(out, entity) : stpncpy(out, text, size);
        text += size;
    }
    return markup;
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Letters added, dropped, changed or swapped with their neighbour, whatever their case.
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
    uint32_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (uint32_t i = 0; i <= a_length; i++) {
        for (uint32_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            uint32_t least = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            least = TS_MIN(least, TS_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                least = TS_MIN(least, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = least;
        }
    }
    return cost[a_length][b_length];
}

void ts_nearest_offer(ts_nearest *nearest, const char *candidate) {
    uint32_t typed_length = (uint32_t)strnlen(nearest->typed, LONGEST_NAME);
    uint32_t length = (uint32_t)strnlen(candidate, LONGEST_NAME);
    uint32_t distance = edit_distance(nearest->typed, typed_length, candidate, length);
    bool shortened = typed_length >= 3 && strstr(candidate, nearest->typed);
    bool close = shortened || distance <= (TS_MAX(typed_length, length) + 1) / 3;
    if (close && (!nearest->best || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
