#include "tests/io/helpers.h"

#include "sim/rows/reader.h"
#include "sim/rows/writer.h"

static const char json[] =
    "{'format':'tilesim-rows','version':1,'tile_count':8,'phases':["
    "{'phase':5,'rows':[{'tile':3,'words':[1134559232]}]},{'phase':9,'rows':[]},"
    "{'rows':[{'patches':[{'values':[7,8],'word':1},{'word':0,'values':[9]}],'address':442368,"
    "'tile':2,'words':[1,4294967295],'incoming_base':16,'outgoing_base':[0,16384]}],'phase':1}]}";

static ts_phase phase_numbered(uint32_t number) {
    return (ts_phase){.number = number, .tile_count = 8, .iterations = 2};
}

static ts_rows_reader *open_rows(const char *text) {
    ts_rows_reader *reader = NULL;
    ts_error error;
    ASSERT_OK(ts_rows_open_input(test_arena(), test_machine(), input_of(requoted(text)), NULL,
                                 &reader, &error),
              error);
    return reader;
}

static ts_rows find(ts_rows_reader *reader, uint32_t number) {
    ts_phase phase = phase_numbered(number);
    ts_rows rows;
    ts_error error;
    ASSERT_OK(ts_rows_find(reader, &phase, test_arena(), &rows, &error), error);
    return rows;
}

// The error in finding the phase's rows, or "".
static const char *outcome(const char *text, ts_phase phase) {
    ts_rows_reader *reader = NULL;
    ts_rows rows;
    ts_error error;
    bool found = ts_rows_open_input(test_arena(), test_machine(), input_of(requoted(text)), NULL,
                                    &reader, &error) &&
                 ts_rows_find(reader, &phase, test_arena(), &rows, &error) &&
                 ts_rows_finish(reader, &error);
    return found ? "" : ts_format(test_arena(), "%s", error.message);
}

Test(rows, phases_are_found_in_any_order, .timeout = 60) {
    ts_rows_reader *reader = open_rows(json);
    ts_rows rows = find(reader, 1);
    ts_row tiles[8] = {[2] = {
                           .listed = true,
                           .has_address = true,
                           .address = 442368,
                           .word_count = 2,
                           .words = (const uint32_t[]){1, UINT32_MAX},
                           .incoming_base = 16,
                           .outgoing_base_count = 2,
                           .outgoing_bases = (const uint32_t[]){0, 16384},
                           .patch_count = 2,
                           .patches = (const ts_patch[]){{1, 2, (const uint32_t[]){7, 8}},
                                                         {0, 1, (const uint32_t[]){9}}},
                       }};
    assert_same_rows(&rows, &(ts_rows){.phase = 1, .tile_count = 8, .tiles = tiles});
    cr_assert_eq(ts_rows_measure(&(ts_rows[]){find(reader, 9)}[0]).total_row_bytes, 8 * 4);
    cr_assert_eq(find(reader, 5).tiles[3].words[0], 0x43a00000);
    cr_assert_str_eq(outcome(json, phase_numbered(2)),
                     "text: there is no phase 2; the file has phases 1,5,9");
}

Test(rows, csv_needs_only_tiles_and_words, .timeout = 60) {
    ts_rows rows = find(open_rows("Words;Tile\n40A0001E 0x784c0001  43a00000;4\n"), 0);
    cr_assert(rows.tile_count == 8 && rows.tiles[4].word_count == 3);
    cr_assert_arr_eq(rows.tiles[4].words, ((uint32_t[]){0x40a0001e, 0x784c0001, 0x43a00000}), 12);
}

Test(rows, what_is_not_rows_is_refused, .timeout = 60) {
    static const char *const cases[][3] = {
        {"'tile':2", "'tile':8", "phase 1, tile 8: the capture has only tiles 0 to 7"},
        {"16384]}", "16384]},{'tile':2,'words':[]}", "phase 1, tile 2: the tile has two rows"},
        {"4294967295", "4294967296", "row 0: \"words\": 4294967296 is too large"},
        {"'incoming_base':16", "'incoming_base':950272",
         "incoming_base 0xe8000 must be below 0xe8000"},
        {"16384", "950272", "outgoing_base 0xe8000 must be below"},
        {"[0,16384]", "[0,0,0]",
         "outgoing_base: there are 3 values, but the phase has 2 iterations"},
        {"[7,8]", "[7,8,9]", "the patch of word 1: there are 3 values"},
        {"[7,8]", "[]", "the patch of word 1: there are no values"},
        {",'word':1", "", "\"word\" is missing"},
        {"'tile':2,", "", "\"tile\" is missing"},
        {"'tile_count':8", "'tile_count':16", "for a tile_count of 16, but the capture's is 8"},
        {"'version':1", "'version':2", "reads only 1"},
        {"tilesim-rows", "other", "\"format\" must be tilesim-rows"},
        {"'phase':1}]}", "'phase':1},{'phase':5,'rows':[]}]}", "an earlier phase has this number"},
        {"'phase':1}]}", "'phase':1},", "truncated"},
        {json, "{'schema_version':4,'phases':[{'phase':1,'transfers':[]}]}", "this is a capture"},
        {json, "source,source_address,words,tile,address\n0,0,1,1,0\n", "this is a capture"},
        {json, "phase,tile,words\n1,0,1134559232\n", "column \"words\": 1134559232 is too large"},
        {json, "phase,tile,words\n1,0,return\n", "\"return\" is not a word in hex"},
        {json, "phase,tile,words\n1,0,d\xc3\xa0\n", "\"d\xc3\xa0\" is not a word in hex"},
        {json, "phase,tile,words\n1,0,1\n1,0,1\n",
         "line 3: phase 1, tile 0: the tile has two rows"},
        {json, "phase,tile,words,patches\n1,0,1,7 8\n", "a patch starts with its word's index"},
    };
    cr_assert_str_empty(outcome(json, phase_numbered(1)));
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_CONTAINS(outcome(replaced(json, cases[i][0], cases[i][1]), phase_numbered(1)),
                        cases[i][2]);
    }
}

Test(rows, a_tile_count_that_was_only_inferred_may_differ, .timeout = 60) {
    ts_phase phase = {.number = 5, .tile_count = 4, .iterations = 1, .tile_count_inferred = true};
    cr_assert_str_empty(outcome(json, phase));
    phase.tile_count = 2;
    ASSERT_CONTAINS(outcome(json, phase), "give --tiles");
}

static const char *longest_delays(uint32_t count) {
    ts_output *table = ts_output_memory(test_arena());
    ts_output_text(table, "tile,words\n0,");
    for (uint32_t i = 0; i < count; i++) {
        ts_output_text(table, "40a7ffff ");
    }
    return ts_output_bytes(table, NULL);
}

Test(rows, cycles_have_a_limit, .timeout = 60) {
    cr_assert_str_empty(outcome(longest_delays(3814), phase_numbered(0)));
    ASSERT_CONTAINS(outcome(longest_delays(3815), phase_numbered(0)),
                    "more than the limit of 2000000000");
}

static const char *rewritten(const char *text, const char *name) {
    ts_rows_reader *reader = open_rows(text);
    ts_rows_writer *writer = NULL;
    ts_error error;
    ASSERT_OK(ts_rows_create(test_arena(), test_scratch(name), TS_FILE_BY_NAME, &writer, &error),
              error);
    for (ts_rows rows; ts_rows_next(reader, test_arena(), &rows, &error) == TS_NEXT_ITEM;) {
        ASSERT_OK(ts_rows_write(writer, &rows, &error), error);
    }
    ASSERT_OK(ts_rows_commit(writer, &error), error);
    return test_read(name);
}

Test(rows, writing_loses_nothing, .timeout = 60) {
    const char *table = rewritten(json, "rows.csv");
    ASSERT_CONTAINS(
        table, "\n1,2,00000001 ffffffff,16,0 16384,442368,1: 00000007 00000008 0: 00000009,8\n");
    ts_rows_reader *original = open_rows(json);
    ts_rows_reader *copy = open_rows(rewritten(table, "rows.json"));
    for (uint32_t number = 1; number <= 9; number += 4) {
        ts_rows both[] = {find(original, number), find(copy, number)};
        assert_same_rows(&both[0], &both[1]);
    }
}

Test(rows, json_from_csv_still_fits_the_capture, .timeout = 60) {
    cr_assert_str_empty(
        outcome(rewritten("tile,words\n0,43a00000\n", "rows.json"), phase_numbered(0)));
}
