/* Searching unsolved latents against new prints. Prints' numbers only rise, so one number says how
 * far a latent has got, and it moves in the transaction that queues the hits. */
#include "casework/hit_queue.h"
#include "gallery/index/rows.h"

enum {
    STRETCH_PRINTS = 16384 /* indexed in memory at a time, while writers wait */
};

typedef struct latent_run {
    whorl_gallery *gallery;
    wh_threshold_search search;
    whorl_latent_run *run;
    uint64_t done;
    int64_t last_print, last_latent; /* later ones are left to those who add them */
    int64_t after, to;               /* the range of prints being searched */
    int64_t latents[WH_THRESHOLD_BATCH], revisions[WH_THRESHOLD_BATCH];
} latent_run;

static whorl_status measure(latent_run *all, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    wh_database_begin_read(database);
    all->last_print = wh_ask_integer(database, "SELECT max(number) FROM prints");
    all->last_latent = wh_ask_integer(database, "SELECT max(number) FROM marks");
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT count(*), sum(?1 - searched_to) FROM marks"
                                 " WHERE solved IS NULL AND searched_to < ?1",
                                 wh_integer(all->last_print));
    if (wh_next_row(database, row)) {
        all->run->latents = (uint64_t)sqlite3_column_int64(row, 0);
        all->run->comparisons = (uint64_t)sqlite3_column_int64(row, 1);
    }
    /* Or else prints enrolled one by one would each be given the chance of a whole search. */
    const uint64_t whole_search = (uint64_t)all->last_print;
    all->search.comparisons =
        all->run->comparisons > whole_search ? all->run->comparisons : whole_search;
    return wh_database_end(database, WHORL_OK, error);
}

/* Where the next latents beyond `point` stand, or the last print if there are none. */
static int64_t next_watermark(const latent_run *all, int64_t point)
{
    wh_database *database = all->gallery->database;
    return wh_ask(database,
                  "SELECT min(coalesce(min(searched_to), ?1), ?1) FROM marks"
                  " WHERE solved IS NULL AND searched_to > ?2 AND +number <= ?3",
                  wh_integer(all->last_print), wh_integer(point), wh_integer(all->last_latent));
}

/* The hindmost latents go as far as the next ones, and on with those, so no print is indexed twice.
 * Those that have met nothing use the gallery's own index instead. */
static whorl_status choose_range(latent_run *all, whorl_error *error)
{
    wh_database_begin_read(all->gallery->database);
    all->after = next_watermark(all, -1);
    all->to = next_watermark(all, all->after);
    if (all->after == 0)
        all->to = all->last_print;
    else if (all->to - all->after > STRETCH_PRINTS)
        all->to = all->after + STRETCH_PRINTS;
    return wh_database_end(all->gallery->database, WHORL_OK, error);
}

static whorl_status index_range(latent_run *all, whorl_error *error)
{
    wh_threshold_search *search = &all->search;
    const int threads = search->options.threads;
    if (all->after == 0)
        return whorl_gallery_index(all->gallery, threads, NULL, &search->index, error);
    WH_TRY(whorl_index_create(&search->index, error));
    wh_database_begin_read(all->gallery->database);
    const whorl_status status = wh_index_prints(all->gallery, wh_shard_of(NULL), search->index,
                                                all->after, all->to, threads, error);
    return wh_database_end(all->gallery->database, status, error);
}

static whorl_status load_latents(latent_run *all, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    wh_threshold_search *search = &all->search;
    sqlite3_stmt *rows =
        wh_query(database,
                 "SELECT number, (SELECT max(revision) FROM markups WHERE latent = number)"
                 " FROM marks WHERE solved IS NULL AND searched_to = ? AND number <= ?",
                 wh_integer(all->after), wh_integer(all->last_latent));
    while (search->count < WH_THRESHOLD_BATCH && wh_next_row(database, rows)) {
        const int64_t latent = sqlite3_column_int64(rows, 0);
        all->latents[search->count] = latent;
        all->revisions[search->count] = sqlite3_column_int64(rows, 1);
        whorl_markup *markup;
        WH_TRY(wh_markup_load(all->gallery, latent, WHORL_NEWEST_REVISION, &markup, error));
        const whorl_status status =
            wh_threshold_search_add(search, markup->features, &markup->steering, error);
        whorl_markup_free(markup);
        WH_TRY(status);
    }
    return WHORL_OK;
}

/* False if the latent was searched, revised, solved or removed by someone else meanwhile. */
static bool advance(const latent_run *all, size_t query)
{
    wh_database *database = all->gallery->database;
    return wh_ask(database,
                  "UPDATE marks SET searched_to = ?1"
                  " WHERE number = ?2 AND searched_to = ?3 AND solved IS NULL"
                  " AND ?4 = (SELECT max(revision) FROM markups WHERE latent = ?2)"
                  " RETURNING 1",
                  wh_integer(all->to), wh_integer(all->latents[query]), wh_integer(all->after),
                  wh_integer(all->revisions[query]));
}

static whorl_status store_results(latent_run *all, whorl_error *error)
{
    const wh_threshold_search *search = &all->search;
    bool ours[WH_THRESHOLD_BATCH] = {0};
    json_t *searched = json_array();
    for (size_t i = 0; i < search->count; i++) {
        ours[i] = advance(all, i);
        if (ours[i])
            searched = wh_json_appended(searched, json_integer(all->latents[i]));
    }
    WH_TRY(wh_audit_note_details(all->gallery, (wh_event){.kind = "latent_search"},
                                 json_pack("{so s[II] so}", "latents", searched, "prints",
                                           (json_int_t)all->after + 1, (json_int_t)all->to,
                                           "threshold", wh_threshold_search_settings(search)),
                                 error));
    for (size_t i = 0; i < search->count; i++) {
        const wh_hit_source source = {.search = search,
                                      .query = i,
                                      .latent = all->latents[i],
                                      .revision = all->revisions[i],
                                      .after = all->after,
                                      .to = all->to,
                                      .new_hits = &all->run->new_hits};
        if (ours[i])
            WH_TRY(wh_queue_hits(all->gallery, &source, error));
    }
    return WHORL_OK;
}

static whorl_status search_range(latent_run *all, whorl_error *error)
{
    wh_database *database = all->gallery->database;
    wh_threshold_search *search = &all->search;
    WH_TRY(index_range(all, error));
    for (;; wh_threshold_search_clear(search)) {
        const uint64_t total = all->run->comparisons;
        WH_TRY(wh_progress(&search->options.progress, all->done < total ? all->done : total, total,
                           error));
        wh_database_begin_read(database);
        WH_TRY(wh_database_end(database, load_latents(all, error), error));
        if (search->count == 0)
            return WHORL_OK;
        WH_TRY(wh_threshold_search_run(search, error));
        wh_database_begin_write(database);
        WH_TRY(wh_end_change(all->gallery, store_results(all, error), error));
        all->done += search->count * (uint64_t)(all->to - all->after);
    }
}

whorl_status whorl_latents_search(whorl_gallery *gallery, const whorl_run_options *options,
                                  whorl_latent_run *run, whorl_error *error)
{
    *run = (whorl_latent_run){0};
    latent_run all = {.gallery = gallery, .run = run};
    WH_TRY(wh_threshold_search_begin(&all.search, options, error));
    WH_TRY(measure(&all, error));
    while (run->latents > 0) {
        WH_TRY(choose_range(&all, error));
        if (all.after >= all.last_print)
            break;
        const whorl_status status = search_range(&all, error);
        wh_threshold_search_release(&all.search);
        WH_TRY(status);
    }
    wh_database_begin_read(gallery->database);
    run->waiting_hits = (uint64_t)wh_ask_integer(
        gallery->database, "SELECT count(*) FROM hits JOIN marks ON latent = marks.number"
                           " WHERE NOT verdict AND solved IS NULL");
    return wh_database_end(gallery->database, WHORL_OK, error);
}

whorl_status whorl_latents_rewind(whorl_gallery *gallery, whorl_error *error)
{
    wh_database_begin_write(gallery->database);
    wh_run_script(gallery->database,
                  "UPDATE marks SET searched_to = 0 WHERE solved IS NULL AND searched_to > 0");
    return wh_database_end(gallery->database, WHORL_OK, error);
}
