// What the reader of tables says of the columns that it does not know.
#include "sim/base/listener.h"
#include "sim/io/csv.h"
#include "tests/io/helpers.h"

TestSuite(columns, .timeout = 20);

static void collect(void *context, const char *text) {
    const char **notes = context;
    *notes = ts_format(test_arena(), "%s%s\n", *notes, text);
}

// The notes, or the error after "error: ".
static const char *said(const char *text, bool strict) {
    static const ts_csv_column columns[] = {{"transfer", true},
                                            {"start", false},
                                            {"max_cycles", false},
                                            {"name", false},
                                            {"width", false}};
    static const char *const if_absent[TS_COUNT(columns)] = {NULL, "the times are ours"};
    ts_csv_table table = {
        .columns = columns, .column_count = TS_COUNT(columns), .if_absent = if_absent};
    const char *notes = "";
    ts_listener listener = {.note = collect, .context = &notes, .strict = strict};
    ts_arena *arena = ts_arena_child(test_arena());
    ts_arena_listen(arena, &listener);
    ts_csv *csv = NULL;
    ts_error error;
    bool opened = ts_csv_open_table(arena, input_of(text), &table, &csv, &error);
    ts_arena_free(arena);
    return opened ? notes : ts_format(test_arena(), "error: %s", error.message);
}

Test(columns, a_near_miss_is_named_and_refused_when_strict) {
    cr_expect_str_eq(said("transfer,start_cycle\n", false),
                     "text: the column \"start_cycle\" is ignored, so the times are ours; did you "
                     "mean \"start\"?\n");
    const char *const slips[][2] = {{"StartCycle", "start"},      {"strat", "start"},
                                    {"cycles_max", "max_cycles"}, {"max_cycle", "max_cycles"},
                                    {"maxcylces", "max_cycles"},  {"cycles", "max_cycles"},
                                    {"widths", "width"}};
    for (size_t i = 0; i < TS_COUNT(slips); i++) {
        const char *text = said(ts_format(test_arena(), "transfer,%s\n", slips[i][0]), true);
        ASSERT_CONTAINS(text, "error: ");
        ASSERT_CONTAINS(text, ts_format(test_arena(), "did you mean \"%s\"?", slips[i][1]));
    }
}

Test(columns, other_columns_are_noted_with_what_follows) {
    cr_expect_str_eq(said(",transfer,begin,notes,date\n", true),
                     "text: the columns \"begin\", \"notes\", \"date\" are ignored; there is no "
                     "\"start\", so the times are ours\n");
    cr_expect_str_eq(said("transfer,start,start_old\n", true),
                     "text: the column \"start_old\" is ignored\n");
    cr_expect_str_eq(said("transfer,width\n", true), "");
}
