#ifndef TESTS_GEN_SUPPORT_H
#define TESTS_GEN_SUPPORT_H

#include "tests/io/helpers.h"
#include "tools/gen/gen.h"

// The pattern's phases, which gen_run has found valid.
ts_capture generate(const char *pattern, gen_settings settings);

// Delivered in one iteration of each phase.
uint64_t delivered_words(ts_capture capture);

#endif
