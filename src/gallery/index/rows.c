#include "gallery/index/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "os/file.h"

enum {
    BATCH_PRINTS = 4096,
    BATCH_BYTES = 64 << 20, /* palms are large */
};

typedef struct batch {
    wh_arena arena;
    size_t count;
    whorl_index_entry entries[BATCH_PRINTS];
    wh_span encoded[BATCH_PRINTS];
    whorl_template *decoded[BATCH_PRINTS];
} batch;

sqlite3_stmt *wh_query_indexed(wh_database *database, wh_shard shard, int64_t after, int64_t last)
{
    return wh_query(database,
                    "SELECT prints.number, position, id, collection, template"
                    " FROM prints JOIN records ON record = records.number"
                    " JOIN people ON person = people.number"
                    " WHERE prints.number > ? AND prints.number <= ?"
                    " AND person % ? = ? ORDER BY prints.number",
                    wh_integer(after), wh_integer(last), wh_integer(shard.size),
                    wh_integer(shard.rank));
}

static bool column_is(sqlite3_stmt *row, int column, const void *data, size_t size)
{
    const wh_span stored = wh_column_span(row, column);
    return stored.data && stored.size == size && memcmp(stored.data, data, size) == 0;
}

bool wh_row_is_indexed_as(sqlite3_stmt *row, const wh_indexed_print *print)
{
    return sqlite3_column_int(row, 1) == print->position &&
           column_is(row, 2, print->id, strlen(print->id)) &&
           column_is(row, 3, print->collection, strlen(print->collection)) &&
           column_is(row, 4, print->encoded.data, print->encoded.size);
}

static whorl_status read_batch(wh_database *database, wh_shard shard, int64_t after, int64_t last,
                               batch *prints, whorl_error *error)
{
    sqlite3_stmt *rows = wh_query_indexed(database, shard, after, last);
    size_t bytes = 0;
    while (prints->count < BATCH_PRINTS && bytes < BATCH_BYTES && wh_next_row(database, rows)) {
        prints->entries[prints->count] = (whorl_index_entry){
            .key = sqlite3_column_int64(rows, 0),
            .position = sqlite3_column_int(rows, 1),
            .id = wh_arena_column(&prints->arena, rows, 2),
            .collection = wh_arena_column(&prints->arena, rows, 3),
        };
        const size_t size = (size_t)sqlite3_column_bytes(rows, 4);
        prints->encoded[prints->count++] =
            (wh_span){wh_arena_column(&prints->arena, rows, 4), size};
        bytes += size;
    }
    if (prints->arena.failed)
        return wh_fail_memory(error);
    return wh_database_healthy(database) ? WHORL_OK : WHORL_ERR_IO;
}

static whorl_status decode_print(const whorl_gallery *gallery, batch *prints, size_t i,
                                 whorl_error *error)
{
    WH_TRY(wh_gallery_decode(gallery, prints->entries[i].key, prints->encoded[i],
                             &prints->decoded[i], error));
    prints->entries[i].features = prints->decoded[i];
    return WHORL_OK;
}

/* Leaving the print out would make every search silently incomplete. */
static whorl_status decode_or_advise(const whorl_gallery *gallery, batch *prints, size_t i,
                                     whorl_error *error)
{
    const whorl_status status = decode_print(gallery, prints, i, error);
    if (status != WHORL_ERR_DAMAGED)
        return status;
    const whorl_index_entry *entry = &prints->entries[i];
    const int64_t record = wh_ask(gallery->database, "SELECT record FROM prints WHERE number = ?",
                                  wh_integer(entry->key));
    return wh_fail(error, status,
                   "%s: print %" PRId64 ": its template is damaged; restore a backup, or erase it "
                   "with 'gallery remove --record %" PRId64 "' for the id '%s' and enrol it again. "
                   "'gallery check' lists all damage",
                   gallery->folder, entry->key, record, entry->id);
}

static whorl_status decode_batch(const whorl_gallery *gallery, batch *prints, int threads,
                                 whorl_error *error)
{
#pragma omp parallel for schedule(static) num_threads(wh_thread_count(threads))
    for (size_t i = 0; i < prints->count; i++)
        decode_print(gallery, prints, i, NULL);
    /* Failing again, in order, names the same print whatever the number of threads. */
    for (size_t i = 0; i < prints->count; i++)
        if (!prints->decoded[i])
            WH_TRY(decode_or_advise(gallery, prints, i, error));
    return WHORL_OK;
}

static void clear_batch(batch *prints)
{
    for (size_t i = 0; i < prints->count; i++) {
        whorl_template_free(prints->decoded[i]);
        prints->decoded[i] = NULL;
    }
    prints->count = 0;
    wh_arena_clear(&prints->arena);
}

/* Adds the next batch, and moves `reached` to its end. */
static whorl_status add_batch(whorl_gallery *gallery, wh_shard shard, whorl_index *index,
                              int64_t *reached, int64_t last, int threads, batch *prints,
                              whorl_error *error)
{
    WH_TRY(read_batch(gallery->database, shard, *reached, last, prints, error));
    *reached = prints->count ? prints->entries[prints->count - 1].key : last;
    WH_TRY(decode_batch(gallery, prints, threads, error));
    return whorl_index_add(index, prints->entries, prints->count, threads, error);
}

whorl_status wh_index_prints(whorl_gallery *gallery, wh_shard shard, whorl_index *index,
                             int64_t after, int64_t last, int threads, whorl_error *error)
{
    batch *prints = calloc(1, sizeof *prints);
    if (!prints)
        return wh_fail_memory(error);
    whorl_status status = WHORL_OK;
    for (int64_t reached = after; reached < last && status == WHORL_OK; clear_batch(prints))
        status = add_batch(gallery, shard, index, &reached, last, threads, prints, error);
    free(prints);
    return status;
}
