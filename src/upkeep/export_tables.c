#include "upkeep/export_tables.h"

#include <string.h>

#include "ingest/cell_values.h"

sqlite3_stmt *wh_exported_prints(wh_database *database, int64_t person)
{
    return wh_query(database,
                    "SELECT record, prints.number, position, impression, ppi,"
                    " CASE origin WHEN 0 THEN 'extracted' WHEN 1 THEN 'imported'"
                    " WHEN 2 THEN 'marked' ELSE 'synthetic' END, extractor_version, enrolled,"
                    " source_print + 1, outline, iif(source_size IS NULL, '', lower(hex(sha256))),"
                    " source_name, sha256, source_kept, template, source_ppi, source_ppi_y,"
                    " source_format, source_width, source_height, source_position,"
                    " source_impression FROM records JOIN prints ON record = records.number"
                    " WHERE person = ? ORDER BY records.number, prints.number",
                    wh_integer(person));
}

void wh_export_tables_begin(wh_export_tables *tables, wh_database *database)
{
    sqlite3_stmt *rows =
        wh_query(database, "SELECT DISTINCT key FROM metadata ORDER BY key LIMIT ?",
                 wh_integer(WH_EXPORT_MAX_KEYS));
    for (const char *key;
         wh_next_row(database, rows) && (key = wh_arena_column(&tables->arena, rows, 0));)
        tables->keys[tables->key_count++] = key;
    wh_write_header(&tables->manifest, WH_COLUMN_REASON, tables->keys, tables->key_count,
                    &tables->arena);
    wh_write_text(&tables->metadata, "id,key,value\n");
    wh_write_text(&tables->prints,
                  "id,collection,record,print,position,impression,ppi,origin,extractor_version,"
                  "enrolled,source_print,outline,sha256,source_name,source,wht,standard\n");
}

/* Reading trims a cell, and takes an empty one for none. */
static bool survives_as_cell(const char *text)
{
    wh_writer out = {0};
    wh_write_cell(&out, "", text);
    wh_write_bytes(&out, "", 1);
    wh_csv csv = {.rest = (char *)out.data, .separator = ','};
    const bool same = !out.failed && strcmp(wh_csv_field(&csv), text) == 0;
    wh_writer_discard(&out);
    return same && *text;
}

static void note_loss(const wh_upkeep *work, const char *id, const char *what, const char *table)
{
    whorl_error cause;
    wh_describe(&cause, WHORL_ERR_FORMAT,
                "%s: the manifest cannot give back '%s' exactly; %s has it as it is", id, what,
                table);
    wh_upkeep_fault(work, "person", id, &cause);
}

void wh_export_tables_add_person(wh_export_tables *tables, const wh_upkeep *work,
                                 wh_exported_person *person, wh_arena *arena)
{
    if (!survives_as_cell(person->id) || wh_check_not_rounded(person->id, NULL) != WHORL_OK)
        note_loss(work, person->id, "id", "prints.csv");
    if (!survives_as_cell(person->collection))
        note_loss(work, person->id, "collection", "prints.csv");

    sqlite3_stmt *rows =
        wh_query(work->database, "SELECT key, value FROM metadata WHERE person = ? ORDER BY key",
                 wh_integer(person->number));
    while (wh_next_row(work->database, rows)) {
        const char *key = wh_arena_column(arena, rows, 0);
        const char *value = wh_arena_column(arena, rows, 1);
        if (!key || !value)
            return;
        wh_csv_write(&tables->metadata, "", person->id);
        wh_csv_write(&tables->metadata, ",", key);
        wh_csv_write(&tables->metadata, ",", value);
        wh_write_text(&tables->metadata, "\n");
        size_t place = 0;
        while (place < tables->key_count && strcmp(tables->keys[place], key) != 0)
            place++;
        if (place < tables->key_count)
            person->values[place] = value;
        if (place == tables->key_count || !survives_as_cell(key) || !survives_as_cell(value))
            note_loss(work, person->id, key, "metadata.csv");
    }
}

static void describe_source(wh_cells *cells, sqlite3_stmt *row, wh_arena *arena)
{
    const whorl_ingest_options given = {
        .read = {.ppi = sqlite3_column_double(row, WH_EXPORTED_GIVEN_PPI),
                 .ppi_y = sqlite3_column_double(row, WH_EXPORTED_GIVEN_PPI_Y),
                 .format = wh_column_text(row, WH_EXPORTED_GIVEN_FORMAT),
                 .width = sqlite3_column_int(row, WH_EXPORTED_GIVEN_WIDTH),
                 .height = sqlite3_column_int(row, WH_EXPORTED_GIVEN_HEIGHT)}};
    wh_cells_fill_from(cells, &given, arena);
    wh_cells_fill(cells, WH_COLUMN_POSITION, wh_column_text(row, WH_EXPORTED_GIVEN_POSITION));
    wh_cells_fill(cells, WH_COLUMN_IMPRESSION, wh_column_text(row, WH_EXPORTED_GIVEN_IMPRESSION));
}

static void add_manifest_row(wh_export_tables *tables, const wh_exported_person *person,
                             sqlite3_stmt *row, const wh_exported_files *files, wh_arena *arena)
{
    wh_cells cells;
    wh_cells_clear(&cells);
    cells.text[WH_COLUMN_PATH] = *files->source ? files->source : files->wht;
    cells.text[WH_COLUMN_ID] = person->id;
    cells.text[WH_COLUMN_COLLECTION] = person->collection;
    if (*files->source) {
        describe_source(&cells, row, arena);
    } else {
        wh_cells_fill(&cells, WH_COLUMN_POSITION, wh_column_text(row, WH_EXPORTED_POSITION));
        wh_cells_fill(&cells, WH_COLUMN_IMPRESSION, wh_column_text(row, WH_EXPORTED_IMPRESSION));
    }
    for (wh_column column = 0; column < WH_COLUMN_REASON; column++)
        wh_write_cell(&tables->manifest, column ? "," : "", cells.text[column]);
    for (size_t i = 0; i < tables->key_count; i++)
        wh_write_cell(&tables->manifest, ",", person->values[i] ? person->values[i] : "");
    wh_write_text(&tables->manifest, "\n");
}

void wh_export_tables_add_print(wh_export_tables *tables, const wh_exported_person *person,
                                sqlite3_stmt *row, const wh_exported_files *files,
                                bool first_of_record, wh_arena *arena)
{
    if (first_of_record || !*files->source)
        add_manifest_row(tables, person, row, files, arena);
    wh_writer *out = &tables->prints;
    wh_csv_write(out, "", person->id);
    wh_csv_write(out, ",", person->collection);
    for (int column = 0; column <= WH_EXPORTED_NAME; column++)
        wh_csv_write(out, ",", wh_column_text(row, column));
    wh_csv_write(out, ",", files->source);
    wh_csv_write(out, ",", files->wht);
    wh_csv_write(out, ",", files->standard);
    wh_write_text(out, "\n");
}

void wh_export_tables_free(wh_export_tables *tables)
{
    wh_writer_discard(&tables->manifest);
    wh_writer_discard(&tables->prints);
    wh_writer_discard(&tables->metadata);
    wh_arena_clear(&tables->arena);
}
