#include <inttypes.h>

#include "cli/commands/gallery/upkeep.h"

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    whorl_gallery *gallery;
    TRY(whorl_gallery_open(args->operands[0], WHORL_GALLERY_READ, &gallery, error));
    const whorl_upkeep_options options = upkeep_options(args, out, "Checking");
    whorl_upkeep_totals totals;
    const whorl_status status = whorl_gallery_check(gallery, &options, &totals, error);
    whorl_gallery_close(gallery);
    TRY(status);
    show_upkeep_totals(out, &totals);
    if (totals.faults)
        return fail(error, WHORL_ERR_DAMAGED, "%s: %" PRIu64 " fault%s found", args->operands[0],
                    totals.faults, totals.faults == 1 ? "" : "s");
    return WHORL_OK;
}

const command gallery_check_command = {
    .name = "gallery check",
    .operands = "GALLERY",
    .summary = "Verify every part of a gallery",
    .description =
        "Verifies the database, each record's checksum, the source files, the index and\n"
        "the audit log, and looks for stray files. It names every fault, mends nothing,\n"
        "and exits with status 1 if there was any.\n",
    .examples = "whorl gallery check city.whorl\n",
    .optional = {FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
