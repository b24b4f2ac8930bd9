/* Latent against latent. The latents are indexed as prints would be, so each search screens them
 * and matches only a short list. */
#include "whorl/links.h"

#include <stdio.h>

#include "casework/threshold_search.h"
#include "casework/views.h"
#include "match/fmr.h"

enum {
    INDEX_BATCH = 1024
};

#define NEWEST "(SELECT max(revision) FROM markups WHERE latent = marks.number)"
#define IS_DUE "searched_to IS NOT NULL AND linked IS NOT " NEWEST

typedef struct link_run {
    whorl_gallery *gallery;
    wh_threshold_search search;
    int64_t last; /* later latents are left to the next run */
    int64_t latents[WH_THRESHOLD_BATCH], revisions[WH_THRESHOLD_BATCH];
} link_run;

/* Either latent of a pair may be the probe, which makes two tries. */
static uint64_t count_comparisons(wh_database *database)
{
    return (uint64_t)wh_ask_integer(
        database, "SELECT sum(n) * sum(n) - sum(n * n) FROM (SELECT count(*) AS n FROM latents"
                  " WHERE searched_to IS NOT NULL GROUP BY case_number)");
}

typedef struct index_batch {
    whorl_index_entry entries[INDEX_BATCH];
    size_t count;
    wh_arena ids;
} index_batch;

/* Each latent is a person of its own, since a search lists one print for each. */
static whorl_status read_batch(const link_run *run, int64_t *after, index_batch *batch,
                               whorl_error *error)
{
    wh_database *database = run->gallery->database;
    sqlite3_stmt *rows =
        wh_query(database,
                 "SELECT number, template FROM marks CROSS JOIN markups ON latent = number"
                 " AND revision = " NEWEST " WHERE +searched_to IS NOT NULL AND number > ?"
                 " AND number <= ? ORDER BY number",
                 wh_integer(*after), wh_integer(run->last));
    while (batch->count < INDEX_BATCH && wh_next_row(database, rows)) {
        *after = sqlite3_column_int64(rows, 0);
        const wh_span stored = wh_column_span(rows, 1);
        const char *id = wh_arena_print(&batch->ids, "latent %" PRId64, *after);
        whorl_template *features;
        WH_TRY(wh_error_prefix(
            error, whorl_template_decode(stored.data, stored.size, &features, error), id));
        batch->entries[batch->count++] =
            (whorl_index_entry){.id = id, .key = *after, .features = features};
    }
    return wh_arena_status(&batch->ids, error);
}

static whorl_status index_latents(link_run *run, whorl_error *error)
{
    wh_threshold_search *search = &run->search;
    wh_database *database = run->gallery->database;
    WH_TRY(whorl_index_create(&search->index, error));
    for (int64_t after = 0;;) {
        index_batch batch = {0};
        wh_database_begin_read(database);
        whorl_status status =
            wh_database_end(database, read_batch(run, &after, &batch, error), error);
        if (status == WHORL_OK && batch.count)
            status = whorl_index_add(search->index, batch.entries, batch.count,
                                     search->options.threads, error);
        for (size_t i = 0; i < batch.count; i++)
            whorl_template_free((whorl_template *)batch.entries[i].features);
        wh_arena_clear(&batch.ids);
        if (status != WHORL_OK || batch.count < INDEX_BATCH)
            return status;
    }
}

static whorl_status load_probes(link_run *run, int64_t *after, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    wh_threshold_search *search = &run->search;
    sqlite3_stmt *rows = wh_query(database,
                                  "SELECT number, " NEWEST " FROM marks WHERE number > ?"
                                  " AND number <= ? AND +" IS_DUE " ORDER BY number",
                                  wh_integer(*after), wh_integer(run->last));
    while (search->count < WH_THRESHOLD_BATCH && wh_next_row(database, rows)) {
        *after = run->latents[search->count] = sqlite3_column_int64(rows, 0);
        run->revisions[search->count] = sqlite3_column_int64(rows, 1);
        whorl_markup *markup;
        WH_TRY(wh_markup_load(run->gallery, *after, WHORL_NEWEST_REVISION, &markup, error));
        /* The other may lie any way round, and be reversed like this one or not. */
        whorl_steering steering = markup->steering;
        steering.pose.limit_rotation = false;
        steering.either_way |= steering.pose.mirrored;
        steering.pose.mirrored = false;
        steering.sources.count = 0;
        const whorl_status status =
            wh_threshold_search_add(search, markup->features, &steering, error);
        whorl_markup_free(markup);
        WH_TRY(status);
    }
    return WHORL_OK;
}

/* A revision's links replace those of the one before. */
static void store_links(const link_run *run, size_t query)
{
    wh_database *database = run->gallery->database;
    const wh_value latent = wh_integer(run->latents[query]);
    if (wh_ask(database, "SELECT linked FROM marks WHERE number = ?", latent))
        wh_run(database, "DELETE FROM links WHERE earlier = ?1 OR later = ?1", latent);
    wh_run(database, "UPDATE marks SET linked = ? WHERE number = ?",
           wh_integer(run->revisions[query]), latent);
    const whorl_candidate *hit;
    for (size_t rank = 0; (hit = wh_threshold_search_hit(&run->search, query, rank)); rank++)
        wh_run(database,
               "INSERT INTO links SELECT min(?1, ?2), max(?1, ?2), ?3, ?4, " WH_SQL_NOW
               " FROM latents AS one, latents AS other WHERE one.number = ?1 AND other.number = ?2"
               " AND one.case_number != other.case_number"
               " ON CONFLICT DO UPDATE SET score = ?3, fmr = ?4 WHERE score < ?3",
               latent, wh_integer(hit->key), wh_real(hit->match.score), wh_real(hit->match.fmr));
}

static whorl_status store_batch(const link_run *run, whorl_error *error)
{
    json_t *searched = json_array();
    for (size_t i = 0; i < run->search.count; i++) {
        store_links(run, i);
        searched = wh_json_appended(searched, json_integer(run->latents[i]));
    }
    return wh_audit_note_details(run->gallery, (wh_event){.kind = "link_search"},
                                 json_pack("{so}", "latents", searched), error);
}

static whorl_status search_all(link_run *run, uint64_t *searched, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    wh_threshold_search *search = &run->search;
    WH_TRY(wh_begin_view(run->gallery, error));
    run->last = wh_ask_integer(database, "SELECT max(number) FROM marks");
    const int64_t due = wh_ask_integer(database, "SELECT count(*) FROM marks WHERE " IS_DUE);
    search->comparisons = count_comparisons(database);
    WH_TRY(wh_database_end(database, WHORL_OK, error));
    if (!due || !search->comparisons)
        return WHORL_OK;
    WH_TRY(index_latents(run, error));
    for (int64_t after = 0;; wh_threshold_search_clear(search)) {
        WH_TRY(wh_progress(&search->options.progress, *searched, (uint64_t)due, error));
        wh_database_begin_read(database);
        WH_TRY(wh_database_end(database, load_probes(run, &after, error), error));
        if (search->count == 0)
            return WHORL_OK;
        WH_TRY(wh_threshold_search_run(search, error));
        WH_TRY(wh_begin_change(run->gallery, error));
        WH_TRY(wh_end_change(run->gallery, store_batch(run, error), error));
        *searched += search->count;
    }
}

whorl_status whorl_links_search(whorl_gallery *gallery, const whorl_run_options *options,
                                uint64_t *searched, whorl_error *error)
{
    *searched = 0;
    whorl_run_options lenient = options ? *options : (whorl_run_options){0};
    lenient.fpir = WHORL_MAX_LINK_FPIR;
    link_run run = {.gallery = gallery};
    WH_TRY(wh_threshold_search_begin(&run.search, &lenient, error));
    const whorl_status status = search_all(&run, searched, error);
    wh_threshold_search_release(&run.search);
    return status;
}

/* clang-format off */
#define SIDE(side, prefix) \
    side ".number AS " prefix "latent, " side ".case_number AS " prefix "case_number," \
    " (SELECT id FROM cases WHERE number = " side ".case_number) AS \"" prefix "case\", " \
    side ".exhibit AS " prefix "exhibit, " side ".name AS " prefix "name," \
    " (SELECT id FROM people WHERE number = " side ".person) AS " prefix "id"
static const char LIST[] =
    "SELECT " SIDE("one", "") ", " SIDE("other", "other_") ", score, fmr, found FROM links"
    " CROSS JOIN latents AS one ON earlier = one.number"
    " CROSS JOIN latents AS other ON later = other.number"
    " WHERE fmr <= ?1 AND ?2 IN (0, one.case_number, other.case_number)"
    " AND one.searched_to IS NOT NULL AND other.searched_to IS NOT NULL"
    " AND NOT " WH_WITHHELD("one.case_number") " AND NOT " WH_WITHHELD("other.case_number")
    " ORDER BY score DESC, earlier, later";
/* clang-format on */

/* The rate allows for all the pairs that there are today, however many runs compared them. */
whorl_status whorl_link_list(whorl_gallery *gallery, const whorl_link_filter *filter,
                             whorl_bytes *json, whorl_error *error)
{
    *json = (whorl_bytes){0};
    const double fpir = filter && filter->fpir != 0 ? filter->fpir : WHORL_DEFAULT_RUN_FPIR;
    if (!(fpir > 0 && fpir <= WHORL_MAX_LINK_FPIR))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the chance of a false link must be above 0 and at most %g",
                       WHORL_MAX_LINK_FPIR);
    wh_database *database = gallery->database;
    WH_TRY(wh_begin_view(gallery, error));
    const uint64_t comparisons = count_comparisons(database);
    const double most = comparisons ? -expm1(log1p(-fpir) / (double)comparisons) : 0;
    json_t *view =
        wh_row_view(database, wh_query(database,
                                       "SELECT ? AS comparisons, count(*) AS unsearched FROM marks"
                                       " WHERE ?1 AND " IS_DUE,
                                       wh_integer((int64_t)comparisons)));
    json_t *links =
        wh_put(database, view, "links",
               wh_rows_view(database, wh_query(database, LIST, wh_real(most),
                                               wh_integer(filter ? filter->case_number : 0))));
    for (size_t i = 0; i < json_array_size(links); i++) {
        json_t *each = json_array_get(links, i);
        wh_put(database, each, "fpir",
               json_real(wh_fmr_of_any(wh_member_real(each, "fmr"), comparisons)));
    }
    return wh_end_view(gallery, WHORL_OK, &view, json, error);
}
