/* The inside of a prepared probe. */
#ifndef WH_MATCH_PROBE_H
#define WH_MATCH_PROBE_H

#include "match/descriptors/descriptors.h"
#include "match/descriptors/kernels.h"
#include "match/sample_grid.h"
#include "os/file.h"
#include "whorl/match.h"

/* Where a minutia of a probe is in the template that its query was made from. */
typedef struct wh_minutia_source {
    uint16_t number;
    uint8_t mark;
} wh_minutia_source;

struct whorl_probe {
    whorl_template *features;   /* NULL in a copy for the GPU */
    wh_minutia_source *sources; /* NULL unless the query separates marks; on the host */
    double share;               /* of one try, among its query's variants: 1 but for a mark */
    bool is_mark;               /* a part of another variant of its query */
    wh_span arrays;             /* the block that the rest points into */
    wh_descriptors descriptors;
    float *distinctness;     /* by minutia */
    wh_spline_points points; /* of the minutiae */
    wh_sample_grid sample_grid;
    bool mirrored;
    uint8_t expected_rotation;
    int max_rotation; /* in angle steps, either way from that */
    wh_descriptor_kernels kernels;
};

WHORL_BEGIN

/* The probe as it would be if its arrays were copied to `address`. */
whorl_probe wh_probe_moved(const whorl_probe *probe, uintptr_t address);

WHORL_END

/* The direction that a minutia's partner is expected to have. */
WH_INLINE uint8_t wh_probe_heading(const whorl_probe *probe, int number)
{
    return (uint8_t)(probe->descriptors.minutiae[number].angle + probe->expected_rotation);
}

/* The most that the partner may differ from that. */
WH_INLINE int wh_probe_max_turn(const whorl_probe *probe)
{
    const int direction_error = WH_TURN / 16;
    return wh_min(probe->max_rotation + direction_error, WH_HALF_TURN);
}

#endif
