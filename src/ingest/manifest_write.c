#include "ingest/manifest_write.h"

#include "formats/text/text.h"
#include "os/text/decimal.h"

void wh_write_cell(wh_writer *out, const char *before, const char *text)
{
    whorl_bytes valid;
    if (whorl_text_escape(text, false, &valid, NULL) == WHORL_OK)
        wh_csv_write(out, before, (const char *)valid.data);
    else
        out->failed = true;
    whorl_bytes_free(&valid);
}

void wh_write_header(wh_writer *out, wh_column columns, const char *const *keys, size_t key_count,
                     wh_arena *arena)
{
    for (wh_column column = 0; column < columns; column++)
        wh_write_cell(out, column ? "," : "", wh_column_name(column));
    for (size_t i = 0; i < key_count; i++) {
        const char *key = keys[i];
        wh_write_cell(out, ",",
                      wh_key_is_plain(key) ? key : wh_arena_print(arena, WH_KEY_PREFIX "%s", key));
    }
    wh_write_text(out, "\n");
}

static const char *spell_resolution(const whorl_ingest_options *options, wh_arena *arena)
{
    if (options->read.ppi == 0)
        return options->auto_ppi ? "auto" : "";
    char x[WH_DECIMAL_SIZE + 1] = "", y[WH_DECIMAL_SIZE + 1] = "";
    x[wh_decimal_write((float)options->read.ppi, x)] = '\0';
    if (options->read.ppi_y != 0)
        y[wh_decimal_write((float)options->read.ppi_y, y)] = '\0';
    return wh_arena_print(arena, "%s%s%s", x, *y ? "x" : "", y);
}

void wh_cells_fill(wh_cells *cells, wh_column column, const char *text)
{
    if (text && !*cells->text[column])
        cells->text[column] = text;
}

void wh_cells_fill_from(wh_cells *cells, const whorl_ingest_options *options, wh_arena *arena)
{
    const whorl_read_options *read = &options->read;
    if (options->position)
        wh_cells_fill(cells, WH_COLUMN_POSITION, wh_arena_print(arena, "%d", *options->position));
    if (options->impression)
        wh_cells_fill(cells, WH_COLUMN_IMPRESSION,
                      wh_arena_print(arena, "%d", *options->impression));
    wh_cells_fill(cells, WH_COLUMN_RESOLUTION, spell_resolution(options, arena));
    wh_cells_fill(cells, WH_COLUMN_COLLECTION, options->collection);
    wh_cells_fill(cells, WH_COLUMN_FORMAT, read->format);
    if (read->width)
        wh_cells_fill(cells, WH_COLUMN_SIZE,
                      wh_arena_print(arena, "%dx%d", read->width, read->height));
}
