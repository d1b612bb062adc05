#include "tests/io/helpers.h"

#include "sim/base/limits.h"
#include "sim/capture/builder.h"
#include "sim/capture/writer.h"

static const char json[] =
    "{'schema_version':4,'tile_count':6,'phases':[{'phase':7,'transfers':["
    "{'source':0,'source_addresses':[393216,393224],'destinations':[[4,524288],[5,524296]],"
    "'words':2,'width':'Paired64'},"
    "{'source':1,'source_addresses':[393216],'destinations':[[2,458752]],'words':3,'width':'Word32'"
    "}]},"
    "{'phase':2,'transfers':[{'source':3,'source_addresses':[311296],'destinations':[[0,950268]],"
    "'words':1,'width':'Word32'}]}]}";

static const char table[] = "phase,transfer,source,source_address,words,tile,address,width\n"
                            "7,0,0,393216 393224,2,4,524288,Paired64\n"
                            "7,0,0,393216 393224,2,5,524296,Paired64\n"
                            "7,1,1,393216,3,2,458752,Word32\n"
                            "2,0,3,311296,1,0,950268,Word32\n";

static ts_capture read_with(const char *text, const ts_read_options *options) {
    return load_capture(test_write("capture", requoted(text)), options);
}

static ts_capture read_text(const char *text) {
    return read_with(text, NULL);
}

static const char *refusal_with(const char *text, const ts_read_options *options) {
    ts_capture capture;
    ts_error error;
    cr_assert_not(ts_capture_load(test_arena(), test_machine(),
                                  test_write("capture", requoted(text)), options, &capture, &error),
                  "%s", text);
    ASSERT_CONTAINS(error.message, "/capture: ");
    return ts_format(test_arena(), "%s", error.message);
}

static ts_read_options selecting(const char *phases) {
    ts_read_options options = {0};
    ts_error error;
    ASSERT_OK(ts_selection_parse(test_arena(), &options.phases, phases, &error), error);
    return options;
}

Test(capture, json_gives_its_phases_in_order, .timeout = 120) {
    ts_phase_builder builder = ts_phase_begin(test_arena(), 7, 6);
    ts_phase_add_transfer(&builder, 0, 2, TS_PAIRED);
    ts_phase_add_source_address(&builder, 0x60000);
    ts_phase_add_source_address(&builder, 0x60008);
    ts_phase_add_destination(&builder, 4, 0x80000);
    ts_phase_add_destination(&builder, 5, 0x80008);
    ts_phase_add_unicast(&builder, 1, 0x60000, 3, 2, 0x70000);
    ts_phase expected = ts_phase_end(&builder);
    ts_capture capture = read_text(json);
    cr_assert(capture.phase_count == 2 && capture.phases[1].number == 2);
    cr_assert_eq(capture.phases[0].iterations, 2);
    assert_same_phase(&capture.phases[0], &expected);
}

Test(capture, older_schemas, .timeout = 120) {
    static const char *const transfers[] = {
        "'source_address':393216,'destinations':[{'tile':1,'address':458752}]",
        "'source_addresses':[393216],'destinations':[{'address':458752,'tile':1}]",
        "'source_addresses':[393216],'destinations':[{'tile':1,'address':458752}],'width':'Word32'",
    };
    ts_capture expected =
        read_text("source,source_address,words,tile,address\n0,0x60000,3,1,0x70000");
    for (int version = 1; version <= 3; version++) {
        assert_same_capture(
            expected, read_text(ts_format(test_arena(),
                                          "{'schema_version':%d,'tile_count':2,'phases':[{'phase':"
                                          "0,'transfers':[{'source':0,'words':3,%s}]}]}",
                                          version, transfers[version - 1])));
    }
}

static const char *with_keys_last(void) {
    const char *text =
        replaced(json, "'schema_version':4,'tile_count':6,", "'note':{'phases':[1]},");
    text = replaced(replaced(text, "'phase':7,", ""), "'Word32'}]},", "'Word32'}],'phase':7},");
    return replaced(text, "}]}]}", ",'rows':[[{}]]}]}],\n'tile_count':6.0,'schema_version':4}");
}

Test(capture, keys_come_in_any_order, .timeout = 120) {
    assert_same_capture(read_text(with_keys_last()), read_text(json));
}

Test(capture, json_may_start_with_comments, .timeout = 120) {
    const char *text = ts_format(test_arena(), "\xef\xbb\xbf// one\r\n/* two */ %s", json);
    assert_same_capture(read_text(text), read_text(json));
}

Test(capture, lines_come_in_any_order, .timeout = 120) {
    assert_same_capture(read_text(table), read_text(json));
    assert_same_capture(read_text("Width;Address;Tile;Words;Source address;Source;Transfer;Phase\n"
                                  ";0x70000;2;3;0x60000;1;5;7\n"
                                  "paired;0x80000;4;2;0x60000 0x60008;0;3;7\n"
                                  ";0xe7ffc;0;1;0x4c000;3;0;2\n"
                                  "paired;0x80008;5;2;0x60000 0x60008;0;3;7\n"),
                        read_text(json));
}

Test(capture, the_tile_count_is_stated_given_or_that_of_the_highest_pair, .timeout = 120) {
    const char *text = "phase,source,source_address,words,tile,address\n"
                       "0,0,0x60000,1,1,0x70000\n1,8,0x60000,1,1,0x70000\n";
    ts_read_options first = selecting("0");
    cr_assert_eq(read_with(text, &first).tile_count, 10);
    cr_assert(read_text(text).phases[0].tile_count_inferred);
    cr_assert_eq(read_with(text, &(ts_read_options){.tile_count = 9}).tile_count, 9);
    cr_assert_eq(read_with(json, &(ts_read_options){.tile_count = 64}).tile_count, 64);
    ASSERT_CONTAINS(refusal_with(text, &(ts_read_options){.tile_count = 8}),
                    "line 3: phase 1, transfer 0: source tile 8 is not in the capture");
}

Test(capture, a_selection_skips_the_others_and_must_be_there, .timeout = 120) {
    const char *const texts[] = {json, table, with_keys_last()};
    ts_read_options last = selecting("2");
    ts_read_options too_many = selecting("2,3,7");
    for (size_t i = 0; i < TS_COUNT(texts); i++) {
        ts_capture capture = read_with(replaced(texts[i], "458752", "458753"), &last);
        cr_assert_eq(capture.phase_count, 1);
        assert_same_phase(&capture.phases[0], &read_text(json).phases[1]);
        ASSERT_CONTAINS(refusal_with(texts[i], &too_many),
                        "there is no phase 3; the file has phases 2,7");
    }
}

typedef struct {
    const char *old, *replacement, *message;
} mistake;

static void assert_refusals(const char *text, const mistake *mistakes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ASSERT_CONTAINS(
            refusal_with(replaced(text, mistakes[i].old, mistakes[i].replacement), NULL),
            mistakes[i].message);
    }
}

Test(capture, invalid_transfers_are_refused, .timeout = 120) {
    static const mistake mistakes[] = {
        {"458752", "458754", "phase 7, transfer 1: destination 0x70002 is not a multiple of 4"},
        {"393224", "393225", "transfer 0: source address 0x60009 is not a multiple of 4"},
        {"311296", "311292",
         "phase 2, transfer 0: source address 0x4bffc with 1 word does not lie"},
        {"'words':1", "'words':2", "destination 0xe7ffc with 2 words does not lie in memory"},
        {"'words':3", "'words':1073741825", "does not lie in memory"},
        {"'words':3", "'words':0", "words is 0"},
        {"[[2,458752]]", "[]", "there is no destination"},
        {"[393216]", "[]", "there is no source address"},
        {"[393216]", "[393216,393216,393216]",
         "transfer 0: there are 2 source addresses, but the phase has 3"},
        {"'source':1", "'source':6", "source tile 6 is not in the capture, which has tiles 0 to 5"},
        {"[5,", "[4000000000,", "destination tile 4000000000 is not in the capture"},
        {"[5,", "[4,", "destination tile 4 is named twice"},
        {"[2,", "[1,", "tile 1 sends only to itself"},
        {"[2,458752]", "[2,458752],[1,409596]", "which share a memory element"},
    };
    assert_refusals(json, mistakes, TS_COUNT(mistakes));
}

Test(capture, a_loopback_is_checked_in_every_iteration, .timeout = 120) {
    const char *loopback = replaced(json, "[2,458752]", "[2,458752],[1,409600]");
    cr_assert_eq(read_text(loopback).phases[0].destination_count, 4);
    ASSERT_CONTAINS(refusal_with(replaced(loopback, "[393216]", "[393216,409592]"), NULL),
                    "share a memory element");
}

Test(capture, malformed_json_is_refused, .timeout = 120) {
    static const mistake mistakes[] = {
        {"'words':3", "\n'words':-3",
         "phase 7, transfer 1: \"words\": -3 is negative (line 2, column 10)"},
        {"'words':3", "'words':3.5", "3.5 is not a whole number"},
        {"'words':3", "'words':4294967299", "4294967299 is too large"},
        {"'words':3", "'words':1e400", "1e400 is too large"},
        {"'words':3", "'words':'3'", "\"words\" must be a number, not \"3\""},
        {"'words':3", "'words':null", "\"words\" is missing"},
        {"'words':3", "'words':3,'words':4", "\"words\" is given twice"},
        {"'words':3", "'words':3,'source_address':393216", "both \"source_address\" and"},
        {"[2,458752]", "[2]", "a destination's address must be a number"},
        {"[2,458752]", "[2,458752,0]", "must be ], not 0"},
        {"[[2,458752]]", "[2,458752]", "a destination must be [tile, address], not 2"},
        {"[2,458752]", "{'tile':2}", "\"address\" is missing"},
        {"'Word32'", "'Word16'", "\"width\" must be \"Word32\" or \"Paired64\", not \"Word16\""},
        {"'phase':2", "'phase':7", "phase 7: an earlier phase has this number too"},
        {"'phase':2,", "", "entry 1 of \"phases\": \"phase\" is missing"},
        {"'transfers'", "'transfer'", "phase 7: \"transfers\" is missing"},
        {"'schema_version':4", "'schema_version':5", "is 5, but this tilesim reads 1 to 4"},
        {"'schema_version':4,", "", "\"schema_version\" is missing"},
        {"'tile_count':6", "'tile_count':1473", "must be 1 to 1472"},
        {"'tile_count':6,", "", "\"tile_count\" is missing"},
        {"'phases'", "'phases':[],'other'", "the file has no phases"},
        {"}]}]}", "}]}]}{}", "trailing garbage"},
        {json, "[1]", "the JSON must be an object"},
        {json, "{'format':'tilesim-rows','phases':[{'phase':0,'rows':[]}]}", "this is a rows file"},
    };
    assert_refusals(json, mistakes, TS_COUNT(mistakes));
}

Test(capture, malformed_csv_is_refused, .timeout = 120) {
    static const mistake mistakes[] = {
        {"524296", "524298", "line 3: phase 7, transfer 0: destination 0x8000a is not a multiple"},
        {"2,5,", "4,5,", "line 3: phase 7, transfer 0: \"words\" differs from line 2"},
        {"393224,2,5", "393232,2,5", "\"source_address\" differs from line 2"},
        {"\n7,1,", "\n7,,", "line 4: some lines of phase 7 have a transfer and some have none"},
        {"\n7,1,", "\n,1,", "line 4, column \"phase\": some lines have a phase and some have none"},
        {"3,2,", "3,1472,",
         "line 4: phase 7, transfer 1: destination tile 1472 is not in the capture"},
        {"Word32", "wide", "\"wide\" is none of Word32, Paired64"},
        {table, "source,source_address,words,tile,address\n", "no lines below the header"},
    };
    assert_refusals(table, mistakes, TS_COUNT(mistakes));
}

Test(capture, json_that_is_cut_anywhere_is_refused, .timeout = 120) {
    for (int size = 1; size < (int)strlen(json); size++) {
        ASSERT_CONTAINS(refusal_with(ts_format(test_arena(), "%.*s", size, json), NULL),
                        "(line 1, column");
    }
}

Test(capture, csv_that_is_cut_after_its_first_phase_number_is_no_empty_phase, .timeout = 120) {
    ASSERT_CONTAINS(refusal_with("phase,source,source_address,words,tile,address\n0,", NULL),
                    "truncated");
}

static const char *with_iterations(uint32_t count) {
    ts_output *list = ts_output_memory(test_arena());
    for (uint32_t i = 0; i < count; i++) {
        ts_output_text(list, i ? ",311296" : "311296");
    }
    return replaced(json, "311296", ts_output_bytes(list, NULL));
}

Test(capture, iterations_have_a_limit, .timeout = 120) {
    cr_assert_eq(read_text(with_iterations(TS_MAX_ITERATIONS)).phases[1].iterations,
                 TS_MAX_ITERATIONS);
    ASSERT_CONTAINS(refusal_with(with_iterations(TS_MAX_ITERATIONS + 1), NULL),
                    "the limit of 65536");
}

static const char *write_capture(const char *name, ts_capture capture) {
    ts_capture_writer *writer = NULL;
    ts_error error;
    ASSERT_OK(ts_capture_create(test_arena(), test_scratch(name), TS_FILE_BY_NAME, &writer, &error),
              error);
    for (uint32_t i = 0; i < capture.phase_count; i++) {
        ASSERT_OK(ts_capture_write(writer, &capture.phases[i], &error), error);
    }
    ASSERT_OK(ts_capture_commit(writer, &error), error);
    return test_scratch(name);
}

Test(capture, writing_loses_nothing, .timeout = 120) {
    cr_assert_str_eq(test_read(write_capture("plain.csv", read_text(json))), table);
    const char *odd = replaced(replaced(json, "'tile_count':6", "'tile_count':9"), "{'phase':2",
                               "{'phase':5,'transfers':[]},{'phase':2");
    const ts_capture captures[] = {read_text(odd),
                                   load_capture(test_fixture("transformer-16.json"), NULL)};
    for (size_t i = 0; i < TS_COUNT(captures); i++) {
        assert_same_capture(load_capture(write_capture("a.csv.gz", captures[i]), NULL),
                            captures[i]);
        assert_same_capture(load_capture(write_capture("a.json.zst", captures[i]), NULL),
                            captures[i]);
    }
}
