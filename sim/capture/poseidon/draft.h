// One of Poseidon's problems as its file states it, before its nodes are held against a grid.
#ifndef TS_SIM_CAPTURE_POSEIDON_DRAFT_H
#define TS_SIM_CAPTURE_POSEIDON_DRAFT_H

#include "sim/base/vector.h"
#include "sim/capture/poseidon/problem.h"
#include "sim/capture/poseidon/xml.h"
#include "sim/capture/reader.h"

typedef struct {
    ts_xml_node from, to;
    ts_channel channel;
    uint64_t line;
} ts_drafted_channel;

typedef struct {
    ts_grid grid;        // 0 by 0 until <platform>
    ts_tdm_settings tdm; // with no links, if it is a mesh or a torus
    uint64_t platform_line, communication_line;
    bool all_to_all;
    ts_channel defaults;
    ts_xml_node configurer; // (-1,-1) if there is none
    TS_VECTOR(ts_drafted_channel) channels;
} ts_problem_draft;

// Lays the channels' buffers out on the machine. Errors start with the line.
bool ts_problem_phase(ts_arena *arena, const ts_machine *machine, const ts_problem_draft *draft,
                      ts_phase *phase, ts_error *error);

#endif
