#include "tests/io/helpers.h"

#include "sim/io/csv.h"

enum {
    TILE,
    WORDS,
    NAME
};

static const ts_csv_column columns[] = {
    [TILE] = {"tile", true},
    [WORDS] = {"word_count", true},
    [NAME] = {"name", false},
};

// The table as "tile:words:name " for each row, or the error.
static const char *summary(const char *text) {
    ts_output *seen = ts_output_memory(test_arena());
    ts_csv *csv = NULL;
    ts_error error;
    ts_next next = TS_NEXT_ERROR;
    bool opened =
        ts_csv_open_input(test_arena(), input_of(text), columns, TS_COUNT(columns), &csv, &error);
    while (opened && (next = ts_csv_next(csv, &error)) == TS_NEXT_ITEM) {
        uint32_t tile = 0;
        uint32_t words = 0;
        if (!ts_csv_u32(csv, TILE, 0, 99, &tile, &error) ||
            !ts_csv_u32(csv, WORDS, 1, 9999, &words, &error)) {
            break;
        }
        ts_output_printf(seen, "%u:%u:%s ", tile, words, ts_csv_text(csv, NAME));
    }
    return next == TS_NEXT_END ? ts_output_bytes(seen, NULL)
                               : ts_format(test_arena(), "%s", error.message);
}

Test(csv, untidy_tables_read_as_the_clean_one, .timeout = 30) {
    static const char *const tables[] = {
        "tile,word_count,name\n1,4096,a\n2,8,\n",
        "\xef\xbb\xbftile,word_count,name\r\n1,4096,a\r\n2,8,",
        "tile,word_count,name\r1,4096,a\r2,8,\r",
        "tile;word_count;name\n1;4096,0;a\n2;8;\n",
        "tile\tword_count\tname\n1\t4,096\ta\n2\t8\t\n",
        "tile|word_count|name\n1|4096|a\n2|8|\n",
        "Name,WORD COUNT,Tile\na,4096,1\n,8,2\n",
        " tile , word_count , name \n 1 , \" 4096 \" , a\xc2\xa0\n 2 , 8 , \n",
        "\"tile\",\"word_count\",\"name\"\n\"1\",\"4,096\",\"a\"\n\"2.0\",\"8\",\"\"\n",
        ",tile,\"my\nnote\",word_count,name\n0,1,5\" disk,4096,a\n1,2,\"two\nlines, too\",8,\n",
        "\n\ntile,word_count,name\n\n1,4096,a\n,,\n  \n2,8,\n,,\n",
        "Tile\nThe \"big; run, of today\n\ntile,word_count,name\n1,4096,a\n2,8,\n",
        "[draft] sizes\nsep=;\ntile;word_count;name\n1;4096;a\n2;8;\n",
        "tile,word_count,name\n1,4096,a\n# a remark\ntile,word_count,name\n2,8\n",
        "tile,word_count,name\n1,4096,a,,\n2,8,,,\n",
        "tile,word_count,name\n'1,=\"4096\",a\n0x2,8,\n",
    };
    for (size_t i = 0; i < TS_COUNT(tables); i++) {
        cr_assert_str_eq(summary(tables[i]), "1:4096:a 2:8: ", "%s gave %s", tables[i],
                         summary(tables[i]));
    }
}

Test(csv, long_digits_and_quoted_lines_are_read_whole, .timeout = 30) {
    cr_assert_str_eq(summary("tile,word_count,name\n1,2,\"a\n3,4,b\nc\"\n"), "1:2:a\n3,4,b\nc ");
    cr_assert_str_eq(summary("tile,word_count\n000000000000000000000001,2\n"), "1:2: ");
    cr_assert_not_null(strstr(summary("tile,word_count\n18446744073709551617,2\n"), "too large"));
}

Test(csv, errors_name_the_line_the_column_and_the_cause, .timeout = 30) {
    static const char *const cases[][2] = {
        {"", "text: the file is empty"},
        {"1,2\n", "text: line 1: a CSV header with the columns tile, word_count is needed"},
        {"{\"tile\":1}", "this is JSON"},
        {"title\ntile,name\n", "text: line 2: the header has no column \"word_count\""},
        {"tile,word_count,Tile\n", "the column \"tile\" twice"},
        {"t\r\n\r\ntile,word_count\r\n1,2\r\n\r\n-1,2\r\n",
         "line 6, column \"tile\": -1 is negative"},
        {"tile,word_count,name\n1,2,\"a\nb\"\n1,0,c\n",
         "line 4, column \"word_count\": 0 is too small"},
        {"tile,word_count\n1,\n", "line 2, column \"word_count\": the cell is empty"},
        {"tile,word_count\n1,4,096\n", "line 2: the row has 3 cells but the header 2"},
        {"tile,word_count,name\n1,2,\n1,4,096,\n", "line 3: the row has 4 cells"},
        {"tile,word_count,name\n1,2,a\n1,40", "line 3: the last row stops after 2 of 3 cells"},
        {"tile,word_count,name\n1,2,\"a\n3,4,b\n", "line 2: a quote is opened here and not closed"},
        {"tile,word_count,name\n1,2,\"a\n3,4,\"b\"\n", "line 2: a quote is opened here"},
        {"tile;word_count\n1;4.000\n", "line 2, column \"word_count\": 4.000 is ambiguous"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ASSERT_CONTAINS(summary(cases[i][0]), cases[i][1]);
    }
}

Test(csv, lines_are_counted_across_chunks, .timeout = 30) {
    ts_output *table = ts_output_memory(test_arena());
    ts_output_text(table, "tile,word_count\r\n");
    for (int i = 0; i < 150000; i++) {
        ts_output_text(table,
                       "1,2\r\n"); // an odd length, so that some chunk ends inside a line end
    }
    ts_output_text(table, "1,x\r\n");
    ASSERT_CONTAINS(summary(ts_output_bytes(table, NULL)), "line 150002,");
}

Test(csv, typed_cells, .timeout = 30) {
    static const ts_csv_column typed[] = {
        {"flag", false}, {"width", false}, {"list", false}, {"ms", false}};
    ts_csv *csv = NULL;
    ts_error error;
    ts_input *input = input_of("flag;width;list;ms\nTRUE;paired64;1  0x10;0,5\nmaybe;;;\n");
    ASSERT_OK(ts_csv_open_input(test_arena(), input, typed, TS_COUNT(typed), &csv, &error), error);
    cr_assert_eq(ts_csv_next(csv, &error), TS_NEXT_ITEM);
    bool flag = false;
    bool paired = false;
    double ms = 0;
    ts_indices list = {0};
    cr_assert(ts_csv_bool(csv, 0, &flag, &error) && flag);
    cr_assert(ts_csv_width(csv, 1, &paired, &error) && paired);
    cr_assert(ts_csv_list(csv, 2, 0, 16, test_arena(), &list, &error));
    cr_assert(list.count == 2 && list.items[0] == 1 && list.items[1] == 16);
    cr_assert(ts_csv_real(csv, 3, &ms, &error) && ms == 0.5);
    cr_assert_eq(ts_csv_next(csv, &error), TS_NEXT_ITEM);
    cr_assert(ts_csv_width(csv, 1, &paired, &error) && paired, "an empty cell keeps the default");
    cr_assert_not(ts_csv_bool(csv, 0, &flag, &error));
    ASSERT_CONTAINS(error.message, "\"maybe\" is none of False, True");
}

Test(csv, text_never_becomes_a_formula_and_reads_back, .timeout = 30) {
    static const char *const cases[][2] = {
        {"plain", "plain"}, {"a,\"b\"", "\"a,\"\"b\"\"\""}, {"=1+1", "'=1+1"},
        {"@x", "'@x"},      {"-x;=y", "\"'-x;=y\""},        {"'+1", "''+1"},
        {"it's", "it's"},
    };
    for (size_t i = 0; i < TS_COUNT(cases); i++) {
        ts_csv_writer csv = {.output = ts_output_memory(test_arena())};
        ts_csv_put_header(&csv, "tile,word_count,name");
        ts_csv_put_number(&csv, 1);
        ts_csv_put_hex(&csv, 16);
        ts_csv_put_text(&csv, cases[i][0]);
        ts_csv_end_row(&csv);
        const char *table = ts_output_bytes(csv.output, NULL);
        ASSERT_CONTAINS(table, ts_format(test_arena(), "\n1,0x10,%s\n", cases[i][1]));
        cr_assert_str_eq(summary(table), ts_format(test_arena(), "1:16:%s ", cases[i][0]));
    }
}
