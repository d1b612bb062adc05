// Formatting that does not follow the locale of the program that links us, so that a fraction
// always has a point. ts_format, ts_append, errors, notes and every output are built on it.
#ifndef TS_SIM_BASE_FORMAT_H
#define TS_SIM_BASE_FORMAT_H

#include "isa/api.h"

#include <stdarg.h>

// As snprintf and vsnprintf.
int ts_snprintf(char *text, size_t size, const char *format, ...) TS_PRINTF(3, 4);
int ts_vsnprintf(char *text, size_t size, const char *format, va_list arguments) TS_PRINTF(3, 0);

#endif
