#include "cli/commands/casework/casework.h"
#include "cli/input/probe_batch.h"
#include "common/galleries.h"

static const column COLUMNS[] = {
    {.name = "path"},
    {.name = "latent", .kind = COLUMN_INTEGER},
    {.name = "name"},
    {.name = "revision", .kind = COLUMN_INTEGER},
    {.name = "minutiae", .kind = COLUMN_INTEGER},
    {.name = "outcome"},
};

typedef struct add_run {
    const arguments *args;
    output *out;
    whorl_gallery *gallery; /* opened, or created, for the first usable mark */
} add_run;

/* A fault of the mark's skips it; one of the gallery's ends the run. */
static whorl_status keep(add_run *run, probe *mark, whorl_error *error)
{
    if (!run->gallery)
        TRY(gallery_open_as_actor(run->args, WHORL_GALLERY_CREATE, &run->gallery, error));
    whorl_latent latent = latent_to_keep(run->args, &mark->input, probe_content(mark));
    latent.name = mark->label;
    whorl_kept_latent kept;
    const whorl_status status = whorl_latent_add(run->gallery, &latent, &kept, error);
    if (status == WHORL_ERR_CONFLICT || status == WHORL_ERR_ARGUMENT || status == WHORL_ERR_LIMIT ||
        status == WHORL_ERR_POOR) {
        describe(&mark->failure, status, "%s: %s", mark->file->path, error->message);
        return WHORL_OK;
    }
    TRY(status);
    const char *change = kept.revision == 1 ? "added" : "revised";
    const size_t minutiae = whorl_template_describe(mark->input.features).minutia_count;
    output_row(run->out, (cell[]){{.text = mark->file->path},
                                  {.integer = kept.number},
                                  {.text = mark->label},
                                  {.integer = kept.revision},
                                  {.integer = (int64_t)minutiae},
                                  {.text = kept.changed ? change : "already_there"}});
    return WHORL_OK;
}

static whorl_status keep_batch(void *run, probe *const *batch, size_t count, whorl_error *error)
{
    for (size_t i = 0; i < count; i++) {
        probe_tell_notes(batch[i]);
        if (batch[i]->input.features)
            TRY(keep(run, batch[i], error));
        probe_tell_outcome(batch[i]);
    }
    return WHORL_OK;
}

static whorl_status run(const arguments *given, output *out, whorl_error *error)
{
    TRY(check_latent_flags(given, error));

    arguments args = *given;
    args.latent = true;
    whorl_file_list *files;
    TRY(probes_list(&args, 1, &files, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    add_run marks = {.args = &args, .out = out};
    const batch_job job = {keep_batch, &marks, "Extracting", FOR_SEARCHING, .keep_files = true};
    whorl_status status = probes_run(files, job, &args, out, error);
    if (status == WHORL_OK && marks.gallery && output_flush(out))
        status = search_unsolved(marks.gallery, &args, console_progress("Searching"), out, error);
    whorl_gallery_close(marks.gallery);
    whorl_file_list_free(files);
    return status;
}

const command latent_add_command = {
    .name = "latent add",
    .operands = "GALLERY PATH...",
    .summary = "Keep unsolved latents, to search against new prints",
    .description =
        "Keeps each mark with its file and whatever the file and the flags say of it,\n"
        "and searches it against the known prints. From then on every enrolment is\n"
        "searched against it too; 'whorl hits list' shows what was found. A mark is named\n"
        "after its file, or by --id. Adding it again with other markup makes a revision,\n"
        "which needs --revision if the newest is a colleague's. Another region of the\n"
        "image is another mark, and needs its own --id.\n",
    .examples = "whorl latent add city.whorl lifts/ --case 2031-114 --exhibit glass\n"
                "whorl latent add city.whorl door.png --case 2031-114 --exhibit door \\\n"
                "  --roi 210,80,300,340 --orientation 40 --position 2,3\n",
    .required = {FLAG_CASE, FLAG_EXHIBIT},
    .optional = {IMAGE_FLAGS, POSE_FLAGS, FLAG_POSITION, FLAG_PRINT, FLAG_ID, FLAG_ID_FROM,
                 FLAG_ENCODING, FLAG_REVISION, FLAG_NO_SEARCH, READ_FLAGS, FLAG_FAST, RUN_FLAGS,
                 FLAG_ACTOR, FLAG_FORMAT},
    .run = run,
};
