// The state of a timeline: what is shown, where on the screen, and what is selected. It draws
// nothing and loads nothing.
#ifndef TS_VIZ_TIMELINE_VIEW_H
#define TS_VIZ_TIMELINE_VIEW_H

#include "sim/io/selection.h"
#include "viz/scene/axis.h"
#include "viz/timeline/layout.h"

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

// What lies at a point. Whatever does not is TS_NONE: start from ts_no_hit.
typedef struct {
    uint32_t pane;
    uint32_t tile, cycle;
    ts_bar_id bar;
    uint32_t write;    // the bar itself, or one that takes the item sent in this cycle
    uint32_t transfer; // in the phase
    uint32_t control;  // in the trace
    uint32_t fault;    // in the verdict
} ts_hit;

extern const ts_hit ts_no_hit;

typedef struct {
    const char *title;
    const ts_indexed_trace *panes[TS_MAX_PANES];
    uint32_t pane_count; // 0 until the first trace comes; 2 with a schedule to compare against
    uint32_t phase_index, phase_count;
    bool interactive; // in a window, with a status line

    // Call ts_view_arrange after changing one of these.
    double width, height;
    ts_selection tile_choice;
    bool every_tile; // even if nearly all of them have no part in the phase
    ts_tile_order order;
    ts_traffic_filter filter;
    bool panel;

    uint32_t revision; // counts the arrangements, so that a painter knows what it may keep
    ts_layout layout;
    ts_axis cycles;
    ts_axis places; // down each plot, from its top; a tile has one place
    uint32_t place_count;
    uint32_t tile_at[TS_MAX_TILES];
    uint32_t place_of[TS_MAX_TILES]; // TS_NONE for a tile that is not shown

    ts_hit selection;
    bool chain, has_cursor, playing;
    double cursor; // a cycle, with a fraction while it plays
    double speed;  // in widths of the plot a second

    ts_point pointer;
    ts_rect zoom_box; // while one is dragged out; else empty
    char status[256]; // a question, an answer or progress
    bool has_pointer, status_is_error;
} ts_view;

void ts_view_init(ts_view *view, const char *title, bool interactive);

// Shows other traces. For the same phase it keeps the zoom, the cursor and the selected transfer.
// The arena is used only for the time of the call, here and below.
void ts_view_set_panes(ts_view *view, ts_arena *arena, const ts_indexed_trace *const *panes,
                       uint32_t count, uint32_t phase_index);

void ts_view_arrange(ts_view *view, ts_arena *arena);
void ts_view_resize(ts_view *view, double width, double height);

// The cycle at which the longer schedule ends.
uint32_t ts_view_end(const ts_view *view);

// Tile counts can differ between a capture and its rows. This is the greatest.
uint32_t ts_view_tile_count(const ts_view *view);

// The places that are at least partly in view.
ts_stretch ts_view_places(const ts_view *view);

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
