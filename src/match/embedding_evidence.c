#include "match/embedding_evidence.h"

static const float OVERLAP_REACH = 110; /* pixels apart at which patches share next to nothing */
static const float CELL_DOUBT = 3; /* cells of no merit, so that a small area has a small share */

enum {
    CLOSE_BITS = 6 /* a cell is close if fewer differ */
};

/* Sums over the cells, each times both weights. */
typedef struct cell_sums {
    int32_t shown, agreement, closeness;
} cell_sums;

WH_LOCAL cell_sums compare_cells(const wh_embedding *a, const wh_embedding *b)
{
    cell_sums sums = {0, 0, 0};
    for (int cell = 0; cell < WH_EMBEDDING_CELLS; cell++) {
        const int weight = a->weights[cell] * b->weights[cell];
        const int differing = wh_differing_bits(a, b, cell);
        sums.shown += weight;
        sums.agreement += weight * (WH_NEUTRAL_BITS - differing);
        sums.closeness += weight * wh_max(CLOSE_BITS - differing, 0);
    }
    return sums;
}

/* How many pairs' patches show the skin round a minutia of the probe, its own included. */
WH_LOCAL float patches_over(const wh_pairing *pairing, int number)
{
    const wh_descriptors *probe = &pairing->probe->descriptors;
    const wh_point centre = wh_position(&probe->minutiae[number]);
    const wh_band band = wh_spatial_index_band(&probe->spatial_index, centre.y, OVERLAP_REACH);
    float count = 0;
    for (const wh_spatial_key *key = band.first; key < band.end; key++) {
        const float distance = wh_distance_squared(wh_spatial_key_position(*key), centre);
        if (pairing->probe_partner[wh_spatial_key_number(*key)] != WH_UNPAIRED)
            count += wh_square(wh_maxf(1 - distance / wh_square(OVERLAP_REACH), 0));
    }
    return count;
}

WH_DEVICE_FN void wh_weigh_embeddings(const wh_pairing *pairing, wh_evidence *evidence)
{
    float *amounts = evidence->amounts;
    amounts[WH_EMBEDDING_ODDS] = amounts[WH_EMBEDDING_SHARE] = 0;
    amounts[WH_CLOSE_CELLS] = amounts[WH_BEST_EMBEDDING] = 0;
    if (pairing->print.cylinders)
        return;

    const wh_descriptors *probe = &pairing->probe->descriptors;
    int odds = 0, shown = 0, closeness = 0;
    int32_t best = 0;
    WH_WARP_FOR (i, probe->count) {
        const int partner = pairing->probe_partner[i];
        if (partner == WH_UNPAIRED)
            continue;
        const cell_sums sums = compare_cells(&probe->features.embeddings[i],
                                             &pairing->print.features.embeddings[partner]);
        const float share = 1 / patches_over(pairing, i);
        const float per_cell = share / (WH_FULL_CELL_WEIGHT * WH_FULL_CELL_WEIGHT);
        odds += wh_tally_steps(share * wh_embedding_odds(sums.agreement));
        shown += wh_tally_steps(per_cell * (float)sums.shown);
        closeness += wh_tally_steps(per_cell * (float)sums.closeness);
        best = wh_max(best, sums.agreement);
    }
    amounts[WH_EMBEDDING_ODDS] = wh_tally_total(odds);
    amounts[WH_EMBEDDING_SHARE] = amounts[WH_EMBEDDING_ODDS] / (wh_tally_total(shown) + CELL_DOUBT);
    amounts[WH_CLOSE_CELLS] = wh_tally_total(closeness);
    amounts[WH_BEST_EMBEDDING] = wh_embedding_odds((int32_t)wh_warp_max((uint64_t)best));
}
