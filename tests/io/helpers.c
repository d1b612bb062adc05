#include "tests/io/helpers.h"

#include "sim/io/number.h"

ts_input *input_of(const char *text) {
    ts_input *input = NULL;
    ts_error error;
    ASSERT_OK(ts_input_open_memory(test_arena(), "text", ts_bytes_of(text), &input, &error), error);
    return input;
}

const char *requoted(const char *text) {
    char *copy = ts_format(test_arena(), "%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return copy;
}

const char *replaced(const char *text, const char *old, const char *replacement) {
    ASSERT_CONTAINS(text, old);
    const char *at = strstr(text, old);
    return ts_format(test_arena(), "%.*s%s%s", (int)(at - text), text, replacement,
                     at + strlen(old));
}

ts_capture load_capture(const char *path, const ts_read_options *options) {
    ts_capture capture;
    ts_error error;
    ASSERT_OK(ts_capture_load(test_arena(), test_machine(), path, options, &capture, &error),
              error);
    return capture;
}

static bool same_items(const void *one, const void *other, size_t count, size_t size) {
    return count == 0 || memcmp(one, other, count * size) == 0;
}

void assert_same_phase(const ts_phase *one, const ts_phase *other) {
    cr_assert_eq(one->number, other->number);
    cr_assert_eq(one->tile_count, other->tile_count);
    cr_assert_eq(one->iterations, other->iterations);
    cr_assert_eq(one->transfer_count, other->transfer_count);
    cr_assert_eq(one->destination_count, other->destination_count);
    cr_assert_eq(one->address_count, other->address_count);
    cr_assert(
        same_items(one->transfers, other->transfers, one->transfer_count, sizeof(ts_transfer)));
    cr_assert(same_items(one->destinations, other->destinations, one->destination_count,
                         sizeof(ts_destination)));
    cr_assert(same_items(one->source_addresses, other->source_addresses, one->address_count,
                         sizeof(uint32_t)));
}

void assert_same_capture(ts_capture one, ts_capture other) {
    cr_assert_eq(one.phase_count, other.phase_count);
    for (uint32_t i = 0; i < one.phase_count; i++) {
        assert_same_phase(&one.phases[i], &other.phases[i]);
    }
}

static bool same_row(const ts_row *one, const ts_row *other) {
    bool same = one->listed == other->listed && one->has_address == other->has_address &&
                one->address == other->address && one->incoming_base == other->incoming_base &&
                one->word_count == other->word_count && one->patch_count == other->patch_count &&
                one->outgoing_base_count == other->outgoing_base_count &&
                same_items(one->words, other->words, one->word_count, sizeof(uint32_t)) &&
                same_items(one->outgoing_bases, other->outgoing_bases, one->outgoing_base_count,
                           sizeof(uint32_t));
    for (uint32_t i = 0; same && i < one->patch_count; i++) {
        ts_patch patch = one->patches[i];
        same =
            patch.word == other->patches[i].word &&
            patch.value_count == other->patches[i].value_count &&
            same_items(patch.values, other->patches[i].values, patch.value_count, sizeof(uint32_t));
    }
    return same;
}

void assert_same_rows(const ts_rows *one, const ts_rows *other) {
    cr_assert_eq(one->phase, other->phase);
    cr_assert_eq(one->tile_count, other->tile_count);
    for (uint32_t tile = 0; tile < one->tile_count; tile++) {
        cr_assert(same_row(&one->tiles[tile], &other->tiles[tile]), "tile %u differs", tile);
    }
}
