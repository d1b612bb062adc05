// Reads Poseidon's problems: a platform, and the channels that a slot table must serve.
#include "isa/presets.h"
#include "isa/tdm/network.h"
#include "sim/base/listener.h"
#include "sim/capture/foreign.h"
#include "sim/capture/poseidon/draft.h"
#include "sim/io/number.h"

#include <inttypes.h>
#include <string.h>

#define EXCERPT(string) (ts_excerpt_of(ts_bytes_of(string)).text)

typedef struct {
    ts_arena *arena;
    const char *file;
    ts_problem_draft draft;
    bool has_topology, custom_links, has_type, noted;
    TS_VECTOR(ts_tdm_link) links;
} reader;

// An element's type has two spellings. It is NULL if it has neither.
static const char *type_of(const ts_xml_element *element, const char *other_name) {
    const char *type = ts_xml_attribute(element, "type");
    return type ? type : ts_xml_attribute(element, other_name);
}

static bool read_platform(reader *self, const ts_xml_element *element, ts_error *error) {
    ts_grid *grid = &self->draft.grid;
    if (grid->width) {
        return TS_FAIL(error, "there is a second <platform>");
    }
    self->draft.platform_line = element->line;
    return ts_xml_require(element, "width", error) && ts_xml_require(element, "height", error) &&
           ts_xml_number(element, "width", 1, TS_TILE_LIMIT, &grid->width, error) &&
           ts_xml_number(element, "height", 1, TS_TILE_LIMIT / grid->width, &grid->height, error);
}

static bool read_topology(reader *self, const ts_xml_element *element, ts_error *error) {
    const char *type = type_of(element, "topoType");
    if (self->has_topology) {
        return TS_FAIL(error, "there is a second <topology>");
    }
    if (!type) {
        return TS_FAIL(error, "<topology> has no type; give mesh, bitorus or custom");
    }
    self->has_topology = true;
    self->custom_links = strcmp(type, "custom") == 0;
    self->draft.grid.wraps = strcmp(type, "bitorus") == 0;
    if (!self->custom_links && !self->draft.grid.wraps && strcmp(type, "mesh") != 0) {
        return TS_FAIL(error, "there is no topology '%s'; there are mesh, bitorus and custom",
                       EXCERPT(type));
    }
    ts_tdm_settings *tdm = &self->draft.tdm;
    return ts_xml_number(element, "routerDepth", 1, TS_TDM_MAX_DEPTH, &tdm->router_depth, error) &&
           ts_xml_number(element, "linkDepth", 0, TS_TDM_MAX_DEPTH, &tdm->link_depth, error);
}

static bool read_link(reader *self, const ts_xml_element *element, ts_error *error) {
    const ts_grid *grid = &self->draft.grid;
    ts_tdm_link link = {.depth = TS_NONE};
    if (!ts_xml_tile(element, "source", grid, &link.from, error) ||
        !ts_xml_tile(element, "sink", grid, &link.to, error) ||
        !ts_xml_number(element, "depth", 0, TS_TDM_MAX_DEPTH, &link.depth, error)) {
        return false;
    }
    const char *problem = ts_tdm_link_problem(grid, &link);
    *TS_PUSH(self->arena, &self->links) = link;
    return !problem || TS_FAIL(error, "%s to %s: %s", TS_TDM_NODE(grid, link.from),
                               TS_TDM_NODE(grid, link.to), problem);
}

static bool read_rates(const ts_xml_element *element, ts_channel *channel, ts_error *error) {
    return ts_xml_number(element, "bandwidth", 1, TS_TDM_MAX_PERIOD, &channel->bandwidth, error) &&
           ts_xml_number(element, "phits", 1, TS_TDM_MAX_PHITS, &channel->phits, error);
}

static bool read_communication(reader *self, const ts_xml_element *element, ts_error *error) {
    ts_problem_draft *draft = &self->draft;
    const char *type = type_of(element, "comType");
    if (draft->communication_line) {
        return TS_FAIL(error, "there is a second <communication>");
    }
    draft->communication_line = element->line;
    self->has_type = type != NULL;
    draft->all_to_all = !type || strcmp(type, "all2all") == 0;
    if (!draft->all_to_all && strcmp(type, "custom") != 0) {
        return TS_FAIL(error, "there is no communication '%s'; there are all2all and custom",
                       EXCERPT(type));
    }
    return read_rates(element, &draft->defaults, error) &&
           (!ts_xml_attribute(element, "reconfig") ||
            ts_xml_node_of(element, "reconfig", &draft->configurer, error));
}

static bool read_channel(reader *self, const ts_xml_element *element, ts_error *error) {
    ts_drafted_channel *drafted = TS_PUSH(self->arena, &self->draft.channels);
    *drafted = (ts_drafted_channel){.channel = self->draft.defaults, .line = element->line};
    self->draft.all_to_all = false;
    return ts_xml_node_of(element, "from", &drafted->from, error) &&
           ts_xml_node_of(element, "to", &drafted->to, error) &&
           read_rates(element, &drafted->channel, error);
}

// It may be a misspelling, so the first one is noted.
static bool pass_over(reader *self, const ts_xml_element *element, ts_error *error) {
    const ts_listener *listener = ts_arena_listener(self->arena);
    if (listener && listener->strict) {
        return TS_FAIL(error, "<%s> has no meaning here", EXCERPT(element->name));
    }
    if (!self->noted) {
        ts_note(self->arena, "%s: line %" PRIu64 ": <%s> has no meaning here, and is ignored",
                self->file, element->line, EXCERPT(element->name));
    }
    self->noted = true;
    return true;
}

static bool visit(void *context, const ts_xml_element *element, ts_error *error) {
    reader *self = context;
    if (strcmp(element->name, "platform") == 0) {
        return read_platform(self, element, error);
    }
    if (strcmp(element->name, "communication") == 0) {
        return read_communication(self, element, error);
    }
    if (ts_xml_is(element, "platform", "topology")) {
        return read_topology(self, element, error);
    }
    if (ts_xml_is(element, "topology", "link") && self->custom_links) {
        return read_link(self, element, error);
    }
    if (ts_xml_is(element, "communication", "channel") &&
        !(self->has_type && self->draft.all_to_all)) {
        return read_channel(self, element, error);
    }
    if (ts_xml_is(element, "", "schedule")) {
        return TS_FAIL(error,
                       "this is a schedule, not a problem; give it with --rows, after its problem");
    }
    return pass_over(self, element, error);
}

static bool describe(reader *self, ts_machine *machine, ts_error *error) {
    const ts_grid *grid = &self->draft.grid;
    ts_machine_start(machine, &ts_presets_tdm[grid->wraps], grid->width, grid->height);
    machine->tdm = self->draft.tdm;
    if (self->custom_links) {
        TS_RESERVE(self->arena, &self->links, 1);
        machine->tdm.links = self->links.items;
        machine->tdm.link_count = self->links.count;
    }
    const char *impossible = machine->preset->derive(machine);
    return !impossible ||
           TS_FAIL(error, "line %" PRIu64 ": %s", self->draft.platform_line, impossible);
}

static bool detect(ts_arena *arena, const ts_input *input) {
    (void)arena;
    return ts_input_is_xml(input);
}

static bool load(ts_arena *arena, const ts_machine *machine, ts_input *input,
                 const ts_read_options *options, ts_capture *capture, ts_error *error) {
    reader self = {
        .arena = arena,
        .file = ts_input_name(input),
        .draft = {.tdm = {.router_depth = 1, .packet_phits = 1},
                  .all_to_all = true,
                  .defaults = {.bandwidth = 1, .phits = 1},
                  .configurer = {-1, -1}},
    };
    if (!ts_xml_read(arena, input, visit, &self, error)) {
        return false;
    }
    if (!self.draft.grid.width) {
        return TS_FAIL(error,
                       "%s: line 1: it is XML, but has no <platform> as Poseidon's problems do",
                       self.file);
    }
    if (!self.has_topology) {
        return TS_FAIL(error, "%s: line %" PRIu64 ": <platform> has no <topology>", self.file,
                       self.draft.platform_line);
    }
    if (options->scale_bytes != 0 && options->scale_bytes != 1) {
        return TS_FAIL(error,
                       "%s: a problem has packets, not bytes, so --scale-bytes does not apply",
                       self.file);
    }
    ts_phase *phase = TS_NEW(arena, ts_phase, 1);
    if ((options->described && !describe(&self, options->described, error)) ||
        !ts_problem_phase(arena, options->described ? options->described : machine, &self.draft,
                          phase, error)) {
        return TS_FAIL_AT(error, "%s", self.file);
    }
    *capture = (ts_capture){phase->tile_count, 1, phase};
    return true;
}

const ts_foreign_format ts_format_poseidon = {detect, load};
