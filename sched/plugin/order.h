// A ts_job for fabrics without the IPU21's placer. It takes pieces from a plugin or a list, checks
// them, keeps the ready list, and records their order. The fabric may say when each one goes.
#ifndef TS_SCHED_PLUGIN_ORDER_H
#define TS_SCHED_PLUGIN_ORDER_H

#include "sched/plugin/plugin.h"

typedef struct {
    uint64_t start, end; // the first cycle of a piece, and that after its last word has arrived
} ts_stretch;

// How a fabric times pieces. Without one, each takes its sender's and its receivers' ports for a
// cycle a word, after the pieces before it: an estimate that serves to choose an order.
typedef struct {
    void *context;
    // Finds when a valid piece can go, from its `start` on, which already allows for the transfers
    // that it waits for. Takes the piece only if it starts by `latest`. `route` may be NULL.
    bool (*place)(void *context, const ts_piece *piece, const char *route, int32_t latest,
                  ts_stretch *stretch, ts_error *error);
    // Only plugins need the rest.
    void (*undo)(void *context); // the last piece that was taken
    const int32_t *free_from;    // as in ts_job
    // If this is set, the job has it and place_routed.
    uint32_t (*packet_words)(const ts_job *job, uint32_t transfer);
} ts_timer;

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_dependencies *dependencies;
    const ts_timer *timer; // or NULL
} ts_order_request;

// The pieces cover each transfer once, and none precedes a transfer that it depends on. Each has
// the `start` that was asked for, or the phase's `earliest` if that is later.
typedef struct {
    uint32_t piece_count;
    const ts_piece *pieces;
    uint32_t cycles; // as they were timed
} ts_order;

// Runs a policy that has a function. Errors name the plugin.
bool ts_order_by_policy(ts_arena *arena, const ts_order_request *request, const ts_policy *policy,
                        ts_order *order, ts_error *error);

// Takes the pieces as they are listed, with their routes.
bool ts_order_as_listed(ts_arena *arena, const ts_order_request *request, const ts_piece *pieces,
                        uint32_t count, ts_order *order, ts_error *error);

// Takes whole transfers as they become ready.
bool ts_order_as_ready(ts_arena *arena, const ts_order_request *request, ts_order *order,
                       ts_error *error);

#endif
