// What a replay tells about a fault, and what it records of a phase.
#include "tests/engine/scene.h"

static const scene_copy ten_words = {.from = 0, .to = 2, .start = 100, .words = 10};

Test(diagnosis, a_pass_has_none, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, ten_words);
    cr_expect_str_empty(scene_diagnosis(made));
}

Test(diagnosis, a_late_selection_names_both_origins_and_both_rows, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, ten_words);
    scene_find(made, 2, TS_CONTROL_MUX, 0)->cycle++;
    const char *text = scene_diagnosis(made);
    ASSERT_CONTAINS(text, "wrong-payload: phase 0, iteration 0, tile 2, cycle 125: 9 words hold");
    ASSERT_CONTAINS(text, "transfer 0: 10 words from tile 0, 0x60000, to tile 2, 0x70000\n");
    ASSERT_CONTAINS(text, "should be  tile 0, 0x60000\n");
    ASSERT_CONTAINS(text, "came from  tile 0, 0x60004: one word late\n");
    ASSERT_CONTAINS(text, "mux = tile 0 in cycle 71");
    ASSERT_CONTAINS(text, "tile 0, around cycle 101");
    ASSERT_CONTAINS(text, "send 10, 0x60000");
    ASSERT_CONTAINS(text, "3 more faults: 1 wrong-payload, 1 early-pointer, 1 unreceived-item");
}

Test(diagnosis, a_wrong_patch_names_its_iteration_and_shows_the_patched_row, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, ten_words);
    ts_phase_add_source_address(&made->builder, SOURCE + 0x100);
    ts_phase_add_source_address(&made->builder, SOURCE + 0x200);
    scene_patch(made, 0, (uint32_t[]){SOURCE, SOURCE + 0x200, SOURCE + 0x200}, 3);
    const char *text = scene_diagnosis(made);
    ASSERT_CONTAINS(text, "wrong-payload: phase 0, iteration 1, tile 2");
    ASSERT_CONTAINS(text, "came from  tile 0, 0x60200: iteration 2's source");
    ASSERT_CONTAINS(text, "send 10, 0x60200");
    ASSERT_LACKS(text, "more fault");
}

Test(diagnosis, a_swapped_destination_names_the_other_transfer, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, ten_words);
    scene_ordinary(made, (scene_copy){4, 2, 300, 10, SOURCE, THIRD});
    scene_find(made, 2, TS_CONTROL_POINTER, 0)->control.value = THIRD / 4;
    scene_find(made, 2, TS_CONTROL_POINTER, 1)->control.value = TARGET / 4;
    const char *text = scene_diagnosis(made);
    ASSERT_CONTAINS(text, "transfer 1: 10 words from tile 4");
    ASSERT_CONTAINS(text,
                    "came from  tile 0, 0x60000: transfer 0's word, meant for tile 2, 0x70000");
}

Test(diagnosis, a_forward_at_the_wrong_time_is_told_from_a_wrong_address, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, ten_words);
    scene_ordinary(made, (scene_copy){2, 4, 90, 10, TARGET, THIRD});
    ASSERT_CONTAINS(scene_diagnosis(made), "0x70000: forwarded before the right word had arrived");

    made = scene_new();
    scene_ordinary(made, (scene_copy){2, 4, 300, 10, TARGET, THIRD});
    scene_ordinary(made, ten_words);
    ASSERT_CONTAINS(scene_diagnosis(made), "0x60000: transfer 1 overwrote the source before");
}

Test(diagnosis, each_wrong_iteration_is_a_fault_unless_all_are, .timeout = 240) {
    for (uint32_t error = 0; error <= 4; error += 4) {
        scene *made = scene_new();
        scene_ordinary(made, ten_words);
        for (uint32_t i = 1; i < 200; i++) {
            ts_phase_add_source_address(&made->builder, SOURCE + 64 * i);
        }
        made->tiles[0].sends.items[0].address += error;
        cr_expect_eq(scene_replay(made).fault_count, error ? 1 : 199);
        ts_verdict few;
        ts_error failure;
        cr_assert(ts_replay(test_arena(), test_machine(), &made->phase, &made->rows, NULL, &few,
                            &failure));
        cr_expect_eq(few.total_faults, error ? 1 : 199);
        cr_expect_eq(few.faults[0].iteration, error ? TS_NONE : 1);
    }
}

Test(diagnosis, the_cause_comes_before_what_it_spoils_downstream, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, (scene_copy){.from = 0, .to = 6, .start = 100, .words = 10});
    scene_ordinary(made, (scene_copy){6, 2, 300, 10, TARGET, THIRD});
    made->tiles[6].controls.count = 0;
    ts_verdict verdict = scene_replay(made);
    cr_assert_eq(verdict.fault_count, 3);
    cr_expect(verdict.faults[0].tile == 6 && verdict.faults[0].other_tile == 0);
    ASSERT_CONTAINS(verdict.faults[0].cause, "never written");
    cr_expect(verdict.faults[1].tile == 2 && verdict.faults[1].expected.tile == 0 &&
              verdict.faults[1].actual.tile == 6);
    cr_expect_eq(verdict.faults[2].rule, TS_RULE_UNRECEIVED_ITEM);
}

Test(diagnosis, the_first_faults_are_kept_and_the_rest_counted, .timeout = 240) {
    enum {
        COPIES = 200
    };
    scene *made = scene_new();
    for (uint32_t i = 0; i < COPIES; i++) {
        scene_ordinary(made, (scene_copy){0, 2, 100 * (COPIES - i), 1, SOURCE, TARGET + 8 * i});
        made->tiles[0].sends.items[i].address += 4;
    }
    scene_add_send(made, 4, (scene_send){90000, 1, SOURCE, 1});
    ts_verdict all = scene_replay(made);
    ts_verdict few;
    ts_error error;
    cr_assert(
        ts_replay(test_arena(), test_machine(), &made->phase, &made->rows, NULL, &few, &error));
    cr_assert(all.fault_count == COPIES + 1 && few.fault_count == TS_KEPT_FAULTS + 1);
    cr_expect(few.total_faults == COPIES + 1 && few.rule_faults[TS_RULE_WRONG_PAYLOAD] == COPIES);
    for (uint32_t i = 0; i < TS_KEPT_FAULTS; i++) {
        cr_expect(few.faults[i].transfer == COPIES - 1 - i &&
                  all.faults[i].transfer == COPIES - 1 - i);
    }
    cr_expect_eq(few.faults[TS_KEPT_FAULTS].rule, TS_RULE_UNRECEIVED_ITEM);
}

Test(diagnosis, other_layers_add_faults_and_list_them, .timeout = 240) {
    ts_verdict verdict = {0};
    ts_fault faults[] = {ts_fault_of(TS_RULE_IDLE_SELECT, "idle"),
                         ts_fault_of(TS_RULE_ROW_BUDGET, "too large")};
    ts_verdict_add(test_arena(), &verdict, &faults[0], 1);
    cr_expect_eq(verdict.status, TS_UNTESTED);
    faults[1].tile = 7;
    faults[1].address = 0x60000;
    ts_verdict_add(test_arena(), &verdict, &faults[1], 1);
    cr_assert(verdict.status == TS_FAILED && verdict.fault_count == 2);

    const char *fields[TS_FAULT_COLUMNS];
    const char *line = "";
    ts_fault_fields(test_arena(), 3, &verdict.faults[0], fields);
    for (uint32_t i = 0; i < TS_FAULT_COLUMNS; i++) {
        line = *fields[i] ? ts_format(test_arena(), "%s%s=%s;", line, ts_fault_column(i), fields[i])
                          : line;
    }
    cr_expect_str_eq(line, "phase=3;rule=row-budget;status=fail;iteration=0;every_iteration=True;"
                           "tile=7;address=0x60000;cause=too large;");
}

Test(trace, a_paired_transfer_has_a_send_a_lend_two_writes_and_controls, .timeout = 240) {
    scene *made = scene_new();
    uint32_t writes = scene_paired(made, ten_words);
    const ts_trace *trace = scene_replay(made).trace;
    cr_assert(trace->send_count == 1 && trace->lend_count == 1 && trace->write_count == 2);
    ts_trace_send send = trace->sends[0];
    cr_expect(send.cycle == 100 && send.items == 5 && send.address == SOURCE && send.word == 1);
    cr_expect(send.width == TS_PAIRED && send.receivers == 2 && send.transfer == 0);
    cr_expect(trace->lends[0].tile == 1 && trace->lends[0].cycle == 100 &&
              trace->lends[0].items == 5);
    for (uint32_t i = 0; i < send.link_count; i++) {
        ts_trace_write write = trace->writes[trace->links[send.first_link + i]];
        cr_expect(write.tile == 2 + i && write.cycle == writes && write.address == TARGET);
    }
    ts_trace_control first = trace->controls[trace->first_control[2]];
    cr_expect(first.kind == TS_CONTROL_PAIR_MUX && first.value == 0 && first.cycle == 70);
    cr_expect_eq(trace->control_count, 8);
    cr_expect(trace->row_cycles[1] == 105 && trace->cycles == writes + 10);
}

Test(trace, writes_name_their_transfers_when_merged_or_overwritten, .timeout = 240) {
    scene *made = scene_new();
    ts_phase_add_unicast(&made->builder, 0, SOURCE, 4, 2, TARGET);
    ts_phase_add_unicast(&made->builder, 0, SOURCE + 16, 6, 2, TARGET + 16);
    scene_add_send(made, 0, (scene_send){100, 10, SOURCE, 1});
    scene_receive(made, ten_words);
    scene_ordinary(made, (scene_copy){.from = 4, .to = 2, .start = 300, .words = 8});
    ts_verdict verdict = scene_replay(made);
    cr_assert(verdict.status == TS_PASS && verdict.trace->write_count == 3);
    const uint32_t items[] = {4, 6, 8};
    for (uint32_t i = 0; i < 3; i++) {
        cr_expect(verdict.trace->writes[i].transfer == i &&
                  verdict.trace->writes[i].items == items[i]);
    }
    cr_expect(verdict.trace->sends[0].link_count == 2 && verdict.trace->sends[0].receivers == 1);
}

Test(trace, addresses_are_those_of_the_chosen_iteration, .timeout = 240) {
    scene *made = scene_new();
    scene_ordinary(made, ten_words);
    ts_phase_add_source_address(&made->builder, SOURCE + 0x100);
    scene_patch(made, 0, (uint32_t[]){SOURCE, SOURCE + 0x100}, 2);
    for (uint32_t iteration = 0; iteration < 3; iteration++) {
        ts_replay_options options = {.trace = true, .trace_iteration = iteration};
        ts_verdict verdict;
        ts_error error;
        cr_assert(ts_replay(test_arena(), test_machine(), &made->phase, &made->rows, &options,
                            &verdict, &error));
        cr_expect_eq(verdict.trace->sends[0].address, iteration ? SOURCE + 0x100 : SOURCE);
    }
}
