/* A latent without a region is searched whole and by each mark that it shows. Solving it would end
 * the search for all of them, so those that the person's print does not explain are kept anew. */
#include "casework/decisions.h"
#include "template/found_marks.h"

/* A crease can part one finger's ridges. A piece that matches this well is of the same finger. */
static const double SAME_FINGER_FMR = 1e-6;

typedef struct splitter {
    const whorl_gallery *gallery;
    int64_t latent, person;
    wh_arena arena;
    whorl_markup *whole;
    whorl_steering steering; /* of one mark */
    whorl_found_marks found;
    wh_mark_labels labels;
    whorl_template *parts[WHORL_MAX_FOUND_MARKS];
    whorl_query queries[WHORL_MAX_FOUND_MARKS];
    int64_t kept_as[WHORL_MAX_FOUND_MARKS];
} splitter;

/* Lowers each mark's rate to that against the stored print, and says which mark is the best. */
static whorl_status compare_parts(const splitter *run, int64_t print, wh_span stored, double *rates,
                                  size_t *best, whorl_error *error)
{
    whorl_template *features;
    WH_TRY(wh_gallery_decode(run->gallery, print, stored, &features, error));
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < run->found.count && status == WHORL_OK; i++) {
        whorl_match *match;
        status = whorl_compare_query(&run->queries[i], features, &match, error);
        if (status == WHORL_OK)
            rates[i] = fmin(rates[i], match->fmr);
        whorl_match_free(match);
    }
    whorl_template_free(features);
    for (size_t i = 0; i < run->found.count; i++)
        *best = rates[i] < rates[*best] ? i : *best;
    return status;
}

static void reset(double rates[WHORL_MAX_FOUND_MARKS])
{
    for (size_t i = 0; i < WHORL_MAX_FOUND_MARKS; i++)
        rates[i] = 1;
}

/* It is named after the latent and its place among the marks, unless that was done before. */
static whorl_status keep_part(splitter *run, size_t part, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    const whorl_found_mark *found = &run->found.items[part];
    const whorl_extent extent = {.region = {found->corners, found->corner_count}};
    run->kept_as[part] = wh_ask(
        database,
        "INSERT INTO marks (image, extent, name, marked_by, source_ppi, source_ppi_y)"
        " SELECT image, ?2, marks.name || '/' || ?3, marked_by, source_ppi, source_ppi_y"
        " FROM marks JOIN images ON image = images.number WHERE marks.number = ?1 AND NOT EXISTS"
        " (SELECT 1 FROM marks AS other JOIN images AS its ON other.image = its.number"
        " WHERE its.exhibit = images.exhibit AND other.name = marks.name || '/' || ?3)"
        " RETURNING number",
        wh_integer(run->latent), wh_text(wh_extent_format(&run->arena, &extent)),
        wh_integer((int64_t)part + 1));
    WH_TRY(wh_arena_status(&run->arena, error));
    whorl_markup markup = *run->whole;
    markup.features = run->parts[part];
    markup.steering = run->steering;
    markup.region = extent.region;
    return run->kept_as[part] ? wh_register_mark(run->gallery, run->kept_as[part], &markup, error)
                              : WHORL_OK;
}

/* The prints that were identified or, if it was solved by hand, all of the person's. */
static whorl_status keep_unexplained(splitter *run, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    double rates[WHORL_MAX_FOUND_MARKS];
    size_t best = 0;
    reset(rates);
    sqlite3_stmt *rows = wh_query(
        database,
        "WITH identified AS (SELECT print FROM conclusions WHERE mark = ?1 AND person = ?2"
        " AND conclusion = 1 AND NOT superseded)"
        " SELECT prints.number, template FROM records CROSS JOIN prints ON record = records.number"
        " WHERE person = ?2 AND (prints.number IN identified"
        " OR NOT EXISTS (SELECT 1 FROM identified))",
        wh_integer(run->latent), wh_integer(run->person));
    while (wh_next_row(database, rows))
        WH_TRY(compare_parts(run, sqlite3_column_int64(rows, 0), wh_column_span(rows, 1), rates,
                             &best, error));
    for (size_t i = 0; i < run->found.count; i++)
        if (i != best && rates[i] > SAME_FINGER_FMR)
            WH_TRY(keep_part(run, i, error));
    return WHORL_OK;
}

/* A waiting hit goes to the mark that its print matches. */
static whorl_status move_hits(splitter *run, whorl_error *error)
{
    wh_database *database = run->gallery->database;
    for (int64_t hit = 0;;) {
        sqlite3_stmt *row =
            wh_query(database,
                     "SELECT hits.number, print, template FROM hits"
                     " CROSS JOIN prints ON print = prints.number WHERE latent = ? AND NOT verdict"
                     " AND +hits.number > ? ORDER BY +hits.number",
                     wh_integer(run->latent), wh_integer(hit));
        if (!wh_next_row(database, row))
            return WHORL_OK;
        hit = sqlite3_column_int64(row, 0);
        double rates[WHORL_MAX_FOUND_MARKS];
        size_t best = 0;
        reset(rates);
        WH_TRY(compare_parts(run, sqlite3_column_int64(row, 1), wh_column_span(row, 2), rates,
                             &best, error));
        if (run->kept_as[best])
            wh_run(database, "UPDATE hits SET latent = ?, revision = 1 WHERE number = ?",
                   wh_integer(run->kept_as[best]), wh_integer(hit));
    }
}

static whorl_status split(splitter *run, whorl_error *error)
{
    WH_TRY(wh_markup_load(run->gallery, run->latent, WHORL_NEWEST_REVISION, &run->whole, error));
    const whorl_markup *whole = run->whole;
    if (whole->region.corner_count || whole->minutia_count)
        return WHORL_OK;
    WH_TRY(whorl_find_marks(whole->features, &run->found, error));
    if (run->found.count < 2)
        return WHORL_OK;
    run->steering = whole->steering;
    run->steering.separate_marks = false;
    WH_TRY(wh_label_marks(whole->features, &run->labels, error));
    for (size_t i = 0; i < run->found.count; i++) {
        WH_TRY(
            wh_template_of_mark(whole->features, &run->labels, (int)i + 1, &run->parts[i], error));
        WH_TRY(whorl_query_create(run->parts[i], &run->steering, &run->queries[i], error));
    }
    WH_TRY(keep_unexplained(run, error));
    return move_hits(run, error);
}

whorl_status wh_keep_other_marks(const whorl_gallery *gallery, int64_t latent, int64_t person,
                                 whorl_error *error)
{
    splitter run = {.gallery = gallery, .latent = latent, .person = person};
    const whorl_status status = split(&run, error);
    for (size_t i = 0; i < WHORL_MAX_FOUND_MARKS; i++) {
        whorl_query_free(&run.queries[i]);
        whorl_template_free(run.parts[i]);
    }
    wh_mark_labels_free(&run.labels);
    whorl_markup_free(run.whole);
    wh_arena_clear(&run.arena);
    return status;
}
