#include "extract/peaks.h"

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

whorl_status wh_find_peaks(const wh_ridges *ridges, wh_detections *peaks, whorl_error *error)
{
    for (int row = 0; row < ridges->heat.height; row++) {
        const float *heat = wh_plane_row(&ridges->heat, row);
        for (int column = 0, width = ridges->heat.width; column < width; column++) {
            if (heat[column] < MIN_HEAT || !is_peak(&ridges->heat, column, row))
                continue;
            const wh_detection peak = describe_peak(ridges, column, row);
            if (wh_is_interior(ridges, peak.x, peak.y, EDGE_MARGIN * peak.period))
                WH_TRY(wh_add_detection(peaks, &peak, error));
        }
    }
    return WHORL_OK;
}
