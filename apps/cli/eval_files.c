#include "eval_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "failure.h"
#include "paths.h"
#include "probes.h"

static whorl_status check_outputs(const arguments *args, const char *input, whorl_error *error)
{
    TRY(check_not_input(args->plot, input, error));
    return check_not_input(args->scores, input, error);
}

static void leave_out(output *out, const char *path, const char *complaint)
{
    whorl_error cause;
    if (access(path, F_OK) == 0)
        describe(&cause, WHORL_ERR_NOT_FOUND, "%s: %s", path, complaint);
    else
        describe(&cause, WHORL_ERR_NOT_FOUND, "%s: cannot open: %s", path, strerror(errno));
    output_skipped(out, path, &cause);
}

static whorl_status select_files(const whorl_file_list *all, eval_selection selection, output *out,
                                 whorl_file_list **files, whorl_error *error)
{
    const char **paths = calloc(whorl_file_list_count(all), sizeof *paths);
    if (!paths)
        return fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < whorl_file_list_count(all); i++) {
        const whorl_file *file = whorl_file_list_at(all, i);
        if (selection.has_answer(selection.user, file))
            paths[count++] = file->path;
        else
            leave_out(out, file->path, selection.complaint);
    }
    const whorl_status status =
        count ? whorl_list_files(paths, count, files, error)
              : fail(error, WHORL_ERR_NOT_FOUND, "no file is left to evaluate");
    free(paths);
    return status;
}

whorl_status eval_list_files(const arguments *args, size_t first, eval_selection selection,
                             output *out, whorl_file_list **files, whorl_error *error)
{
    if (args->truth)
        TRY(check_outputs(args, args->truth, error));
    whorl_file_list *all;
    TRY(probes_list(args, first, &all, error));
    whorl_status status = WHORL_OK;
    for (size_t i = 0; status == WHORL_OK && i < whorl_file_list_count(all); i++)
        status = check_outputs(args, whorl_file_list_at(all, i)->path, error);
    if (status == WHORL_OK)
        status = select_files(all, selection, out, files, error);
    whorl_file_list_free(all);
    return status;
}
