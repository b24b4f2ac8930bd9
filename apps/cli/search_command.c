#include "command.h"
#include "evidence.h"
#include "pictures.h"
#include "probes.h"
#include "searching.h"
#include "text.h"

static const column columns[] = {
    {.name = "probe", .kind = COLUMN_TEXT},
    {.name = "rank", .kind = COLUMN_INTEGER},
    {.name = "id", .kind = COLUMN_TEXT},
    {.name = "position", .kind = COLUMN_INTEGER},
    {.name = "score", .kind = COLUMN_FIXED, .decimals = 2},
    {.name = "fmr", .kind = COLUMN_RATE},
    {.name = "pairs", .kind = COLUMN_INTEGER},
    {.name = "rotation", .kind = COLUMN_FIXED},
    {.name = "print", .kind = COLUMN_INTEGER},
    {.name = "probe_print", .kind = COLUMN_INTEGER},
    {.name = "path", .kind = COLUMN_JSON},
    {.name = "picture", .kind = COLUMN_JSON},
    {.name = "paired_minutiae", .kind = COLUMN_JSON},
};

typedef struct search_run {
    const arguments *args;
    output *out;
    whorl_file_list *files;
    searching ready;
    pictures album;
} search_run;

static whorl_status find_pairs(const search_run *search, const probe *searched,
                               const whorl_candidate *candidate, json_t **pairs, whorl_error *error)
{
    whorl_template *features;
    TRY(whorl_gallery_template(search->ready.gallery, candidate->key, &features, error));
    *pairs = pairs_to_json(&candidate->match, searched->features, features);
    whorl_template_free(features);
    return *pairs ? WHORL_OK : fail_memory(error);
}

static whorl_status show_candidate(search_run *search, const probe *searched,
                                   const whorl_candidate *candidate, size_t rank,
                                   whorl_error *error)
{
    const bool pictured = rank == 1 && search->args->picture;
    if (pictured)
        TRY(pictures_draw(&search->album, searched, search->ready.gallery, candidate, error));
    json_t *pairs = NULL;
    if (search->args->format == FORMAT_JSON)
        TRY(find_pairs(search, searched, candidate, &pairs, error));
    const cell row[] = {
        {.text = searched->name},
        {.integer = (int64_t)rank},
        {.text = candidate->id},
        {.integer = candidate->position},
        {.real = candidate->match.score},
        {.real = candidate->match.fmr},
        {.integer = (int64_t)candidate->match.pair_count},
        {.real = candidate->match.rotation},
        {.integer = candidate->key},
        {.integer = (int64_t)searched->number},
        {.json = text_to_json(searched->file->path)},
        {.json = pictured ? text_to_json(search->album.path) : NULL},
        {.json = pairs},
    };
    output_row(search->out, row);
    return WHORL_OK;
}

static whorl_status search_probe(void *user, const probe *searched, whorl_error *error)
{
    search_run *search = user;
    if (!searched->features)
        return WHORL_OK;
    /* Among several probes the bar counts those, not the prints that each has been through. */
    const bool alone = whorl_file_list_count(search->files) == 1;
    whorl_candidates *candidates;
    TRY(searching_find(&search->ready, searched->features,
                       alone ? console_progress("Comparing") : (whorl_progress){0}, &candidates,
                       error));
    const size_t count = whorl_candidates_count(candidates);
    if (count == 0)
        console_say("%s: no candidates%s", searched->file->path,
                    search->args->collection || search->args->positions.count
                        ? "; check --collection and --position"
                        : "");
    whorl_status status = WHORL_OK;
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        status = show_candidate(search, searched, whorl_candidates_at(candidates, i), i + 1, error);
    whorl_candidates_free(candidates);
    return status;
}

static whorl_status search_all(search_run *search, whorl_error *error)
{
    const arguments *args = search->args;
    TRY(probes_list(args, 1, &search->files, error));
    if (args->picture)
        TRY(pictures_open(&search->album, args->picture, search->files, error));
    TRY(searching_open(&search->ready, args, error));
    output_field(search->out, "device",
                 text_to_json(whorl_searcher_device_name(search->ready.searcher)));
    output_columns(search->out, columns, COUNT_OF(columns));
    return probes_visit(search->files, "Searching", (probe_visitor){search_probe, search}, args,
                        search->out, error);
}

static whorl_status run(const arguments *args, output *out, whorl_error *error)
{
    search_run search = {.args = args, .out = out};
    const whorl_status status = search_all(&search, error);
    searching_close(&search.ready);
    pictures_close(&search.album);
    whorl_file_list_free(search.files);
    return status;
}

const command search_command = {
    .name = "search",
    .operands = "GALLERY PATH...",
    .summary = "Rank a gallery's prints against each probe",
    .description =
        "Lists the likeliest sources of each image or template, best first: one candidate\n"
        "per person and finger. 'fmr' is the chance that one unrelated print scores as\n"
        "high, so among N prints expect N times fmr to do so; 'pairs' counts the paired\n"
        "minutiae, which JSON lists. --picture draws the best candidate, into a .png file\n"
        "for one probe and otherwise into a folder.\n",
    .examples = "whorl search city.whorl mark.png --latent --picture best.png\n"
                "whorl search city.whorl probes/ --top 5 --format csv > candidates.csv\n"
                "whorl search city.whorl marked.xyt --position 2,7 --rotation 45\n",
    .optional = {FLAG_LATENT, FLAG_TOP, FLAG_ROTATION, FLAG_EXHAUSTIVE, FLAG_COLLECTION,
                 FLAG_POSITION, FLAG_PICTURE, FLAG_ID, FLAG_ID_FROM, FLAG_PPI, FLAG_FAST,
                 FLAG_DEVICE, FLAG_GPU_MEMORY, FLAG_THREADS, FLAG_FORMAT},
    .run = run,
};
