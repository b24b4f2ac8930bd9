#include "cli/commands/eval/eval_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input/probe_batch.h"
#include "common/failure.h"
#include "common/paths.h"
#include "os/folder.h"

static whorl_status check_outputs(const arguments *args, const char *input, whorl_error *error)
{
    TRY(check_not_input(args->plot, input, error));
    TRY(check_not_input(args->calibration_plot, input, error));
    TRY(check_not_input(args->curve, input, error));
    return check_not_input(args->scores, input, error);
}

/* After the inputs, for which --overwrite is no remedy. */
static whorl_status check_replaced(const arguments *args, whorl_error *error)
{
    TRY(check_overwrite(args->plot, args->overwrite, error));
    TRY(check_overwrite(args->calibration_plot, args->overwrite, error));
    TRY(check_overwrite(args->curve, args->overwrite, error));
    return check_overwrite(args->scores, args->overwrite, error);
}

static bool outputs_clash(const arguments *args)
{
    const char *const paths[] = {args->plot, args->calibration_plot, args->curve, args->scores};
    for (const char *const *a = paths; a < paths + COUNT_OF(paths); a++)
        for (const char *const *b = paths; b < a; b++)
            if (*a && *b && (strcmp(*a, *b) == 0 || is_same_file(*a, *b)))
                return true;
    return false;
}

/* The others say how to extract and compare, which a score file has settled. */
static bool applies_to_score_files(flag which)
{
    static const flag flags[] = {FLAG_FROM_SCORES,
                                 FLAG_LOWER_IS_BETTER,
                                 FLAG_ENCODING,
                                 FLAG_TRUTH,
                                 FLAG_TOP,
                                 FLAG_FPIR,
                                 FLAG_SEED,
                                 FLAG_PLOT,
                                 FLAG_CURVE,
                                 FLAG_OVERWRITE,
                                 FLAG_THREADS,
                                 FLAG_FORMAT,
                                 FLAG_CALIBRATION_PLOT};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i] == which)
            return true;
    return false;
}

whorl_status eval_check_flags(const arguments *args, whorl_error *error)
{
    if (args->lower_is_better && !args->from_scores)
        return fail_usage(error, "--lower-is-better needs --from-scores");
    for (flag which = FLAG_NONE + 1; args->from_scores && which < FLAG_END; which++)
        if (args->given[which] && !applies_to_score_files(which))
            return fail_usage(error, "%s does not apply with --from-scores",
                              flag_specs[which].name);
    if (outputs_clash(args))
        return fail_usage(error, "the plots, --curve and --scores each need a file of their own");
    if (args->truth)
        TRY(check_outputs(args, args->truth, error));
    if (!args->from_scores)
        return WHORL_OK;
    TRY(check_outputs(args, args->from_scores, error));
    return check_replaced(args, error);
}

static void leave_out(output *out, const char *path, const char *complaint)
{
    whorl_error cause;
    if (wh_path_exists(path))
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
    whorl_file_list *all;
    TRY(probes_list(args, first, &all, error));
    whorl_status status = WHORL_OK;
    for (size_t i = 0; status == WHORL_OK && i < whorl_file_list_count(all); i++)
        status = check_outputs(args, whorl_file_list_at(all, i)->path, error);
    if (status == WHORL_OK)
        status = check_replaced(args, error);
    if (status == WHORL_OK)
        status = select_files(all, selection, out, files, error);
    whorl_file_list_free(all);
    return status;
}
