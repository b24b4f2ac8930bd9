#include "whorl/intake.h"

#include <stdlib.h>

#include "gallery/audit/audit.h"
#include "gallery/words.h"
#include "ingest/job.h"
#include "match/fmr.h"
#include "whorl/cases.h"

#define NAME_TAG "2.018"
#define BORN_TAG "2.022"

enum {
    FIRST_FIELD = 3, /* after the record's length and its IDC */
    LAST_FIELD = 999,
    MOST_DUPLICATES = 50,
    SHARED_WORDS = 2,
};

/* One file. Its texts are in the job's arena. */
typedef struct check {
    whorl_gallery *gallery;
    whorl_audit *log;
    const whorl_intake_options *options;
    wh_job job;
    whorl_intake found;
    whorl_known_person known[MOST_DUPLICATES];
    json_t *hits; /* for the log */
} check;

static whorl_status read_fields(check *run, const whorl_input *input, whorl_error *error)
{
    wh_arena *arena = &run->job.entry.arena;
    whorl_metadata *fields = wh_arena_take(arena, LAST_FIELD * sizeof *fields);
    run->found.fields = fields;
    for (int number = FIRST_FIELD; fields && number <= LAST_FIELD; number++) {
        const whorl_note tag = wh_note("2.%03d", number);
        const char *text = whorl_input_field(input, tag.text);
        if (text)
            fields[run->found.field_count++] = (whorl_metadata){
                wh_arena_print(arena, "%s", tag.text), wh_arena_print(arena, "%s", text)};
    }
    char text[WHORL_MAX_NAME + 1];
    whorl_date born;
    if (whorl_input_name(input, NAME_TAG, text, sizeof text, NULL) == WHORL_OK)
        run->found.name = wh_arena_print(arena, "%s", text);
    if (whorl_input_name(input, BORN_TAG, text, sizeof text, NULL) == WHORL_OK &&
        whorl_birth_date(text, &born, NULL) == WHORL_OK)
        run->found.born = wh_arena_print(arena, "%s", born.text);
    return wh_arena_status(arena, error);
}

/* Even if the job has failed, since it may only have sought its id in the wrong field. */
static whorl_status look_at_fields(check *run, whorl_error *error)
{
    const whorl_named_bytes *file = run->job.entry.held;
    whorl_read_options reading = run->options->enrolment.read;
    reading.extracted_whole = true;
    whorl_input *input;
    if (whorl_read_bytes(file->data, file->size, &reading, &input, NULL) != WHORL_OK)
        return WHORL_OK;
    const whorl_status status = read_fields(run, input, error);
    whorl_input_free(input);
    return status;
}

/* In a transaction. NULL for the file's own id, and once the list is full. */
static whorl_known_person *person_of(check *run, const char *id)
{
    if (strcmp(id, run->job.submission.record.id) == 0)
        return NULL;
    size_t at = 0;
    while (at < run->found.duplicate_count && strcmp(run->known[at].id, id) != 0)
        at++;
    if (at == MOST_DUPLICATES || at < run->found.duplicate_count)
        return at == MOST_DUPLICATES ? NULL : &run->known[at];
    wh_database *database = run->gallery->database;
    wh_arena *arena = &run->job.entry.arena;
    sqlite3_stmt *row = wh_query(
        database, "SELECT name.value, born.value FROM people" WH_JOIN_DETAILS " WHERE id = ?",
        wh_text(id));
    if (!wh_next_row(database, row))
        return NULL; /* erased meanwhile */
    run->known[run->found.duplicate_count++] = (whorl_known_person){
        .id = wh_arena_print(arena, "%s", id),
        .name = wh_column_text(row, 0) ? wh_arena_column(arena, row, 0) : NULL,
        .born = wh_column_text(row, 1) ? wh_arena_column(arena, row, 1) : NULL};
    return &run->known[at];
}

static bool is_persons_best(const whorl_candidates *list, size_t rank)
{
    for (size_t better = 0; better < rank; better++)
        if (strcmp(whorl_candidates_at(list, better)->id, whorl_candidates_at(list, rank)->id) == 0)
            return false;
    return true;
}

static void keep_hits(check *run, const whorl_candidates *list, uint64_t comparisons)
{
    const whorl_candidate *each;
    for (size_t rank = 0; (each = whorl_candidates_at(list, rank)); rank++) {
        const double fpir = wh_fmr_of_any(each->match.fmr, comparisons);
        if (fpir > run->options->fpir || !is_persons_best(list, rank))
            continue;
        const int64_t number = wh_audit_owner(run->gallery->database, each->key).person;
        run->hits =
            wh_json_appended(run->hits, wh_audit_candidate(number, each->key, each->match.score));
        run->found.own_fingers += strcmp(each->id, run->job.submission.record.id) == 0;
        whorl_known_person *person = person_of(run, each->id);
        if (person && (person->fingers++ == 0 || each->match.score > person->score)) {
            person->print = each->key;
            person->score = each->match.score;
            person->fpir = fpir;
        }
    }
}

static whorl_status search_print(check *run, const whorl_template *features, whorl_error *error)
{
    whorl_query query;
    const whorl_status made = whorl_query_create(features, NULL, &query, error);
    if (made != WHORL_OK)
        return made == WHORL_ERR_POOR ? WHORL_OK : made;
    whorl_candidates *list;
    size_t prints;
    const whorl_status status =
        whorl_resident_search(run->options->resident, &query, NULL, &list, &prints, error);
    whorl_query_free(&query);
    WH_TRY(status);
    wh_database_begin_read(run->gallery->database);
    keep_hits(run, list, (uint64_t)prints * run->job.print_count);
    whorl_candidates_free(list);
    return wh_database_end(run->gallery->database, WHORL_OK, error);
}

/* Without the file's hash, which would outlive the person's erasure. */
static whorl_status log_searches(check *run, whorl_error *error)
{
    char *hits = wh_audit_json(json_incref(run->hits));
    char *details = wh_audit_json(json_pack("{sI sf}", "prints", (json_int_t)run->job.print_count,
                                            "fpir", run->options->fpir));
    whorl_status status = hits && details ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        const wh_event event = {.kind = "intake_search", .details = details, .candidates = hits};
        wh_audit_begin(run->log);
        status = wh_audit_end(run->log, wh_audit_add(run->log, &event, error), error);
    }
    free(hits);
    free(details);
    return status;
}

/* What is to be stored, or else what the file says. */
static const char *detail(const check *run, const char *key, const char *in_file)
{
    const whorl_ingest_options *given = &run->options->enrolment;
    for (size_t i = given->metadata_count; i-- > 0;)
        if (strcmp(given->metadata[i].key, key) == 0)
            return given->metadata[i].value;
    return in_file;
}

/* In a transaction. */
static void compare_details(check *run)
{
    wh_database *database = run->gallery->database;
    wh_arena *arena = &run->job.entry.arena;
    run->found.id_taken = wh_ask(database, "SELECT 1 FROM people WHERE id = ?",
                                 wh_text(run->job.submission.record.id));
    const char *name = wh_words_of(detail(run, WHORL_KEY_NAME, run->found.name), arena);
    const char *born = detail(run, WHORL_KEY_BORN, run->found.born);
    if (!born || wh_word_count(name) == 0)
        return;
    sqlite3_stmt *rows = wh_query(
        database, "SELECT id, name.value FROM people" WH_JOIN_DETAILS " WHERE born.value = ?",
        wh_text(born));
    while (wh_next_row(database, rows)) {
        const char *other = wh_words_of(wh_column_text(rows, 1), arena);
        if (wh_words_found(name, other, true) < wh_min_size(wh_word_count(name), SHARED_WORDS))
            continue;
        whorl_known_person *person = person_of(run, wh_column_text(rows, 0));
        if (person)
            person->same_details = true;
    }
}

static int likeliest_first(const void *first, const void *second)
{
    const whorl_known_person *a = first, *b = second;
    if (a->fingers != b->fingers)
        return WH_ORDER(b->fingers, a->fingers);
    return a->score != b->score ? WH_ORDER(b->score, a->score) : strcmp(a->id, b->id);
}

static void hand_over(void *user, const whorl_ingested *file)
{
    check *run = user;
    qsort(run->known, run->found.duplicate_count, sizeof *run->known, likeliest_first);
    run->found.duplicates = run->known;
    run->found.file = *file;
    run->found.file.print_count = run->job.print_count;
    run->options->report(run->options->user, &run->found);
}

static whorl_status check_file(check *run, whorl_error *error)
{
    wh_job *job = &run->job;
    wh_submission *submission = &job->submission;
    wh_job_read(job);
    WH_TRY(look_at_fields(run, error));
    if (wh_job_ok(job))
        WH_TRY(wh_gallery_predict(run->gallery, &submission, 1, error));
    if (wh_job_ok(job))
        wh_job_extract(job, run->options->enrolment.extractor);
    for (size_t i = 0; wh_job_ok(job) && i < job->print_count; i++)
        WH_TRY(search_print(run, job->prints[i].features, error));
    if (wh_job_ok(job))
        WH_TRY(log_searches(run, error));
    wh_database_begin_read(run->gallery->database);
    compare_details(run);
    WH_TRY(
        wh_database_end(run->gallery->database, wh_arena_status(&job->entry.arena, error), error));
    job->entry.options.report = hand_over;
    job->entry.options.user = run;
    wh_job_report(job, NULL);
    return WHORL_OK;
}

whorl_status whorl_intake_check(whorl_gallery *gallery, whorl_audit *log,
                                const whorl_named_bytes *files, size_t count,
                                const whorl_intake_options *options, whorl_error *error)
{
    if (!options || !options->report || !(options->fpir >= 0 && options->fpir < 1))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a check needs `report`, and an `fpir` below 1");
    whorl_intake_options how = *options;
    how.fpir = how.fpir > 0 ? how.fpir : WHORL_DEFAULT_RUN_FPIR;
    const whorl_resident_options loading = {.threads = how.enrolment.threads};
    if (!how.resident)
        WH_TRY(whorl_resident_open(gallery->folder, &loading, &how.resident, error));
    const wh_entries entries = {.held = files, .held_count = count, .options = &how.enrolment};
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < count && status == WHORL_OK; i++) {
        check run = {.gallery = gallery, .log = log, .options = &how, .hits = json_array()};
        run.job.failure.status = wh_entry_at(&entries, i, &run.job.entry, &run.job.failure);
        status = wh_progress(&how.enrolment.progress, i, count, error);
        if (status == WHORL_OK)
            status = check_file(&run, error);
        json_decref(run.hits);
        wh_job_release(&run.job);
    }
    if (!options->resident)
        whorl_resident_close(how.resident);
    return status;
}
