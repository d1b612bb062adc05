#include "tests/packet/support.h"

#include "sim/fabric/network_trace.h"
#include "sim/machine/spec.h"

const ts_machine *machine_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *spec = ts_vformat(test_arena(), format, arguments);
    va_end(arguments);
    ts_machine *machine = TS_NEW(test_arena(), ts_machine, 1);
    ts_error error;
    cr_assert(ts_machine_parse(test_arena(), spec, machine, &error), "%s: %s", spec, error.message);
    return machine;
}

ts_result run_recipe(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     ts_recipe recipe) {
    ts_run_options options = {.replay = {.trace = true, .remarks = true}};
    ts_result result;
    ts_error error;
    cr_assert(ts_run_phase(arena, machine, phase, &recipe, &options, &result, &error), "%s",
              error.message);
    return result;
}

ts_result run_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const char *name) {
    ts_policy policy;
    ts_error error;
    cr_assert(ts_policy_find(arena, name, &policy, &error), "%s", error.message);
    return run_recipe(arena, machine, phase, (ts_recipe){.policy = &policy});
}

static bool uses_add_up(const ts_network_trace *network, uint32_t index) {
    uint64_t busy = 0;
    uint64_t stalled = 0;
    uint32_t free_from = 0;
    for (uint32_t i = network->first_use[index]; i < network->first_use[index + 1]; i++) {
        const ts_carrier_use *use = &network->uses[i];
        if (use->cycle < free_from || use->busy + use->stalled > use->end - use->cycle) {
            return false;
        }
        free_from = use->end;
        busy += use->busy;
        stalled += use->stalled;
    }
    const ts_carrier *carrier = &network->carriers[index];
    return carrier->kind == TS_CARRIER_MEMORY ||
           (busy == carrier->busy && stalled == carrier->stalled);
}

static bool hops_join_up(const ts_network_trace *network, const ts_trace_packet *packet) {
    const ts_hop *hops = &network->hops[packet->first_hop];
    uint32_t tile = packet->source;
    for (uint32_t i = 0; i < packet->hop_count; i++) {
        const ts_carrier *carrier = &network->carriers[hops[i].carrier];
        if (carrier->from != tile || (i > 0 && hops[i].cycle <= hops[i - 1].cycle)) {
            return false;
        }
        tile = carrier->to;
    }
    return tile == packet->tile && hops[0].cycle == packet->sent &&
           network->carriers[hops[packet->hop_count - 1].carrier].kind == TS_CARRIER_EJECTION;
}

void check_network_trace(const ts_trace *trace) {
    const ts_network_trace *network = trace->network;
    uint32_t good = 0;
    while (good < network->carrier_count && uses_add_up(network, good)) {
        good++;
    }
    cr_assert(good == network->carrier_count, "the uses of carrier %u", good);
    for (good = 0;
         good < network->packet_count && hops_join_up(network, &network->packets[good]);) {
        good++;
    }
    cr_assert(good == network->packet_count, "the hops of packet %u", good);
}
