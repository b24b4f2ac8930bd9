/* The user's table of bins, read as any other text matrix is. */
#include "liveness/lbptop/table.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "formats/text/matrix.h"

enum {
    MAX_CODES = 1 << WHORL_LBP_MAX_POINTS,
    MAX_FILE_SIZE = 512 << 20,
};
static const uint32_t UNLISTED = UINT32_MAX;

static whorl_status take_index(const char *name, double value, size_t limit, uint32_t *index,
                               whorl_error *error)
{
    if (value < 0 || value >= (double)limit || value != floor(value))
        return wh_fail(error, WHORL_ERR_FORMAT, "%s %.10g is not a whole number from 0 to %zu",
                       name, value, limit - 1);
    *index = (uint32_t)value;
    return WHORL_OK;
}

static whorl_status take_pairs(const double *pairs, size_t code_column, whorl_lbp_table *table,
                               whorl_error *error)
{
    for (size_t code = 0; code < table->code_count; code++)
        table->bin_of[code] = UNLISTED;
    for (const double *pair = pairs; pair < pairs + 2 * table->code_count; pair += 2) {
        uint32_t code;
        WH_TRY(take_index("code", pair[code_column], table->code_count, &code, error));
        if (table->bin_of[code] != UNLISTED)
            return wh_fail(error, WHORL_ERR_FORMAT, "code %u is listed twice", code);
        WH_TRY(take_index("bin", pair[1 - code_column], MAX_CODES, &table->bin_of[code], error));
    }
    return WHORL_OK;
}

static whorl_status take_bins(const double *bins, whorl_lbp_table *table, whorl_error *error)
{
    bool counts_up = true;
    for (size_t code = 0; code < table->code_count; code++) {
        WH_TRY(take_index("bin", bins[code], MAX_CODES, &table->bin_of[code], error));
        counts_up &= table->bin_of[code] == code;
    }
    if (counts_up)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "it lists the codes without their bins; plain codes need no table");
    return WHORL_OK;
}

static whorl_status fill(const wh_matrix *matrix, whorl_lbp_table *table, whorl_error *error)
{
    const bool pairs = matrix->width == 2;
    if (!pairs && matrix->width != 1 && matrix->height != 1)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "a line should hold a code and its bin, or a bin alone, not %d numbers",
                       matrix->width);
    const size_t count = (size_t)matrix->height * (size_t)(pairs ? 1 : matrix->width);
    if (count != 1 << 4 && count != 1 << 8 && count != 1 << 16 && count != MAX_CODES)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "it lists %zu codes, but 4 points have 16, 8 have 256, 16 have 65536 and 24 "
                       "have 16777216",
                       count);
    *table = (whorl_lbp_table){malloc(count * sizeof *table->bin_of), count};
    if (!table->bin_of)
        return wh_fail_memory(error);

    const double *values = (const double *)matrix->values.data;
    if (!pairs)
        return take_bins(values, table, error);
    /* The columns may be the other way round if only the second holds every code. */
    const whorl_status status = take_pairs(values, 0, table, error);
    return status == WHORL_OK || take_pairs(values, 1, table, NULL) == WHORL_OK ? WHORL_OK : status;
}

whorl_status wh_lbp_table_decode(wh_span file, whorl_lbp_table *table, whorl_error *error)
{
    *table = (whorl_lbp_table){0};
    wh_matrix matrix = {.max_side = MAX_CODES, .doubles = true};
    whorl_status status = wh_matrix_decode(file, &matrix, error);
    if (status == WHORL_OK)
        status = fill(&matrix, table, error);
    wh_writer_discard(&matrix.values);
    if (status != WHORL_OK)
        whorl_lbp_table_free(table);
    return status;
}

whorl_status whorl_lbp_table_read(const char *path, whorl_lbp_table *table, whorl_error *error)
{
    *table = (whorl_lbp_table){0};
    whorl_bytes file;
    WH_TRY(wh_file_read(path, MAX_FILE_SIZE, &file, error));
    const whorl_status status = wh_lbp_table_decode((wh_span){file.data, file.size}, table, error);
    whorl_bytes_free(&file);
    return wh_error_prefix(error, status, path);
}

void whorl_lbp_table_free(whorl_lbp_table *table)
{
    if (!table)
        return;
    free(table->bin_of);
    *table = (whorl_lbp_table){0};
}
