#include "gallery/extent.h"

#include <math.h>
#include <stdlib.h>

#include "extract/region.h"
#include "gallery/audit/audit.h"

enum {
    MIN_CORNERS = 3,
    MAX_CORNERS = 1000,
    SAMPLES = 64, /* across and down, to measure an overlap */
};

/* A region that is drawn again round a mark keeps about 80% of the first. */
static const double SAME_SHARE = 0.7, PARTIAL_SHARE = 0.5;

typedef struct bounds {
    double left, top, right, bottom;
} bounds;

static const bounds NOTHING = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static bounds including(bounds box, double x, double y)
{
    return (bounds){fmin(box.left, x), fmin(box.top, y), fmax(box.right, x), fmax(box.bottom, y)};
}

whorl_extent whorl_extent_of(const whorl_print *print, const whorl_template *features,
                             whorl_point box[WHORL_BOX_CORNERS])
{
    if (print->region.corner_count)
        return (whorl_extent){.region = print->region};
    const bool automatic = print->minutia_count == 0;
    const size_t count = automatic && features ? whorl_template_describe(features).minutia_count
                                               : print->minutia_count;
    bounds all = NOTHING;
    for (size_t i = 0; i < count; i++) {
        const whorl_minutia each =
            automatic ? whorl_template_minutia(features, i) : print->minutiae[i];
        all = including(all, each.x, each.y);
    }
    /* Whole pixels, so that a template's rounding seldom moves it. */
    all = (bounds){floor(all.left), floor(all.top), floor(all.right) + 1, floor(all.bottom) + 1};
    box[0] = (whorl_point){all.left, all.top};
    box[1] = (whorl_point){all.right, all.top};
    box[2] = (whorl_point){all.right, all.bottom};
    box[3] = (whorl_point){all.left, all.bottom};
    return (whorl_extent){.region = {box, count ? WHORL_BOX_CORNERS : 0}, .automatic = automatic};
}

whorl_status wh_check_extent(const whorl_extent *extent, whorl_error *error)
{
    const whorl_region *region = &extent->region;
    if (extent->automatic && region->corner_count == 0)
        return WHORL_OK;
    if (!region->corners || region->corner_count < MIN_CORNERS ||
        region->corner_count > MAX_CORNERS)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a mark's region has %d to %d corners, not %zu",
                       MIN_CORNERS, MAX_CORNERS, region->corner_count);
    for (size_t i = 0; i < region->corner_count; i++)
        if (!isfinite(region->corners[i].x) || !isfinite(region->corners[i].y))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "corner %zu of the region is no number",
                           i + 1);
    return WHORL_OK;
}

bool wh_extents_equal(const whorl_extent *a, const whorl_extent *b)
{
    bool equal = a->automatic == b->automatic && a->region.corner_count == b->region.corner_count;
    for (size_t i = 0; equal && i < a->region.corner_count; i++)
        equal = a->region.corners[i].x == b->region.corners[i].x &&
                a->region.corners[i].y == b->region.corners[i].y;
    return equal;
}

/* The fraction of `part` that lies in `whole`. */
static double share_within(const whorl_region *part, const whorl_region *whole)
{
    bounds box = NOTHING;
    for (size_t i = 0; i < part->corner_count; i++)
        box = including(box, part->corners[i].x, part->corners[i].y);
    int own = 0, shared = 0;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            const double x = box.left + (box.right - box.left) * (column + 0.5) / SAMPLES;
            const double y = box.top + (box.bottom - box.top) * (row + 0.5) / SAMPLES;
            const bool inside = wh_region_holds(part, x, y);
            own += inside;
            shared += inside && wh_region_holds(whole, x, y);
        }
    return own ? (double)shared / own : 0;
}

whorl_overlap wh_extent_overlap(const whorl_extent *a, const whorl_extent *b)
{
    if ((a->automatic && b->automatic) || wh_extents_equal(a, b))
        return WHORL_OVERLAP_SAME;
    if (a->region.corner_count == 0 || b->region.corner_count == 0)
        return WHORL_OVERLAP_PARTIAL;
    const double of_a = share_within(&a->region, &b->region);
    const double of_b = share_within(&b->region, &a->region);
    if (fmin(of_a, of_b) > SAME_SHARE)
        return WHORL_OVERLAP_SAME;
    return fmax(of_a, of_b) > PARTIAL_SHARE ? WHORL_OVERLAP_PARTIAL : WHORL_OVERLAP_NONE;
}

const char *wh_extent_format(wh_arena *arena, const whorl_extent *extent)
{
    if (!extent)
        return NULL;
    json_t *all = json_pack("{so sb}", "region", wh_region_to_json(&extent->region), "automatic",
                            extent->automatic);
    char *text = json_dumps(all, JSON_COMPACT);
    json_decref(all);
    arena->failed |= !text;
    const char *copy = wh_arena_print(arena, "%s", text ? text : "");
    free(text);
    return copy;
}

const whorl_extent *wh_extent_parse(wh_arena *arena, const char *text)
{
    json_t *all = text ? json_loads(text, 0, NULL) : NULL;
    const json_t *list = json_object_get(all, "region");
    const size_t count = json_array_size(list);
    whorl_extent *extent =
        list ? wh_arena_take(arena, sizeof *extent + count * sizeof(whorl_point)) : NULL;
    if (extent) {
        whorl_point *corners = (whorl_point *)(extent + 1);
        *extent = (whorl_extent){.region = {corners, count},
                                 .automatic = json_is_true(json_object_get(all, "automatic"))};
        if (!wh_corners_from_json(list, corners))
            extent = NULL;
    }
    json_decref(all);
    return extent;
}

json_t *wh_region_to_json(const whorl_region *region)
{
    json_t *list = json_array();
    for (size_t i = 0; i < region->corner_count; i++)
        list =
            wh_json_appended(list, json_pack("[ff]", region->corners[i].x, region->corners[i].y));
    return list;
}

bool wh_corners_from_json(const json_t *list, whorl_point *corners)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_unpack(json_array_get(list, i), "[FF]", &corners[i].x, &corners[i].y) != 0)
            return false;
    return true;
}
