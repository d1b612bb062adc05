// Rows for pieces that a timing file or a caller gives, with their times or only in order.
#include "sched/fabric/ipu21/job.h"
#include "sched/fabric/ipu21/scheduler.h"
#include "sched/fabric/ipu21/timed.h"
#include "sim/base/limits.h"

static bool check_pieces(const ts_phase *phase, const ts_given_pieces *given, ts_error *error) {
    for (const ts_piece *piece = given->pieces; piece < given->pieces + given->count; piece++) {
        if (!ts_piece_check(phase, piece, error)) {
            return false;
        }
        if (piece->start + ts_piece_items(piece) > TS_MAX_CYCLES - TS_LONGEST_TAIL) {
            return TS_FAIL(error, "transfer %u: from start %u it would pass the limit of %d cycles",
                           piece->transfer, piece->start, TS_MAX_CYCLES);
        }
    }
    return true;
}

// Turns the form into one with a transfer for each piece, and the pieces into those transfers.
static bool spell_out(ts_arena *arena, const ts_machine *machine, ts_form *form,
                      ts_given_pieces *given, ts_error *error) {
    ts_form_builder builder = ts_form_begin(arena, form->original);
    ts_piece *whole = TS_NEW_RAW(arena, ts_piece, given->count);
    for (uint32_t p = 0; p < given->count; p++) {
        const ts_piece *piece = &given->pieces[p];
        ts_form_add_piece(&builder, form, piece);
        whole[p] = (ts_piece){
            .transfer = p, .words = piece->words, .width = piece->width, .start = piece->start};
    }
    *form = ts_form_end(&builder);
    for (uint32_t p = 0; p < given->count; p++) {
        if ((given->pieces[p].rewrite || !given->timed) &&
            !ts_transfer_validate(machine, &form->phase, &form->phase.transfers[p], error)) {
            return TS_FAIL_AT(error, "a piece of transfer %u", given->pieces[p].transfer);
        }
    }
    given->pieces = whole;
    return true;
}

static bool place_in_order(ts_arena *arena, ts_placer *placer, const ts_given_pieces *given,
                           ts_schedule *schedule, ts_error *error) {
    const ts_policy any_width = {.widths = TS_WIDTHS_AUTO};
    ts_job *job = ts_job_open(placer, &any_width, true);
    for (uint32_t p = 0; p < given->count; p++) {
        job->place(job, &given->pieces[p]);
    }
    if (!ts_job_conclude(placer, true, error)) {
        return false;
    }
    ts_job_take(arena, placer, schedule);
    schedule->pieces = ts_form_pieces(arena, placer->form, schedule->pieces, schedule->piece_count);
    return true;
}

bool ts_ipu21_given(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_given_pieces *given, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_form form = ts_form_as_given(phase);
    ts_given_pieces plain = *given;
    bool made =
        check_pieces(phase, given, error) && (!ts_any_rewritten(given->pieces, given->count) ||
                                              spell_out(scratch, machine, &form, &plain, error));
    if (made && given->timed) {
        ts_encode_timed(arena, machine, &form, &plain, schedule);
        schedule->piece_count = given->count;
        schedule->pieces = given->pieces;
    } else if (made) {
        ts_placer *placer = ts_placer_new(scratch, machine, &form, given->proven);
        made = place_in_order(arena, placer, &plain, schedule, error);
    }
    ts_arena_free(scratch);
    return made;
}
