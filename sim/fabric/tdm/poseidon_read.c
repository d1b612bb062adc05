// Turns one of Poseidon's schedules into rows. Only the injected phits count: their slots,
// destinations and routes. They are grouped into packets, and the phase's transfers are queued on
// them in order. What is wrong with the table is left for the simulator to find.
#include "sim/base/sort.h"
#include "sim/capture/poseidon/problem.h"
#include "sim/capture/poseidon/xml.h"
#include "sim/fabric/tdm/table.h"
#include "sim/io/number.h"

#include <string.h>

typedef struct {
    uint32_t pair, slot;
    uint32_t run; // phits from this one on that follow each other on its route
    const char *route;
} phit;

// A channel between the two nodes at hand, and the transfers that it carries.
typedef struct {
    uint32_t phits, left; // the packets that it still wants
    uint32_t first_leg, end_leg;
} demand;

typedef struct {
    uint32_t first_phit, phits;
    uint32_t demand; // TS_NONE if the phase has no channel for it
} packet;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    uint32_t period, tile, slot;
    TS_VECTOR(phit) phits;
    TS_VECTOR(ts_tdm_leg) legs;
    TS_VECTOR(demand) demands;
    TS_VECTOR(packet) packets;
    ts_tdm_writer *writer;
} reader;

static bool read_size(reader *self, const ts_xml_element *element, ts_error *error) {
    const ts_grid *grid = &self->machine->grid;
    uint32_t width = grid->width;
    uint32_t height = grid->height;
    if (self->period) {
        return TS_FAIL(error, "there is a second <schedule>");
    }
    if (!ts_xml_require(element, "length", error) ||
        !ts_xml_number(element, "length", 1, TS_TDM_MAX_PERIOD, &self->period, error) ||
        !ts_xml_number(element, "width", 1, TS_TILE_LIMIT, &width, error) ||
        !ts_xml_number(element, "height", 1, TS_TILE_LIMIT, &height, error)) {
        return false;
    }
    return (width == grid->width && height == grid->height) ||
           TS_FAIL(error, "the schedule is for %ux%u nodes, and the machine has %ux%u", width,
                   height, grid->width, grid->height);
}

static bool read_injection(reader *self, const ts_xml_element *element, ts_error *error) {
    const char *route = ts_xml_attribute(element, "route");
    uint32_t to = self->tile;
    if (ts_xml_attribute(element, "tx") &&
        !ts_xml_tile(element, "tx", &self->machine->grid, &to, error)) {
        return false;
    }
    if (!route || !*route) {
        return to == self->tile || TS_FAIL(error, "<na> injects a phit, but has no route");
    }
    if (!ts_tdm_is_route(route)) {
        return TS_FAIL(error, "route '%s' is not made of N, E, S and W with one L at the end",
                       ts_excerpt_of(ts_bytes_of(route)).text);
    }
    *TS_PUSH(self->arena, &self->phits) =
        (phit){ts_tdm_pair(self->tile, to), self->slot, 1,
               TS_COPY(self->arena, char, route, strlen(route) + 1)};
    return true;
}

static bool visit(void *context, const ts_xml_element *element, ts_error *error) {
    reader *self = context;
    if (ts_xml_is(element, "", "schedule")) {
        return read_size(self, element, error);
    }
    if (!*element->parent) {
        return TS_FAIL(error, "a schedule starts with <schedule>, not with <%s>",
                       ts_excerpt_of(ts_bytes_of(element->name)).text);
    }
    if (element->depth == 1 && ts_xml_is(element, "schedule", "tile")) {
        return ts_xml_tile(element, "id", &self->machine->grid, &self->tile, error);
    }
    if (element->depth == 2 && ts_xml_is(element, "tile", "timeslot")) {
        return ts_xml_require(element, "value", error) &&
               ts_xml_number(element, "value", 0, self->period - 1, &self->slot, error);
    }
    if (element->depth == 3 && ts_xml_is(element, "timeslot", "na")) {
        return read_injection(self, element, error);
    }
    bool misplaced = strcmp(element->name, "tile") == 0 || strcmp(element->name, "timeslot") == 0 ||
                     strcmp(element->name, "na") == 0;
    return !misplaced ||
           TS_FAIL(error, "<%s> is out of place: they nest as schedule, tile, timeslot, na",
                   element->name);
}

static void find_runs(phit *phits, uint32_t count) {
    for (uint32_t i = count; i-- > 0;) {
        bool goes_on = i + 1 < count && phits[i + 1].slot == phits[i].slot + 1 &&
                       strcmp(phits[i + 1].route, phits[i].route) == 0;
        phits[i].run = goes_on ? phits[i + 1].run + 1 : 1;
    }
}

// Where a packet's injection wraps past the period's end, moves its last phits after its first.
static void join_wrapped(reader *self, phit *phits, uint32_t count) {
    if (count < 2 || self->demands.count != 1 || phits[0].slot != 0 ||
        phits[count - 1].slot != self->period - 1 ||
        strcmp(phits[0].route, phits[count - 1].route) != 0) {
        return;
    }
    uint32_t moved = phits[0].run % self->demands.items[0].phits;
    const char *route = phits[0].route;
    memmove(phits, phits + moved, (count - moved) * sizeof *phits);
    for (uint32_t i = 0; i < moved; i++) {
        phits[count - moved + i] = (phit){phits[0].pair, self->period + i, 1, route};
    }
    find_runs(phits, count);
}

static void take_packet(reader *self, uint32_t first_phit, uint32_t index) {
    demand *channel = &self->demands.items[index];
    *TS_PUSH(self->arena, &self->packets) = (packet){first_phit, channel->phits, index};
    channel->left -= channel->left > 0;
}

// The first channel from `from` on that has room for a packet from this phit on, or TS_NONE.
static uint32_t fitting_demand(const reader *self, const phit *at, uint32_t from, bool wanted) {
    for (uint32_t i = from; i < self->demands.count; i++) {
        const demand *channel = &self->demands.items[i];
        if (channel->phits <= at->run && (channel->left || !wanted)) {
            return i;
        }
    }
    return TS_NONE;
}

// Two nodes may have channels with packets of several lengths, and the file does not say where one
// packet ends. So this backtracks, for a while, to find packets that the channels want.
static void cut_into_packets(reader *self, const phit *phits, uint32_t count) {
    self->packets.count = 0;
    uint32_t at = 0;
    for (uint32_t from = 0, tries = self->demands.count > 1 ? 64 * 1024 : 0; at < count;) {
        uint32_t index = fitting_demand(self, &phits[at], from, true);
        if (index != TS_NONE) {
            take_packet(self, at, index);
            at += self->demands.items[index].phits;
            from = 0;
        } else if (self->packets.count > 0 && tries-- > 0) {
            packet last = self->packets.items[--self->packets.count];
            self->demands.items[last.demand].left++;
            at = last.first_phit;
            from = last.demand + 1;
        } else {
            break;
        }
    }
    for (; at < count; at += self->packets.items[self->packets.count - 1].phits) {
        uint32_t index = fitting_demand(self, &phits[at], 0, true);
        index = index == TS_NONE ? fitting_demand(self, &phits[at], 0, false) : index;
        if (index != TS_NONE) {
            take_packet(self, at, index);
        } else {
            *TS_PUSH(self->arena, &self->packets) =
                (packet){at, TS_MIN(phits[at].run, TS_TDM_MAX_PHITS), TS_NONE};
        }
    }
}

static void write_pair(reader *self, uint32_t pair, const phit *phits, const ts_keyed *legs) {
    const packet *packets = self->packets.items;
    for (uint32_t d = 0; d < self->demands.count; d++) {
        const demand *channel = &self->demands.items[d];
        ts_tdm_write_channel(self->writer, pair >> 16, pair & UINT16_MAX, channel->phits);
        for (uint32_t i = 0; i < self->packets.count; i++) {
            const phit *head = &phits[packets[i].first_phit];
            if (packets[i].demand == d && head->slot < self->period) {
                ts_tdm_write_packets(self->writer, head->slot, 1, head->route);
            }
        }
        for (uint32_t i = channel->first_leg; i < channel->end_leg; i++) {
            ts_tdm_write_piece(self->writer, self->legs.items[legs[i].index], 0);
        }
    }
    for (uint32_t i = 0; i < self->packets.count; i++) {
        const phit *head = &phits[packets[i].first_phit];
        if (packets[i].demand == TS_NONE || head->slot >= self->period) {
            ts_tdm_write_channel(self->writer, pair >> 16, pair & UINT16_MAX, packets[i].phits);
            ts_tdm_write_packets(self->writer, head->slot % self->period, 1, head->route);
        }
    }
}

// Lists the phase's legs, and returns their order by pair.
static const ts_keyed *sort_legs(reader *self) {
    const ts_phase *phase = self->phase;
    ts_keyed *order = TS_NEW_RAW(self->arena, ts_keyed, phase->destination_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            uint32_t pair = ts_tdm_pair(transfer->source, ts_destinations(phase, transfer)[i].tile);
            order[self->legs.count] = (ts_keyed){pair, self->legs.count};
            *TS_PUSH(self->arena, &self->legs) = (ts_tdm_leg){t, i, 0, transfer->words};
        }
    }
    ts_sort_keyed(self->arena, order, self->legs.count);
    return order;
}

// Each transfer of a problem is a channel. A capture's transfers between two tiles share one.
static void add_demand(reader *self, const ts_keyed *legs, uint32_t leg) {
    demand channel = {self->machine->tdm.packet_phits, UINT32_MAX, leg, leg + 1};
    if (ts_is_tdm_problem(self->phase)) {
        ts_channel asked = self->phase->channels->items[self->legs.items[legs[leg].index].transfer];
        channel.phits = asked.phits;
        channel.left = asked.bandwidth;
    } else if (self->demands.count > 0) {
        self->demands.items[0].end_leg++;
        return;
    }
    *TS_PUSH(self->arena, &self->demands) = channel;
}

static phit *sort_phits(const reader *self) {
    uint32_t count = self->phits.count;
    ts_keyed *order = TS_NEW_RAW(self->arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        const phit *own = &self->phits.items[i];
        order[i] = (ts_keyed){(uint64_t)own->pair * self->period + own->slot, i};
    }
    ts_sort_keyed(self->arena, order, count);
    phit *sorted = TS_NEW(self->arena, phit, count);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = self->phits.items[order[i].index];
    }
    return sorted;
}

static void write_rows(reader *self) {
    phit *phits = sort_phits(self);
    const ts_keyed *legs = sort_legs(self);
    for (uint32_t end = 0, leg = 0; end < self->phits.count || leg < self->legs.count;) {
        uint64_t pair = TS_MIN(end < self->phits.count ? phits[end].pair : UINT64_MAX,
                               leg < self->legs.count ? legs[leg].key : UINT64_MAX);
        uint32_t first = end;
        while (end < self->phits.count && phits[end].pair == pair) {
            end++;
        }
        for (self->demands.count = 0; leg < self->legs.count && legs[leg].key == pair; leg++) {
            add_demand(self, legs, leg);
        }
        find_runs(&phits[first], end - first);
        join_wrapped(self, &phits[first], end - first);
        cut_into_packets(self, &phits[first], end - first);
        write_pair(self, (uint32_t)pair, &phits[first], legs);
    }
}

bool ts_poseidon_read_schedule(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               ts_input *input, ts_rows *rows, ts_error *error) {
    reader self = {.arena = ts_arena_child(arena), .machine = machine, .phase = phase};
    bool read = ts_xml_read(self.arena, input, visit, &self, error) &&
                (self.period || TS_FAIL(error, "%s: there is no <schedule>", ts_input_name(input)));
    if (read) {
        self.writer = ts_tdm_writer_new(arena, machine, phase, self.period);
        write_rows(&self);
        *rows = ts_tdm_writer_end(self.writer);
    }
    ts_arena_free(self.arena);
    return read;
}
