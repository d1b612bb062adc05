#include "viz/window/density.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef TS_HAVE_X11
#include <X11/Xlib.h>
#endif

enum {
    ORDINARY_DPI = 96
};

// What the desktop's scaling is set to, which SDL does not tell, or 0.
static double desktop_dpi(void) {
    double dpi = 0;
#ifdef TS_HAVE_X11
    Display *display = XOpenDisplay(NULL);
    if (display) {
        const char *setting = XGetDefault(display, "Xft", "dpi");
        dpi = setting ? strtod(setting, NULL) : 0;
        XCloseDisplay(display);
    }
#endif
    return dpi;
}

// From the monitor's size, or 0. Below half as dense again, people expect no scaling.
static double monitor_dpi(void) {
    float dpi;
    return SDL_GetDisplayDPI(0, NULL, &dpi, NULL) == 0 && dpi >= 1.45 * ORDINARY_DPI ? dpi : 0;
}

double ts_screen_scale(void) {
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0) {
        return 1;
    }
    double dpi = desktop_dpi();
    double scale = round((dpi > 0 ? dpi : monitor_dpi()) / ORDINARY_DPI * 4) / 4;
    return scale >= 1 && scale <= 5 ? scale : 1;
}
