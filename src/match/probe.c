#include "match/probe.h"

#include "base/cpu.h"
#include "base/error.h"
#include "template/mirror.h"

static bool lay_out_points(whorl_probe *probe)
{
    const int count = probe->shape.count;
    wh_frame *frames = malloc((size_t)count * sizeof *frames);
    if (!frames)
        return false;
    wh_point centre = {0};
    for (int i = 0; i < count; i++) {
        frames[i] = wh_frame_of(&probe->shape.minutiae[i]);
        centre.x += frames[i].origin.x / (float)count;
        centre.y += frames[i].origin.y / (float)count;
    }
    const bool done = wh_spline_points_init(&probe->points, frames, count, centre);
    free(frames);
    return done;
}

static bool prepare(whorl_probe *probe, const whorl_template *features,
                    const whorl_probe_options *options)
{
    const double turned = fmod(options->orientation, 360) * WH_TURN / 360;
    probe->mirrored = options->mirrored;
    probe->expected_rotation = (uint8_t)lround(options->mirrored ? turned : -turned);
    probe->max_rotation =
        options->limit_rotation ? (int)ceil(options->rotation * WH_TURN / 360) : WH_HALF_TURN;
    probe->kernels = wh_cylinder_kernels_for(wh_cpu_features());
    if (wh_template_copy(features, &probe->features, NULL) != WHORL_OK)
        return false;
    if (options->mirrored)
        wh_template_mirror(probe->features);
    return wh_shape_init(&probe->shape, probe->features) && lay_out_points(probe) &&
           wh_lattice_init(&probe->lattice, probe->features, probe->points.centre);
}

whorl_status whorl_probe_create(const whorl_template *features, const whorl_probe_options *options,
                                whorl_probe **probe, whorl_error *error)
{
    *probe = NULL;
    const whorl_probe_options settings = options ? *options : (whorl_probe_options){0};
    if (settings.limit_rotation && !(settings.rotation >= 0 && settings.rotation <= 180))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a rotation of %g is outside 0 to 180 degrees",
                       settings.rotation);
    if (!isfinite(settings.orientation))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the orientation is not a number");

    whorl_probe *made = calloc(1, sizeof *made);
    if (!made || !prepare(made, features, &settings)) {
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
    wh_lattice_release(&probe->lattice);
    wh_spline_points_release(&probe->points);
    wh_shape_release(&probe->shape);
    whorl_template_free(probe->features);
    free(probe);
}
