#include "sim/base/format.h"

#include <locale.h>
#include <stdio.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

// Only this thread's locale changes. Asking for the "C" locale allocates nothing in glibc or musl.
int ts_vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    locale_t before = uselocale(plain);
    int length = vsnprintf(text, size, format, arguments);
    uselocale(before);
    if (plain) {
        freelocale(plain);
    }
    return length;
}

int ts_snprintf(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = ts_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}
