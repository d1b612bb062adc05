// The interface between a policy and the placer, for plugins and built-in policies alike.
//
// A plugin is a shared library that defines the two symbols at the end of this file. It needs only
// this header and those that it includes, and links against nothing.
#ifndef TS_SCHED_PLUGIN_PLUGIN_H
#define TS_SCHED_PLUGIN_PLUGIN_H

#include "sched/dependencies.h"
#include "sched/policy.h"

// Members are only ever added at the end of ts_job. Any other change to what a plugin sees makes a
// new version.
#define TS_PLUGIN_VERSION 1

// The ends of a tile that a piece can occupy. The first three are the mux, by format.
typedef enum {
    TS_PORT_ORDINARY,
    TS_PORT_PAIRED_1,
    TS_PORT_PAIRED_2,
    TS_PORT_LANE,
    TS_PORTS,
} ts_port;

typedef struct ts_job ts_job;

// One phase to schedule. On the IPU21, the placer puts each piece after those that its sender's
// lane and its receivers' muxes already have, in the first cycle that breaks no rule. On a routed
// machine the lane is the injection port and the mux the ejection port; see docs/plugins.md.
struct ts_job {
    const ts_machine *machine; // on the IPU21, ts_route_between gives the routes
    const ts_phase *phase;
    const ts_dependencies *dependencies;
    const ts_policy *policy; // its widths and options

    // By transfer: the ts_width that --widths asks for. Under `auto` the policy may use another.
    const uint8_t *widths;

    // The transfers whose dependencies are all placed, in the order in which that came about.
    // Placed ones stay in the list. Only these may be placed or asked about.
    const uint32_t *ready;
    uint32_t ready_count;

    // At [tile * TS_PORTS + port]: the first cycle in which the next item can leave on the lane, or
    // pass the mux. Cheap, and never later than `earliest` would allow.
    const int32_t *free_from;

    // These give the cycle in which the piece starts, or would. A piece that cannot be encoded
    // whole is split. After a bad piece they give -1, and the phase ends with an error that says
    // why.
    int32_t (*earliest)(ts_job *job, const ts_piece *piece);
    int32_t (*place)(ts_job *job, const ts_piece *piece);
    int32_t (*place_by)(ts_job *job, const ts_piece *piece, int32_t latest); // only if in time

    // Rolling back takes out all that was placed since the mark, and voids later marks. 0 is the
    // mark of the empty job, which costs nothing and need not be asked for.
    uint32_t (*mark)(ts_job *job);
    void (*rollback)(ts_job *job, uint32_t mark);

    // The longest row so far.
    int32_t (*cycles)(const ts_job *job);

    // The value of the last key=value option with this key, or NULL.
    const char *(*option)(const ts_job *job, const char *key);

    // Zeroed memory that lasts as long as the job. If there is none, the call does not return.
    void *(*allocate)(ts_job *job, size_t count, size_t size);

    // Ends the phase with this message. Returns false.
    bool (*fail)(ts_job *job, const char *format, ...) TS_PRINTF(2, 3);

    // Only a slot-table (TDM) machine has these two; elsewhere they are NULL.
    // As place_by, on a route of the plugin's choice: a shortest one to the piece's only receiver,
    // as output ports that end in L ("EESL"). With `latest` equal to the piece's `start`, the
    // plugin chooses the slot too.
    int32_t (*place_routed)(ts_job *job, const ts_piece *piece, const char *route, int32_t latest);
    // The words that one packet of the transfer carries.
    uint32_t (*packet_words)(const ts_job *job, uint32_t transfer);
};

// A whole transfer at the width that --widths asks for.
static inline ts_piece ts_whole_transfer(const ts_job *job, uint32_t transfer) {
    return (ts_piece){.transfer = transfer,
                      .words = job->phase->transfers[transfer].words,
                      .width = (ts_width)job->widths[transfer]};
}

// Define it as TS_PLUGIN_VERSION.
TS_API extern const uint32_t ts_plugin_version;

// Places every word of every transfer once, and returns whether it did. Phases run in parallel, so
// keep all state in the job's memory.
TS_API bool ts_plugin_schedule(ts_job *job);

#endif
