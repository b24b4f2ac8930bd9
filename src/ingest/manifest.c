#include "ingest/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "base/writer.h"
#include "formats/text/table.h"

static const wh_table_form FORM = {
    .marks_header = wh_is_path_title,
    .max_size = (size_t)WHORL_MAX_MANIFEST_MB << 20,
    .header = "path,id,position",
};

static bool is_blank(const char *row, char separator)
{
    const char nothing[] = {separator, ' ', '\t', '"', '\x1A', '\0'};
    return row[strspn(row, nothing)] == '\0';
}

/* Tables that were joined end to end repeat their header. */
static whorl_status find_rows(wh_table *table, whorl_manifest *manifest, whorl_error *error)
{
    wh_writer rows = {0};
    while (*table->csv.rest && manifest->count <= WHORL_MAX_MANIFEST_ROWS) {
        wh_manifest_row row = {.line = table->csv.line};
        row.text = wh_csv_row(&table->csv);
        if (is_blank(row.text, manifest->separator) || strcmp(row.text, table->header) == 0)
            continue;
        wh_write_bytes(&rows, &row, sizeof row);
        manifest->count++;
    }
    whorl_bytes bytes;
    WH_TRY(wh_writer_finish(&rows, &bytes, error));
    manifest->rows = (void *)bytes.data;
    if (manifest->count > WHORL_MAX_MANIFEST_ROWS)
        return wh_fail(error, WHORL_ERR_LIMIT, "more than the limit of %d rows; split it",
                       WHORL_MAX_MANIFEST_ROWS);
    return WHORL_OK;
}

static whorl_status parse(wh_span file, const char *path, const char *encoding,
                          whorl_manifest *manifest, whorl_error *error)
{
    wh_table table;
    const whorl_status started = wh_table_start(file, encoding, &FORM, &table, error);
    manifest->text = table.text;
    WH_TRY(started);
    manifest->separator = table.csv.separator;
    manifest->path = wh_arena_print(&manifest->arena, "%s", path);
    const wh_csv header = {.rest = wh_arena_print(&manifest->arena, "%s", table.header),
                           .separator = manifest->separator};
    if (manifest->arena.failed)
        return wh_fail_memory(error);
    whorl_error cause;
    if (wh_columns_read(header, &manifest->arena, &manifest->columns, &cause) != WHORL_OK)
        return wh_fail(error, cause.status == WHORL_ERR_ARGUMENT ? WHORL_ERR_FORMAT : cause.status,
                       "line %zu: %s", table.csv.line - 1, cause.message);
    return find_rows(&table, manifest, error);
}

static whorl_status make_manifest(wh_span file, const char *path, const char *encoding,
                                  whorl_manifest **manifest, whorl_error *error)
{
    *manifest = NULL;
    if (file.size > FORM.max_size)
        return wh_fail(error, WHORL_ERR_LIMIT, "%s: over the limit of %d MB; split it", path,
                       WHORL_MAX_MANIFEST_MB);
    whorl_manifest *read = calloc(1, sizeof *read);
    if (!read)
        return wh_fail_memory(error);
    const whorl_status status = parse(file, path, encoding, read, error);
    if (status == WHORL_OK)
        *manifest = read;
    else
        whorl_manifest_free(read);
    return wh_error_prefix(error, status, path);
}

whorl_status whorl_manifest_parse(const void *data, size_t size, const char *path,
                                  whorl_manifest **manifest, whorl_error *error)
{
    return make_manifest((wh_span){data, size}, path, NULL, manifest, error);
}

whorl_status whorl_manifest_read(const char *path, whorl_manifest **manifest, whorl_error *error)
{
    return whorl_manifest_read_as(path, NULL, manifest, error);
}

whorl_status whorl_manifest_read_as(const char *path, const char *encoding,
                                    whorl_manifest **manifest, whorl_error *error)
{
    *manifest = NULL;
    whorl_bytes file;
    WH_TRY(wh_file_read(path, FORM.max_size, &file, error));
    const whorl_status status =
        make_manifest((wh_span){file.data, file.size}, path, encoding, manifest, error);
    whorl_bytes_free(&file);
    return status;
}

void whorl_manifest_free(whorl_manifest *manifest)
{
    if (!manifest)
        return;
    wh_arena_clear(&manifest->arena);
    free(manifest->text);
    free(manifest->rows);
    free(manifest);
}

size_t whorl_manifest_count(const whorl_manifest *manifest)
{
    return manifest->count;
}

const char *whorl_manifest_key(const whorl_manifest *manifest, size_t number)
{
    return number < manifest->columns.key_count ? manifest->columns.keys[number] : NULL;
}

void wh_cells_clear(wh_cells *cells)
{
    for (size_t i = 0; i < WH_COUNT(cells->text); i++)
        cells->text[i] = "";
}

/* A spreadsheet's cell may have several lines, and a value has one. */
static void join_lines(char *text)
{
    char *out = text;
    for (const char *in = text; *in; out++) {
        const size_t breaks = strspn(in, "\r\n\t");
        *out = (char)(breaks ? ' ' : *in);
        in += breaks ? breaks : 1;
    }
    *out = '\0';
}

whorl_status wh_manifest_cells(const whorl_manifest *manifest, size_t row, wh_arena *arena,
                               wh_cells *cells, whorl_error *error)
{
    const wh_columns *columns = &manifest->columns;
    wh_cells_clear(cells);
    wh_csv csv = {.rest = wh_arena_print(arena, "%s", manifest->rows[row].text),
                  .separator = manifest->separator};
    bool overfull = false;
    for (size_t i = 0; !csv.row_ended && !arena->failed; i++) {
        char *cell = wh_csv_field(&csv);
        const bool past = i >= (size_t)columns->width;
        overfull |= past && *cell;
        if (past || !*cell || columns->meaning[i] == WH_UNNAMED_COLUMN)
            continue;
        if (columns->meaning[i] >= WH_COLUMNS)
            join_lines(cell);
        cells->text[columns->meaning[i]] = cell;
    }
    if (arena->failed)
        return wh_fail_memory(error);
    if (csv.unclosed)
        return wh_fail(error, WHORL_ERR_DAMAGED, "a quote is never closed");
    if (overfull)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "more cells than the header's %d; put quotes round a cell that holds the "
                       "separator",
                       columns->width);
    return WHORL_OK;
}
