// What the plots and the page of a sweep are made from.
#ifndef TS_VIZ_REPORT_REPORT_H
#define TS_VIZ_REPORT_REPORT_H

#include "sim/base/vector.h"
#include "sim/judge/rules.h"

// The two measures of row storage. Each has a frontier of its own.
typedef enum {
    TS_LARGEST_ROW,
    TS_ALL_ROWS,
} ts_row_measure;

enum {
    TS_STORAGES = TS_ALL_ROWS + 1
};

// "maximum_row_bytes", as in the tables and the plots' names.
static inline const char *ts_storage_column(ts_row_measure storage) {
    return storage == TS_LARGEST_ROW ? "maximum_row_bytes" : "total_row_bytes";
}

static inline const char *ts_storage_title(ts_row_measure storage) {
    return storage == TS_LARGEST_ROW ? "Largest row" : "All rows";
}

typedef struct {
    const char *name, *family, *widths;
    const char *settings;         // "max-row-bytes=532", or ""
    const char *command;          // that reproduces it
    const char *schedule_command; // that writes its rows, or ""
    const char *trouble;          // the broken rules, or why there are no rows; "" if it passed
    ts_status status;
    bool own;      // the user's, and so always labelled
    bool searched; // it comes from `best`
    bool timed;    // it was scheduled here, so schedule_us means something
    bool on_frontier[TS_STORAGES];
    uint32_t cycles, lower_bound; // of one iteration
    uint64_t bytes[TS_STORAGES];  // 0 if there are no rows

    uint64_t schedule_us;
    double movement_cost;
} ts_report_point;

typedef struct {
    const char *name, *value;
} ts_report_fact;

typedef struct {
    uint32_t number;
    uint32_t transfers, iterations;
    bool only_listed;  // it matters too little for pictures and a section
    double share;      // of the fastest points' program cycles, from 0 to 1; NAN with no such total
    const char *label; // "wide multicast"
    uint32_t fact_count, point_count;
    const ts_report_fact *facts;
    const ts_report_point *points;
    const ts_report_point *fastest; // NULL if all failed
    const char *timeline;           // its picture, from the report's folder; may be NULL
} ts_report_phase;

typedef struct {
    const char *capture;
    const char *warning; // shown first, unless it is NULL
    const char *machine;
    bool modelled; // the cycles rest on settings, not on exact rules
    uint32_t clock_mhz;
    uint32_t file_count;
    const char *const *files; // the data beside the page, which links to them
    uint32_t fact_count;
    const ts_report_fact *facts; // how the sweep was made
    uint32_t lasting_facts;      // how many of them, from the first, are the same in every run
    uint32_t phase_count;
    const ts_report_phase *phases;
} ts_sweep_report;

#endif
