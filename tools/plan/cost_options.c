#include "tools/plan/cost_options.h"

#include <stdio.h>

ts_digits cost_text(double cost) {
    if (cost < 1e18) {
        return ts_thousands((uint64_t)(cost + 0.5));
    }
    ts_digits digits;
    snprintf(digits.text, sizeof digits.text, "%.6g", cost);
    return digits;
}

const cli_option cost_options[] = {
    {"e-route", 0, "COST", CLI_REAL(ts_cost_weights, route),
     .help = "for each cycle that a delivered word is under way (default 1)"},
    {"e-in", 0, "COST", CLI_REAL(ts_cost_weights, in),
     .help = "for each word loaded from the host (default 1)"},
    {"e-out", 0, "COST", CLI_REAL(ts_cost_weights, out),
     .help = "for each word read back to the host, besides its read (default 1)"},
    {0},
};
