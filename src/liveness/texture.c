#include "liveness/texture.h"

#include <stdlib.h>

#include "base/error.h"

enum {
    CENTRE = WH_TIME_RADII
};

/* Mean differences in grey levels: from a face's own mean, and from the face at a window's ends. */
static const double LEAST_CONTRAST = 2;
static const double LEAST_CHANGE = 0.2;

static whorl_status create_counter(int time_radius, whorl_lbptop **counter, whorl_error *error)
{
    const whorl_lbptop_options options = {
        .radius_t = time_radius,
        .points = {WH_TEXTURE_POINTS, WH_TEXTURE_POINTS, WH_TEXTURE_POINTS},
        .time_border = time_radius ? time_radius : WHORL_LBP_EVERY_FRAME,
        .codes = WHORL_LBP_UNIFORM,
        .planes = time_radius ? 1U << WHORL_LBP_XT | 1U << WHORL_LBP_YT : 1U << WHORL_LBP_XY,
        .threads = 1,
    };
    return whorl_lbptop_create(WH_FACE_SIDE, WH_FACE_SIDE, &options, counter, error);
}

whorl_status wh_texture_begin(wh_texture *texture, whorl_error *error)
{
    for (int radius = 1; radius <= WH_TIME_RADII; radius++)
        WH_TRY(create_counter(radius, &texture->in_time[radius - 1], error));
    return create_counter(0, &texture->in_space, error);
}

void wh_texture_end(wh_texture *texture)
{
    for (int i = 0; i < WH_TIME_RADII; i++)
        whorl_lbptop_free(texture->in_time[i]);
    whorl_lbptop_free(texture->in_space);
}

static double contrast(const uint8_t *face)
{
    int sum = 0, deviation = 0;
    for (int i = 0; i < WH_FACE_AREA; i++)
        sum += face[i];
    for (int i = 0; i < WH_FACE_AREA; i++)
        deviation += abs(face[i] - sum / WH_FACE_AREA);
    return (double)deviation / WH_FACE_AREA;
}

static double change(const uint8_t *before, const uint8_t *after)
{
    int sum = 0;
    for (int i = 0; i < WH_FACE_AREA; i++)
        sum += abs(after[i] - before[i]);
    return (double)sum / WH_FACE_AREA;
}

/* Moves `next` past the histogram. */
static whorl_status append(whorl_lbptop *counter, whorl_lbp_plane plane, uint16_t **next,
                           whorl_error *error)
{
    uint64_t counts[WH_TEXTURE_BINS];
    WH_TRY(whorl_lbptop_counts(counter, plane, counts, error));
    for (int bin = 0; bin < WH_TEXTURE_BINS; bin++)
        *(*next)++ = (uint16_t)counts[bin];
    return WHORL_OK;
}

static whorl_status append_in_time(wh_texture *texture, int radius, uint16_t **next,
                                   whorl_error *error)
{
    whorl_lbptop *counter = texture->in_time[radius - 1];
    whorl_lbptop_reset(counter);
    for (int t = CENTRE - radius; t <= CENTRE + radius; t++)
        WH_TRY(whorl_lbptop_add(counter, texture->lumas[t], WH_FACE_SIDE, error));
    WH_TRY(append(counter, WHORL_LBP_XT, next, error));
    return append(counter, WHORL_LBP_YT, next, error);
}

static whorl_status append_in_space(wh_texture *texture, const uint8_t *face, uint16_t **next,
                                    whorl_error *error)
{
    whorl_lbptop_reset(texture->in_space);
    WH_TRY(whorl_lbptop_add(texture->in_space, face, WH_FACE_SIDE, error));
    return append(texture->in_space, WHORL_LBP_XY, next, error);
}

static wh_window_state cut_window(wh_texture *texture,
                                  const whorl_frame *const frames[WH_WINDOW_FRAMES], wh_box box)
{
    if (box.width == 0)
        return WH_WINDOW_NO_FACE;
    if (box.width < WHORL_LIVENESS_MIN_FACE || box.height < WHORL_LIVENESS_MIN_FACE)
        return WH_WINDOW_SMALL_FACE;
    for (int t = 0; t < WH_WINDOW_FRAMES; t++)
        wh_crop_luma(frames[t], box, texture->lumas[t]);
    const uint8_t *face = texture->lumas[CENTRE];
    if (contrast(face) < LEAST_CONTRAST)
        return WH_WINDOW_BLANK;
    if (change(texture->lumas[0], face) < LEAST_CHANGE ||
        change(face, texture->lumas[WH_WINDOW_FRAMES - 1]) < LEAST_CHANGE)
        return WH_WINDOW_FROZEN;
    return wh_crop_colours(frames[CENTRE], box, face, texture->colours) ? WH_WINDOW_COLOUR
                                                                        : WH_WINDOW_GREY;
}

whorl_status wh_texture_describe(wh_texture *texture,
                                 const whorl_frame *const frames[WH_WINDOW_FRAMES], wh_box box,
                                 wh_time_window *window, whorl_error *error)
{
    *window = (wh_time_window){.state = cut_window(texture, frames, box)};
    if (window->state < WH_WINDOW_GREY)
        return WHORL_OK;
    uint16_t *next = window->counts;
    for (int radius = 1; radius <= WH_TIME_RADII; radius++)
        WH_TRY(append_in_time(texture, radius, &next, error));
    WH_TRY(append_in_space(texture, texture->lumas[CENTRE], &next, error));
    for (int i = 0; i < WH_COLOUR_CHANNELS && window->state == WH_WINDOW_COLOUR; i++)
        WH_TRY(append_in_space(texture, texture->colours[i], &next, error));
    return WHORL_OK;
}
