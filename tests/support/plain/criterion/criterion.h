// Stands in for Criterion under ThreadSanitizer, whose shadow memory lies where Criterion maps its
// own. It has only what the tests use. A failed check names its place and ends the test.
#ifndef TESTS_SUPPORT_PLAIN_CRITERION_CRITERION_H
#define TESTS_SUPPORT_PLAIN_CRITERION_CRITERION_H

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct plain_test {
    const char *suite, *name; // a suite's own options have no name
    void (*run)(void);
    void (*init)(void);
    double timeout; // in seconds; ten times as many are allowed
    struct plain_test *next;
} plain_test;

void plain_add(plain_test *test);
_Noreturn void plain_fail(const char *file, int line, const char *format, ...);

#define PLAIN_REGISTER(id, ...)                               \
    __attribute__((constructor)) static void add_##id(void) { \
        static plain_test test = {__VA_ARGS__};               \
        plain_add(&test);                                     \
    }

#define TestSuite(group, ...) PLAIN_REGISTER(group, .suite = #group, __VA_ARGS__) struct plain_test
#define Test(group, title, ...)                                                              \
    static void group##_##title(void);                                                       \
    PLAIN_REGISTER(group##_##title, .suite = #group, .name = #title, .run = group##_##title, \
                   __VA_ARGS__)                                                              \
    static void group##_##title(void)

#define cr_skip_test(...) exit(0)
#define cr_assert_fail(...) plain_fail(__FILE__, __LINE__, "" __VA_ARGS__)
#define cr_assert(holds, ...) ((holds) ? (void)0 : cr_assert_fail(__VA_ARGS__))
#define cr_assert_not(a, ...) cr_assert(!(a), __VA_ARGS__)
#define cr_assert_null(a, ...) cr_assert((a) == NULL, __VA_ARGS__)
#define cr_assert_not_null(a, ...) cr_assert((a) != NULL, __VA_ARGS__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b), __VA_ARGS__)
#define cr_assert_lt(a, b, ...) cr_assert((a) < (b), __VA_ARGS__)
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b), __VA_ARGS__)
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b), __VA_ARGS__)
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b), __VA_ARGS__)
#define cr_assert_str_eq(a, b, ...) cr_assert(strcmp(a, b) == 0, __VA_ARGS__)
#define cr_assert_str_neq(a, b, ...) cr_assert(strcmp(a, b) != 0, __VA_ARGS__)
#define cr_assert_str_empty(a, ...) cr_assert(*(a) == 0, __VA_ARGS__)
#define cr_assert_str_not_empty(a, ...) cr_assert(*(a) != 0, __VA_ARGS__)
#define cr_assert_arr_eq(a, b, size, ...) cr_assert(memcmp(a, b, size) == 0, __VA_ARGS__)
#define cr_assert_arr_neq(a, b, size, ...) cr_assert(memcmp(a, b, size) != 0, __VA_ARGS__)
#define cr_assert_float_eq(a, b, margin, ...) \
    cr_assert(fabs((double)(a) - (b)) <= (margin), __VA_ARGS__)
#define cr_expect cr_assert
#define cr_expect_eq cr_assert_eq
#define cr_expect_neq cr_assert_neq
#define cr_expect_lt cr_assert_lt
#define cr_expect_leq cr_assert_leq
#define cr_expect_gt cr_assert_gt
#define cr_expect_geq cr_assert_geq
#define cr_expect_not cr_assert_not
#define cr_expect_str_eq cr_assert_str_eq
#define cr_expect_str_empty cr_assert_str_empty
#define cr_expect_arr_eq cr_assert_arr_eq

#endif
