/* Standard output: a command's results as a table, CSV or JSON, and what became of its inputs.
 * For one thread at a time. A failure to write is remembered and reported at the end. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "common/cell.h"
#include "common/flags.h"

typedef struct output output;

/* Rows, streamed. In JSON they are the array "results". `columns` must outlive the command. */
void output_columns(output *out, const column *columns, size_t count);
void output_row(output *out, const cell *cells);

/* Shows the rows so far; false once writing has failed, when there is no point in going on. */
bool output_flush(output *out);

/* One result in place of rows: a line per column, a CSV of one row, or top-level JSON fields. */
void output_record(output *out, const column *columns, size_t count, const cell *cells);

/* A further table, after the rows or the record; `cells` holds its rows one after another. In JSON
 * it is the array `name`. CSV has room for one table only, and leaves it out. */
void output_table(output *out, const char *name, const column *columns, size_t count,
                  const cell *cells, size_t row_count);

/* A top-level field, shown in JSON only. Takes over `value`. */
void output_field(output *out, const char *name, json_t *value);

/* Each input's outcome, for the exit status and JSON's "inputs". A skip is said on standard
 * error too, so its message should name the file. */
void output_done(output *out, const char *path);
void output_skipped(output *out, const char *path, const whorl_error *cause);

/* Says what was passed over in a file, or is odd about it, on standard error and in the "notes" of
 * the next outcome. */
void output_note(output *out, const char *path, const char *note);

/* The same in JSON alone. */
void output_quiet_note(output *out, const char *note);

/* The same for a list from notes_of, which it takes over. It may be NULL. */
void output_notes(output *out, const char *path, json_t *notes);

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_PARTLY = 3,
    EXIT_REJECTED = 4,
} exit_status;

/* An input was judged, and a script must not take the exit status for a pass. */
void output_rejected(output *out);

/* NULL if out of memory. */
output *output_open(output_format format, const char *command_name);

/* Ends the output and frees it. `failure` is NULL if the command ran to its end. */
exit_status output_close(output *out, const whorl_error *failure);

#endif
