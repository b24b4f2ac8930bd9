/* The table of a matcher's scores. */
#include <stdlib.h>
#include <string.h>

#include "base/chars.h"
#include "base/numeric.h"
#include "base/writer.h"
#include "formats/text/table.h"
#include "os/text/decimal.h"
#include "whorl/eval.h"

enum column {
    PROBE,
    ID,
    SCORE,
    SEARCH,
    POSITION,
    HIT,
    MATE_ENROLLED,
    FMR,
    SEARCHED,
};

static const wh_table_form FORM = {
    .names = {"probe", "id", "score", "search", "position", "hit", "mate_enrolled", "fmr",
              "searched"},
    .required = SCORE + 1,
    .max_size = 1024 << 20,
    .header = "probe,id,score",
    .remedy = "give each score a row of its own",
};

/* What a whorl_score has no room for. */
typedef struct claim_row {
    double fmr;
    uint32_t line, searched;
} claim_row;

typedef struct score_file {
    whorl_scores scores; /* the public part comes first */
    wh_table table;
    wh_writer rows;
    wh_writer claims; /* in the file's order; only while every score has had an `fmr` */
    bool lacks_fmr, lacks_searched;
    bool lower_is_better;
    size_t point_line, comma_line, whole_line; /* a line whose score is written so, or 0 */
    bool comma_is_decimal;                     /* one of them could not be grouping thousands */
} score_file;

static whorl_status read_score(score_file *file, const wh_table_row *row, double *score,
                               whorl_error *error)
{
    const char *text = row->cells[SCORE];
    *score = -INFINITY;
    if (!*text || strcmp(text, "-") == 0 || wh_is_missing_value(text))
        return WHORL_OK;

    const char *comma = strchr(text, ',');
    if (comma) {
        file->comma_line = row->line;
        file->comma_is_decimal |= !wh_comma_may_group(text, comma);
    } else {
        *(strchr(text, '.') ? &file->point_line : &file->whole_line) = row->line;
    }
    const double value = wh_decimal_read(text, strlen(text));
    if (isnan(value))
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "line %zu: the score '%s' is not a number written like 1234.5", row->line,
                       text);
    if (isfinite(value))
        *score = file->lower_is_better ? -value : value;
    return WHORL_OK;
}

static whorl_status check_commas(const score_file *file, whorl_error *error)
{
    if (file->comma_line && (file->point_line || (file->whole_line && !file->comma_is_decimal)))
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "line %zu: the comma in the score may mark decimals or thousands; write "
                       "every score like 1234.5",
                       file->comma_line);
    return WHORL_OK;
}

/* Drops a file's folder and type. */
static const char *read_name(char *cell)
{
    const size_t length = wh_length_without_extension(cell);
    if (cell[length] == '\0')
        return cell;
    cell[length] = '\0';
    return cell + wh_length_of_folder(cell);
}

static uint32_t read_count(const char *cell)
{
    return (uint32_t)strtoul(cell, NULL, 10);
}

static void read_claim(score_file *file, const wh_table_row *row)
{
    const char *text = row->cells[FMR];
    const claim_row read = {*text ? wh_decimal_read(text, strlen(text)) : NAN, (uint32_t)row->line,
                            read_count(row->cells[SEARCHED])};
    file->lacks_fmr |= !(read.fmr >= 0 && read.fmr <= 1);
    file->lacks_searched |= read.searched == 0;
    if (!file->lacks_fmr)
        wh_write_bytes(&file->claims, &read, sizeof read);
}

static whorl_status read_row(void *user, const wh_table_row *row, whorl_error *error)
{
    score_file *file = user;
    if (!*row->cells[ID] && !*row->cells[SCORE] && !(*row->cells[PROBE] && *row->cells[SEARCH]))
        return WHORL_OK;
    if (row->overfull)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "line %zu: more cells than columns; put a decimal comma in quotes",
                       row->line);
    if (!*row->cells[PROBE] || (*row->cells[SCORE] && !*row->cells[ID]))
        return wh_fail(error, WHORL_ERR_DAMAGED, "line %zu: needs both a probe and an id",
                       row->line);
    whorl_score read = {
        .probe = read_name(row->cells[PROBE]),
        .id = read_name(row->cells[ID]),
        .line = (uint32_t)row->line,
        .search = read_count(row->cells[SEARCH]),
        .position = read_count(row->cells[POSITION]),
        .hit = read_count(row->cells[HIT]) != 0,
        .mate_enrolled = strcmp(row->cells[MATE_ENROLLED], "0") != 0,
    };
    WH_TRY(read_score(file, row, &read.score, error));
    wh_write_bytes(&file->rows, &read, sizeof read);
    if (isfinite(read.score))
        read_claim(file, row);
    return WHORL_OK;
}

static int by_search(const whorl_score *a, const whorl_score *b)
{
    return a->search != b->search ? WH_ORDER(a->search, b->search) : strcmp(a->probe, b->probe);
}

static int by_pair(const void *left, const void *right)
{
    const whorl_score *a = left;
    const whorl_score *b = right;
    int order = by_search(a, b);
    order = order ? order : strcmp(a->id, b->id);
    return order ? order : WH_ORDER(a->position, b->position);
}

static int by_search_and_score(const void *left, const void *right)
{
    const whorl_score *a = left;
    const whorl_score *b = right;
    int order = by_search(a, b);
    order = order ? order : WH_ORDER(b->score, a->score);
    return order ? order : by_pair(a, b);
}

static whorl_status put_in_order(whorl_score *rows, size_t *count, whorl_error *error)
{
    qsort(rows, *count, sizeof *rows, by_pair);
    size_t kept = 1;
    for (const whorl_score *row = rows + 1; row < rows + *count; row++) {
        const whorl_score *last = &rows[kept - 1];
        if (by_pair(last, row) != 0)
            rows[kept++] = *row;
        else if (last->score != row->score)
            return wh_fail(error, WHORL_ERR_CONFLICT,
                           "lines %u and %u: '%s' and '%s' have two scores; keep one", last->line,
                           row->line, row->probe, row->id);
    }
    *count = kept;
    qsort(rows, kept, sizeof *rows, by_search_and_score);
    return WHORL_OK;
}

static whorl_status finish(score_file *file, whorl_error *error)
{
    if (file->rows.failed || file->claims.failed)
        return wh_fail_memory(error);
    if (file->rows.size == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "it lists no scores");
    WH_TRY(check_commas(file, error));
    const int *column_of = file->table.column_of;
    file->scores = (whorl_scores){
        .count = file->rows.size / sizeof(whorl_score),
        .rows = (void *)file->rows.data,
        .has_hits = column_of[SEARCH] && column_of[HIT],
        .lists_searches = column_of[SEARCH] && column_of[MATE_ENROLLED],
        .has_fmrs = column_of[FMR] && !file->lacks_fmr,
        .has_searched = column_of[SEARCHED] && !file->lacks_fmr && !file->lacks_searched,
    };
    return put_in_order((void *)file->rows.data, &file->scores.count, error);
}

whorl_status whorl_scores_read(const char *path, bool lower_is_better, whorl_scores **scores,
                               whorl_error *error)
{
    return whorl_scores_read_as(path, NULL, lower_is_better, scores, error);
}

whorl_status whorl_scores_read_as(const char *path, const char *encoding, bool lower_is_better,
                                  whorl_scores **scores, whorl_error *error)
{
    *scores = NULL;
    score_file *file = calloc(1, sizeof *file);
    if (!file)
        return wh_fail_memory(error);
    file->lower_is_better = lower_is_better;
    whorl_status status = wh_table_read(path, encoding, &FORM, &file->table, read_row, file, error);
    if (status == WHORL_OK)
        status = wh_error_prefix(error, finish(file, error), path);
    if (status == WHORL_OK)
        *scores = &file->scores;
    else
        whorl_scores_free(&file->scores);
    return status;
}

void whorl_scores_free(whorl_scores *scores)
{
    if (!scores)
        return;
    free(((score_file *)scores)->table.text);
    wh_writer_discard(&((score_file *)scores)->rows);
    wh_writer_discard(&((score_file *)scores)->claims);
    free(scores);
}

static int by_line(const void *a, const void *b)
{
    return WH_ORDER(((const claim_row *)a)->line, ((const claim_row *)b)->line);
}

static claim_row claim_of(const whorl_scores *scores, const whorl_score *row)
{
    const wh_writer *claims = &((const score_file *)scores)->claims;
    const claim_row none = {.fmr = NAN, .line = row->line};
    const claim_row *found = claims->size ? bsearch(&none, claims->data, claims->size / sizeof none,
                                                    sizeof none, by_line)
                                          : NULL;
    return found ? *found : none;
}

double whorl_score_fmr(const whorl_scores *scores, const whorl_score *row)
{
    return claim_of(scores, row).fmr;
}

uint64_t whorl_score_searched(const whorl_scores *scores, const whorl_score *row)
{
    return claim_of(scores, row).searched;
}
