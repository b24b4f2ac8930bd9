#include "match/probe.h"

#include "base/cpu.h"
#include "base/error.h"
#include "embed/embed.h"
#include "match/descriptors/distinctness.h"
#include "template/mirror.h"

/* Returns the address after the last array. */
static uintptr_t lay_out(whorl_probe *probe, uintptr_t address)
{
    const whorl_template *features = probe->features;
    wh_bump bump = {address};
    whorl_template placed = *features;
    placed.minutiae = WH_BUMP_ALLOC(&bump, wh_minutia, features->minutia_count);
    if (features->map)
        placed.map = WH_BUMP_ALLOC(&bump, wh_map_cell, features->map_columns * features->map_rows);
    if (features->embeddings)
        placed.embeddings = WH_BUMP_ALLOC(&bump, wh_embedding, features->minutia_count);
    wh_descriptors_lay_out(&probe->descriptors, &placed, true, &bump);
    probe->distinctness = WH_BUMP_ALLOC(&bump, float, features->minutia_count);
    wh_spline_points_lay_out(&probe->points, features->minutia_count, &bump);
    wh_sample_grid_lay_out(&probe->sample_grid, features, &bump);
    return bump.next;
}

whorl_probe wh_probe_moved(const whorl_probe *probe, uintptr_t address)
{
    whorl_probe moved = *probe;
    lay_out(&moved, address);
    moved.features = NULL;
    return moved;
}

static void place_minutiae(whorl_probe *probe)
{
    const wh_descriptors *descriptors = &probe->descriptors;
    for (int i = 0; i < descriptors->count; i++) {
        probe->points.centre.x += (float)descriptors->minutiae[i].x / (float)descriptors->count;
        probe->points.centre.y += (float)descriptors->minutiae[i].y / (float)descriptors->count;
    }
    for (int i = 0; i < descriptors->count; i++) {
        const wh_frame frame = wh_frame_of(&descriptors->minutiae[i]);
        wh_spline_points_place(&probe->points, i, &frame);
    }
}

static bool derive_arrays(whorl_probe *probe)
{
    const whorl_template *features = probe->features;
    probe->arrays.size = lay_out(probe, 0);
    probe->arrays.data = calloc(1, probe->arrays.size);
    if (!probe->arrays.data)
        return false;
    lay_out(probe, (uintptr_t)probe->arrays.data);
    const whorl_template *placed = &probe->descriptors.features;
    memcpy(placed->minutiae, features->minutiae,
           (size_t)features->minutia_count * sizeof(wh_minutia));
    if (features->map)
        memcpy(placed->map, features->map,
               (size_t)features->map_columns * (size_t)features->map_rows * sizeof(wh_map_cell));
    if (features->embeddings)
        memcpy(placed->embeddings, features->embeddings,
               (size_t)features->minutia_count * sizeof(wh_embedding));
    wh_descriptors_fill(&probe->descriptors);
    place_minutiae(probe);
    return wh_rate_distinctness(&probe->descriptors, probe->distinctness) &&
           wh_sample_grid_fill(&probe->sample_grid, features, probe->points.centre);
}

static bool prepare(whorl_probe *probe, const whorl_template *features,
                    const whorl_probe_options *options)
{
    const double turned = fmod(options->orientation, 360) * WH_TURN / 360;
    probe->share = 1;
    probe->mirrored = options->mirrored;
    probe->expected_rotation = (uint8_t)lround(options->mirrored ? turned : -turned);
    probe->max_rotation =
        options->limit_rotation ? (int)ceil(options->rotation * WH_TURN / 360) : WH_HALF_TURN;
    probe->kernels = wh_descriptor_kernels_for(wh_cpu_features());
    if (wh_template_copy(features, &probe->features, NULL) != WHORL_OK)
        return false;
    if (options->mirrored)
        wh_template_mirror(probe->features);
    if (options->mirrored && features->embeddings &&
        wh_embed(probe->features, NULL, NULL) != WHORL_OK)
        return false;
    return derive_arrays(probe);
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
    free((void *)probe->arrays.data);
    free(probe->sources);
    whorl_template_free(probe->features);
    free(probe);
}
