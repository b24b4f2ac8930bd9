/* The full matcher on a CUDA card. It has two slots, each with a pinned buffer, a device buffer
 * and a stream, so that the host can fill or read one while the card works on the other. */
#ifndef WH_MATCH_CARD_H
#define WH_MATCH_CARD_H

#include "match/probe.h"

WHORL_BEGIN

enum {
    WH_CARD_SLOTS = 2,
    WH_CARD_BATCH = 8192,
    /* A warp sorts in quadratic time, so palms are left to the host. */
    WH_CARD_MAX_MINUTIAE = 512,
};

/* One print of a batch. Its minutiae, and after them its map, lie at `offset` in the batch. */
typedef struct wh_card_print {
    uint32_t offset;
    uint16_t minutia_count; /* 0 to pass it over */
    uint16_t map_columns, map_rows;
} wh_card_print;

/* A slot's pinned memory. */
typedef struct wh_card_batch {
    uint8_t *bytes; /* they start with WH_CARD_BATCH of wh_card_print */
    size_t capacity;
    float *weights; /* of the evidence, for each print */
} wh_card_batch;

typedef struct wh_card wh_card;

/* Takes at most `memory` bytes of the card. `*card` is NULL, and that is no failure, if they are
 * too few to be of use. */
whorl_status wh_card_open(size_t memory, wh_card **card, whorl_error *error);
void wh_card_close(wh_card *card);

bool wh_card_takes(const wh_card *card, const whorl_probe *probe);

/* Waits for the card to be free, and keeps it until wh_card_end, which must follow a failure too.
 */
whorl_status wh_card_begin(wh_card *card, const whorl_probe *probe, whorl_error *error);
void wh_card_end(wh_card *card);

wh_card_batch wh_card_slot(const wh_card *card, int slot);

/* Queues the copy of the slot's first `size` bytes, the matching, and the copy back. */
whorl_status wh_card_submit(wh_card *card, int slot, int print_count, size_t size,
                            whorl_error *error);
whorl_status wh_card_wait(wh_card *card, int slot, whorl_error *error);

WHORL_END

#endif
