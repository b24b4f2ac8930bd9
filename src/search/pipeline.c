#include "search/pipeline.h"

#include "base/cpu.h"
#include "match/score.h"
#include "search/time_slice.h"
#include "template/encoding.h"

#ifdef WHORL_HAS_CUDA

enum {
    /* The card waits for the first batch, so that one is small. */
    FIRST_BATCH = WH_CARD_BATCH / 4,
    PRINT_ALIGNMENT = 8,
};

/* What the host keeps of a batch while the card has it. */
typedef struct flight {
    size_t first;
    int count;
} flight;

/* Gives each wanted print from `first` a place in the batch, as far as there is room. */
static size_t plan(const wh_pass *pass, wh_card_batch batch, int most, flight *planned)
{
    wh_card_print *prints = (wh_card_print *)batch.bytes;
    const size_t start = WH_CARD_BATCH * sizeof *prints;
    size_t size = start;
    int count = 0;
    for (size_t i = planned->first; i < pass->list->count && count < most; i++, count++) {
        const size_t bound = wh_template_arrays_bound(pass->list->contenders[i].print.encoded.size);
        const bool taken = pass->scores[i] == WH_WANTED && bound <= batch.capacity - start;
        if (taken && size + bound > batch.capacity)
            break;
        prints[count] = (wh_card_print){.offset = taken ? (uint32_t)size : 0};
        size += taken ? (bound + PRINT_ALIGNMENT - 1) / PRINT_ALIGNMENT * PRINT_ALIGNMENT : 0;
    }
    planned->count = count;
    return wh_min_size(size, batch.capacity);
}

static void unpack(wh_span encoded, wh_card_batch batch, wh_card_print *print)
{
    whorl_template *features;
    if (whorl_template_decode(encoded.data, encoded.size, &features, NULL) != WHORL_OK)
        return;
    if (features->minutia_count <= WH_CARD_MAX_MINUTIAE) {
        const size_t minutiae = (size_t)features->minutia_count * sizeof(wh_minutia);
        const size_t cells = (size_t)features->map_columns * (size_t)features->map_rows;
        memcpy(batch.bytes + print->offset, features->minutiae, minutiae);
        if (cells)
            memcpy(batch.bytes + print->offset + minutiae, features->map,
                   cells * sizeof(wh_map_cell));
        *print = (wh_card_print){print->offset, (uint16_t)features->minutia_count,
                                 (uint16_t)features->map_columns, (uint16_t)features->map_rows};
    }
    whorl_template_free(features);
}

static whorl_status send(wh_card *card, int slot, const wh_pass *pass, flight *sent,
                         whorl_error *error)
{
    const wh_card_batch batch = wh_card_slot(card, slot);
    wh_card_print *prints = (wh_card_print *)batch.bytes;
    const size_t size = plan(pass, batch, sent->first ? WH_CARD_BATCH : FIRST_BATCH, sent);
#pragma omp parallel for schedule(dynamic, 32) num_threads(wh_thread_count(pass->threads))
    for (int i = 0; i < sent->count; i++)
        if (prints[i].offset)
            unpack(pass->list->contenders[sent->first + (size_t)i].print.encoded, batch,
                   &prints[i]);
    return wh_card_submit(card, slot, sent->count, size, error);
}

static whorl_status receive(wh_card *card, int slot, const wh_pass *pass, flight *sent,
                            whorl_error *error)
{
    if (sent->count == 0)
        return WHORL_OK;
    WH_TRY(wh_card_wait(card, slot, error));
    const wh_card_batch batch = wh_card_slot(card, slot);
    const wh_card_print *prints = (const wh_card_print *)batch.bytes;
    for (int i = 0; i < sent->count; i++)
        if (prints[i].minutia_count)
            pass->scores[sent->first + (size_t)i] = wh_calibrate(batch.weights[i]);
    const size_t done = sent->first + (size_t)sent->count;
    sent->count = 0;
    return wh_report(pass->progress, done, pass->list->count, error);
}

static whorl_status run(wh_card *card, wh_pass *pass, whorl_error *error)
{
    WH_TRY(wh_card_begin(card, pass->probe, error));
    flight flights[WH_CARD_SLOTS] = {{0}};
    int slot = 0;
    do {
        WH_TRY(receive(card, slot, pass, &flights[slot], error));
        flights[slot].first = pass->next;
        WH_TRY(send(card, slot, pass, &flights[slot], error));
        pass->next += (size_t)flights[slot].count;
        slot = pass->in_step ? slot : !slot;
    } while (pass->next < pass->list->count && !wh_is_past(pass->deadline));
    WH_TRY(receive(card, slot, pass, &flights[slot], error));
    return receive(card, !slot, pass, &flights[!slot], error);
}

whorl_status wh_score_on_card(wh_card *card, wh_pass *pass, whorl_error *error)
{
    if (!wh_card_takes(card, pass->probe))
        pass->next = pass->list->count;
    if (pass->next == pass->list->count)
        return WHORL_OK;
    const whorl_status status = run(card, pass, error);
    wh_card_end(card);
    return status;
}

#else

whorl_status wh_score_on_card(wh_card *card, wh_pass *pass, whorl_error *error)
{
    (void)card, (void)error;
    pass->next = pass->list->count;
    return WHORL_OK;
}

#endif
