#include "match/probe.h"

#include "base/cpu.h"
#include "base/error.h"

/* Long enough to be moved by the spline's trend rather than by one knot. */
static const float DIRECTION_STEP = 16;

static bool lay_out_points(whorl_probe *probe)
{
    const int count = probe->shape.count;
    wh_point *points = malloc(2 * (size_t)count * sizeof *points);
    if (!points)
        return false;
    for (int i = 0; i < count; i++) {
        const wh_frame frame = wh_frame_of(&probe->shape.minutiae[i]);
        points[i] = frame.origin;
        points[count + i] = wh_frame_leave(&frame, (wh_point){DIRECTION_STEP, 0});
    }
    const bool done = wh_spline_points_init(&probe->points, points, 2 * count);
    free(points);
    return done;
}

whorl_status whorl_probe_create(const whorl_template *features, const whorl_probe_options *options,
                                whorl_probe **probe, whorl_error *error)
{
    *probe = NULL;
    const double rotation = options && options->limit_rotation ? options->rotation : 180;
    if (!(rotation >= 0 && rotation <= 180))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a rotation of %g is outside 0 to 180 degrees",
                       rotation);

    whorl_probe *made = calloc(1, sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    made->max_rotation = (int)ceil(rotation * WH_TURN / 360);
    made->kernels = wh_cylinder_kernels_for(wh_cpu_features());
    if (wh_template_copy(features, &made->features, error) != WHORL_OK ||
        !wh_shape_init(&made->shape, made->features) || !lay_out_points(made)) {
        whorl_probe_free(made);
        return wh_fail_memory(error);
    }
    *probe = made;
    return WHORL_OK;
}

void whorl_probe_free(whorl_probe *probe)
{
    if (!probe)
        return;
    wh_spline_points_release(&probe->points);
    wh_shape_release(&probe->shape);
    whorl_template_free(probe->features);
    free(probe);
}
