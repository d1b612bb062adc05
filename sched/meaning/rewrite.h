// Rewriting a phase into forms that may be faster. A form's captured widths are those that `widths`
// gives the original. Each function returns false, and
// leaves `result` alone, if it would change nothing or make the phase too large.
#ifndef TS_SCHED_MEANING_REWRITE_H
#define TS_SCHED_MEANING_REWRITE_H

#include "sched/meaning/form.h"

// Sends forwarded words from their origin, while that still holds them, and drops the words that
// are overwritten before anything reads them.
bool ts_form_short_cut(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       ts_widths widths, ts_form *result);

// Makes one multicast of transfers that send the same words. All of a tile's moving sources must
// move together.
bool ts_form_merge(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                   ts_widths widths, ts_form *result);

// Cuts dependent transfers into chunks of an even number of words, and lists all first chunks
// before all second ones, as far as the dependencies allow. Placed in that order, they pipeline.
bool ts_form_pipeline(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                      ts_widths widths, uint32_t chunk_words, ts_form *result);

#endif
