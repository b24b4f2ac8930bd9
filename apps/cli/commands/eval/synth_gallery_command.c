#include "cli/commands/command.h"
#include "common/galleries.h"

/* So that the first search does not have to. */
static whorl_status update_index(whorl_gallery *gallery, int threads, whorl_error *error)
{
    const whorl_progress progress = console_progress("Indexing");
    whorl_index *index;
    TRY(whorl_gallery_index(gallery, threads, &progress, &index, error));
    whorl_index_free(index);
    return WHORL_OK;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    const whorl_progress progress = console_progress("Generating");
    whorl_gallery *gallery;
    uint64_t added;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_CREATE, &gallery, error));
    whorl_status status = whorl_synth_gallery(gallery, args->seed, args->count, args->minutiae,
                                              args->threads, &progress, &added, error);
    if (status == WHORL_OK)
        status = update_index(gallery, args->threads, error);
    whorl_gallery_close(gallery);

    static const column columns[] = {{.name = "added", .kind = COLUMN_INTEGER}};
    output_record(out, columns, COUNT_OF(columns), &(cell){.integer = (int64_t)added});
    return status;
}

const command synth_gallery_command = {
    .name = "synth gallery",
    .operands = "GALLERY",
    .summary = "Add synthetic templates, to try a gallery of any size",
    .description = "Adds made-up fingers whose minutiae follow a natural ridge flow, creating\n"
                   "the gallery if need be. Their ids are synth-SEED-NUMBER. Another run goes on\n"
                   "from the last number, so it adds as many again.\n",
    .examples = "whorl synth gallery big.whorl --count 1000000\n",
    .required = {FLAG_COUNT},
    .optional = {FLAG_MINUTIAE, FLAG_SEED, FLAG_THREADS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
