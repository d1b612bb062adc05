// A progress bar on standard error. It shows only on a terminal. Call these from any thread, as
// often as is convenient.
#ifndef TOOLS_CLI_PROGRESS_H
#define TOOLS_CLI_PROGRESS_H

#include "sim/base/listener.h"

// `fraction` runs from 0 to 1, or is negative if it is unknown. The text follows the bar.
void cli_progress(double fraction, const char *format, ...) TS_PRINTF(2, 3);

// Takes the bar away: call it before printing. The end of the command does so too.
void cli_progress_clear(void);

// Prints each distinct note of the library once. The library's progress within a phase or a file
// takes over the bar whenever the command has had nothing new to show for a moment.
ts_listener cli_listener(bool strict);

#endif
