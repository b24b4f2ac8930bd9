/* Showing a picture, wherever it is kept: the routes that end in picture, view and best_mix. */
#ifndef SERVER_PICTURES_H
#define SERVER_PICTURES_H

#include "server/routes/request.h"

/* Their fields, for the table of routes. */
#define PICTURE_FIELDS .flags = {FLAG_ADJUST}
#define VIEW_TEXTS "box", "side", "to"
#define VIEW_FIELDS .texts = {VIEW_TEXTS}, .flags = {FLAG_ADJUST}
#define BEST_MIX_FLAGS FLAG_ADJUST, FLAG_PPI, FLAG_ROI, FLAG_LIGHT_RIDGES
#define BEST_MIX_FIELDS .flags = {BEST_MIX_FLAGS}

typedef struct picture_source {
    const char *key; /* with `print`, it tells this picture from all others, such as by a hash */
    size_t print;
    double ppi; /* if it has been set since the picture was stored; otherwise 0 */
    /* Sets `picture`, and `finger` if there is one. It runs only if the picture is not cached, so
     * check the caller's access beforehand. */
    whorl_status (*load)(request *call, const struct picture_source *source, cached *loaded,
                         whorl_error *error);
    void *user;
} picture_source;

/* Answers by the last word of the request's route: with the picture's facts, unless that is "view"
 * or "best_mix". */
whorl_status picture_answer(request *call, const picture_source *source, whorl_error *error);

/* Those facts, for the caller to add to. */
whorl_status picture_facts(request *call, const picture_source *source, json_t **facts,
                           whorl_error *error);

#endif
