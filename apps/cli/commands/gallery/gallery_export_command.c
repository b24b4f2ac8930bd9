#include "cli/commands/gallery/upkeep.h"

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    return copy_gallery(whorl_gallery_export, args, out, error);
}

const command gallery_export_command = {
    .name = "gallery export",
    .operands = "GALLERY DIR",
    .summary = "Write out a gallery's files, templates and metadata",
    .description = "DIR is a new folder. It gets each source file byte for byte, each template as\n"
                   "ISO 19794-2 and as .wht, tables of the prints and the metadata, and\n"
                   "manifest.csv, which 'enroll --manifest' turns back into a gallery.\n",
    .examples = "whorl gallery export city.whorl city-files\n",
    .optional = {FLAG_FORMAT},
    .run = run,
};
