/* The commands that look after a gallery: backup, export, check and reextract. */
#include <inttypes.h>

#include "cli/commands/command.h"
#include "common/galleries.h"
#include "os/program/signals.h"

static void report_fault(void *out, const whorl_fault *fault)
{
    output_skipped(out, fault->subject, &fault->cause);
}

/* Each fault is said, and counts as a skipped input. */
static whorl_upkeep_options upkeep_options(const arguments *args, output *out, const char *label)
{
    return (whorl_upkeep_options){.threads = args->threads,
                                  .progress = interruptible_progress(label),
                                  .report = report_fault,
                                  .user = out};
}

static void show_upkeep_totals(output *out, const whorl_upkeep_totals *totals)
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

typedef whorl_status gallery_copier(whorl_gallery *gallery, const char *folder,
                                    const whorl_upkeep_options *options,
                                    whorl_upkeep_totals *totals, whorl_error *error);

static whorl_status copy_gallery(gallery_copier *copy, const arguments *args, output *out,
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

static whorl_status run_backup(const arguments *args, output *out, whorl_error *error)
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
    .run = run_backup,
};

static whorl_status run_export(const arguments *args, output *out, whorl_error *error)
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
    .run = run_export,
};

static whorl_status run_check(const arguments *args, output *out, whorl_error *error)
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
    .run = run_check,
};

static whorl_status run_reextract(const arguments *args, output *out, whorl_error *error)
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
    .description = "Extracts again each print that an older extractor made and, without --fast,\n"
                   "each that lacks embeddings because --fast made it. Imported and marked\n"
                   "minutiae are left alone. An interrupted run can simply be repeated.\n",
    .examples = "whorl gallery reextract city.whorl\n",
    .optional = {FLAG_FAST, FLAG_THREADS, DEVICE_FLAGS, FLAG_ACTOR, FLAG_FORMAT},
    .run = run_reextract,
};
