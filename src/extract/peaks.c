#include "extract/peaks.h"

#include "base/flag_bits.h"
#include "base/vectorised.h"

enum {
    PEAK_RADIUS = 2 /* cells */
};
static const float MIN_HEAT = 0.1f;
static const float FLOW_SHARE = 0.5f;    /* of the direction; the heat's own gives the rest */
static const float EDGE_MARGIN = 0.5f;   /* periods */
static const float TYPE_LOOKBACK = 0.5f; /* periods */

/* Of equal cells, the first wins. */
static bool is_peak(const wh_plane *heat, int column, int row)
{
    const float own = wh_plane_row(heat, row)[column];
    if (wh_plane_at(heat, column - 1, row) > own || wh_plane_at(heat, column + 1, row) > own)
        return false; /* as most cells are, and soon found */
    for (int y = wh_max(row - PEAK_RADIUS, 0); y <= row + PEAK_RADIUS; y++) {
        for (int x = wh_max(column - PEAK_RADIUS, 0); x <= column + PEAK_RADIUS; x++) {
            const float other = wh_plane_at(heat, x, y);
            if (other > own || (other == own && (y < row || (y == row && x < column))))
                return false;
        }
    }
    return true;
}

/* The pixel at the top of the parabola through a peak's cell and its two neighbours. */
static float summit(int cell, float before, float own, float after)
{
    const float bend = 2 * own - before - after;
    const float offset = bend > 0 ? (after - before) / (2 * bend) : 0;
    return ((float)cell + offset + 0.5f) * WH_HEAT_STEP - 0.5f;
}

static wh_detection describe_peak(const wh_ridges *ridges, int column, int row)
{
    const wh_plane *heat = &ridges->heat;
    const float own = wh_plane_at(heat, column, row);
    wh_detection peak = {
        .x = summit(column, wh_plane_at(heat, column - 1, row), own,
                    wh_plane_at(heat, column + 1, row)),
        .y = summit(row, wh_plane_at(heat, column, row - 1), own,
                    wh_plane_at(heat, column, row + 1)),
        .direction = wh_direction_of(wh_plane_at(&ridges->heat_sin, column, row),
                                     wh_plane_at(&ridges->heat_cos, column, row)),
        .detector = WH_BY_HEAT,
        .quality = own,
    };
    peak.period = wh_grid_sample(ridges, &ridges->period, peak.x, peak.y);
    const float back = TYPE_LOOKBACK * peak.period;
    const float x = peak.x + back * cosf(peak.direction);
    const float y = peak.y - back * sinf(peak.direction);
    const bool on_ridge = wh_plane_sample(&ridges->response, x, y) > 0;
    peak.type = on_ridge ? WHORL_MINUTIA_ENDING : WHORL_MINUTIA_BIFURCATION;
    peak.direction += FLOW_SHARE * remainderf(wh_flow_at(ridges, x, y) - peak.direction, WH_PI);
    return peak;
}

WH_VECTORISED static uint32_t hot_cells(const float *heat, int count)
{
    const float cold = nextafterf(MIN_HEAT, 0);
    return count < WH_FLAG_BITS ? wh_bits_above(heat, count, 1, cold)
                                : wh_bits_above(heat, WH_FLAG_BITS, 1, cold);
}

static whorl_status add_if_peak(const wh_ridges *ridges, int column, int row, wh_detections *peaks,
                                whorl_error *error)
{
    if (!is_peak(&ridges->heat, column, row))
        return WHORL_OK;
    const wh_detection peak = describe_peak(ridges, column, row);
    return wh_is_interior(ridges, peak.x, peak.y, EDGE_MARGIN * peak.period)
               ? wh_add_detection(peaks, &peak, error)
               : WHORL_OK;
}

whorl_status wh_find_peaks(const wh_ridges *ridges, wh_detections *peaks, whorl_error *error)
{
    const wh_plane *heat = &ridges->heat;
    for (int row = 0; row < heat->height; row++)
        for (int left = 0; left < heat->width; left += WH_FLAG_BITS)
            for (uint32_t hot = hot_cells(wh_plane_row(heat, row) + left, heat->width - left); hot;
                 hot &= hot - 1)
                WH_TRY(add_if_peak(ridges, left + wh_lowest_bit(hot), row, peaks, error));
    return WHORL_OK;
}
