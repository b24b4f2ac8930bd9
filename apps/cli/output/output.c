#include "cli/output/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output/table.h"
#include "common/cell.h"
#include "common/console.h"
#include "common/json.h"
#include "common/text.h"
#include "os/program/streams.h"

#define JSON_STYLE (JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

enum {
    /* Rises when a field is removed or changes its meaning, not when one is added. */
    JSON_LAYOUT_VERSION = 1
};

struct output {
    output_format format;
    table rows;
    size_t row_count, done, skipped;
    bool rejected, out_of_memory;
    int write_errno;

    /* What follows the rows in JSON. Outcomes are kept as text, since there may be millions. */
    json_t *fields;
    json_t *notes; /* for the next outcome, or NULL */
    FILE *outcomes;
    char *outcome_text;
    size_t outcome_size;
};

static void require(output *out, bool had_memory)
{
    out->out_of_memory |= !had_memory;
}

/* Takes over `value`. */
static void write_json(output *out, FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    require(out, json_dumpf(value, stream, JSON_STYLE) == 0 || ferror(stdout));
    json_decref(value);
}

output *output_open(output_format format, const char *command_name)
{
    output *out = calloc(1, sizeof *out);
    if (!out)
        return NULL;
    out->format = format;
    if (format == FORMAT_JSON) {
        out->fields = json_pack("{ss?}", "command", command_name);
        out->outcomes = wh_open_memory(&out->outcome_text, &out->outcome_size);
        require(out, out->fields && out->outcomes);
    }
    return out;
}

void output_columns(output *out, const column *columns, size_t count)
{
    out->rows.columns = columns;
    out->rows.column_count = count;
    console_clear();
    if (out->format == FORMAT_CSV)
        cells_write_csv(stdout, columns, count, NULL);
}

static void open_document(bool with_results)
{
    printf("{\"version\": %d%s", JSON_LAYOUT_VERSION, with_results ? ",\n \"results\": [" : "");
}

static void write_json_row(output *out, const cell *cells)
{
    json_t *row = json_object();
    require(out, cells_add_to_json(row, out->rows.columns, out->rows.column_count, cells));
    if (out->row_count == 0)
        open_document(true);
    write_json(out, stdout, out->row_count ? ",\n  " : "\n  ", row);
}

void output_row(output *out, const cell *cells)
{
    console_clear();
    if (out->format == FORMAT_TABLE)
        require(out, table_add(&out->rows, cells));
    else if (out->format == FORMAT_CSV)
        require(out, cells_write_csv(stdout, out->rows.columns, out->rows.column_count, cells));
    else
        write_json_row(out, cells);
    out->row_count++;
    cells_release(out->rows.columns, out->rows.column_count, cells);
}

bool output_flush(output *out)
{
    table_flush(&out->rows);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !out->write_errno)
        out->write_errno = errno ? errno : EIO;
    return !out->write_errno && !out->out_of_memory;
}

void output_record(output *out, const column *columns, size_t count, const cell *cells)
{
    table_flush(&out->rows);
    console_clear();
    if (out->format == FORMAT_TABLE)
        require(out, table_show_record(columns, count, cells));
    else if (out->format == FORMAT_CSV)
        require(out, cells_write_csv(stdout, columns, count, NULL) &&
                         cells_write_csv(stdout, columns, count, cells));
    else
        require(out, cells_add_to_json(out->fields, columns, count, cells));
    cells_release(columns, count, cells);
}

static void show_table(output *out, const column *columns, size_t count, const cell *cells,
                       size_t row_count)
{
    table_flush(&out->rows);
    putchar('\n');
    table further = {.columns = columns, .column_count = count};
    for (size_t i = 0; i < row_count; i++)
        require(out, table_add(&further, cells + i * count));
    table_flush(&further);
}

void output_table(output *out, const char *name, const column *columns, size_t count,
                  const cell *cells, size_t row_count)
{
    if (out->format == FORMAT_TABLE && row_count)
        show_table(out, columns, count, cells, row_count);
    json_t *rows = json_array();
    for (size_t i = 0; i < row_count; i++) {
        json_t *row = json_object();
        require(out, cells_add_to_json(row, columns, count, cells + i * count));
        rows = append_or_free(rows, row);
        cells_release(columns, count, cells + i * count);
    }
    output_field(out, name, rows);
}

void output_field(output *out, const char *name, json_t *value)
{
    if (out->format == FORMAT_JSON)
        require(out, json_object_set(out->fields, name, value) == 0);
    json_decref(value);
}

static void note_outcome(output *out, const char *path, const whorl_error *cause)
{
    if (out->outcomes)
        write_json(out, out->outcomes, out->done + out->skipped ? ",\n  " : "\n  ",
                   json_pack("{so ss so* so*}", "path", text_to_json(path), "status",
                             cause ? "skipped" : "ok", "error", cause ? error_to_json(cause) : NULL,
                             "notes", out->notes));
    out->notes = NULL;
}

void output_note(output *out, const char *path, const char *note)
{
    console_say("%s: %s", path, note);
    output_quiet_note(out, note);
}

void output_quiet_note(output *out, const char *note)
{
    if (!out->outcomes)
        return;
    if (!out->notes)
        out->notes = json_array();
    require(out, json_array_append_new(out->notes, text_to_json(note)) == 0);
}

void output_notes(output *out, const char *path, json_t *notes)
{
    for (size_t i = 0; i < json_array_size(notes); i++)
        output_note(out, path, json_string_value(json_array_get(notes, i)));
    json_decref(notes);
}

void output_done(output *out, const char *path)
{
    note_outcome(out, path, NULL);
    out->done++;
}

void output_skipped(output *out, const char *path, const whorl_error *cause)
{
    console_say("%s", cause->message);
    note_outcome(out, path, cause);
    out->skipped++;
}

void output_rejected(output *out)
{
    out->rejected = true;
}

static void close_document(output *out, const whorl_error *failure)
{
    const bool with_results = out->rows.columns != NULL;
    if (out->row_count == 0)
        open_document(with_results);
    if (with_results)
        putchar(']');
    if (failure)
        output_field(out, "error", error_to_json(failure));

    const char *name;
    json_t *value;
    json_object_foreach(out->fields, name, value)
    {
        printf(",\n \"%s\"", name);
        write_json(out, stdout, ": ", json_incref(value));
    }
    if (out->outcomes)
        require(out, wh_close_memory(out->outcomes, &out->outcome_text, &out->outcome_size));
    printf(",\n \"inputs\": [%s]}\n", out->outcome_text ? out->outcome_text : "");
    free(out->outcome_text);
    json_decref(out->fields);
    json_decref(out->notes);
}

static exit_status conclude(output *out, const whorl_error *failure)
{
    if (!output_flush(out)) {
        console_say("cannot write the results: %s",
                    strerror(out->write_errno ? out->write_errno : ENOMEM));
        return EXIT_FAILED;
    }
    if (failure) {
        console_say("%s", failure->message);
        return failure->status == WHORL_ERR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
    }
    if (out->skipped && out->done + out->skipped > 1)
        console_say("skipped %zu of %zu inputs", out->skipped, out->done + out->skipped);
    if (out->rejected)
        return EXIT_REJECTED;
    if (out->skipped == 0)
        return EXIT_DONE;
    return out->done ? EXIT_PARTLY : EXIT_FAILED;
}

exit_status output_close(output *out, const whorl_error *failure)
{
    console_clear();
    if (out->format == FORMAT_JSON)
        close_document(out, failure);
    const exit_status status = conclude(out, failure);
    free(out);
    return status;
}
