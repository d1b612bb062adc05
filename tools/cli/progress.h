// A progress bar on standard error. It shows only on a terminal. Call these from one thread, as
// often as is convenient.
#ifndef TOOLS_CLI_PROGRESS_H
#define TOOLS_CLI_PROGRESS_H

#include "isa/api.h"

// `fraction` runs from 0 to 1, or is negative if it is unknown. The text follows the bar.
void cli_progress(double fraction, const char *format, ...) TS_PRINTF(2, 3);

// Takes the bar away: call it before printing. The end of the command does so too.
void cli_progress_clear(void);

#endif
