#include "cli/commands/gallery/upkeep.h"
#include "common/galleries.h"
#include "os/program/signals.h"

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error));
    wh_catch_interrupts();
    const whorl_extract_options how = extract_options(args);
    const whorl_upkeep_options options = upkeep_options(args, out, "Extracting");
    whorl_upkeep_totals totals = {0};
    const whorl_status status = whorl_gallery_reextract(gallery, &how, &options, &totals, error);
    whorl_gallery_close(gallery);

    static const column columns[] = {{.name = "renewed", .kind = COLUMN_INTEGER},
                                     {.name = "skipped", .kind = COLUMN_INTEGER}};
    output_record(
        out, columns, COUNT_OF(columns),
        (cell[]){{.integer = (int64_t)totals.prints}, {.integer = (int64_t)totals.faults}});
    if (status == WHORL_ERR_CANCELLED)
        return fail(error, status, "interrupted; the same command does the rest");
    TRY(status);
    if (totals.prints) {
        output_done(out, args->operands[0]);
        refresh_index(args->operands[0], args->threads);
    }
    return WHORL_OK;
}

const command gallery_reextract_command = {
    .name = "gallery reextract",
    .operands = "GALLERY",
    .summary = "Bring stored images up to the current extractor",
    .description = "Extracts again each print that an older extractor made. Imported and marked\n"
                   "minutiae are left alone. An interrupted run can simply be repeated.\n",
    .examples = "whorl gallery reextract city.whorl\n",
    .optional = {FLAG_FAST, FLAG_THREADS, FLAG_DEVICE, FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
