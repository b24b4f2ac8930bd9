#include "cli/commands/gallery/upkeep.h"

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    return copy_gallery(whorl_gallery_backup, args, out, error);
}

const command gallery_backup_command = {
    .name = "gallery backup",
    .operands = "GALLERY DEST",
    .summary = "Copy a gallery while it is in use",
    .description =
        "DEST is a new folder, which appears only once it is complete. It is itself a\n"
        "gallery, with the source files and the audit log, as they were at one moment.\n",
    .examples = "whorl gallery backup city.whorl /backups/city-monday.whorl\n",
    .optional = {FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
