#include "enhance/pictures.h"

#include "enhance/pictures_common.h"

enum {
    FLOW_SPACING = 12,
    FLOW_STROKE = 9
};
whorl_status wh_ridge_picture(const wh_ridges *ridges, whorl_image **picture, whorl_error *error)
{
    const wh_plane *response = &ridges->response;
    WH_TRY(wh_image_new(response->width, response->height, picture, error));
    uint8_t *pixel = (*picture)->pixels;
    for (size_t i = 0; i < wh_plane_area(response); i++)
        pixel[i] = ridge_grey(response->values[i]);
    return WHORL_OK;
}

void wh_picture_stroke(whorl_image *picture, float x, float y, float direction, float length)
{
    for (int i = 0; i <= wh_round(length); i++) {
        const int column = wh_round(x + (float)i * cosf(direction));
        const int row = wh_round(y - (float)i * sinf(direction));
        if (column >= 0 && row >= 0 && column < picture->width && row < picture->height)
            picture->pixels[row * picture->width + column] = 0;
    }
}

void wh_picture_fade(whorl_image *picture)
{
    for (size_t i = 0; i < wh_image_area(picture); i++)
        picture->pixels[i] = (uint8_t)((picture->pixels[i] + WHITE) / 2);
}

void wh_show(const whorl_stage_hook *hook, const char *stage, const whorl_image *picture)
{
    if (hook->show)
        hook->show(hook->user, stage, picture);
}

whorl_status wh_show_response(const whorl_stage_hook *hook, const char *stage,
                              const wh_ridges *ridges, whorl_error *error)
{
    if (!hook->show)
        return WHORL_OK;
    whorl_image *picture;
    WH_TRY(wh_ridge_picture(ridges, &picture, error));
    wh_show(hook, stage, picture);
    whorl_image_free(picture);
    return WHORL_OK;
}

whorl_status wh_show_grid(const whorl_stage_hook *hook, const char *stage, const wh_ridges *ridges,
                          const wh_plane *plane, float white, whorl_error *error)
{
    if (!hook->show)
        return WHORL_OK;
    whorl_image *picture;
    WH_TRY(wh_image_new(ridges->response.width, ridges->response.height, &picture, error));
    const int step = plane == &ridges->heat ? WH_HEAT_STEP : ridges->step;
    uint8_t *pixel = picture->pixels;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            *pixel++ = grey(wh_plane_at(plane, x / step, y / step) / white);
    wh_show(hook, stage, picture);
    whorl_image_free(picture);
    return WHORL_OK;
}

whorl_status wh_show_flow(const whorl_stage_hook *hook, const char *stage, const wh_ridges *ridges,
                          const whorl_image *image, whorl_error *error)
{
    if (!hook->show)
        return WHORL_OK;
    whorl_image *picture;
    WH_TRY(wh_image_copy(image, &picture, error));
    wh_picture_fade(picture);
    for (int y = FLOW_SPACING / 2; y < image->height; y += FLOW_SPACING) {
        for (int x = FLOW_SPACING / 2; x < image->width; x += FLOW_SPACING) {
            if (!wh_on_print(ridges, x, y))
                continue;
            const float flow = wh_flow_at(ridges, (float)x, (float)y);
            wh_picture_stroke(picture, (float)x, (float)y, flow, FLOW_STROKE / 2.0f);
            wh_picture_stroke(picture, (float)x, (float)y, flow + WH_PI, FLOW_STROKE / 2.0f);
        }
    }
    wh_show(hook, stage, picture);
    whorl_image_free(picture);
    return WHORL_OK;
}
