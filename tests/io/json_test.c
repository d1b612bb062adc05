#include "tests/io/helpers.h"

#include "sim/base/limits.h"
#include "sim/io/json.h"

#include <math.h>

static const ts_json *load(const char *text) {
    const ts_json *root = NULL;
    ts_error error;
    ASSERT_OK(ts_json_load_input(test_arena(), input_of(text), &root, &error), error);
    return root;
}

static const char *refusal(const char *text) {
    const ts_json *root = NULL;
    ts_error error;
    cr_assert_not(ts_json_load_input(test_arena(), input_of(text), &root, &error));
    return ts_format(test_arena(), "%s", error.message);
}

Test(json, what_is_written_reads_back, .timeout = 60) {
    ts_output *output = ts_output_memory(test_arena());
    ts_json_writer *json = ts_json_writer_new(test_arena(), output, true);
    ts_json_begin_object(json, NULL);
    ts_json_put_string(json, "name", "a \"b\"\n\xc3\xa9\xff");
    ts_json_put_number(json, "seed", UINT64_MAX);
    ts_json_put_real(json, "ms", 1.25, 3);
    ts_json_put_real(json, "never", INFINITY, 3);
    ts_json_end_object(json);
    const ts_json *root = load(ts_output_bytes(output, NULL));
    const char *name = NULL;
    uint64_t seed = 0;
    double ms = 0;
    ts_error error;
    ASSERT_OK(ts_json_get_string(root, "name", &name, &error), error);
    cr_assert_str_eq(name, "a \"b\"\n\xc3\xa9\xef\xbf\xbd");
    cr_assert(ts_json_get_whole(root, "seed", UINT64_MAX, &seed, &error) && seed == UINT64_MAX);
    cr_assert(ts_json_get_real(root, "ms", &ms, &error) && ms == 1.25);
    cr_assert_eq(ts_json_find(root, "never")->type, TS_JSON_NULL);
    cr_assert_not(ts_json_get_whole(root, "ms", 9, &seed, &error));
    cr_assert_str_eq(error.message, "text: line 4: \"ms\": 1.250 is not a whole number");
    cr_assert_not(ts_json_get_string(root, "seed", &name, &error));
    ASSERT_CONTAINS(error.message, "\"seed\" must be a string");
    cr_assert_not(ts_json_get_string(root, "absent", &name, &error));
    ASSERT_CONTAINS(error.message, "\"absent\" is missing");
}

Test(json, a_tree_is_copied_as_it_was, .timeout = 60) {
    const char *text = requoted("{'a':[1,-2.50,true,false,null,{},[]],'':'x'}");
    ts_output *output = ts_output_memory(test_arena());
    ts_json_put_tree(ts_json_writer_new(test_arena(), output, false), NULL, load(text));
    cr_assert_str_eq(ts_output_bytes(output, NULL), text);
}

Test(json, bad_json_is_placed, .timeout = 60) {
    ASSERT_CONTAINS(refusal("[1,\n 2,\n ?]"), "(line 3, column 2)");
    ASSERT_CONTAINS(refusal("[1,\n 2"), "the file is truncated (line 2, column 2)");
    ASSERT_CONTAINS(refusal("[] []"), "trailing garbage");
    ASSERT_CONTAINS(refusal(ts_format(test_arena(), "[%300000s\n?]", "")), "(line 2, column 1)");
}

static const char *nested(size_t depth) {
    char *text = TS_NEW(test_arena(), char, 2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return text;
}

Test(json, limits, .timeout = 60) {
    cr_assert_eq(load(nested(TS_MAX_NESTING))->count, 1);
    ASSERT_CONTAINS(refusal(nested(TS_MAX_NESTING + 1)), "nested more than 64 deep");
    ASSERT_CONTAINS(
        refusal(ts_format(test_arena(), "[\"%*s\"]", TS_MAX_JSON_TOKEN_BYTES + (1 << 20), "")),
        "longer than 8 MiB");
}
