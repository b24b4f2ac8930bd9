#include "cli/commands/gallery/upkeep.h"

#include "common/interrupts.h"
#include "os/program/signals.h"

static void report_fault(void *out, const whorl_fault *fault)
{
    output_skipped(out, fault->subject, &fault->cause);
}

whorl_upkeep_options upkeep_options(const arguments *args, output *out, const char *label)
{
    return (whorl_upkeep_options){.threads = args->threads,
                                  .progress = interruptible_progress(label),
                                  .report = report_fault,
                                  .user = out};
}

void show_upkeep_totals(output *out, const whorl_upkeep_totals *totals)
{
    static const column columns[] = {
        {.name = "people", .kind = COLUMN_INTEGER},
        {.name = "records", .kind = COLUMN_INTEGER},
        {.name = "prints", .kind = COLUMN_INTEGER},
        {.name = "source_files", .kind = COLUMN_INTEGER},
        {.name = "faults", .kind = COLUMN_INTEGER},
    };
    const cell cells[COUNT_OF(columns)] = {
        {.integer = (int64_t)totals->people}, {.integer = (int64_t)totals->records},
        {.integer = (int64_t)totals->prints}, {.integer = (int64_t)totals->source_files},
        {.integer = (int64_t)totals->faults},
    };
    output_record(out, columns, COUNT_OF(columns), cells);
}

whorl_status copy_gallery(gallery_copier *copy, const arguments *args, output *out,
                          whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    wh_catch_interrupts();
    const whorl_upkeep_options options = upkeep_options(args, out, "Copying");
    whorl_upkeep_totals totals;
    const whorl_status status = copy(gallery, args->operands[1], &options, &totals, error);
    whorl_gallery_close(gallery);
    if (status == WHORL_ERR_CANCELLED)
        return fail(error, status, "interrupted; %s was not made", args->operands[1]);
    TRY(status);
    output_done(out, args->operands[0]);
    show_upkeep_totals(out, &totals);
    return WHORL_OK;
}

void refresh_index(const char *path, int threads)
{
    const whorl_progress progress = interruptible_progress("Indexing");
    whorl_gallery *gallery;
    whorl_index *index = NULL;
    whorl_error error;
    if (whorl_gallery_open(path, WHORL_GALLERY_WRITE, &gallery, &error) != WHORL_OK ||
        whorl_gallery_index(gallery, threads, &progress, &index, &error) != WHORL_OK)
        console_say("the prints are stored, but indexing is left to the next search: %s",
                    error.message);
    whorl_index_free(index);
    whorl_gallery_close(gallery);
}
