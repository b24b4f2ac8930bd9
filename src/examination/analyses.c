/* Saving and freezing an analysis. */
#include "examination/analyses.h"

#include "casework/examiners.h"

static whorl_status read_stored(wh_database *database, int64_t number, bool frozen,
                                json_t **analysis, whorl_error *error)
{
    sqlite3_stmt *row = wh_query(
        database, "SELECT iif(?, frozen_document, document) FROM analyses WHERE number = ?",
        wh_integer(frozen), wh_integer(number));
    const char *text = wh_next_row(database, row) ? wh_column_text(row, 0) : NULL;
    const whorl_status status = wh_analysis_read(text ? text : "{}", analysis, error);
    sqlite3_reset(row);
    return status == WHORL_ERR_ARGUMENT
               ? wh_fail(error, WHORL_ERR_DAMAGED, "analysis %" PRId64 " is damaged", number)
               : status;
}

whorl_status wh_analysis_load(const whorl_gallery *gallery, const wh_mark_access *access,
                              json_t **analysis, whorl_error *error)
{
    static const char *const CHANNELS[] = {[WHORL_CHANNEL_GREY] = "channel:grey",
                                           [WHORL_CHANNEL_RED] = "channel:red",
                                           [WHORL_CHANNEL_GREEN] = "channel:green",
                                           [WHORL_CHANNEL_BLUE] = "channel:blue"};
    *analysis = NULL;
    /* A colleague's analysis is their own, even once it is registered. */
    if (access->analysis || access->reviewing ||
        !wh_ask(gallery->database,
                "SELECT 1 FROM markups WHERE latent = ?1"
                " AND NOT EXISTS (SELECT 1 FROM analyses WHERE mark = ?1)",
                wh_integer(access->mark)))
        return read_stored(gallery->database, access->analysis, false, analysis, error);
    whorl_markup *markup;
    WH_TRY(wh_markup_load(gallery, access->mark, WHORL_NEWEST_REVISION, &markup, error));
    const whorl_print print = whorl_markup_print(markup);
    const whorl_status status = wh_analysis_of_print(
        &print, markup->adjustments ? markup->adjustments : CHANNELS[markup->channel], analysis,
        error);
    whorl_markup_free(markup);
    return status;
}

/* `frozen` is NULL until there is one. Its own features are none of them late. */
static void flag_late_features(wh_database *database, const json_t *analysis, const json_t *frozen)
{
    const json_t *features = json_object_get(analysis, "features");
    for (size_t i = 0; i < json_array_size(features); i++) {
        json_t *each = json_array_get(features, i);
        wh_put(database, each, "late", json_false());
        if (frozen && !json_equal(each, wh_feature_numbered(frozen, wh_member_integer(each, "id"))))
            wh_put(database, each, "late", json_true());
    }
}

static whorl_status log_analysis(const whorl_gallery *gallery, const char *kind,
                                 const wh_mark_access *access, const char *text, whorl_error *error)
{
    whorl_sha256 digest;
    WH_TRY(whorl_sha256_of(text, strlen(text), &digest, error));
    return wh_log_mark(gallery, kind, access,
                       json_pack("{sI sI ss}", "analysis", (json_int_t)access->analysis, "version",
                                 (json_int_t)access->version, "sha256", digest.hex),
                       error);
}

typedef struct saving {
    json_t *analysis, *frozen;
    wh_arena arena;
} saving;

static whorl_status save(const whorl_gallery *gallery, int64_t mark, int64_t version, saving *work,
                         whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_mark_access access;
    WH_TRY(wh_check_examiner(gallery->actor, error));
    WH_TRY(wh_reach_mark(gallery, mark, WH_TO_CHANGE | WH_AS_REVIEWER, &access, error));
    WH_TRY(wh_check_version("the analysis", version, access.version, error));
    const char *value = wh_member_text(work->analysis, "value");
    if (access.frozen && !value)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "an analysis that was frozen needs a value");
    if (access.frozen)
        WH_TRY(read_stored(database, access.analysis, true, &work->frozen, error));
    flag_late_features(database, work->analysis, work->frozen);
    const char *text = wh_json_text(&work->arena, work->analysis);
    WH_TRY(wh_arena_status(&work->arena, error));
    access.version++;
    access.analysis = wh_ask(
        database,
        "INSERT INTO analyses (number, mark, examiner, reviewing, version, value, document, saved)"
        " VALUES (?, ?, ?, ?, ?5, ?6, ?7, " WH_SQL_NOW ") ON CONFLICT DO UPDATE"
        " SET version = ?5, value = ?6, document = ?7, saved = excluded.saved RETURNING number",
        wh_integer_if_set(access.analysis), wh_integer(mark), wh_text(gallery->actor),
        wh_integer(access.reviewing), wh_integer(access.version), wh_text(value), wh_text(text));
    return log_analysis(gallery, "analysis_save", &access, text, error);
}

whorl_status whorl_analysis_save(whorl_gallery *gallery, int64_t mark, const char *analysis,
                                 int64_t version, whorl_error *error)
{
    saving work = {0};
    whorl_status status = wh_analysis_read(analysis, &work.analysis, error);
    if (status == WHORL_OK)
        status = wh_begin_change(gallery, error);
    if (status == WHORL_OK)
        status = wh_end_change(gallery, save(gallery, mark, version, &work, error), error);
    json_decref(work.analysis);
    json_decref(work.frozen);
    wh_arena_clear(&work.arena);
    return status;
}

static whorl_status freeze(const whorl_gallery *gallery, int64_t mark, int64_t version,
                           bool *unregistered, whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_mark_access access;
    WH_TRY(wh_reach_mark(gallery, mark, WH_TO_CHANGE | WH_AS_REVIEWER, &access, error));
    WH_TRY(wh_check_version("the analysis", version, access.version, error));
    *unregistered =
        !access.reviewing && wh_ask(database,
                                    "SELECT value != 'none' AND added IS NULL FROM analyses"
                                    " JOIN marks ON mark = marks.number WHERE analyses.number = ?",
                                    wh_integer(access.analysis));
    if (access.frozen)
        return WHORL_OK;
    wh_run(database,
           "UPDATE analyses SET frozen = " WH_SQL_NOW ", frozen_document = document"
           " WHERE number = ? AND value IS NOT NULL",
           wh_integer(access.analysis));
    sqlite3_stmt *row = wh_query(database, "SELECT frozen_document FROM analyses WHERE number = ?",
                                 wh_integer(access.analysis));
    const char *text = wh_next_row(database, row) ? wh_column_text(row, 0) : NULL;
    return text ? log_analysis(gallery, "analysis_freeze", &access, text, error)
                : wh_fail(error, WHORL_ERR_CONFLICT,
                          "save an analysis that gives the mark's value before freezing it");
}

whorl_status whorl_analysis_freeze(whorl_gallery *gallery, int64_t mark, int64_t version,
                                   bool *unregistered, whorl_error *error)
{
    bool due = false;
    WH_TRY(wh_begin_change(gallery, error));
    const whorl_status status =
        wh_end_change(gallery, freeze(gallery, mark, version, &due, error), error);
    if (unregistered)
        *unregistered = due;
    return status;
}
