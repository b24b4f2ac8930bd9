#include "casework/hit_queue.h"

#include <stdlib.h>

#include "casework/decisions.h"

static whorl_status note_hit(const whorl_gallery *gallery, wh_event event,
                             const whorl_candidate *hit, whorl_error *error)
{
    const json_int_t number = wh_last_inserted(gallery->database);
    char *listed = wh_audit_json(
        json_pack("[o]", wh_audit_candidate(event.person, hit->key, hit->match.score)));
    event.candidates = listed;
    const whorl_status status = wh_audit_note_details(
        gallery, event, listed ? json_pack("{sI}", "hit", number) : NULL, error);
    free(listed);
    return status;
}

/* The hit on this print, or else the person's that nobody has decided on, or else 0. */
static int64_t known_hit(wh_database *database, int64_t latent, int64_t person, int64_t print)
{
    return wh_ask(database,
                  "SELECT number FROM hits WHERE latent = ?1 AND person = ?2"
                  " AND (print = ?3 OR NOT verdict AND NOT EXISTS"
                  " (SELECT 1 FROM decisions WHERE mark = ?1 AND print = hits.print))"
                  " ORDER BY print = ?3 DESC",
                  wh_integer(latent), wh_integer(person), wh_integer(print));
}

/* A print is never queued twice, nor after a verified exclusion. */
static whorl_status queue_print(const whorl_gallery *gallery, const wh_hit_source *source,
                                const whorl_candidate *hit, whorl_error *error)
{
    wh_database *database = gallery->database;
    wh_event event = wh_audit_owner(database, hit->key);
    const wh_latest_decision decided = wh_latest_decision_on(database, source->latent, hit->key);
    if (!event.person ||
        (decided.conclusion == WHORL_EXCLUSION && decided.standing == WHORL_VERIFIED))
        return WHORL_OK;
    event.kind = "hit";
    event.latent = source->latent;
    const int64_t known = known_hit(database, event.latent, event.person, hit->key);
    const wh_value values[] = {
        wh_integer(known ? known : event.latent),
        wh_integer(event.person),
        wh_integer(hit->key),
        wh_integer(hit->position),
        wh_integer(source->revision),
        wh_real(hit->match.score),
        wh_real(hit->match.fmr),
        wh_real(wh_threshold_search_fpir(source->search, hit)),
    };
    const char *sql =
        known ? "UPDATE hits SET print = ?3, position = ?4, revision = ?5, score = ?6, fmr = ?7,"
                " fpir = ?8 WHERE number = ?1 AND NOT verdict AND (score < ?6"
                " OR revision < ?5 OR NOT EXISTS (SELECT 1 FROM prints WHERE number = print))"
              : "INSERT INTO hits (latent, person, print, position, revision, score, fmr, fpir)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    wh_run_values(database, sql, values, WH_COUNT(values));
    *source->new_hits += !known;
    return known ? WHORL_OK : note_hit(gallery, event, hit, error);
}

/* `row` has a print's number and template. */
static whorl_status compare_print(const whorl_gallery *gallery, const wh_hit_source *source,
                                  sqlite3_stmt *row, int position, whorl_error *error)
{
    const wh_threshold_search *search = source->search;
    whorl_candidate other = {.key = sqlite3_column_int64(row, 0), .position = position};
    whorl_template *print;
    WH_TRY(wh_gallery_decode(gallery, other.key, wh_column_span(row, 1), &print, error));
    whorl_match *match;
    const whorl_status status =
        whorl_compare_query(&search->queries[source->query], print, &match, error);
    whorl_template_free(print);
    WH_TRY(status);
    other.match = (whorl_match){.score = match->score, .fmr = match->fmr};
    whorl_match_free(match);
    return wh_threshold_search_fpir(search, &other) <= search->options.fpir
               ? queue_print(gallery, source, &other, error)
               : WHORL_OK;
}

/* A search lists one print of each finger, so an excluded one would hide the others. */
static whorl_status queue_hidden_prints(const whorl_gallery *gallery, const wh_hit_source *source,
                                        const whorl_candidate *hit, whorl_error *error)
{
    wh_database *database = gallery->database;
    sqlite3_stmt *rows =
        wh_query(database,
                 "SELECT prints.number, template FROM records CROSS JOIN prints"
                 " ON record = records.number WHERE person = ? AND position = ?"
                 " AND +prints.number != ? AND +prints.number > ? AND +prints.number <= ?",
                 wh_integer(wh_audit_owner(database, hit->key).person), wh_integer(hit->position),
                 wh_integer(hit->key), wh_integer(source->after), wh_integer(source->to));
    while (wh_next_row(database, rows))
        WH_TRY(compare_print(gallery, source, rows, hit->position, error));
    return WHORL_OK;
}

static bool is_excluded(wh_database *database, int64_t latent, int64_t print)
{
    return wh_latest_decision_on(database, latent, print).conclusion == WHORL_EXCLUSION ||
           wh_hit_on(database, latent, print).verdict == WHORL_VERDICT_EXCLUDED;
}

whorl_status wh_queue_hits(const whorl_gallery *gallery, const wh_hit_source *source,
                           whorl_error *error)
{
    const whorl_candidate *hit;
    for (size_t rank = 0; (hit = wh_threshold_search_hit(source->search, source->query, rank));
         rank++) {
        WH_TRY(queue_print(gallery, source, hit, error));
        if (is_excluded(gallery->database, source->latent, hit->key))
            WH_TRY(queue_hidden_prints(gallery, source, hit, error));
    }
    return WHORL_OK;
}
