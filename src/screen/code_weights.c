/* Codes are compared as train/embedding_net.py trains them to be. Only the probe's weights are
 * heeded, which makes all of a print's comparisons one product of bit matrices. */
#include "screen/lane_weights.h"

#include "index/sketcher.h"

enum {
    LEAST_CELL_WEIGHT = (WH_FULL_CELL_WEIGHT + 1) / 2,
    NEUTRAL_AGREEMENT = 5, /* a cell counts for a pair if more of its bits agree */
};

static void read_lane(const wh_embedding *embedding, int lane, wh_lane_codes *codes)
{
    const wh_code code = wh_code_of(embedding);
    codes->offsets[lane] = WH_EVEN_CODE_LIKENESS;
    for (int cell = 0; cell < WH_CODE_CELLS; cell++) {
        if (embedding->weights[cell] < LEAST_CELL_WEIGHT)
            continue;
        codes->ones[lane].cells[cell] = code.cells[cell];
        codes->zeros[lane].cells[cell] = (uint8_t)~code.cells[cell];
        codes->offsets[lane] -= NEUTRAL_AGREEMENT;
    }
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
