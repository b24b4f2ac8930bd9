#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands/command.h"
#include "cli/commands/gallery/post_enroll.h"
#include "cli/input/mpi_ranks.h"
#include "cli/input/notes.h"
#include "common/galleries.h"
#include "common/paths.h"
#include "os/program/signals.h"

static const column FILE_COLUMNS[] = {
    {.name = "path"},    {.name = "id"},
    {.name = "outcome"}, {.name = "prints", .kind = COLUMN_INTEGER},
    {.name = "error"},   {.name = "quality", .kind = COLUMN_FIXED},
};

typedef struct tally {
    output *out;
    bool row_per_file;
    enrolled_ids *people; /* if they are to be checked for duplicates */
    int64_t files[COUNT_OF(OUTCOME_NAMES)];
    int64_t rated, quality_sum;
} tally;

static void report_file(void *user, const whorl_ingested *file)
{
    tally *counts = user;
    if (file->stray) {
        console_say("%s: not a print; passed over", file->path);
        return;
    }
    counts->files[file->outcome]++;
    note_resolution(counts->out, file->path, &file->resolution);
    for (size_t i = 0; i < file->note_count; i++)
        output_note(counts->out, file->path, file->notes[i]);
    if (file->quality >= 0) {
        counts->rated++;
        counts->quality_sum += file->quality;
    }
    if (file->error)
        output_skipped(counts->out, file->path, file->error);
    else
        output_done(counts->out, file->path);
    if (counts->people && !file->error)
        enrolled_ids_add(counts->people, file->id);
    if (!counts->row_per_file)
        return;
    output_row(counts->out,
               (cell[]){
                   {.text = file->path},
                   {.text = file->id},
                   {.text = OUTCOME_NAMES[file->outcome]},
                   {.integer = (int64_t)file->print_count},
                   {.text = file->error ? whorl_status_code(file->error->status) : NULL},
                   {.real = file->quality >= 0 ? (double)file->quality : NAN},
               });
    output_flush(counts->out);
}

static void show_totals(const tally *counts)
{
    column columns[] = {[COUNT_OF(OUTCOME_NAMES)] = {.name = "mean_quality", .kind = COLUMN_FIXED}};
    cell cells[COUNT_OF(columns)];
    cells[COUNT_OF(OUTCOME_NAMES)].real =
        counts->rated ? (double)counts->quality_sum / (double)counts->rated : NAN;
    for (size_t i = 0; i < COUNT_OF(OUTCOME_NAMES); i++) {
        columns[i] = (column){.name = OUTCOME_NAMES[i], .kind = COLUMN_INTEGER};
        cells[i].integer = counts->files[i];
    }
    output_record(counts->out, columns, COUNT_OF(columns), cells);
}

static whorl_status check_flags(const arguments *args, whorl_error *error)
{
    TRY(check_run_flags(args, error));
    if (args->replace && args->add)
        return fail_usage(error, "give --replace or --add, not both");
    if (!args->manifest == (args->operand_count == 1))
        return fail_usage(error, "enroll needs either GALLERY PATH... or GALLERY --manifest CSV");
    return args->manifest ? check_not_input(args->skipped, args->manifest, error) : WHORL_OK;
}

/* So that a misspelt title is noticed. */
static void name_metadata(const whorl_manifest *manifest, const char *path)
{
    char keys[WHORL_MESSAGE_SIZE] = "";
    const char *key;
    for (size_t i = 0; (key = whorl_manifest_key(manifest, i)); i++)
        snprintf(keys + strlen(keys), sizeof keys - strlen(keys), "%s%s", i ? ", " : "", key);
    if (*keys)
        console_say("%s: columns kept as metadata: %s", path, keys);
}

static whorl_status show_estimate(const char *gallery, const whorl_file_list *files,
                                  const whorl_manifest *manifest,
                                  const whorl_ingest_options *options, output *out,
                                  whorl_error *error)
{
    static const column columns[] = {
        {.name = "files", .kind = COLUMN_INTEGER},
        {.name = "sampled", .kind = COLUMN_INTEGER},
        {.name = "already_there", .kind = COLUMN_INTEGER},
        {.name = "unusable", .kind = COLUMN_INTEGER},
        {.name = "prints", .kind = COLUMN_INTEGER},
        {.name = "source_bytes", .kind = COLUMN_INTEGER},
        {.name = "database_bytes", .kind = COLUMN_INTEGER},
        {.name = "index_bytes", .kind = COLUMN_INTEGER},
        {.name = "seconds", .kind = COLUMN_FIXED, .decimals = 1},
    };
    whorl_estimate cost;
    TRY(whorl_ingest_estimate(gallery, files, manifest, options, &cost, error));
    const cell cells[COUNT_OF(columns)] = {
        {.integer = (int64_t)cost.files},
        {.integer = (int64_t)cost.sampled},
        {.integer = (int64_t)cost.already_there},
        {.integer = (int64_t)cost.unusable},
        {.integer = (int64_t)cost.prints},
        {.integer = (int64_t)cost.source_bytes},
        {.integer = (int64_t)cost.database_bytes},
        {.integer = (int64_t)cost.index_bytes},
        {.real = cost.seconds},
    };
    output_record(out, columns, COUNT_OF(columns), cells);
    return WHORL_OK;
}

static whorl_status store(const char *gallery, const whorl_file_list *files,
                          const whorl_manifest *manifest, const whorl_ingest_options *options,
                          const tally *counts, whorl_error *error)
{
    if (counts->row_per_file)
        output_columns(counts->out, FILE_COLUMNS, COUNT_OF(FILE_COLUMNS));
    wh_catch_interrupts();
    return manifest ? whorl_ingest_manifest(gallery, manifest, options, error)
                    : whorl_ingest(gallery, files, options, error);
}

static whorl_status enrol_files(const arguments *args, tally *counts, whorl_error *error)
{
    split_metadata split;
    whorl_ingest_options options;
    TRY(ingest_options(args, &split, &options, error));
    options.progress = interruptible_progress("Enrolling");
    options.report = report_file;
    options.user = counts;
    if (args->ranks)
        options.delegate = args->ranks->extracting;
    whorl_file_list *files = NULL;
    whorl_manifest *manifest = NULL;
    TRY(args->manifest
            ? whorl_manifest_read_as(args->manifest, args->encoding, &manifest, error)
            : whorl_list_files(args->operands + 1, args->operand_count - 1, &files, error));
    if (manifest)
        name_metadata(manifest, args->manifest);

    const char *gallery = args->operands[0];
    const whorl_status status =
        args->dry_run ? show_estimate(gallery, files, manifest, &options, counts->out, error)
                      : store(gallery, files, manifest, &options, counts, error);
    whorl_manifest_free(manifest);
    whorl_file_list_free(files);
    if (status == WHORL_ERR_CANCELLED)
        return fail(error, status,
                    "interrupted; what was stored is kept, and the same command "
                    "enrols the rest");
    return status;
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    TRY(check_flags(args, error));
    tally counts = {.out = out, .row_per_file = args->format != FORMAT_TABLE};
    enrolled_ids people = {0};
    if (args->check_duplicates && !args->dry_run) {
        counts.people = &people;
        counts.row_per_file = args->format == FORMAT_JSON; /* CSV's one table is the duplicates */
    }
    whorl_status status = enrol_files(args, &counts, error);
    if (args->dry_run)
        return status;
    const int64_t stored = counts.files[WHORL_OUTCOME_ENROLLED] +
                           counts.files[WHORL_OUTCOME_REPLACED] +
                           counts.files[WHORL_OUTCOME_ALREADY_THERE];
    /* The first search under MPI makes the shards that suit its ranks. */
    if (status == WHORL_OK && stored > 0 && !args->ranks)
        refresh_index(args->operands[0], args->threads);
    if (status == WHORL_OK && stored > 0)
        status = post_enroll_search(&people, args, interruptible_progress("Searching"), out, error);
    enrolled_ids_free(&people);

    const bool had_files = stored + counts.files[WHORL_OUTCOME_SKIPPED] > 0;
    if (had_files && args->format != FORMAT_CSV)
        show_totals(&counts);
    if (status == WHORL_OK && !had_files)
        return fail(error, WHORL_ERR_NOT_FOUND, "%s: no files to enrol",
                    args->manifest ? args->manifest : args->operands[1]);
    return status;
}

const command enroll_command = {
    .name = "enroll",
    .operands = "GALLERY [PATH...]",
    .summary = "Add prints to a gallery, creating it if need be",
    .description =
        "Each file becomes one record of a person, whose id is the file's name without\n"
        "its extension. With --id, all the files are records of that one person.\n"
        "A card is one record, and slaps (--position 13, 14, 15) are split into fingers.\n"
        "\n"
        "A manifest lists the files instead. Its columns are path and any of id,\n"
        "position, impression, resolution, collection, format and size; others become\n"
        "metadata. Paths start from its folder, and the flags give defaults.\n"
        "\n"
        "Files that are there already are passed over, so an interrupted run can simply\n"
        "be repeated. A different file under an id that is taken is refused unless\n"
        "--add or --replace says what is meant. So is one that would change the person's\n"
        "metadata, unless --update-meta or --replace is given.\n"
        "\n"
        "The new prints are then searched against any unsolved latents. For that and for\n"
        "--check-duplicates, --fpir is the chance of any false hit in the whole run.\n",
    .examples = "whorl enroll city.whorl cards/\n"
                "whorl enroll city.whorl thumb.png --id P-1042 --position 1 --meta name=Doe\n"
                "whorl enroll city.whorl staff/ --collection elimination --id-from path\n"
                "whorl enroll city.whorl transactions/ --id-from 2.018\n"
                "whorl enroll city.whorl --manifest prints.csv --skipped retry.csv\n",
    .optional = {FLAG_MANIFEST,  FLAG_SKIPPED,    FLAG_ID,
                 FLAG_ID_FROM,   FLAG_ENCODING,   FLAG_COLLECTION,
                 FLAG_POSITION,  FLAG_IMPRESSION, FLAG_META,
                 FLAG_FULL_NAME, FLAG_BORN,       FLAG_UPDATE_META,
                 FLAG_REPLACE,   FLAG_ADD,        FLAG_NO_IMAGES,
                 FLAG_DRY_RUN,   READ_FLAGS,      FLAG_CHECK_DUPLICATES,
                 FLAG_NO_SEARCH, FLAG_FPIR,       FLAG_FAST,
                 FLAG_THREADS,   DEVICE_FLAGS,    FLAG_ACTOR,
                 FLAG_FORMAT},
    .run = run,
};
