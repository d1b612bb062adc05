// A form of a phase is another list of transfers with the same meaning. A scheduler places a form
// as it would any phase, and then states the result in rewritten pieces of the original.
#ifndef TS_SCHED_MEANING_FORM_H
#define TS_SCHED_MEANING_FORM_H

#include "sched/piece.h"
#include "sim/capture/builder.h"

// The words of the original that a transfer of a form stands for.
typedef struct {
    uint32_t transfer, offset;
} ts_stand_in;

typedef struct {
    ts_phase phase;
    const ts_phase *original;
    const ts_stand_in *stands_for; // by transfer; NULL if the form is the original itself
} ts_form;

static inline ts_form ts_form_as_given(const ts_phase *phase) {
    return (ts_form){*phase, phase, NULL};
}

// The setting under which a form is placed. A rewritten one has the widths as its captured ones.
static inline ts_widths ts_form_widths(const ts_form *form, ts_widths widths) {
    return form->stands_for ? TS_WIDTHS_CAPTURED : widths;
}

static inline ts_stand_in ts_form_stand_in(const ts_form *form, uint32_t transfer,
                                           uint32_t offset) {
    ts_stand_in whole = form->stands_for ? form->stands_for[transfer] : (ts_stand_in){transfer, 0};
    return (ts_stand_in){whole.transfer, whole.offset + offset};
}

typedef struct {
    ts_phase_builder phase;
    const ts_phase *original;
    TS_VECTOR(ts_stand_in) stands_for;
} ts_form_builder;

ts_form_builder ts_form_begin(ts_arena *arena, const ts_phase *original);

// Starts a transfer that has the source, length and width of a piece of `phase`. Its destinations
// follow.
void ts_form_add_source(ts_form_builder *builder, const ts_phase *phase, const ts_piece *piece,
                        ts_stand_in stands_for);

// Adds the receivers of a piece of `phase` to the transfer that was started last.
void ts_form_add_receivers(ts_form_builder *builder, const ts_phase *phase, const ts_piece *piece);

// Adds a piece of another form, with all its receivers.
void ts_form_add_piece(ts_form_builder *builder, const ts_form *form, const ts_piece *piece);

ts_form ts_form_end(const ts_form_builder *builder);

// Pieces of the form as pieces of the original: copies, unless the form is the original.
const ts_piece *ts_form_pieces(ts_arena *arena, const ts_form *form, const ts_piece *pieces,
                               uint32_t count);

// Spells out the ends of a piece.
ts_rewrite *ts_rewrite_of(ts_arena *arena, const ts_phase *phase, const ts_piece *piece);

#endif
