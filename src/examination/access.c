#include "examination/access.h"

#include "gallery/validate.h"

static whorl_status fail_missing(const whorl_gallery *gallery, const char *what, int64_t number,
                                 whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no %s %" PRId64, gallery->folder, what, number);
}

whorl_status wh_reach_case(const whorl_gallery *gallery, int64_t number, unsigned needs,
                           whorl_error *error)
{
    if (!wh_ask(gallery->database, "SELECT 1 FROM cases WHERE number = ?", wh_integer(number)))
        return fail_missing(gallery, "case", number, error);
    WH_TRY(wh_check_case_shown(gallery, number, error));
    return needs & WH_TO_CHANGE ? wh_check_case_open(gallery, number, error) : WHORL_OK;
}

whorl_status wh_reach_image(const whorl_gallery *gallery, int64_t image, unsigned needs,
                            int64_t *case_number, whorl_error *error)
{
    wh_database *database = gallery->database;
    *case_number = wh_ask(database,
                          "SELECT case_number FROM images JOIN exhibits"
                          " ON exhibit = exhibits.number WHERE images.number = ?",
                          wh_integer(image));
    if (!*case_number)
        return fail_missing(gallery, "image", image, error);
    if (needs & WH_AS_REVIEWER && wh_ask(database,
                                         "SELECT 1 FROM marks CROSS JOIN reviews ON mark = number"
                                         " WHERE image = ? AND is_actor(holder)",
                                         wh_integer(image)))
        return WHORL_OK;
    return wh_reach_case(gallery, *case_number, needs, error);
}

whorl_status wh_reach_mark(const whorl_gallery *gallery, int64_t mark, unsigned needs,
                           wh_mark_access *access, whorl_error *error)
{
    wh_database *database = gallery->database;
    sqlite3_stmt *row =
        wh_query(database,
                 "SELECT image, cases.number, analyses.number, version, frozen IS NOT NULL,"
                 " EXISTS (SELECT 1 FROM reviews WHERE mark = ?1 AND is_actor(holder))"
                 " FROM" WH_MARKS_IN_CASES "LEFT JOIN analyses ON mark = ?1 AND is_actor(examiner)"
                 " WHERE marks.number = ?1",
                 wh_integer(mark));
    *access = (wh_mark_access){0};
    if (!wh_next_row(database, row))
        return fail_missing(gallery, "mark", mark, error);
    *access = (wh_mark_access){.mark = mark,
                               .image = sqlite3_column_int64(row, 0),
                               .case_number = sqlite3_column_int64(row, 1),
                               .analysis = sqlite3_column_int64(row, 2),
                               .version = sqlite3_column_int64(row, 3),
                               .frozen = sqlite3_column_int(row, 4),
                               .reviewing = sqlite3_column_int(row, 5)};
    const whorl_status shown = wh_check_case_shown(gallery, access->case_number, error);
    access->blind = shown != WHORL_OK;
    if (access->blind && !(needs & WH_AS_REVIEWER && access->reviewing))
        return shown;
    if (needs & WH_TO_SCORE)
        WH_TRY(wh_check_scores_allowed(gallery, error));
    if (needs & WH_AFTER_FREEZE && !access->frozen)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "freeze your analysis of mark %" PRId64 " before a known print is shown",
                       mark);
    return needs & WH_TO_CHANGE ? wh_check_case_open(gallery, access->case_number, error)
                                : WHORL_OK;
}

whorl_status wh_check_version(const char *what, int64_t given, int64_t stored, whorl_error *error)
{
    if (given == stored)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_CONFLICT,
                   "%s is at version %" PRId64 ", not %" PRId64
                   "; it was saved from elsewhere, so read it again",
                   what, stored, given);
}

static json_t *with_number(json_t *details, const char *key, int64_t number)
{
    if (json_object_set_new(details, key, json_integer(number)) == 0)
        return details;
    json_decref(details);
    return NULL;
}

whorl_status wh_log_case(const whorl_gallery *gallery, const char *kind, int64_t case_number,
                         json_t *details, whorl_error *error)
{
    return wh_audit_note_details(gallery, (wh_event){.kind = kind},
                                 with_number(details, "case", case_number), error);
}

whorl_status wh_log_mark(const whorl_gallery *gallery, const char *kind,
                         const wh_mark_access *access, json_t *details, whorl_error *error)
{
    return wh_log_case(gallery, kind, access->case_number,
                       with_number(details, "mark", access->mark), error);
}

whorl_status wh_check_line(const char *what, const char *text, whorl_error *error)
{
    if (!text)
        return WHORL_OK;
    WH_TRY(wh_check_utf8(what, text, error));
    return wh_check_text(what, text, WHORL_MAX_VALUE, error);
}
