/* Opening, changing and erasing cases and their exhibits. */
#include "examination/cases.h"

#include "casework/examiners.h"
#include "gallery/validate.h"

static const whorl_case_details NO_DETAILS;

static whorl_status check_details(const whorl_case_details *details, whorl_error *error)
{
    WH_TRY(wh_check_line("the title", details->title, error));
    if (details->note)
        WH_TRY(wh_check_note(details->note, error));
    if (details->owner) {
        WH_TRY(wh_check_name("the owner", details->owner, error));
        WH_TRY(wh_check_examiner(details->owner, error));
    }
    const char *state = details->state;
    if (state && strcmp(state, "open") != 0 && strcmp(state, "closed") != 0)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a case is open or closed, not '%.64s'", state);
    return WHORL_OK;
}

/* A new owner may have taken a blind review, for which they would now see too much. */
static whorl_status store_details(const whorl_gallery *gallery, const char *kind, int64_t number,
                                  const whorl_case_details *details, whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(check_details(details, error));
    const bool closes = details->state && strcmp(details->state, "closed") == 0;
    if (closes &&
        wh_ask(database, "SELECT 1 FROM reviews WHERE case_number = ?", wh_integer(number)))
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "the case cannot be closed while a verification or a dispute waits");
    wh_run(database,
           "UPDATE cases SET title = coalesce(?2, title, ''), note = coalesce(?3, note),"
           " owner = coalesce(?4, owner), closed = CASE ?5 WHEN 'open' THEN NULL"
           " WHEN 'closed' THEN coalesce(closed, " WH_SQL_NOW ") ELSE closed END WHERE number = ?1",
           wh_integer(number), wh_text(details->title), wh_text(details->note),
           wh_text(details->owner), wh_text(details->state));
    wh_run(database,
           "UPDATE reviews SET holder = NULL WHERE case_number = ? AND blind"
           " AND same_name(holder, ?)",
           wh_integer(number), wh_text(details->owner));
    return wh_log_case(gallery, kind, number,
                       json_pack("{ss* ss* so* so*}", "owner", details->owner, "state",
                                 details->state, "title", details->title ? json_true() : NULL,
                                 "note", details->note ? json_true() : NULL),
                       error);
}

static whorl_status add_case(const whorl_gallery *gallery, const char *id,
                             whorl_case_details details, int64_t *number, whorl_error *error)
{
    WH_TRY(wh_check_name("the case", id, error));
    WH_TRY(wh_check_utf8("the case", id, error));
    *number = wh_ask(gallery->database,
                     "INSERT INTO cases (id) VALUES (?) ON CONFLICT DO NOTHING RETURNING number",
                     wh_text(id));
    if (!*number)
        return wh_fail(error, WHORL_ERR_CONFLICT, "there is a case '%s' already", id);
    details.owner = details.owner ? details.owner : gallery->actor;
    return store_details(gallery, "case_add", *number, &details, error);
}

whorl_status whorl_case_add(whorl_gallery *gallery, const char *id,
                            const whorl_case_details *details, int64_t *number, whorl_error *error)
{
    *number = 0;
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(
        gallery, add_case(gallery, id, details ? *details : NO_DETAILS, number, error), error);
}

whorl_status whorl_case_find(whorl_gallery *gallery, const char *id, int64_t *number,
                             whorl_error *error)
{
    wh_database_begin_read(gallery->database);
    *number = wh_ask(gallery->database, "SELECT number FROM main.cases WHERE id = ?", wh_text(id));
    WH_TRY(wh_database_end(gallery->database, WHORL_OK, error));
    return *number ? WHORL_OK
                   : wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: no case '%s'", gallery->folder, id);
}

static whorl_status update_case(const whorl_gallery *gallery, int64_t number,
                                const whorl_case_details *details, whorl_error *error)
{
    const bool opens = details->state && strcmp(details->state, "open") == 0;
    const bool edits = details->title || details->note;
    WH_TRY(wh_reach_case(gallery, number, edits && !opens ? WH_TO_CHANGE : WH_TO_READ, error));
    return store_details(gallery, "case_update", number, details, error);
}

whorl_status whorl_case_update(whorl_gallery *gallery, int64_t number,
                               const whorl_case_details *details, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(
        gallery, update_case(gallery, number, details ? details : &NO_DETAILS, error), error);
}

static whorl_status erase_case(const whorl_gallery *gallery, int64_t number, whorl_error *error)
{
    wh_database *database = gallery->database;
    WH_TRY(wh_reach_case(gallery, number, WH_TO_READ, error));
    wh_run(database, "DELETE FROM reviews WHERE case_number = ?", wh_integer(number));
    for (int64_t mark; (mark = wh_ask(database,
                                      "SELECT marks.number FROM exhibits"
                                      " JOIN images ON exhibit = exhibits.number"
                                      " JOIN marks ON image = images.number WHERE case_number = ?",
                                      wh_integer(number)));)
        WH_TRY(wh_erase_mark(gallery, mark, error));
    wh_run(database, "DELETE FROM cases WHERE number = ?", wh_integer(number));
    return wh_log_case(gallery, "case_remove", number, json_object(), error);
}

whorl_status whorl_case_remove(whorl_gallery *gallery, int64_t number, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, erase_case(gallery, number, error), error);
}

whorl_status wh_open_exhibit(const whorl_gallery *gallery, int64_t case_number, const char *name,
                             int64_t *exhibit, whorl_error *error)
{
    WH_TRY(wh_reach_case(gallery, case_number, WH_TO_CHANGE, error));
    WH_TRY(wh_check_name("the exhibit", name, error));
    WH_TRY(wh_check_utf8("the exhibit", name, error));
    *exhibit = wh_ask(gallery->database,
                      "INSERT INTO exhibits (case_number, name) VALUES (?, ?)"
                      " ON CONFLICT DO UPDATE SET name = name RETURNING number",
                      wh_integer(case_number), wh_text(name));
    return WHORL_OK;
}

static whorl_status save_exhibit(const whorl_gallery *gallery, int64_t case_number,
                                 const char *name, const char *description, whorl_error *error)
{
    int64_t exhibit;
    WH_TRY(wh_open_exhibit(gallery, case_number, name, &exhibit, error));
    WH_TRY(wh_check_line("the description", description, error));
    wh_run(gallery->database,
           "UPDATE exhibits SET description = coalesce(?, description, '') WHERE number = ?",
           wh_text(description), wh_integer(exhibit));
    return wh_log_case(gallery, "exhibit_save", case_number,
                       json_pack("{sI}", "exhibit", (json_int_t)exhibit), error);
}

whorl_status whorl_exhibit_save(whorl_gallery *gallery, int64_t case_number, const char *name,
                                const char *description, whorl_error *error)
{
    WH_TRY(wh_begin_change(gallery, error));
    return wh_end_change(gallery, save_exhibit(gallery, case_number, name, description, error),
                         error);
}

whorl_status whorl_laboratory_set_heading(whorl_gallery *gallery, const char *heading,
                                          whorl_error *error)
{
    WH_TRY(wh_error_prefix(error, wh_check_note(heading, error), "the heading"));
    WH_TRY(wh_begin_change(gallery, error));
    wh_run(gallery->database, "REPLACE INTO laboratory (rowid, heading) VALUES (1, ?)",
           wh_text(heading));
    wh_audit_note(gallery, &(wh_event){.kind = "heading_set"});
    return wh_end_change(gallery, WHORL_OK, error);
}

whorl_status whorl_laboratory_describe(whorl_gallery *gallery, whorl_bytes *json,
                                       whorl_error *error)
{
    *json = (whorl_bytes){0};
    WH_TRY(wh_begin_view(gallery, error));
    json_t *view = wh_row_view(gallery->database,
                               wh_query_all(gallery->database, "SELECT coalesce(max(heading), '')"
                                                               " AS heading FROM laboratory"));
    return wh_end_view(gallery, WHORL_OK, &view, json, error);
}
