/* Records go in batches: find the outdated prints, extract them, and store what came out. */
#include <inttypes.h>
#include <stdlib.h>

#include "enhance/front_end.h"
#include "extract/card/cut.h"
#include "gallery/audit/audit.h"
#include "gallery/row_checksum.h"
#include "gallery/sources.h"
#include "template/template.h"
#include "upkeep/upkeep.h"

enum {
    RECORDS_PER_THREAD = 8,
    RECORDS_PER_LOOK = 4096, /* writers get a turn between looks */
};

typedef struct outdated_print {
    int64_t number;
    int position;
    bool is_current; /* and lacks only embeddings */
    wh_provenance from;
    whorl_template *fresh; /* or NULL, and then `failure` says why */
    whorl_error failure;
} outdated_print;

typedef struct outdated_record {
    int64_t number;
    const char *id;
    outdated_print *prints;
    size_t print_count;
} outdated_record;

typedef struct reextraction {
    wh_upkeep work;
    whorl_extract_options how;
    int64_t after, last; /* the records that are done, and the gallery's newest */
    wh_arena arena;
    outdated_record *records;
    size_t count, capacity;
} reextraction;

/* ?2 is true if this run makes embeddings. A template of format 1 has none. */
#define OUTDATED                                                                                   \
    "origin = 0 AND (extractor_version < ?1 OR (?2 AND substr(template, 5, 1) = x'01'))"

static bool makes_embeddings(const reextraction *run)
{
    return wh_chosen_front_end(run->how.front_end, run->how.step) == WHORL_FRONT_END_LEARNED;
}

static void find_prints(reextraction *run, outdated_record *record, size_t count)
{
    wh_database *database = run->work.database;
    record->prints = wh_arena_take(&run->arena, count * sizeof *record->prints);
    sqlite3_stmt *rows = wh_query(database,
                                  "SELECT number, position, extractor_version >= ?1 FROM prints"
                                  " WHERE record = ?3 AND " OUTDATED,
                                  wh_integer(whorl_extractor_version()),
                                  wh_integer(makes_embeddings(run)), wh_integer(record->number));
    while (record->prints && record->print_count < count && wh_next_row(database, rows)) {
        outdated_print *print = &record->prints[record->print_count++];
        *print = (outdated_print){.number = sqlite3_column_int64(rows, 0),
                                  .position = sqlite3_column_int(rows, 1),
                                  .is_current = sqlite3_column_int(rows, 2)};
        wh_provenance_find(run->work.gallery, print->number, &print->from, &print->failure);
    }
}

static whorl_status find_batch(reextraction *run, whorl_error *error)
{
    wh_database *database = run->work.database;
    wh_database_begin_read(database);
    run->last = wh_ask_integer(database, "SELECT max(number) FROM records");
    sqlite3_stmt *rows = wh_query(
        database,
        "SELECT records.number, id, (SELECT count(*) FROM prints WHERE record = records.number"
        " AND " OUTDATED ") FROM records JOIN people ON person = people.number"
        " WHERE records.number > ?3 ORDER BY records.number LIMIT ?4",
        wh_integer(whorl_extractor_version()), wh_integer(makes_embeddings(run)),
        wh_integer(run->after), wh_integer(RECORDS_PER_LOOK));
    const int64_t before = run->after;
    while (run->count < run->capacity && wh_next_row(database, rows)) {
        run->after = sqlite3_column_int64(rows, 0);
        const size_t count = (size_t)sqlite3_column_int64(rows, 2);
        if (count == 0)
            continue;
        outdated_record *record = &run->records[run->count++];
        *record = (outdated_record){run->after, wh_arena_column(&run->arena, rows, 1), NULL, 0};
        find_prints(run, record, count);
    }
    if (run->after == before)
        run->after = run->last;
    return wh_database_end(database, wh_arena_status(&run->arena, error), error);
}

/* The file is decoded for its first print, and kept for the others. */
static whorl_status extract_print(const reextraction *run, outdated_print *print,
                                  whorl_input **input)
{
    whorl_error *error = &print->failure;
    if (!*input)
        WH_TRY(wh_provenance_read(run->work.gallery, &print->from, input, error));
    const whorl_print *found = whorl_input_print(*input, print->from.place.print);
    if (!found || !found->image)
        return wh_fail(error, WHORL_ERR_NOT_FOUND, "its source file holds no image of it");
    whorl_print image = *found;
    image.position = print->position;
    image.minutiae = NULL;
    image.minutia_count = 0;
    const whorl_source_place *place = &print->from.place;
    whorl_image *cut = NULL;
    if (place->cut.is_cut)
        WH_TRY(wh_image_of_place(found->image, place, &cut, error));
    image.image = cut ? cut : found->image;
    image.region = cut ? (whorl_region){0} : whorl_outline_region(&place->outline);
    const whorl_status status = whorl_extract_print(&image, &run->how, &print->fresh, error);
    whorl_image_free(cut);
    return status;
}

static void extract_record(const reextraction *run, outdated_record *record)
{
    whorl_input *input = NULL;
    for (size_t i = 0; i < record->print_count; i++)
        if (record->prints[i].failure.status == WHORL_OK)
            extract_print(run, &record->prints[i], &input);
    whorl_input_free(input);
}

static whorl_status store_print(const reextraction *run, const outdated_print *print,
                                whorl_error *error)
{
    whorl_bytes encoded;
    WH_TRY(whorl_template_encode(print->fresh, &encoded, error));
    const whorl_template_info about = whorl_template_describe(print->fresh);
    wh_run(run->work.database,
           "UPDATE prints SET extractor_version = ?, minutiae = ?, template = ? WHERE number = ?",
           wh_integer(about.extractor_version), wh_integer((int64_t)about.minutia_count),
           wh_blob(encoded.data, encoded.size), wh_integer(print->number));
    whorl_bytes_free(&encoded);
    return WHORL_OK;
}

/* A record may have been removed meanwhile. */
static whorl_status store_record(const reextraction *run, const outdated_record *record,
                                 whorl_upkeep_totals *stored, whorl_error *error)
{
    wh_database *database = run->work.database;
    const int64_t person =
        wh_ask(database, "SELECT person FROM records WHERE number = ?", wh_integer(record->number));
    if (!person || !wh_upkeep_check_record(&run->work, record->number, record->id))
        return WHORL_OK;
    const uint64_t before = stored->prints;
    for (size_t i = 0; i < record->print_count; i++) {
        const outdated_print *print = &record->prints[i];
        if (print->is_current && !(print->fresh && print->fresh->embeddings))
            continue; /* it has no image, or is a palm that the adaptive front end reads better */
        if (print->fresh) {
            WH_TRY(store_print(run, print, error));
            stored->prints++;
            continue;
        }
        whorl_error cause;
        wh_describe(&cause, print->failure.status, "%s: print %" PRId64 " keeps its template: %s",
                    record->id, print->number, print->failure.message);
        wh_upkeep_fault(&run->work, "record", record->id, &cause);
    }
    if (stored->prints == before)
        return WHORL_OK;
    stored->records++;
    wh_audit_note(run->work.gallery,
                  &(wh_event){.kind = "reextract", .person = person, .record = record->number});
    wh_record_set_checksum(database, record->number);
    return WHORL_OK;
}

static whorl_status store_batch(const reextraction *run, whorl_error *error)
{
    whorl_upkeep_totals stored = {0};
    whorl_status status = WHORL_OK;
    wh_database_begin_write(run->work.database);
    for (size_t i = 0; i < run->count && status == WHORL_OK; i++)
        status = store_record(run, &run->records[i], &stored, error);
    WH_TRY(wh_database_end(run->work.database, status, error));
    run->work.totals->records += stored.records;
    run->work.totals->prints += stored.prints;
    return wh_gallery_sweep(run->work.gallery, error);
}

static whorl_status reextract_batch(reextraction *run, whorl_error *error)
{
    WH_TRY(find_batch(run, error));
#pragma omp parallel for schedule(dynamic) num_threads(run->work.options.threads)
    for (size_t i = 0; i < run->count; i++)
        extract_record(run, &run->records[i]);
    if (run->count)
        WH_TRY(store_batch(run, error));
    return wh_progress(&run->work.options.progress, (uint64_t)run->after, (uint64_t)run->last,
                       error);
}

static void release_batch(reextraction *run)
{
    for (size_t i = 0; i < run->count; i++)
        for (size_t k = 0; k < run->records[i].print_count; k++)
            whorl_template_free(run->records[i].prints[k].fresh);
    run->count = 0;
    wh_arena_clear(&run->arena);
}

whorl_status whorl_gallery_reextract(whorl_gallery *gallery, const whorl_extract_options *how,
                                     const whorl_upkeep_options *options,
                                     whorl_upkeep_totals *totals, whorl_error *error)
{
    reextraction run = {.work = wh_upkeep_begin(gallery, options, totals), .last = 1};
    if (how)
        run.how = *how;
    run.how.threads = 1;
    run.capacity = (size_t)run.work.options.threads * RECORDS_PER_THREAD;
    run.records = calloc(run.capacity, sizeof *run.records);
    whorl_status status = run.records ? wh_gallery_sweep(gallery, error) : wh_fail_memory(error);
    for (; status == WHORL_OK && run.after < run.last; release_batch(&run))
        status = reextract_batch(&run, error);
    free(run.records);
    return status;
}
