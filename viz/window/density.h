#ifndef TS_VIZ_WINDOW_DENSITY_H
#define TS_VIZ_WINDOW_DENSITY_H

// How many steps of a window's coordinates make a unit. SDL's video must have been started.
//
// Only X11 leaves this to the program. Other systems scale the coordinates themselves, which shows
// as a window with more pixels than steps.
double ts_screen_scale(void);

#endif
