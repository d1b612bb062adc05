// What the tests of TDM machines share.
#ifndef TESTS_TDM_SUPPORT_H
#define TESTS_TDM_SUPPORT_H

#include "sched/run/driver.h"
#include "sim/capture/builder.h"
#include "sim/rows/tdm/writer.h"
#include "tests/support/command.h"

const ts_machine *tdm_machine(const char *spec);
ts_result tdm_run(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                  ts_recipe recipe);
ts_result tdm_run_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const char *name);

// Writes a problem to the scratch folder, with these attributes of its topology.
const char *tdm_problem(uint32_t width, uint32_t height, const char *topology,
                        const char *communication);

// What the slot-by-slot twin finds (slot_twin.c).
typedef struct {
    ts_rule_set rules; // of the table, and wrong-payload for any word that ends wrong
    uint32_t cycles;
} twin_verdict;

// Takes well-formed rows whose addresses lie in memory.
twin_verdict tdm_twin(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_rows *rows);

#endif
