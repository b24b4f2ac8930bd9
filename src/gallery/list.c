/* Listing people a page at a time, so that a slow visitor never holds up a writer. */
#include <stdio.h>
#include <string.h>

#include "gallery/words.h"

enum {
    PAGE_PEOPLE = 256,
    PAGE_SCANNED = 8192, /* when most are passed over */
};

typedef struct page {
    wh_arena arena;
    whorl_person people[PAGE_PEOPLE];
    size_t count;
    char last[WHORL_MAX_NAME + 1]; /* the id that was looked at last */
    bool more;
} page;

static void read_metadata(wh_database *database, int64_t number, wh_arena *arena,
                          whorl_person *person)
{
    whorl_metadata *pairs = wh_arena_take(arena, person->metadata_count * sizeof *pairs);
    person->metadata = pairs;
    sqlite3_stmt *rows =
        wh_query(database, "SELECT key, value FROM metadata WHERE person = ? ORDER BY key",
                 wh_integer(number));
    for (size_t i = 0; pairs && i < person->metadata_count && wh_next_row(database, rows); i++) {
        pairs[i].key = wh_arena_column(arena, rows, 0);
        pairs[i].value = wh_arena_column(arena, rows, 1);
    }
}

static void read_prints(wh_database *database, int64_t number, wh_arena *arena,
                        whorl_person *person)
{
    whorl_stored_print *prints = wh_arena_take(arena, person->print_count * sizeof *prints);
    person->prints = prints;
    sqlite3_stmt *rows = wh_query(
        database,
        "SELECT prints.number, record, position, impression, origin, extractor_version, minutiae,"
        " ppi, enrolled, source_name, iif(source_size IS NULL, '', lower(hex(sha256))), source_kept"
        " FROM records JOIN prints ON record = records.number"
        " WHERE person = ? ORDER BY records.number, prints.number",
        wh_integer(number));
    for (size_t i = 0; prints && i < person->print_count && wh_next_row(database, rows); i++) {
        prints[i] = (whorl_stored_print){
            .number = sqlite3_column_int64(rows, 0),
            .record = sqlite3_column_int64(rows, 1),
            .position = sqlite3_column_int(rows, 2),
            .impression = sqlite3_column_int(rows, 3),
            .origin = (whorl_origin)sqlite3_column_int(rows, 4),
            .extractor_version = sqlite3_column_int(rows, 5),
            .minutia_count = (size_t)sqlite3_column_int(rows, 6),
            .ppi = sqlite3_column_double(rows, 7),
            .enrolled = wh_arena_column(arena, rows, 8),
            .source_name = wh_arena_column(arena, rows, 9),
            .source_sha256 = wh_arena_column(arena, rows, 10),
            .source_kept = sqlite3_column_int(rows, 11),
        };
        person->record_count += i == 0 || prints[i].record != prints[i - 1].record;
    }
}

#define SELECT_PEOPLE                                                                              \
    "SELECT number, id, collection, name.value, born.value FROM people" WH_JOIN_DETAILS            \
    " WHERE (?2 IS NULL OR collection = ?2)"

static sqlite3_stmt *query_people(wh_database *database, const whorl_gallery_listing *listing,
                                  const char *after)
{
    if (listing->id)
        return wh_query(database, SELECT_PEOPLE " AND id = ?1", wh_text(listing->id),
                        wh_text(listing->collection));
    /* One lower bound, for the index to seek. */
    return wh_query(database, SELECT_PEOPLE " AND id >= max(?1, ?3) AND id != ?1 ORDER BY id",
                    wh_text(after), wh_text(listing->collection),
                    wh_text(listing->prefix ? listing->prefix : ""));
}

/* Of a date of birth only the year counts, unless it was typed whole. */
static bool has_words(sqlite3_stmt *row, const char *typed, const char *sought, page *read)
{
    const char *born = wh_column_text(row, 4);
    wh_arena scratch = {0};
    const char *name = wh_column_text(row, 3);
    const bool same_day = born && *born && strstr(typed, born);
    const char *words =
        wh_words_of(wh_arena_print(&scratch, "%s %s %.*s", wh_column_text(row, 1), name ? name : "",
                                   same_day ? INT16_MAX : (int)strlen("1975"), born ? born : ""),
                    &scratch);
    const bool found = wh_words_found(sought, words, false) == wh_word_count(sought);
    read->arena.failed |= scratch.failed;
    wh_arena_clear(&scratch);
    return found;
}

static void read_person(wh_database *database, sqlite3_stmt *row, page *read)
{
    const wh_value number = wh_integer(sqlite3_column_int64(row, 0));
    whorl_person *person = &read->people[read->count++];
    *person = (whorl_person){
        .id = wh_arena_column(&read->arena, row, 1),
        .collection = wh_arena_column(&read->arena, row, 2),
        .metadata_count =
            (size_t)wh_ask(database, "SELECT count(*) FROM metadata WHERE person = ?", number),
        .print_count = (size_t)wh_ask(
            database,
            "SELECT count(*) FROM records JOIN prints ON record = records.number WHERE person = ?",
            number),
    };
    read_metadata(database, number.integer, &read->arena, person);
    read_prints(database, number.integer, &read->arena, person);
}

static whorl_status read_page(wh_database *database, const whorl_gallery_listing *listing,
                              page *read, whorl_error *error)
{
    const char *prefix = listing->prefix ? listing->prefix : "";
    const char *sought = wh_words_of(listing->words, &read->arena);
    wh_database_begin_read(database);
    sqlite3_stmt *rows =
        query_people(database, listing, wh_arena_print(&read->arena, "%s", read->last));
    read->count = 0;
    for (size_t scanned = 0; read->count < PAGE_PEOPLE && scanned < PAGE_SCANNED; scanned++) {
        const char *id = wh_next_row(database, rows) ? wh_column_text(rows, 1) : NULL;
        read->more = id && strncmp(id, prefix, strlen(prefix)) == 0;
        if (!read->more)
            break;
        snprintf(read->last, sizeof read->last, "%s", id);
        if (!listing->words || has_words(rows, listing->words, sought, read))
            read_person(database, rows, read);
    }
    return wh_database_end(database, wh_arena_status(&read->arena, error), error);
}

/* False if there is no need for another page. */
static bool visit_page(const page *read, const whorl_gallery_listing *listing)
{
    for (size_t i = 0; i < read->count; i++)
        if (!listing->visit(listing->user, &read->people[i]))
            return false;
    return read->more;
}

whorl_status whorl_gallery_list(whorl_gallery *gallery, const whorl_gallery_listing *listing,
                                whorl_error *error)
{
    page read = {0};
    snprintf(read.last, sizeof read.last, "%s", listing->after ? listing->after : "");
    whorl_status status = WHORL_OK;
    for (bool more = true; more; wh_arena_clear(&read.arena)) {
        status = read_page(gallery->database, listing, &read, error);
        more = status == WHORL_OK && visit_page(&read, listing);
    }
    return status;
}

whorl_status wh_find_person(const whorl_gallery *gallery, const char *id, int64_t *person,
                            whorl_error *error)
{
    wh_database *database = gallery->database;
    *person = wh_ask(database, "SELECT number FROM people WHERE id = ?", wh_text(id));
    if (*person)
        return WHORL_OK;
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "%s: nobody has the id '%s'", gallery->folder, id);
}
