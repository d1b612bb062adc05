#include "sched/meaning/form.h"

ts_form_builder ts_form_begin(ts_arena *arena, const ts_phase *original) {
    ts_form_builder builder = {.phase =
                                   ts_phase_begin(arena, original->number, original->tile_count),
                               .original = original};
    TS_RESERVE(arena, &builder.stands_for, 1); // even an empty form is not the original
    return builder;
}

void ts_form_add_source(ts_form_builder *builder, const ts_phase *phase, const ts_piece *piece,
                        ts_stand_in stands_for) {
    *TS_PUSH(builder->phase.arena, &builder->stands_for) = stands_for;
    ts_phase_add_transfer(&builder->phase, ts_piece_source(phase, piece), piece->words,
                          piece->width);
    for (uint32_t i = 0; i < ts_piece_address_count(phase, piece); i++) {
        ts_phase_add_source_address(&builder->phase, ts_piece_source_address(phase, piece, i));
    }
}

void ts_form_add_receivers(ts_form_builder *builder, const ts_phase *phase, const ts_piece *piece) {
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
        ts_destination to = ts_piece_destination(phase, piece, i);
        ts_phase_add_destination(&builder->phase, to.tile, to.address);
    }
}

void ts_form_add_piece(ts_form_builder *builder, const ts_form *form, const ts_piece *piece) {
    ts_form_add_source(builder, &form->phase, piece,
                       ts_form_stand_in(form, piece->transfer, piece->offset));
    ts_form_add_receivers(builder, &form->phase, piece);
}

ts_form ts_form_end(const ts_form_builder *builder) {
    ts_form form = {ts_phase_end(&builder->phase), builder->original, builder->stands_for.items};
    form.phase.iterations = builder->original->iterations;
    form.phase.unpairable = builder->original->unpairable;
    if (builder->original->earliest) {
        uint32_t *earliest = TS_NEW_RAW(builder->phase.arena, uint32_t, form.phase.transfer_count);
        for (uint32_t t = 0; t < form.phase.transfer_count; t++) {
            earliest[t] = builder->original->earliest[form.stands_for[t].transfer];
        }
        form.phase.earliest = earliest;
    }
    return form;
}

ts_rewrite *ts_rewrite_of(ts_arena *arena, const ts_phase *phase, const ts_piece *piece) {
    uint32_t address_count = ts_piece_address_count(phase, piece);
    uint32_t *addresses = TS_NEW_RAW(arena, uint32_t, address_count);
    for (uint32_t i = 0; i < address_count; i++) {
        addresses[i] = ts_piece_source_address(phase, piece, i);
    }
    uint32_t destination_count = ts_piece_receiver_count(phase, piece);
    ts_destination *destinations = TS_NEW_RAW(arena, ts_destination, destination_count);
    for (uint32_t i = 0; i < destination_count; i++) {
        destinations[i] = ts_piece_destination(phase, piece, i);
    }
    ts_rewrite rewrite = {ts_piece_source(phase, piece), address_count, addresses,
                          destination_count, destinations};
    return TS_COPY(arena, ts_rewrite, &rewrite, 1);
}

const ts_piece *ts_form_pieces(ts_arena *arena, const ts_form *form, const ts_piece *pieces,
                               uint32_t count) {
    if (!form->stands_for) {
        return pieces;
    }
    ts_piece *copies = TS_NEW_RAW(arena, ts_piece, count);
    for (uint32_t p = 0; p < count; p++) {
        const ts_piece *piece = &pieces[p];
        ts_stand_in original = ts_form_stand_in(form, piece->transfer, piece->offset);
        copies[p] = (ts_piece){.transfer = original.transfer,
                               .offset = original.offset,
                               .words = piece->words,
                               .width = piece->width,
                               .start = piece->start,
                               .rewrite = ts_rewrite_of(arena, &form->phase, piece)};
    }
    return copies;
}
