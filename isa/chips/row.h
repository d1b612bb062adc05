// The row of a tile on several chips, or with the host. A phase runs in numbered *steps*, each of
// one kind, with a barrier between them. A row has a *section* for each step in which its tile
// takes part: a header, and then an IPU21 row or a list of entries. A row with no header is one
// section, for an exchange in step 0. docs/chips.md has the bits.
#ifndef TS_ISA_CHIPS_ROW_H
#define TS_ISA_CHIPS_ROW_H

#include "isa/api.h"

// X(NAME, text)
#define TS_STEP_KINDS(X) X(EXCHANGE, "exchange") X(LINK, "link") X(HOST, "host")

typedef enum {
#define X(name, text) TS_STEP_##name,
    TS_STEP_KINDS(X)
#undef X
} ts_step_kind;

enum {
    TS_STEP_KIND_COUNT = TS_STEP_HOST + 1,
    TS_MAX_STEPS = 1 << 24,
    TS_HEADER_WORDS = 2,
    TS_MOST_ENTRY_WORDS = 3,
    TS_ENTRY_ADDRESS = 1, // the word of an entry that holds its address
};

const char *ts_step_kind_name(ts_step_kind kind);

// Where an exchange finds its incoming and outgoing base. A row has only one of each.
typedef enum {
    TS_BASES_ZERO,
    TS_BASES_OF_ROW,
    TS_BASES_IN_HEADER, // two more words: the incoming base, and the outgoing, which may be patched
} ts_section_bases;

typedef struct {
    uint32_t step;
    ts_step_kind kind;
    ts_section_bases bases;
    uint32_t header;     // index of its first word in the row
    uint32_t first, end; // of its body. The next header is at the next even word.
} ts_section;

// Decodes the section that starts at a word of a row. False if there is none, or it does not fit.
bool ts_section_decode(const uint32_t *words, uint32_t word_count, uint32_t at,
                       ts_section *section);

static inline uint32_t ts_section_next(const ts_section *section) {
    return section->end + section->end % 2;
}

// Writes a header's two words.
void ts_section_encode(const ts_section *section, uint32_t *words);

// The values are the top four bits of an entry's first word.
typedef enum {
    TS_ENTRY_SEND = 0xa,  // link: sends a message round the ring
    TS_ENTRY_TAKE = 0xb,  // link: writes a message that passes the tile's chip
    TS_ENTRY_LOAD = 0xc,  // host: writes words of the input stream
    TS_ENTRY_STORE = 0xd, // host: sends words to the output stream
} ts_entry_op;

typedef struct {
    ts_entry_op op;
    uint32_t address;
    uint32_t words;         // all but take
    uint32_t ahead, behind; // send: how many hops it goes to higher chips, and to lower ones
    uint32_t tag;           // send, take: names the message within its step
    uint32_t offset;        // load, store: in the stream
} ts_entry;

// Returns how many of the `available` words the entry takes, or 0 if they are no entry of a step of
// that kind.
uint32_t ts_entry_decode(const uint32_t *words, uint32_t available, ts_step_kind kind,
                         ts_entry *entry);

// Returns how many words it wrote. Every field must fit.
uint32_t ts_entry_encode(const ts_entry *entry, uint32_t *words);

#endif
