// Numbers as people and spreadsheets write them. Errors quote the text and give the cause; the
// caller adds the place.
#ifndef TS_SIM_IO_NUMBER_H
#define TS_SIM_IO_NUMBER_H

#include "sim/io/input.h"

// A whole number from min to max: 4096, 0x1000, 4096.0, 4,096 or 4.096E+03. Where the text may come
// from a place that writes a decimal comma, 4,000 and 4.000 are refused as ambiguous.
TS_API bool ts_parse_whole(ts_bytes text, bool decimal_comma, uint64_t min, uint64_t max,
                           uint64_t *value, ts_error *error);

// The same for the number of a tile, a phase or a transfer. "1 200" may be a list of two of those,
// and is refused.
bool ts_parse_identifier(ts_bytes text, bool decimal_comma, uint64_t max, uint64_t *value,
                         ts_error *error);

// Whether the text is 0x and hex digits. JSON has no hex, so such a string counts as a number.
bool ts_is_hex_number(ts_bytes text);

// A whole number in JSON, in which a point is always decimal and nothing was rounded.
TS_API bool ts_parse_json_whole(ts_bytes text, uint64_t max, uint64_t *value, ts_error *error);

// A finite number, which may have a fraction.
TS_API bool ts_parse_real(ts_bytes text, bool decimal_comma, double *value, ts_error *error);

// Up to 32 bits in hex, with or without 0x.
TS_API bool ts_parse_hex_word(ts_bytes text, uint32_t *value, ts_error *error);

// A user's text made fit for a message: shortened, and with no control characters.
typedef struct {
    char text[64];
} ts_excerpt;

TS_API ts_excerpt ts_excerpt_of(ts_bytes text);

TS_API ts_bytes ts_bytes_of(const char *text);

// Takes the next word off a list that is separated by spaces. Returns false if there is none.
TS_API bool ts_next_word(ts_bytes *list, ts_bytes *word);

#endif
