// Poseidon's XML, through expat. Its files may have several elements at the top and a declaration
// that is not well formed, so the declaration is skipped and the rest is read as one element's
// content. That also rules out a DOCTYPE, and with it all entities.
#ifndef TS_SIM_CAPTURE_POSEIDON_XML_H
#define TS_SIM_CAPTURE_POSEIDON_XML_H

#include "isa/grid.h"
#include "sim/io/input.h"

// It lasts only as long as the visit.
typedef struct {
    const char *name;
    const char *parent; // "" at the top
    uint32_t depth;     // 0 at the top
    uint64_t line;
    const char **attributes; // names and values in turn, and then NULL
} ts_xml_element;

typedef bool ts_xml_visitor(void *context, const ts_xml_element *element, ts_error *error);

// Visits the start of each element. Errors get the file and the line.
bool ts_xml_read(ts_arena *arena, ts_input *input, ts_xml_visitor *visit, void *context,
                 ts_error *error);

bool ts_xml_is(const ts_xml_element *element, const char *parent, const char *name);
const char *ts_xml_attribute(const ts_xml_element *element, const char *name); // or NULL
bool ts_xml_require(const ts_xml_element *element, const char *name, ts_error *error);

// Leaves *value as it is if the attribute is absent.
bool ts_xml_number(const ts_xml_element *element, const char *name, uint32_t least, uint32_t most,
                   uint32_t *value, ts_error *error);

// A node, written "(x,y)".
typedef struct {
    int32_t x, y;
} ts_xml_node;

bool ts_xml_node_of(const ts_xml_element *element, const char *name, ts_xml_node *node,
                    ts_error *error);
bool ts_xml_place(ts_xml_node node, const ts_grid *grid, uint32_t *tile, ts_error *error);

// Both of the above.
bool ts_xml_tile(const ts_xml_element *element, const char *name, const ts_grid *grid,
                 uint32_t *tile, ts_error *error);

#endif
