/* The print's cell weights are ignored, which makes all of its comparisons one product of bit
 * matrices. The constants were fitted on the training people. */
#include "screen/lane_weights.h"

#include "index/sketcher.h"

/* A cell is compared if it has this share of the weight of its minutia's best. */
static const float LEAST_CELL_SHARE = 0.4f;
/* It counts for a pair if more of its bits agree. */
static const float NEUTRAL_AGREEMENT = 4.5f;

static void read_lane(const wh_embedding *embedding, int lane, wh_lane_codes *codes)
{
    const wh_code code = wh_code_of(embedding);
    int best = 0;
    for (int cell = 0; cell < WH_CODE_CELLS; cell++)
        best = wh_max(best, embedding->weights[cell]);
    float neutral = 0;
    for (int cell = 0; cell < WH_CODE_CELLS; cell++) {
        if (embedding->weights[cell] < LEAST_CELL_SHARE * (float)best)
            continue;
        codes->ones[lane].cells[cell] = code.cells[cell];
        codes->zeros[lane].cells[cell] = (uint8_t)~code.cells[cell];
        neutral += NEUTRAL_AGREEMENT;
    }
    codes->offsets[lane] = (uint8_t)(WH_EVEN_CODE_LIKENESS - wh_round(neutral));
}

/* Each row is that of a value with one bit fewer, and what the bit changes. */
static void fill_rows(const wh_lane_codes *codes, int cell, uint8_t rows[][WH_LANES])
{
    for (int lane = 0; lane < WH_LANES; lane++)
        rows[0][lane] = wh_cell_likeness(codes, lane, cell, 0) + (cell ? 0 : codes->offsets[lane]);
    for (int bit = 1; bit < WH_CODE_CELL_VALUES; bit *= 2) {
        uint8_t change[WH_LANES];
        for (int lane = 0; lane < WH_LANES; lane++)
            change[lane] = (uint8_t)(wh_cell_likeness(codes, lane, cell, bit) -
                                     wh_cell_likeness(codes, lane, cell, 0));
        for (int value = 0; value < bit; value++)
            for (int lane = 0; lane < WH_LANES; lane++)
                rows[bit + value][lane] = rows[value][lane] + change[lane];
    }
}

void wh_weigh_codes(const wh_embedding *embeddings, wh_panel *panel)
{
    for (int lane = 0; lane < panel->lane_count; lane++)
        read_lane(&embeddings[panel->numbers[lane]], lane, &panel->codes);
    for (int cell = 0; cell < WH_CODE_CELLS; cell++)
        fill_rows(&panel->codes, cell, &panel->weights[(size_t)cell * WH_CODE_CELL_VALUES]);
}
