// The state of a timeline: what is shown, where on the screen, and what is selected. It draws
// nothing and loads nothing.
#ifndef TS_VIZ_TIMELINE_VIEW_H
#define TS_VIZ_TIMELINE_VIEW_H

#include "sim/io/selection.h"
#include "viz/scene/axis.h"
#include "viz/timeline/diagnosis.h"
#include "viz/timeline/layout.h"
#include "viz/timeline/measure.h"

// X(NAME, the word for it in options and on the screen)
#define TS_TILE_ORDERS(X) X(BY_NUMBER, "number") X(BY_LOAD, "load") X(BY_FINISH, "finish")
#define TS_TRAFFIC_FILTERS(X) X(SHOW_ALL, "all") X(SHOW_SENDS, "sends") X(SHOW_RECEIVES, "receives")

#define X(name, word) TS_##name,
typedef enum {
    TS_TILE_ORDERS(X)
} ts_tile_order;
typedef enum {
    TS_TRAFFIC_FILTERS(X)
} ts_traffic_filter;
#undef X

// Each ends with NULL.
extern const char *const ts_tile_order_words[];
extern const char *const ts_traffic_filter_words[];
extern const char *const ts_plots_words[];

// What lies at a point. Whatever does not is TS_NONE: start from ts_no_hit.
typedef struct {
    uint32_t pane;
    uint32_t tile, cycle;
    ts_bar_id bar;
    uint32_t write;           // the bar itself, or one that takes the item sent in this cycle
    uint32_t transfer;        // in the phase
    uint32_t control;         // in the trace
    uint32_t fault;           // in the verdict
    uint32_t cause;           // in the schedule
    uint32_t carrier, packet; // in the network's trace
} ts_hit;

extern const ts_hit ts_no_hit;

enum {
    TS_MOST_ENDS = 4 // tiles that a fault names
};

typedef struct {
    ts_arena *arena;
    const char *title;
    const ts_indexed_trace *panes[TS_MAX_PANES];
    const ts_phase_summary *phases; // NULL if only the phase that is shown is known
    uint32_t pane_count; // 0 until the first trace comes; 2 with a schedule to compare against
    uint32_t phase_index, phase_count;
    bool some_phases; // the phases are a selection, and not the whole program
    bool interactive; // in a window, with a status line

    // Call ts_view_arrange after changing one of these.
    double width, height;
    ts_selection tile_choice;
    ts_tile_order order;
    uint32_t ends[TS_MOST_ENDS], end_count; // tiles that are moved next to the first of them
    ts_traffic_filter filter;
    ts_plots plots;
    bool panel, sidebar;
    bool every_tile; // even if nearly all of them have no part in the phase

    uint32_t place_count;
    uint32_t revision; // counts the arrangements, so that a painter knows what it may keep
    ts_layout layout;
    ts_axis cycles;
    ts_axis places;              // down each plot, from its top; a tile has one place
    ts_axis links[TS_MAX_PANES]; // down each network's tracks
    uint32_t *tile_at;
    ts_indices place_of; // see ts_view_place

    ts_hit selection;
    ts_arena *diagnosis_arena;
    ts_diagnosis diagnosis; // of the selected fault or cause
    bool chain, has_cursor, playing;
    double cursor;                        // a cycle, with a fraction while it plays
    double speed;                         // in widths of the plot a second
    ts_interval measured;                 // cycles; empty for none
    ts_measurement traffic[TS_MAX_PANES]; // in them

    // How far each is scrolled: the lists and the diagnosis in units, the panel in notes.
    double list_scroll[TS_LISTS], diagnosis_scroll;
    uint32_t notes_scroll;

    ts_point pointer;
    ts_rect zoom_box; // while one is dragged out; else empty
    char status[256]; // a question, an answer or progress
    char stale[640];  // why the files could not be read again; else empty
    bool has_pointer, status_is_error;
} ts_view;

// The view keeps what it needs in the arena.
void ts_view_init(ts_view *view, ts_arena *arena, const char *title, bool interactive);

// Shows other traces. For the same phase it keeps the zoom, the cursor and the selected transfer.
// The old traces must last until it returns.
void ts_view_set_panes(ts_view *view, const ts_indexed_trace *const *panes, uint32_t count,
                       bool same_phase);

void ts_view_arrange(ts_view *view);
void ts_view_resize(ts_view *view, double width, double height);

// TS_NONE for a tile that is not shown, or is no tile.
static inline uint32_t ts_view_place(const ts_view *view, uint32_t tile) {
    return tile < view->place_of.count ? view->place_of.items[tile] : TS_NONE;
}

// Two schedules on one machine are held against one bound: the lower of theirs.
uint32_t ts_view_bound(const ts_view *view, uint32_t pane);

// Whether the bars are faded, so that the chain or a selected transfer stands out.
bool ts_view_is_faded(const ts_view *view);

bool ts_view_has_links(const ts_view *view);

// Faults and causes are each numbered from 0, through both panes.
uint32_t ts_view_list_length(const ts_view *view, ts_list_kind list);

// Turns such a number into an index in the pane that it returns.
uint32_t ts_view_list_pane(const ts_view *view, ts_list_kind list, uint32_t *number);

// The line that is selected or shown, or TS_NONE.
uint32_t ts_view_list_choice(const ts_view *view, ts_list_kind list);

// The cycle at which the longer schedule ends.
uint32_t ts_view_end(const ts_view *view);

// Tile counts can differ between a capture and its rows. This is the greatest.
uint32_t ts_view_tile_count(const ts_view *view);

// The places that are at least partly in view.
ts_interval ts_view_places(const ts_view *view);

// Where a tile lies in a pane, right across the plot. The tile must be shown.
ts_rect ts_view_tile_rect(const ts_view *view, uint32_t pane, uint32_t tile);

// Where a track lies in a tile's height. Bands have no height when they are not shown.
typedef struct {
    double top, height;
} ts_band;

typedef struct {
    bool apart; // whether sends and receives each have their own band, or share the pixels
    ts_band tracks[TS_TRACKS];
    ts_band controls;
} ts_bands;

ts_bands ts_view_bands(const ts_view *view);

// Where cycles of a tile's band lie. It is not clipped to the plot, but stays near it.
ts_rect ts_view_band_rect(const ts_view *view, uint32_t pane, uint32_t tile, ts_band band,
                          double from, double to);

#endif
