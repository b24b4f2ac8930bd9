/* Pictures of the stages. Without a hook, showing costs nothing. */
#ifndef WH_ENHANCE_PICTURES_H
#define WH_ENHANCE_PICTURES_H

#include "enhance/ridges.h"
#include "whorl/enhance.h"

/* Ridges dark, on white. */
whorl_status wh_ridge_picture(const wh_ridges *ridges, whorl_image **picture, whorl_error *error);

/* A black line from a point, `length` pixels towards `direction` (radians). */
void wh_picture_stroke(whorl_image *picture, float x, float y, float direction, float length);

/* Moves every grey halfway to white, so that strokes stand out. */
void wh_picture_fade(whorl_image *picture);

void wh_show(const whorl_stage_hook *hook, const char *stage, const whorl_image *picture);
whorl_status wh_show_response(const whorl_stage_hook *hook, const char *stage,
                              const wh_ridges *ridges, whorl_error *error);

/* One of the grid's planes, or the heat, from black at 0 to white at `white`. */
whorl_status wh_show_grid(const whorl_stage_hook *hook, const char *stage, const wh_ridges *ridges,
                          const wh_plane *plane, float white, whorl_error *error);

/* Short lines along the flow, over `image`. */
whorl_status wh_show_flow(const whorl_stage_hook *hook, const char *stage, const wh_ridges *ridges,
                          const whorl_image *image, whorl_error *error);

#endif
