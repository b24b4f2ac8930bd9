/* Logging searches, and the caller's own events. The gallery is read before the log is locked,
 * never after: a writer takes the two locks in that order. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "gallery/validate.h"
#include "search/shortlist_size.h"

enum {
    MAX_KIND = 40,
    MAX_DETAILS = 65536,
};

/* An entry's texts, which it owns. */
typedef struct draft {
    char *probe, *details, *candidates;
    const char *actor; /* borrowed */
} draft;

static json_t *describe_probe(const whorl_audit_probe *probe)
{
    whorl_sha256 digest;
    if (wh_template_digest(probe->features, &digest, NULL) != WHORL_OK)
        return NULL;
    const whorl_template_info about = whorl_template_describe(probe->features);
    const whorl_steering how = probe->steering ? *probe->steering : (whorl_steering){0};
    const char *mirrored = how.pose.mirrored ? "yes" : "no";
    return json_pack("{si ss si sf si sf sf ss si so sb}", "print", (int)probe->number, "template",
                     digest.hex, "minutiae", (int)about.minutia_count, "ppi", about.ppi_x,
                     "extractor", about.extractor_version, "orientation", how.pose.orientation,
                     "rotation", how.pose.limit_rotation ? how.pose.rotation : 180.0, "mirrored",
                     how.either_way ? "maybe" : mirrored, "position", probe->position, "sources",
                     wh_json_integers(how.sources.items, how.sources.count), "separate_marks",
                     how.separate_marks);
}

/* A collection's name is left out, since it may be a person's. */
static char *spell_settings(const whorl_audit_probe *probes, size_t count,
                            const whorl_search_options *given)
{
    const whorl_search_options options = given ? *given : (whorl_search_options){0};
    json_t *described = json_array();
    for (size_t i = 0; i < count; i++)
        described = wh_json_appended(described, describe_probe(&probes[i]));
    return wh_audit_json(json_pack(
        "{sI sb sb so so}", "top", (json_int_t)wh_top_of(&options), "exhaustive",
        options.exhaustive, "one_collection", options.collection != NULL, "positions",
        wh_json_integers(options.positions, options.position_count), "probes", described));
}

static char *spell_files(const whorl_audit_probe *probes, size_t count)
{
    const size_t each = sizeof probes->file->hex;
    char *text = calloc(count * each + 1, 1);
    for (size_t i = 0, used = 0; text && i < count; i++)
        used +=
            (size_t)snprintf(text + used, each + 1, "%s%.64s", i ? " " : "", probes[i].file->hex);
    return text;
}

wh_event wh_audit_owner(wh_database *database, int64_t print)
{
    sqlite3_stmt *row = wh_query(database,
                                 "SELECT person, record FROM prints JOIN records"
                                 " ON record = records.number WHERE prints.number = ?",
                                 wh_integer(print));
    if (!wh_next_row(database, row))
        return (wh_event){0};
    return (wh_event){.person = sqlite3_column_int64(row, 0),
                      .record = sqlite3_column_int64(row, 1)};
}

static char *spell_candidates(wh_database *database, const whorl_candidates *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < whorl_candidates_count(list); i++) {
        const whorl_candidate *each = whorl_candidates_at(list, i);
        array =
            wh_json_appended(array, wh_audit_candidate(wh_audit_owner(database, each->key).person,
                                                       each->key, each->match.score));
    }
    return wh_audit_json(array);
}

static char *spell_people(wh_database *database, const whorl_fused_list *people, size_t probes)
{
    json_t *array = json_array();
    for (size_t i = 0; i < whorl_fused_list_count(people); i++) {
        const whorl_fused *each = whorl_fused_list_at(people, i);
        int64_t person = 0;
        for (size_t k = 0; k < probes && !person; k++)
            person = each->best[k] ? wh_audit_owner(database, each->best[k]->key).person : 0;
        array = wh_json_appended(array, wh_audit_candidate(person, 0, each->score));
    }
    return wh_audit_json(array);
}

static whorl_status add_drafts(whorl_audit *log, const draft *drafts, size_t count,
                               whorl_error *error)
{
    for (const draft *each = drafts; each < drafts + count; each++) {
        if (!each->probe || !each->details || !each->candidates)
            return wh_fail_memory(error);
        const wh_event search = {.kind = "search",
                                 .probe = each->probe,
                                 .details = each->details,
                                 .candidates = each->candidates,
                                 .actor = each->actor};
        WH_TRY(wh_audit_add(log, &search, error));
    }
    return WHORL_OK;
}

/* Ends the reading of the gallery, logs the drafts and frees their texts. */
static whorl_status submit_drafts(whorl_audit *log, draft *drafts, size_t count, whorl_error *error)
{
    whorl_status status = wh_database_end(log->gallery->database, WHORL_OK, error);
    if (status == WHORL_OK) {
        wh_audit_begin(log);
        status = wh_audit_end(log, add_drafts(log, drafts, count, error), error);
    }
    for (size_t i = 0; i < count; i++) {
        free(drafts[i].probe);
        free(drafts[i].details);
        free(drafts[i].candidates);
    }
    return status;
}

whorl_status whorl_audit_group(whorl_audit *log, const whorl_audit_search *searches, size_t count,
                               whorl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (searches[i].actor)
            WH_TRY(wh_check_name("the actor", searches[i].actor, error));
    draft *drafts = calloc(count + 1, sizeof *drafts);
    if (!drafts)
        return wh_fail_memory(error);
    wh_database_begin_read(log->gallery->database);
    for (size_t i = 0; i < count; i++) {
        const whorl_audit_search *each = &searches[i];
        drafts[i] =
            (draft){spell_files(&each->probe, 1), spell_settings(&each->probe, 1, each->options),
                    spell_candidates(log->gallery->database, each->candidates), each->actor};
    }
    const whorl_status status = submit_drafts(log, drafts, count, error);
    free(drafts);
    return status;
}

whorl_status whorl_audit_searches(whorl_audit *log, const whorl_audit_probe *probes, size_t count,
                                  const whorl_search_options *options,
                                  whorl_candidates *const *lists, whorl_error *error)
{
    whorl_audit_search *searches = calloc(count + 1, sizeof *searches);
    if (!searches)
        return wh_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        searches[i] = (whorl_audit_search){
            .actor = NULL, .probe = probes[i], .options = options, .candidates = lists[i]};
    const whorl_status status = whorl_audit_group(log, searches, count, error);
    free(searches);
    return status;
}

whorl_status whorl_audit_together(whorl_audit *log, const whorl_audit_probe *probes, size_t count,
                                  const whorl_search_options *options,
                                  const whorl_fused_list *people, whorl_error *error)
{
    if (count > WHORL_MAX_TOGETHER)
        return wh_fail(error, WHORL_ERR_LIMIT, "at most %d probes are searched together",
                       WHORL_MAX_TOGETHER);
    wh_database_begin_read(log->gallery->database);
    draft one = {spell_files(probes, count), spell_settings(probes, count, options),
                 spell_people(log->gallery->database, people, count), NULL};
    return submit_drafts(log, &one, 1, error);
}

static whorl_status check_event(const whorl_audit_event *event, whorl_error *error)
{
    const size_t length = event->kind ? strspn(event->kind, "abcdefghijklmnopqrstuvwxyz_") : 0;
    if (length == 0 || length > MAX_KIND || event->kind[length])
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "an event's kind is 1 to %d lower-case letters and underscores", MAX_KIND);
    if (!event->details)
        return WHORL_OK;
    if (strlen(event->details) > MAX_DETAILS)
        return wh_fail(error, WHORL_ERR_LIMIT, "an event's details have at most %d bytes",
                       MAX_DETAILS);
    json_t *details = json_loads(event->details, 0, NULL);
    const bool sound = json_is_object(details);
    json_decref(details);
    return sound ? WHORL_OK
                 : wh_fail(error, WHORL_ERR_ARGUMENT, "an event's details are a JSON object");
}

whorl_status whorl_audit_append(whorl_audit *log, const whorl_audit_event *event, int64_t *entry,
                                whorl_error *error)
{
    WH_TRY(check_event(event, error));
    wh_database_begin_read(log->gallery->database);
    wh_event full = wh_audit_owner(log->gallery->database, event->print);
    WH_TRY(wh_database_end(log->gallery->database, WHORL_OK, error));
    if (event->print && !full.person)
        return wh_fail_unknown_print(log->gallery, event->print, error);
    full.kind = event->kind;
    full.latent = event->latent;
    full.probe = event->probe ? event->probe->hex : NULL;
    full.details = event->details;
    wh_audit_begin(log);
    WH_TRY(wh_audit_end(log, wh_audit_add(log, &full, error), error));
    if (entry)
        *entry = log->head.number;
    return WHORL_OK;
}

whorl_status wh_probe_digest(const whorl_sha256 *given, whorl_sha256 *digest, whorl_error *error)
{
    const size_t digits = sizeof given->hex - 1;
    if (given->hex[digits] || strspn(given->hex, "0123456789abcdefABCDEF") != digits)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the probe must be a SHA-256 of %zu hexadecimal digits", digits);
    for (size_t i = 0; i <= digits; i++)
        digest->hex[i] = (char)tolower(given->hex[i]);
    return WHORL_OK;
}

whorl_status wh_template_digest(const whorl_template *features, whorl_sha256 *digest,
                                whorl_error *error)
{
    whorl_bytes encoded;
    WH_TRY(whorl_template_encode(features, &encoded, error));
    const whorl_status status = whorl_sha256_of(encoded.data, encoded.size, digest, error);
    whorl_bytes_free(&encoded);
    return status;
}
