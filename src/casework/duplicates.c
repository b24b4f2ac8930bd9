/* Searching enrolled prints against their own gallery. */
#include "whorl/duplicates.h"

#include <stdlib.h>

#include "casework/threshold_search.h"

struct whorl_duplicates {
    wh_arena ids;
    whorl_duplicate *pairs;
    size_t count, capacity;
};

typedef struct check {
    whorl_gallery *gallery;
    wh_threshold_search search;
    whorl_known_print *prints; /* their ids are the caller's */
    size_t count, capacity;
    whorl_duplicates *found;
} check;

/* The array with room for one more, or NULL with the array left as it was. */
static void *with_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return items;
    void *larger = realloc(items, (2 * count + 1) * item_size);
    if (larger)
        *capacity = 2 * count + 1;
    return larger;
}

static whorl_status list_prints(check *run, const char *id, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    sqlite3_stmt *rows = wh_query(database,
                                  "SELECT prints.number, position FROM people"
                                  " JOIN records ON person = people.number"
                                  " JOIN prints ON record = records.number WHERE id = ?",
                                  wh_text(id));
    while (wh_next_row(database, rows)) {
        whorl_known_print *prints =
            with_room(run->prints, run->count, &run->capacity, sizeof *prints);
        if (!prints)
            return wh_fail_memory(error);
        run->prints = prints;
        prints[run->count++] =
            (whorl_known_print){id, sqlite3_column_int64(rows, 0), sqlite3_column_int(rows, 1)};
    }
    return WHORL_OK;
}

static int print_order(const void *a, const void *b)
{
    return WH_ORDER(((const whorl_known_print *)a)->number, ((const whorl_known_print *)b)->number);
}

static int pair_order(const void *first, const void *second)
{
    const whorl_duplicate *a = first, *b = second;
    const int by_later = print_order(&a->later, &b->later);
    const int by_prints = by_later ? by_later : print_order(&a->earlier, &b->earlier);
    return by_prints ? by_prints : WH_ORDER(b->score, a->score);
}

static whorl_status choose_prints(check *run, const char *const *ids, size_t count,
                                  whorl_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(ids[i], ids[i - 1]) == 0)
            continue;
        wh_database_begin_read(run->gallery->database);
        WH_TRY(wh_database_end(run->gallery->database, list_prints(run, ids[i], error), error));
    }
    if (run->count == 0)
        return WHORL_OK;
    qsort(run->prints, run->count, sizeof *run->prints, print_order);
    size_t kept = 1;
    for (size_t i = 1; i < run->count; i++)
        if (run->prints[i].number != run->prints[kept - 1].number)
            run->prints[kept++] = run->prints[i];
    run->count = kept;
    return WHORL_OK;
}

static whorl_status keep_pair(check *run, whorl_known_print own, const whorl_candidate *hit,
                              whorl_error *error)
{
    whorl_duplicates *found = run->found;
    whorl_duplicate *pairs = with_room(found->pairs, found->count, &found->capacity, sizeof *pairs);
    if (!pairs)
        return wh_fail_memory(error);
    found->pairs = pairs;
    own.id = wh_arena_print(&found->ids, "%s", own.id);
    const whorl_known_print other = {wh_arena_print(&found->ids, "%s", hit->id), hit->key,
                                     hit->position};
    const bool own_is_later = own.number > other.number;
    pairs[found->count++] = (whorl_duplicate){.later = own_is_later ? own : other,
                                              .earlier = own_is_later ? other : own,
                                              .score = hit->match.score,
                                              .fmr = hit->match.fmr,
                                              .fpir = wh_threshold_search_fpir(&run->search, hit)};
    return wh_arena_status(&found->ids, error);
}

static whorl_status keep_hits(check *run, const whorl_known_print *own, size_t query,
                              whorl_error *error)
{
    wh_database *database = run->gallery->database;
    whorl_status status = WHORL_OK;
    json_t *others = json_array();
    const whorl_candidate *hit;
    for (size_t i = 0;
         status == WHORL_OK && (hit = wh_threshold_search_hit(&run->search, query, i)); i++) {
        const int64_t person = wh_audit_owner(database, hit->key).person;
        if (!person || strcmp(hit->id, own->id) == 0)
            continue;
        others = wh_json_appended(others, wh_audit_candidate(person, hit->key, hit->match.score));
        status = keep_pair(run, *own, hit, error);
    }
    wh_event event = wh_audit_owner(database, own->number);
    char *listed = wh_audit_json(others);
    event.kind = "duplicate_search";
    event.candidates = listed;
    if (status == WHORL_OK)
        status = wh_audit_note_details(
            run->gallery, event,
            listed ? json_pack("{sI so}", "print", (json_int_t)own->number, "threshold",
                               wh_threshold_search_settings(&run->search))
                   : NULL,
            error);
    free(listed);
    return status;
}

/* A print that has been erased meanwhile, or is too poor to be a probe, is passed over. */
static whorl_status add_query(check *run, int64_t print, whorl_error *error)
{
    whorl_template *features;
    whorl_status status = whorl_gallery_template(run->gallery, print, &features, error);
    if (status == WHORL_OK)
        status = wh_threshold_search_add(&run->search, features, NULL, error);
    whorl_template_free(features);
    return status == WHORL_ERR_NOT_FOUND || status == WHORL_ERR_POOR ? WHORL_OK : status;
}

static whorl_status check_batch(check *run, size_t *next, whorl_error *error)
{
    wh_threshold_search *search = &run->search;
    const whorl_known_print *asked[WH_THRESHOLD_BATCH] = {0};
    for (wh_threshold_search_clear(search);
         *next < run->count && search->count < WH_THRESHOLD_BATCH; ++*next) {
        asked[search->count] = &run->prints[*next];
        WH_TRY(add_query(run, run->prints[*next].number, error));
    }
    WH_TRY(wh_threshold_search_run(search, error));
    whorl_status status = WHORL_OK;
    wh_database_begin_write(run->gallery->database);
    for (size_t i = 0; i < search->count && asked[i] && status == WHORL_OK; i++)
        status = keep_hits(run, asked[i], i, error);
    return wh_end_change(run->gallery, status, error);
}

/* Two prints of one run find each other; the better score stands. */
static void merge_pairs(whorl_duplicates *found)
{
    if (found->count == 0)
        return;
    qsort(found->pairs, found->count, sizeof *found->pairs, pair_order);
    whorl_duplicate *last = found->pairs;
    for (const whorl_duplicate *each = last + 1; each < found->pairs + found->count; each++)
        if (each->later.number != last->later.number ||
            each->earlier.number != last->earlier.number)
            *++last = *each;
    found->count = (size_t)(last - found->pairs) + 1;
}

static whorl_status check_all(check *run, const char *const *ids, size_t count, whorl_error *error)
{
    wh_threshold_search *search = &run->search;
    WH_TRY(choose_prints(run, ids, count, error));
    WH_TRY(whorl_gallery_index(run->gallery, search->options.threads, NULL, &search->index, error));
    search->comparisons = (uint64_t)run->count * whorl_index_count(search->index);
    for (size_t next = 0; next < run->count;) {
        WH_TRY(wh_progress(&search->options.progress, next, run->count, error));
        WH_TRY(check_batch(run, &next, error));
    }
    merge_pairs(run->found);
    return WHORL_OK;
}

whorl_status whorl_duplicates_find(whorl_gallery *gallery, const char *const *ids, size_t count,
                                   const whorl_run_options *options, whorl_duplicates **found,
                                   whorl_error *error)
{
    *found = NULL;
    check run = {.gallery = gallery};
    WH_TRY(wh_threshold_search_begin(&run.search, options, error));
    run.found = calloc(1, sizeof *run.found);
    const whorl_status status =
        run.found ? check_all(&run, ids, count, error) : wh_fail_memory(error);
    wh_threshold_search_release(&run.search);
    free(run.prints);
    if (status == WHORL_OK)
        *found = run.found;
    else
        whorl_duplicates_free(run.found);
    return status;
}

void whorl_duplicates_free(whorl_duplicates *found)
{
    if (!found)
        return;
    wh_arena_clear(&found->ids);
    free(found->pairs);
    free(found);
}

size_t whorl_duplicates_count(const whorl_duplicates *found)
{
    return found->count;
}

const whorl_duplicate *whorl_duplicates_at(const whorl_duplicates *found, size_t number)
{
    return number < found->count ? &found->pairs[number] : NULL;
}
