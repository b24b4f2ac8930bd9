#include "cli/output/csv_file.h"

#include <errno.h>
#include <string.h>

#include "common/cell.h"
#include "common/failure.h"
#include "os/program/streams.h"

static whorl_status fail_to_write(const csv_file *file, whorl_error *error)
{
    return fail(error, WHORL_ERR_IO, "%s: cannot write: %s", file->path, strerror(errno));
}

whorl_status csv_file_open(csv_file *file, whorl_error *error)
{
    if (!file->path)
        return WHORL_OK;
    file->stream = wh_open_private(file->path, false);
    if (!file->stream)
        return fail_to_write(file, error);
    csv_file_row(file, NULL);
    return WHORL_OK;
}

void csv_file_row(csv_file *file, const cell *cells)
{
    if (file->stream)
        file->out_of_memory |=
            !cells_write_csv(file->stream, file->columns, file->column_count, cells);
}

whorl_status csv_file_close(csv_file *file, whorl_status status, whorl_error *error)
{
    if (!file->stream)
        return status;
    const bool had_trouble = ferror(file->stream);
    const bool written = fclose(file->stream) == 0 && !had_trouble;
    file->stream = NULL;
    if (status != WHORL_OK)
        return status;
    if (!written)
        return fail_to_write(file, error);
    return file->out_of_memory ? fail_memory(error) : WHORL_OK;
}
