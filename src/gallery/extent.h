/* Where marks lie: comparing extents, and their stored form. */
#ifndef WH_GALLERY_EXTENT_H
#define WH_GALLERY_EXTENT_H

#include <jansson.h>

#include "gallery/database.h"
#include "whorl/marks.h"

whorl_status wh_check_extent(const whorl_extent *extent, whorl_error *error);

bool wh_extents_equal(const whorl_extent *a, const whorl_extent *b);
whorl_overlap wh_extent_overlap(const whorl_extent *a, const whorl_extent *b);

/* To and from JSON. NULL gives NULL, and so does a text that is damaged. */
const char *wh_extent_format(wh_arena *arena, const whorl_extent *extent);
const whorl_extent *wh_extent_parse(wh_arena *arena, const char *text);

static inline const whorl_extent *wh_column_extent(wh_arena *arena, sqlite3_stmt *row, int column)
{
    return wh_extent_parse(arena, wh_column_text(row, column));
}

/* As [[x, y], ...]. `corners` has room for the whole list. */
json_t *wh_region_to_json(const whorl_region *region);
bool wh_corners_from_json(const json_t *list, whorl_point *corners);

#endif
