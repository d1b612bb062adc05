#include "sim/io/number.h"

#include "sim/base/vector.h"
#include "sim/io/unpack.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400, // digits; the largest double has 309
    LARGEST_EXPONENT = 10000,
};

typedef enum {
    WHOLE,
    NOT_A_NUMBER,
    FRACTIONAL,
    TOO_LARGE,
    ROUNDED,
} reading;

// The digits times ten to the exponent.
typedef struct {
    char digits[LONGEST_NUMBER];
    int count, exponent;
    bool scientific; // in a spreadsheet's E+05 form
} decimal;

ts_bytes ts_bytes_of(const char *text) {
    return (ts_bytes){text, strlen(text)};
}

static bool is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

ts_excerpt ts_excerpt_of(ts_bytes text) {
    ts_excerpt excerpt = {0};
    size_t size = TS_MIN(text.size, sizeof excerpt.text - sizeof "...");
    while (size && size < text.size && is_continuation(text.bytes[size])) {
        size--;
    }
    for (size_t i = 0; i < size; i++) {
        excerpt.text[i] = text.bytes[i];
        if (iscntrl((unsigned char)text.bytes[i])) {
            excerpt.text[i] = '?';
        }
    }
    if (size < text.size) {
        memcpy(excerpt.text + size, "...", sizeof "...");
    }
    return excerpt;
}

// The size of the space that the text starts with, or 0. Spreadsheets also use no-break spaces.
static size_t space_size(ts_bytes text) {
    if (!text.size || (text.bytes[0] > ' ' && text.bytes[0] < 0x7f)) {
        return 0;
    }
    if (isspace((unsigned char)text.bytes[0]) || text.bytes[0] == '\xa0') {
        return 1;
    }
    if (ts_starts_with(text, "\xc2\xa0", 2)) {
        return 2;
    }
    bool thin = ts_starts_with(text, "\xe2\x80\xaf", 3) || ts_starts_with(text, "\xe2\x80\x89", 3);
    return thin ? 3 : 0;
}

bool ts_next_word(ts_bytes *list, ts_bytes *word) {
    while (space_size(*list)) {
        *list = ts_bytes_after(*list, space_size(*list));
    }
    *word = (ts_bytes){list->bytes, 0};
    while (list->size && !space_size(*list)) {
        // In UTF-8, the byte of Latin-1's no-break space may lie inside a character.
        do {
            *list = ts_bytes_after(*list, 1);
            word->size++;
        } while (list->size && is_continuation(list->bytes[0]) && (list->bytes[-1] & 0x80));
    }
    return word->size > 0;
}

static bool take(ts_bytes *text, const char *start) {
    bool taken = ts_starts_with(*text, start, strlen(start));
    if (taken) {
        *text = ts_bytes_after(*text, strlen(start));
    }
    return taken;
}

// Returns whether the sign is minus.
static bool take_sign(ts_bytes *text) {
    return !take(text, "+") && (take(text, "-") || take(text, "\xe2\x88\x92"));
}

static bool take_hex_prefix(ts_bytes *text) {
    return take(text, "0x") || take(text, "0X");
}

static int take_digits(ts_bytes *text, decimal *number) {
    int before = number->count;
    while (text->size && isdigit((unsigned char)text->bytes[0]) && number->count < LONGEST_NUMBER) {
        number->digits[number->count++] = text->bytes[0];
        *text = ts_bytes_after(*text, 1);
    }
    return number->count - before;
}

static bool take_group_mark(ts_bytes *text, const char *mark) {
    size_t space = space_size(*text);
    *text = ts_bytes_after(*text, space);
    return space || take(text, mark) || take(text, "'") || take(text, "\xe2\x80\x99") ||
           take(text, "_");
}

static bool take_exponent(ts_bytes *text, decimal *number) {
    if (!take(text, "e") && !take(text, "E")) {
        return true;
    }
    number->scientific = ts_starts_with(*text, "+", 1);
    bool negative = take_sign(text);
    size_t before = text->size;
    int exponent = 0;
    for (; text->size && isdigit((unsigned char)text->bytes[0]); *text = ts_bytes_after(*text, 1)) {
        exponent = TS_MIN(exponent * 10 + (text->bytes[0] - '0'), LARGEST_EXPONENT);
    }
    number->exponent += negative ? -exponent : exponent;
    return text->size < before;
}

// Reads 1,234.5e6, or with a decimal comma 1.234,5e6. Groups must have three digits.
static bool read_decimal(ts_bytes text, bool comma, decimal *number) {
    number->count = number->exponent = 0;
    number->scientific = false;
    int leading = take_digits(&text, number);
    bool may_group = leading >= 1 && leading <= 3 && number->digits[0] != '0';
    while (may_group && take_group_mark(&text, comma ? "." : ",")) {
        if (take_digits(&text, number) != 3) {
            return false;
        }
    }
    if (take(&text, comma ? "," : ".")) {
        number->exponent = -take_digits(&text, number);
    }
    return number->count > 0 && take_exponent(&text, number) && text.size == 0;
}

static reading read_whole_decimal(ts_bytes text, bool comma, uint64_t *value) {
    decimal number;
    if (!read_decimal(text, comma, &number)) {
        return NOT_A_NUMBER;
    }
    *value = 0;
    int whole_digits = number.count + number.exponent;
    for (int i = 0; i < TS_MAX(number.count, whole_digits); i++) {
        uint64_t digit = i < number.count ? (uint64_t)(number.digits[i] - '0') : 0;
        if (i >= whole_digits) {
            if (digit) {
                return FRACTIONAL;
            }
        } else if (__builtin_mul_overflow(*value, 10, value) ||
                   __builtin_add_overflow(*value, digit, value)) {
            return TOO_LARGE;
        }
    }
    return number.scientific && number.exponent > 0 && *value ? ROUNDED : WHOLE;
}

static reading read_digits(ts_bytes text, uint32_t base, uint64_t *value) {
    *value = 0;
    bool overflow = false;
    for (size_t i = 0; i < text.size; i++) {
        uint32_t byte = (unsigned char)text.bytes[i];
        uint32_t digit = byte <= '9' ? byte - '0' : (byte | 0x20) - 'a' + 10;
        if (digit >= base || (byte > '9' && digit < 10)) {
            return NOT_A_NUMBER;
        }
        overflow |= __builtin_mul_overflow(*value, base, value);
        overflow |= __builtin_add_overflow(*value, digit, value);
    }
    if (overflow) {
        return TOO_LARGE;
    }
    return text.size ? WHOLE : NOT_A_NUMBER;
}

static bool read_spreadsheet_whole(ts_bytes text, ts_bytes digits, bool decimal_comma,
                                   reading *result, uint64_t *value, ts_error *error) {
    uint64_t other = 0;
    *result = read_whole_decimal(digits, false, value);
    reading with_comma = read_whole_decimal(digits, true, &other);
    if (*result == NOT_A_NUMBER && (decimal_comma || with_comma == WHOLE)) {
        *result = with_comma;
        *value = other;
    } else if (with_comma == WHOLE && *result == FRACTIONAL) {
        return TS_FAIL(error,
                       "%s is not a whole number; if the point separates thousands, write %" PRIu64,
                       ts_excerpt_of(text).text, other);
    } else if (with_comma == WHOLE && *result == WHOLE && decimal_comma && other != *value) {
        return TS_FAIL(error,
                       "%s is ambiguous: write %" PRIu64 " or %" PRIu64 ", with no separator",
                       ts_excerpt_of(text).text, TS_MIN(*value, other), TS_MAX(*value, other));
    }
    return true;
}

static bool out_of_range(ts_bytes text, const char *side, uint64_t limit, ts_error *error) {
    ts_excerpt shown = ts_excerpt_of(text);
    return take_hex_prefix(&text)
               ? TS_FAIL(error, "%s is too %s 0x%" PRIx64, shown.text, side, limit)
               : TS_FAIL(error, "%s is too %s %" PRIu64, shown.text, side, limit);
}

static bool accept_whole(ts_bytes text, reading result, uint64_t number, uint64_t min, uint64_t max,
                         uint64_t *value, ts_error *error) {
    ts_bytes digits = text;
    bool negative = take_sign(&digits) && (result != WHOLE || number > 0);
    if (result == NOT_A_NUMBER) {
        return TS_FAIL(error, "\"%s\" is not a whole number", ts_excerpt_of(text).text);
    }
    if (negative) {
        return TS_FAIL(error, "%s is negative", ts_excerpt_of(text).text);
    }
    if (result == FRACTIONAL) {
        return TS_FAIL(error, "%s is not a whole number", ts_excerpt_of(text).text);
    }
    if (result == TOO_LARGE || number > max) {
        return out_of_range(text, "large: the most is", max, error);
    }
    if (result == ROUNDED) {
        return TS_FAIL(error, "%s may have been rounded by a spreadsheet: write all its digits",
                       ts_excerpt_of(text).text);
    }
    if (number < min) {
        return out_of_range(text, "small: the least is", min, error);
    }
    *value = number;
    return true;
}

bool ts_parse_whole(ts_bytes text, bool decimal_comma, uint64_t min, uint64_t max, uint64_t *value,
                    ts_error *error) {
    uint64_t number = 0;
    reading result = read_digits(text, 10, &number);
    if (result == WHOLE && number >= min && number <= max) {
        *value = number;
        return true;
    }
    ts_bytes digits = text;
    take_sign(&digits);
    if (take_hex_prefix(&digits)) {
        result = read_digits(digits, 16, &number);
    } else if (result == NOT_A_NUMBER &&
               !read_spreadsheet_whole(text, digits, decimal_comma, &result, &number, error)) {
        return false;
    }
    return accept_whole(text, result, number, min, max, value, error);
}

bool ts_parse_identifier(ts_bytes text, bool decimal_comma, uint64_t max, uint64_t *value,
                         ts_error *error) {
    uint64_t joined = 0;
    bool spaced = memchr(text.bytes, ' ', text.size) || memchr(text.bytes, '\t', text.size) ||
                  memchr(text.bytes, '\n', text.size);
    if (spaced && ts_parse_whole(text, decimal_comma, 0, UINT64_MAX, &joined, error)) {
        return TS_FAIL(error,
                       "\"%s\" is ambiguous: it may be a list, and only one number can stand here; "
                       "for %" PRIu64 ", leave out the space",
                       ts_excerpt_of(text).text, joined);
    }
    return ts_parse_whole(text, decimal_comma, 0, max, value, error);
}

bool ts_is_hex_number(ts_bytes text) {
    uint64_t value = 0;
    return take_hex_prefix(&text) && read_digits(text, 16, &value) != NOT_A_NUMBER;
}

bool ts_parse_json_whole(ts_bytes text, uint64_t max, uint64_t *value, ts_error *error) {
    if (ts_is_hex_number(text)) {
        return ts_parse_whole(text, false, 0, max, value, error);
    }
    ts_bytes digits = text;
    take_sign(&digits);
    uint64_t number = 0;
    reading result = read_whole_decimal(digits, false, &number);
    return accept_whole(text, result == ROUNDED ? WHOLE : result, number, 0, max, value, error);
}

static bool read_real(ts_bytes text, bool comma, double *value) {
    uint64_t whole = 0;
    if (take_hex_prefix(&text)) {
        bool valid = read_digits(text, 16, &whole) == WHOLE;
        *value = (double)whole;
        return valid;
    }
    decimal number;
    if (!read_decimal(text, comma, &number)) {
        return false;
    }
    char plain[LONGEST_NUMBER + 16]; // with no decimal point, which would depend on the locale
    snprintf(plain, sizeof plain, "%.*se%d", number.count, number.digits, number.exponent);
    *value = strtod(plain, NULL);
    return true;
}

bool ts_parse_real(ts_bytes text, bool decimal_comma, double *value, ts_error *error) {
    ts_bytes digits = text;
    bool negative = take_sign(&digits);
    double number = 0;
    // A lone point is taken as decimal everywhere, and a comma as the file's habit suggests.
    bool comma_first = decimal_comma && memchr(text.bytes, ',', text.size);
    if (!read_real(digits, comma_first, &number) && !read_real(digits, !comma_first, &number)) {
        return TS_FAIL(error, "\"%s\" is not a number", ts_excerpt_of(text).text);
    }
    if (!isfinite(number)) {
        return TS_FAIL(error, "%s is too large", ts_excerpt_of(text).text);
    }
    *value = negative ? -number : number;
    return true;
}

bool ts_parse_hex_word(ts_bytes text, uint32_t *value, ts_error *error) {
    ts_bytes digits = text;
    take_hex_prefix(&digits);
    uint64_t number = 0;
    reading result = read_digits(digits, 16, &number);
    if (result == NOT_A_NUMBER) {
        return TS_FAIL(error, "\"%s\" is not a word in hex", ts_excerpt_of(text).text);
    }
    if (result == TOO_LARGE || number > UINT32_MAX) {
        return TS_FAIL(error, "%s is too large: a word is at most 8 digits, in hex",
                       ts_excerpt_of(text).text);
    }
    *value = (uint32_t)number;
    return true;
}
