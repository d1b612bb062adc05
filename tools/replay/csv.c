#include "tools/replay/lines.h"

#include <inttypes.h>

static void print_cell(FILE *file, bool applies, uint64_t value) {
    fputc(',', file);
    if (applies) {
        fprintf(file, "%" PRIu64, value);
    }
}

static void print_line(FILE *file, const replay_line *line, const replay_line *against) {
    const ts_verdict *verdict = &line->verdict;
    char rules[TS_RULE_SET_TEXT];
    fprintf(file, "%u,%s,%s,%u,%u,%u,%" PRIu64 ",%u,%" PRIu64 ",%.3f,%.3f,%u", line->phase,
            ts_status_name(verdict->status), ts_rule_set_text(verdict->rules, rules),
            verdict->cycles, line->bound.cycles, line->sizes.max_row_bytes,
            line->sizes.total_row_bytes, verdict->iterations, verdict->words_checked,
            line->schedule_ms, line->replay_ms, line->sizes.max_patch_words);
    if (against) {
        fprintf(file, ",%s,%u,%u,%" PRIu64, ts_status_name(against->verdict.status),
                against->verdict.cycles, against->sizes.max_row_bytes,
                against->sizes.total_row_bytes);
    }
    print_cell(file, line->encoded, ts_program_cycles(verdict));
    print_cell(file, verdict->period > 0, verdict->period);
    print_cell(file, verdict->has_links, verdict->link_words);
    print_cell(file, verdict->has_links, verdict->host_words);
    print_cell(file, line->measured_cycles > 0, line->measured_cycles);
    fputs(verdict->modelled ? ",True" : ",False", file);
    if (against) {
        print_cell(file, against->encoded, ts_program_cycles(&against->verdict));
    }
    fputc('\n', file);
}

void replay_print_csv(const replay_table *table) {
    bool against = table->source_count > 1;
    fprintf(table->file,
            "phase,status,rules,cycles,lower_bound,max_row_bytes,total_row_bytes,iterations,"
            "words_checked,schedule_ms,replay_ms,max_patch_words%s,"
            "total_cycles,period,link_words,host_words,measured_cycles,modelled%s\n",
            against ? ",against_status,against_cycles,against_max_row_bytes,against_total_row_bytes"
                    : "",
            against ? ",against_total_cycles" : "");
    for (uint32_t i = 0; i < table->lines[0].count; i++) {
        print_line(table->file, &table->lines[0].items[i],
                   against ? &table->lines[1].items[i] : NULL);
    }
}
