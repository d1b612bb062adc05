#include "sim/base/string_builder.h"

#include <string.h>

void ts_append(ts_string_builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *part = ts_vformat(builder->arena, format, arguments);
    va_end(arguments);
    size_t length = strlen(part);
    TS_RESERVE(builder->arena, &builder->characters, builder->characters.count + length + 1);
    memcpy(&builder->characters.items[builder->characters.count], part, length + 1);
    builder->characters.count += (uint32_t)length;
}
