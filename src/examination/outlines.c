/* Putting marks on a case's image, redrawing them and taking them back. */
#include "examination/cases.h"
#include "gallery/validate.h"

typedef struct outline {
    const whorl_gallery *gallery;
    int64_t image, mark; /* the mark is 0 until it is made */
    const char *name;
    whorl_extent extent;
    whorl_marks marks; /* of that image */
} outline;

static bool is_name_taken(const outline *drawn, const char *name)
{
    return wh_ask(drawn->gallery->database,
                  "SELECT 1 FROM images AS it CROSS JOIN images USING (exhibit) CROSS JOIN marks"
                  " ON image = images.number WHERE it.number = ? AND +name = ?"
                  " AND marks.number != ?",
                  wh_integer(drawn->image), wh_text(name), wh_integer(drawn->mark));
}

static whorl_status check_name(const outline *drawn, whorl_error *error)
{
    WH_TRY(wh_check_name("the mark's name", drawn->name, error));
    WH_TRY(wh_check_utf8("the mark's name", drawn->name, error));
    return is_name_taken(drawn, drawn->name)
               ? wh_fail(error, WHORL_ERR_CONFLICT, "this exhibit has a mark '%s' already",
                         drawn->name)
               : WHORL_OK;
}

static whorl_status check_place(outline *drawn, whorl_error *error)
{
    wh_database *database = drawn->gallery->database;
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT lower(hex(sha256)), pixels, source_print + 1,"
                                 " coalesce(width, ?2), coalesce(height, ?2)"
                                 " FROM images WHERE number = ?1",
                                 wh_integer(drawn->image), wh_integer(WHORL_IMAGE_MAX_SIDE));
    if (!wh_next_row(database, row))
        return WHORL_ERR_IO;
    const whorl_sha256 file = wh_column_sha256(row, 0), pixels = wh_column_sha256(row, 1);
    const whorl_mark_query place = {.probe = &file,
                                    .probe_print = (size_t)sqlite3_column_int64(row, 2),
                                    .image = *pixels.hex ? &pixels : NULL,
                                    .extent = &drawn->extent};
    const whorl_point size = {sqlite3_column_double(row, 3), sqlite3_column_double(row, 4)};
    WH_TRY(wh_marks_find(drawn->gallery, &place, &drawn->marks, error));
    for (size_t i = 0; i < drawn->extent.region.corner_count; i++) {
        const whorl_point corner = drawn->extent.region.corners[i];
        if (corner.x < 0 || corner.y < 0 || corner.x > size.x || corner.y > size.y)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "corner %zu of the region is off the image",
                           i + 1);
    }
    for (size_t i = 0; i < drawn->marks.count; i++) {
        const whorl_mark *each = &drawn->marks.items[i];
        if (each->overlap == WHORL_OVERLAP_SAME && each->number != drawn->mark &&
            wh_image_of(database, each->number) == drawn->image)
            return wh_fail(error, WHORL_ERR_CONFLICT, "mark '%s' lies there already", each->name);
    }
    return WHORL_OK;
}

static whorl_status add(outline *drawn, whorl_error *error)
{
    wh_mark_access made = {0};
    WH_TRY(wh_reach_image(drawn->gallery, drawn->image, WH_TO_CHANGE, &made.case_number, error));
    for (int number = 1; !drawn->name; number++) {
        const char *name = wh_arena_print(&drawn->marks.arena, "M%d", number);
        drawn->name = is_name_taken(drawn, name) ? NULL : name;
    }
    WH_TRY(check_name(drawn, error));
    WH_TRY(check_place(drawn, error));
    made.mark = drawn->mark =
        wh_marks_name(drawn->gallery, &drawn->marks, drawn->image, drawn->name);
    WH_TRY(wh_arena_status(&drawn->marks.arena, error));
    return wh_log_mark(drawn->gallery, "mark_add", &made,
                       json_pack("{sI}", "image", (json_int_t)drawn->image), error);
}

static whorl_extent extent_of(whorl_region region)
{
    return (whorl_extent){.region = region, .automatic = region.corner_count == 0};
}

whorl_status whorl_mark_add(whorl_gallery *gallery, int64_t image, const char *name,
                            whorl_region region, int64_t *number, whorl_error *error)
{
    *number = 0;
    WH_TRY(wh_begin_change(gallery, error));
    outline drawn = {.gallery = gallery, .image = image, .name = name, .extent = extent_of(region)};
    const whorl_status status = wh_end_change(gallery, add(&drawn, error), error);
    wh_arena_clear(&drawn.marks.arena);
    *number = status == WHORL_OK ? drawn.mark : 0;
    return status;
}

static whorl_status reach_unsettled(const whorl_gallery *gallery, int64_t mark,
                                    wh_mark_access *access, whorl_error *error)
{
    WH_TRY(wh_reach_mark(gallery, mark, WH_TO_CHANGE, access, error));
    if (wh_ask(gallery->database,
               "SELECT added IS NOT NULL OR EXISTS (SELECT 1 FROM decisions WHERE mark = ?1)"
               " OR EXISTS (SELECT 1 FROM analyses WHERE mark = ?1 AND frozen IS NOT NULL)"
               " FROM marks WHERE number = ?1",
               wh_integer(mark)))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "mark %" PRId64 " is on record by now, and stays as it is", mark);
    return WHORL_OK;
}

static whorl_status update(outline *drawn, bool redrawn, whorl_error *error)
{
    wh_mark_access access;
    WH_TRY(reach_unsettled(drawn->gallery, drawn->mark, &access, error));
    drawn->image = access.image;
    if (drawn->name)
        WH_TRY(check_name(drawn, error));
    if (redrawn)
        WH_TRY(check_place(drawn, error));
    wh_run(drawn->gallery->database,
           "UPDATE marks SET name = coalesce(?, name), extent = coalesce(?, extent)"
           " WHERE number = ?",
           wh_text(drawn->name),
           wh_text(wh_extent_format(&drawn->marks.arena, redrawn ? &drawn->extent : NULL)),
           wh_integer(drawn->mark));
    WH_TRY(wh_arena_status(&drawn->marks.arena, error));
    return wh_log_mark(drawn->gallery, "mark_update", &access,
                       json_pack("{sb sb}", "renamed", drawn->name != NULL, "redrawn", redrawn),
                       error);
}

whorl_status whorl_mark_update(whorl_gallery *gallery, int64_t mark, const char *name,
                               const whorl_region *region, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    outline drawn = {.gallery = gallery,
                     .mark = mark,
                     .name = name,
                     .extent = extent_of(region ? *region : (whorl_region){0})};
    const whorl_status status =
        wh_end_change(gallery, update(&drawn, region != NULL, error), error);
    wh_arena_clear(&drawn.marks.arena);
    return status;
}

static whorl_status discard(const whorl_gallery *gallery, int64_t mark, whorl_error *error)
{
    wh_mark_access access;
    WH_TRY(reach_unsettled(gallery, mark, &access, error));
    if (wh_ask(gallery->database,
               "SELECT 1 FROM analyses, cases WHERE mark = ? AND NOT is_actor(examiner)"
               " AND cases.number = ? AND NOT is_actor(owner)",
               wh_integer(mark), wh_integer(access.case_number)))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "another examiner has saved an analysis of mark %" PRId64
                       ", so only the case's owner can remove it",
                       mark);
    if (wh_ask(gallery->database,
               "SELECT 1 FROM reports WHERE case_number = ? AND last_mark >= ? AND length(html)",
               wh_integer(access.case_number), wh_integer(mark)))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "mark %" PRId64 " is in an issued report, and can only be erased with it",
                       mark);
    return wh_erase_mark(gallery, mark, error);
}

whorl_status whorl_mark_discard(whorl_gallery *gallery, int64_t mark, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, discard(gallery, mark, error), error);
}
