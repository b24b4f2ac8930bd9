/* The table that says which probes and enrolled ids are mates. */
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "base/writer.h"
#include "formats/text/table.h"
#include "whorl/eval.h"

enum {
    MAX_ID_SIZE = 4096
};

enum column {
    PROBE,
    MATE,
    COLUMNS,
};

static const wh_table_form FORM = {
    .names = {[PROBE] = "probe", [MATE] = "mate"},
    .required = COLUMNS,
    .max_size = 256 << 20,
    .header = "probe,mate",
    .remedy = "give each mate a row of its own",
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

static slice without_extension(const char *text)
{
    return (slice){text, wh_length_without_extension(text)};
}

static slice bare_name(const char *text)
{
    return without_extension(text + wh_length_of_folder(text));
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

static whorl_status read_row(void *rows, const wh_table_row *next, whorl_error *error)
{
    const row read = {next->cells[PROBE], next->cells[MATE], bare_name(next->cells[PROBE]),
                      next->line};
    if (*read.mate && !*read.probe)
        return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: the mate '%s' has no probe", read.line,
                       read.mate);
    if (*read.mate)
        wh_write_bytes(rows, &read, sizeof read);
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

static whorl_status sort_rows(whorl_truth *truth, whorl_error *error)
{
    if (truth->count == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "no row has both a probe and a mate");
    qsort(truth->rows, truth->count, sizeof(row), by_name_and_line);
    return check_namesakes(truth, error);
}

whorl_status whorl_truth_read(const char *path, whorl_truth **truth, whorl_error *error)
{
    return whorl_truth_read_as(path, NULL, truth, error);
}

whorl_status whorl_truth_read_as(const char *path, const char *encoding, whorl_truth **truth,
                                 whorl_error *error)
{
    *truth = NULL;
    whorl_truth *read = calloc(1, sizeof *read);
    if (!read)
        return wh_fail_memory(error);
    wh_table table;
    wh_writer rows = {0};
    whorl_status status = wh_table_read(path, encoding, &FORM, &table, read_row, &rows, error);
    *read = (whorl_truth){table.text, (void *)rows.data, rows.size / sizeof(row)};
    if (status == WHORL_OK)
        status = wh_error_prefix(
            error, rows.failed ? wh_fail_memory(error) : sort_rows(read, error), path);
    if (status == WHORL_OK)
        *truth = read;
    else
        whorl_truth_free(read);
    return status;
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

const char *whorl_truth_next_probe(const whorl_truth *truth, size_t *cursor)
{
    if (*cursor >= truth->count)
        return NULL;
    const row *first = &truth->rows[*cursor];
    while (*cursor < truth->count && compare_slices(truth->rows[*cursor].name, first->name) == 0)
        ++*cursor;
    return first->probe;
}

size_t whorl_truth_place(const whorl_truth *truth, const char *probe)
{
    return first_row_from(truth, bare_name(probe));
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
    return mate[stem.length] != '\0' && (offer(test, stem) || offer(test, bare_name(mate)));
}

bool whorl_truth_any_mate(const whorl_truth *truth, const char *probe, whorl_id_test test)
{
    const slice name = bare_name(probe);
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
