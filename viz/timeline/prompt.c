// Questions in the status line, for going to something by its number or name.
#include "sim/io/number.h"
#include "viz/timeline/address.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <string.h>

struct ts_question {
    int key;
    const char *text;
    bool (*go)(ts_timeline *timeline, uint32_t number, ts_error *error); // NULL if it takes text
};

static bool go_to_tile(ts_timeline *timeline, uint32_t tile, ts_error *error) {
    return ts_view_go_to_tile(&timeline->view, tile, error);
}

static bool go_to_transfer(ts_timeline *timeline, uint32_t transfer, ts_error *error) {
    return ts_view_go_to_transfer(&timeline->view, transfer, error);
}

static bool go_to_cycle(ts_timeline *timeline, uint32_t cycle, ts_error *error) {
    return ts_view_go_to_cycle(&timeline->view, cycle, error);
}

static bool go_to_packet(ts_timeline *timeline, uint32_t packet, ts_error *error) {
    return ts_view_go_to_packet(&timeline->view, packet, error);
}

static bool go_to_phase(ts_timeline *timeline, uint32_t number, ts_error *error) {
    for (uint32_t i = 0; i < timeline->inputs->provider.phase_count; i++) {
        if (timeline->inputs->provider.phase_numbers[i] == number) {
            ts_timeline_want_phase(timeline, i);
            return true;
        }
    }
    return TS_FAIL(error, "there is no phase %u among those that were read", number);
}

static bool go_to_iteration(ts_timeline *timeline, uint32_t iteration, ts_error *error) {
    if (!ts_view_has_iteration(&timeline->view, iteration, error)) {
        return false;
    }
    ts_timeline_want_iteration(timeline, iteration);
    return true;
}

static const ts_question questions[] = {
    {'t', "Go to tile", go_to_tile},           {'g', "Go to transfer", go_to_transfer},
    {'j', "Go to cycle", go_to_cycle},         {'#', "Go to phase", go_to_phase},
    {'@', "Go to iteration", go_to_iteration}, {'e', "Schedule with the policy", NULL},
    {'k', "Go to packet", go_to_packet},       {'a', "Find the address, or tile:address", NULL},
};

static bool follow_answer(ts_timeline *timeline, const ts_question *question, ts_error *error) {
    uint64_t number;
    if (question->key == 'a') {
        timeline->has_sought = ts_parse_place(timeline->answer, &timeline->sought, error);
        return timeline->has_sought &&
               ts_view_go_to_address(&timeline->view, timeline->sought, false, error);
    }
    if (!question->go) {
        ts_timeline_want_policy(timeline, timeline->answer);
        return true;
    }
    return ts_parse_whole(ts_bytes_of(timeline->answer), false, 0, TS_NONE - 1, &number, error) &&
           question->go(timeline, (uint32_t)number, error);
}

static void close_question(ts_timeline *timeline, bool answered) {
    const ts_question *question = timeline->question;
    ts_error error;
    timeline->question = NULL;
    ts_timeline_say(timeline, "%s", "");
    if (answered && !follow_answer(timeline, question, &error)) {
        ts_timeline_complain(timeline, &error);
    }
}

static void type_key(char answer[TS_POLICY_NAME_BYTES], int key) {
    size_t length = strlen(answer);
    if (key == TS_KEY_BACKSPACE && length > 0) {
        answer[length - 1] = '\0';
    } else if (key > ' ' && key <= '~' && length + 1 < TS_POLICY_NAME_BYTES) {
        answer[length] = (char)key;
        answer[length + 1] = '\0';
    }
}

bool ts_timeline_prompt_key(ts_timeline *timeline, int key) {
    if (!timeline->question) {
        for (size_t i = 0; i < TS_COUNT(questions); i++) {
            timeline->question = questions[i].key == key ? &questions[i] : timeline->question;
        }
        timeline->answer[0] = '\0';
    } else if (key == TS_KEY_ENTER || key == TS_KEY_ESCAPE) {
        // No name stands for the provider's own schedule.
        close_question(timeline, key == TS_KEY_ENTER && (timeline->answer[0] != '\0' ||
                                                         timeline->question->key == 'e'));
        return true;
    } else {
        type_key(timeline->answer, key);
    }
    if (timeline->question) {
        ts_timeline_say(timeline, "%s: %s_", timeline->question->text, timeline->answer);
    }
    return timeline->question != NULL;
}

bool ts_timeline_keypad(const ts_timeline *timeline, ts_arena *arena, ts_tools *tools) {
    const ts_question *question = timeline->question;
    if (!question) {
        return false;
    }
    const char *keys = question->go           ? "0123456789"
                       : question->key == 'a' ? "0123456789xabcdef:"
                                              : "";
    for (; *keys; keys++) {
        const char *key = ts_format(arena, "%c", *keys);
        *TS_PUSH(arena, tools) = (ts_tool){key, key, .apart = *keys == 'x' || *keys == ':'};
    }
    *TS_PUSH(arena, tools) = (ts_tool){"Delete", "\b", .apart = true};
    *TS_PUSH(arena, tools) = (ts_tool){"Go", "\n", .on = true};
    *TS_PUSH(arena, tools) = (ts_tool){.label = "Cancel", .keys = "\033"};
    *TS_PUSH(arena, tools) =
        (ts_tool){ts_format(arena, "%s_", timeline->answer), "", question->text, .apart = true};
    return true;
}
