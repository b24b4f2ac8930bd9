#include "extract/features.h"

#include <stdlib.h>

#include "enhance/pictures.h"
#include "extract/false_minutiae.h"
#include "extract/map.h"
#include "extract/peaks.h"

enum {
    MARK_RADIUS = 3,
    MARK_TAIL = 12
};

static whorl_status show_skeleton(const whorl_stage_hook *hook, const wh_skeleton *skeleton,
                                  whorl_error *error)
{
    if (!hook->show || skeleton->polarity != WH_RIDGES)
        return WHORL_OK;
    whorl_image *picture;
    WH_TRY(wh_image_new(skeleton->width, skeleton->height, &picture, error));
    uint8_t *grey = picture->pixels;
    for (int y = 0; y < skeleton->height; y++)
        for (int x = 0; x < skeleton->width; x++)
            *grey++ = wh_skeleton_has(skeleton, y * skeleton->pitch + x) ? 0 : UINT8_MAX;
    wh_show(hook, "skeleton", picture);
    whorl_image_free(picture);
    return WHORL_OK;
}

static whorl_status show_minutiae(const whorl_stage_hook *hook, const wh_ridges *ridges,
                                  const wh_detections *minutiae, whorl_error *error)
{
    if (!hook->show)
        return WHORL_OK;
    whorl_image *picture;
    WH_TRY(wh_ridge_picture(ridges, &picture, error));
    wh_picture_fade(picture);
    for (size_t i = 0; i < minutiae->count; i++) {
        const wh_detection *tip = &minutiae->items[i];
        wh_picture_stroke(picture, tip->x, tip->y, tip->direction, MARK_TAIL);
        for (int spoke = 0; spoke < WH_TURN; spoke += WH_TURN / 32)
            wh_picture_stroke(picture, tip->x, tip->y, wh_angle_radians(spoke), MARK_RADIUS);
    }
    wh_show(hook, "minutiae", picture);
    whorl_image_free(picture);
    return WHORL_OK;
}

static whorl_status add_tips(const wh_ridges *ridges, wh_polarity polarity,
                             const whorl_stage_hook *hook, wh_detections *tips, whorl_error *error)
{
    wh_skeleton skeleton;
    whorl_status status = wh_skeleton_find(&ridges->response, polarity, &skeleton, error);
    if (status == WHORL_OK)
        status = show_skeleton(hook, &skeleton, error);
    if (status == WHORL_OK)
        status = wh_detect_minutiae(ridges, &skeleton, tips, error);
    wh_skeleton_free(&skeleton);
    return status;
}

static whorl_status find_minutiae(const wh_ridges *ridges, const whorl_stage_hook *hook,
                                  wh_detections *minutiae, whorl_error *error)
{
    WH_TRY(add_tips(ridges, WH_RIDGES, hook, minutiae, error));
    WH_TRY(add_tips(ridges, WH_VALLEYS, hook, minutiae, error));
    wh_drop_false_minutiae(ridges, minutiae);
    if (ridges->heat.values) {
        WH_TRY(wh_find_peaks(ridges, minutiae, error));
        wh_fuse_detections(minutiae);
    }
    return WHORL_OK;
}

static wh_minutia stored_minutia(const wh_detection *tip)
{
    return (wh_minutia){
        .x = (int16_t)wh_round(tip->x),
        .y = (int16_t)wh_round(tip->y),
        .angle = wh_angle_from_radians(tip->direction),
        .type = (uint8_t)tip->type,
        .quality = wh_stored_quality(tip->quality),
    };
}

static whorl_status build(const wh_ridges *ridges, const whorl_stage_hook *hook,
                          wh_detections *tips, whorl_template **result, whorl_error *error)
{
    WH_TRY(find_minutiae(ridges, hook, tips, error));
    WH_TRY(show_minutiae(hook, ridges, tips, error));

    int columns;
    int rows;
    wh_map_size(ridges, &columns, &rows);
    WH_TRY(wh_template_new(tips->count, columns, rows, result, error));
    for (size_t i = 0; i < tips->count; i++)
        (*result)->minutiae[i] = stored_minutia(&tips->items[i]);
    wh_fill_map(ridges, *result);
    return WHORL_OK;
}

whorl_status wh_template_from_ridges(const wh_ridges *ridges, const whorl_stage_hook *hook,
                                     whorl_template **result, whorl_error *error)
{
    *result = NULL;
    wh_detections tips = {0};
    const whorl_status status = build(ridges, hook, &tips, result, error);
    free(tips.items);
    return status;
}
