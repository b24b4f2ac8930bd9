/* A checksum is the SHA-256 of some rows' values. Each value is SQLite's code for its type in one
 * byte, then eight bytes, high first: the integer, the double's bits, or the length of the bytes
 * that follow. The queries are therefore part of the schema. */
#include "gallery/row_checksum.h"

#include "base/writer.h"

static void write_value(wh_writer *out, sqlite3_stmt *row, int column)
{
    const int type = sqlite3_column_type(row, column);
    const void *bytes = NULL;
    uint64_t word = 0;
    if (type == SQLITE_INTEGER) {
        word = (uint64_t)sqlite3_column_int64(row, column);
    } else if (type == SQLITE_FLOAT) {
        const double real = sqlite3_column_double(row, column);
        memcpy(&word, &real, sizeof word);
    } else {
        bytes = sqlite3_column_blob(row, column);
        word = (uint64_t)sqlite3_column_bytes(row, column);
    }
    wh_write_be(out, (uint32_t)type, 1);
    wh_write_be(out, (uint32_t)(word >> 32), 4);
    wh_write_be(out, (uint32_t)word, 4);
    if (bytes)
        wh_write_bytes(out, bytes, word);
}

static wh_digest digest_rows(wh_database *database, sqlite3_stmt *rows)
{
    wh_writer out = {0};
    while (wh_next_row(database, rows))
        for (int column = 0; column < sqlite3_column_count(rows); column++)
            write_value(&out, rows, column);
    wh_digest digest = {0};
    if (out.failed || wh_digest_of(out.data, out.size, &digest, NULL) != WHORL_OK)
        wh_database_fail_memory(database);
    wh_writer_discard(&out);
    return digest;
}

static wh_digest digest_person(wh_database *database, int64_t person)
{
    return digest_rows(database, wh_query(database,
                                          "SELECT number, id, collection, key, value"
                                          " FROM people LEFT JOIN metadata ON person = number"
                                          " WHERE number = ? ORDER BY key",
                                          wh_integer(person)));
}

/* Whether the source is kept is left out: the files themselves show that. */
static wh_digest digest_record(wh_database *database, int64_t record)
{
    return digest_rows(
        database,
        wh_query(database,
                 "SELECT id, record, enrolled, sha256, source_name, source_size, source_ppi,"
                 " source_ppi_y, source_format, source_width, source_height, source_position,"
                 " source_impression, prints.number, source_print, outline, position, impression,"
                 " ppi, origin, extractor_version, minutiae, template"
                 " FROM records JOIN people ON person = people.number"
                 " JOIN prints ON record = records.number"
                 " WHERE records.number = ? ORDER BY prints.number",
                 wh_integer(record)));
}

static bool ask(wh_database *database, const char *sql, int64_t number, wh_digest digest)
{
    return wh_ask(database, sql, wh_integer(number), wh_digest_value(&digest));
}

void wh_person_set_checksum(wh_database *database, int64_t person)
{
    ask(database, "UPDATE people SET checksum = ?2 WHERE number = ?1 AND checksum IS NOT ?2",
        person, digest_person(database, person));
}

bool wh_person_checksum_ok(wh_database *database, int64_t person)
{
    return ask(database, "SELECT checksum = ?2 FROM people WHERE number = ?1", person,
               digest_person(database, person));
}

void wh_record_set_checksum(wh_database *database, int64_t record)
{
    ask(database, "UPDATE records SET checksum = ?2 WHERE number = ?1", record,
        digest_record(database, record));
}

bool wh_record_checksum_ok(wh_database *database, int64_t record)
{
    return ask(database, "SELECT checksum = ?2 FROM records WHERE number = ?1", record,
               digest_record(database, record));
}

static bool ask_of_markup(wh_database *database, const char *sql, int64_t latent, int64_t revision)
{
    const wh_digest digest = digest_rows(
        database, wh_query(database,
                           "SELECT id, latent, exhibit, name, added, sha256, source_name,"
                           " source_size, source_print, revision, saved, author, origin,"
                           " extractor_version, annotations, template"
                           " FROM markups JOIN latents ON latent = latents.number"
                           " JOIN cases ON case_number = cases.number"
                           " WHERE latent = ? AND revision = ?",
                           wh_integer(latent), wh_integer(revision)));
    return wh_ask(database, sql, wh_digest_value(&digest), wh_integer(latent),
                  wh_integer(revision));
}

void wh_markup_set_checksum(wh_database *database, int64_t latent, int64_t revision)
{
    ask_of_markup(database, "UPDATE markups SET checksum = ? WHERE latent = ? AND revision = ?",
                  latent, revision);
}

bool wh_markup_checksum_ok(wh_database *database, int64_t latent, int64_t revision)
{
    return ask_of_markup(database,
                         "SELECT checksum = ? FROM markups WHERE latent = ? AND revision = ?",
                         latent, revision);
}
