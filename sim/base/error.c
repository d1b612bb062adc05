#include "sim/base/error.h"

#include "sim/base/format.h"

#include <stdio.h>
#include <string.h>

void ts_error_set(ts_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ts_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void ts_error_prefix(ts_error *error, const char *format, ...) {
    ts_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    // A very long place must leave room for the cause.
    ts_vsnprintf(error->message, sizeof error->message / 2, format, arguments);
    va_end(arguments);
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    snprintf(error->message + used, room, ": %.*s", (int)room - 3, cause.message);
}
