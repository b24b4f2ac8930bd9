/* The table that says which probes and enrolled ids are mates. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numeric.h"
#include "base/writer.h"
#include "formats/csv.h"
#include "formats/text.h"
#include "whorl/eval.h"

enum {
    MAX_FILE_SIZE = 256 << 20,
    MAX_HEADER_SIZE = 4096,
    MAX_ID_SIZE = 4096,
};

static const char separators[] = ",;\t|";

/* Only these are dropped from a name, since an id may have a dot of its own. */
static const char *const extensions[] = {
    ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm",  ".wsq",  ".jp2",
    ".xyt", ".iso", ".ansi", ".an2", ".eft",  ".lff", ".nist", ".json",
};

/* Part of a cell. */
typedef struct slice {
    const char *start;
    size_t length;
} slice;

typedef struct row {
    const char *probe, *mate; /* as written */
    slice name;               /* the probe without folder or extension */
    size_t line;
} row;

struct whorl_truth {
    char *text;
    row *rows; /* by name */
    size_t count;
};

typedef struct layout {
    int probe, mate; /* column numbers, from 1 */
    bool repeats;    /* two columns have one of those names */
} layout;

static slice whole(const char *text)
{
    return (slice){text, strlen(text)};
}

static slice without_extension(const char *text)
{
    const char *dot = strrchr(text, '.');
    for (size_t i = 0; dot && i < WH_COUNT(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0)
            return (slice){text, (size_t)(dot - text)};
    return whole(text);
}

static const char *without_folder(const char *text)
{
    const char *start = text + strlen(text);
    while (start > text && start[-1] != '/' && start[-1] != '\\')
        start--;
    return start;
}

static int compare_slices(slice a, slice b)
{
    const int order = memcmp(a.start, b.start, wh_min_size(a.length, b.length));
    return order ? order : WH_ORDER(a.length, b.length);
}

static int by_name_and_line(const void *left, const void *right)
{
    const row *a = left;
    const row *b = right;
    const int order = compare_slices(a->name, b->name);
    return order ? order : WH_ORDER(a->line, b->line);
}

static bool is_header(const char *line, char separator, layout *columns)
{
    char copy[MAX_HEADER_SIZE];
    const size_t size = strlen(line) + 1;
    if (size > sizeof copy)
        return false;
    wh_csv csv = {.rest = memcpy(copy, line, size), .separator = separator};
    *columns = (layout){0};
    for (int number = 1; !csv.row_ended; number++) {
        const char *title = wh_csv_field(&csv);
        const bool is_probe = strcasecmp(title, "probe") == 0;
        if (is_probe || strcasecmp(title, "mate") == 0) {
            int *column = is_probe ? &columns->probe : &columns->mate;
            columns->repeats |= *column != 0;
            *column = number;
        }
    }
    return columns->probe && columns->mate;
}

/* Passes over any titles, and the header itself. */
static whorl_status find_header(wh_csv *csv, layout *columns, whorl_error *error)
{
    for (const char *line; (line = wh_text_line(&csv->rest));) {
        csv->line++;
        for (const char *separator = separators; *separator; separator++) {
            if (!is_header(line, *separator, columns))
                continue;
            if (columns->repeats)
                return wh_fail(
                    error, WHORL_ERR_FORMAT,
                    "line %zu: a column name occurs twice; give each mate a row of its own",
                    csv->line - 1);
            csv->separator = *separator;
            return WHORL_OK;
        }
    }
    return wh_fail(error, WHORL_ERR_FORMAT,
                   "no line names the columns; start the table with 'probe,mate'");
}

static row read_row(wh_csv *csv, const layout *columns)
{
    row read = {.probe = "", .mate = "", .line = csv->line};
    int number = 0;
    do {
        const char *field = wh_csv_field(csv);
        if (++number == columns->probe)
            read.probe = field;
        else if (number == columns->mate)
            read.mate = field;
    } while (!csv->row_ended);
    read.name = without_extension(without_folder(read.probe));
    return read;
}

static whorl_status read_rows(wh_csv *csv, const layout *columns, wh_writer *rows,
                              whorl_error *error)
{
    while (*csv->rest) {
        const row read = read_row(csv, columns);
        if (csv->unclosed)
            return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: a quote is never closed",
                           read.line);
        if (*read.mate && !*read.probe)
            return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: the mate '%s' has no probe",
                           read.line, read.mate);
        if (*read.mate)
            wh_write_bytes(rows, &read, sizeof read);
    }
    if (rows->size == 0 && !rows->failed)
        return wh_fail(error, WHORL_ERR_FORMAT, "no row has both a probe and a mate");
    return WHORL_OK;
}

static slice folder_of(const row *entry)
{
    return (slice){entry->probe, (size_t)(entry->name.start - entry->probe)};
}

/* Probes go by name alone, so namesakes in two folders would be given each other's mates. */
static whorl_status check_namesakes(const whorl_truth *truth, whorl_error *error)
{
    for (const row *b = truth->rows + 1; b < truth->rows + truth->count; b++) {
        const row *a = b - 1;
        if (compare_slices(a->name, b->name) == 0 &&
            compare_slices(folder_of(a), folder_of(b)) != 0)
            return wh_fail(error, WHORL_ERR_CONFLICT,
                           "lines %zu and %zu: the probes '%s' and '%s' have one name; rename one",
                           a->line, b->line, a->probe, b->probe);
    }
    return WHORL_OK;
}

static whorl_status parse(wh_span file, whorl_truth *truth, whorl_error *error)
{
    WH_TRY(wh_text_decode(file, &truth->text, error));
    wh_csv csv = {.rest = truth->text, .line = 1};
    layout columns;
    WH_TRY(find_header(&csv, &columns, error));

    wh_writer rows = {0};
    const whorl_status status = read_rows(&csv, &columns, &rows, error);
    if (status != WHORL_OK) {
        wh_writer_discard(&rows);
        return status;
    }
    whorl_bytes bytes;
    WH_TRY(wh_writer_finish(&rows, &bytes, error));
    truth->rows = (void *)bytes.data;
    truth->count = bytes.size / sizeof(row);
    qsort(truth->rows, truth->count, sizeof(row), by_name_and_line);
    return check_namesakes(truth, error);
}

whorl_status whorl_truth_read(const char *path, whorl_truth **truth, whorl_error *error)
{
    *truth = NULL;
    whorl_bytes file;
    WH_TRY(wh_file_read(path, MAX_FILE_SIZE, &file, error));
    whorl_truth *read = calloc(1, sizeof *read);
    const whorl_status status =
        read ? parse((wh_span){file.data, file.size}, read, error) : wh_fail_memory(error);
    whorl_bytes_free(&file);
    if (status == WHORL_OK)
        *truth = read;
    else
        whorl_truth_free(read);
    return wh_blame(error, status, path);
}

void whorl_truth_free(whorl_truth *truth)
{
    if (!truth)
        return;
    free(truth->text);
    free(truth->rows);
    free(truth);
}

static size_t first_row_from(const whorl_truth *truth, slice name)
{
    size_t low = 0;
    for (size_t high = truth->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_slices(truth->rows[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool offer(whorl_id_test test, slice id)
{
    char text[MAX_ID_SIZE];
    if (id.length >= sizeof text)
        return false;
    memcpy(text, id.start, id.length);
    text[id.length] = '\0';
    return test.accepts(test.user, text);
}

/* A bare 'cards/7' is an id; with an extension it may also be a file, enrolled as '7'. */
static bool offer_ids(whorl_id_test test, const char *mate)
{
    if (test.accepts(test.user, mate))
        return true;
    const slice stem = without_extension(mate);
    return mate[stem.length] != '\0' &&
           (offer(test, stem) || offer(test, without_extension(without_folder(mate))));
}

bool whorl_truth_any_mate(const whorl_truth *truth, const char *probe, whorl_id_test test)
{
    const slice name = without_extension(probe);
    for (size_t i = first_row_from(truth, name);
         i < truth->count && compare_slices(truth->rows[i].name, name) == 0; i++)
        if (!test.accepts || offer_ids(test, truth->rows[i].mate))
            return true;
    return false;
}

bool whorl_truth_has_mate(const whorl_truth *truth, const char *probe)
{
    return whorl_truth_any_mate(truth, probe, (whorl_id_test){0});
}

static bool is_same_id(void *wanted, const char *id)
{
    return strcmp(wanted, id) == 0;
}

bool whorl_truth_is_mate(const whorl_truth *truth, const char *probe, const char *id)
{
    return whorl_truth_any_mate(truth, probe, (whorl_id_test){is_same_id, (void *)id});
}
