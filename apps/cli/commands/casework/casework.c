#include "cli/commands/casework/casework.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/galleries.h"
#include "common/paths.h"

enum {
    MAX_NUMBER_DIGITS = 15
};

whorl_status check_run_flags(const arguments *args, whorl_error *error)
{
    return args->fpir < 1
               ? WHORL_OK
               : fail_usage(error, "%s 1 would make every print a hit", flag_name(args, FLAG_FPIR));
}

whorl_status check_latent_flags(const arguments *args, whorl_error *error)
{
    if (args->positions.count > WHORL_MAX_POSITIONS)
        return fail_usage(error, "%s takes at most %d", flag_name(args, FLAG_POSITION),
                          WHORL_MAX_POSITIONS);
    return check_run_flags(args, error);
}

static whorl_markup markup_of(const exhibit *examined, const whorl_template *features,
                              const arguments *args)
{
    const whorl_print *print = &examined->print;
    whorl_markup markup = {.features = features,
                           .steering = examined->steering,
                           .region = print->region,
                           .light_ridges = print->light_ridges,
                           .orientation = print->orientation,
                           .positions = print->candidates};
    if (print->position != WHORL_POSITION_UNKNOWN)
        markup.positions = (whorl_positions){{print->position}, 1};
    /* Otherwise the minutiae are the file itself, not markup on it. */
    if (print->image || (args->drawn_markup && args->drawn_markup->minutia_count)) {
        markup.minutiae = print->minutiae;
        markup.minutia_count = print->minutia_count;
    }
    whorl_positions *sources = &markup.steering.sources;
    for (size_t i = 0; i < args->positions.count; i++)
        sources->items[sources->count++] = args->positions.items[i];
    return markup;
}

whorl_latent latent_as_examined(const exhibit *examined, const whorl_template *features,
                                const char *path, const whorl_bytes *content, const arguments *args)
{
    const whorl_print *print = &examined->print;

    whorl_latent latent = {
        .case_id = args->case_id,
        .exhibit = args->exhibit,
        .source = {.data = content->data,
                   .size = content->size,
                   .name = base_name(path),
                   .read = read_options(args)},
        .markup = markup_of(examined, features, args),
        .image = print->image,
        .revises =
            args->given[FLAG_REVISION] && !args->revision ? WHORL_NO_REVISION : args->revision,
    };
    if (wants_auto_ppi(args)) { /* the resolution chosen is what must be kept */
        latent.source.read.ppi = print->ppi_x;
        latent.source.read.ppi_y = print->ppi_y != print->ppi_x ? print->ppi_y : 0;
    }
    return latent;
}

whorl_run_options run_options(const arguments *args, whorl_progress progress)
{
    return (whorl_run_options){.fpir = args->fpir,
                               .searcher.device = args->device,
                               .searcher.gpu_memory = megabytes(args->gpu_memory),
                               .threads = args->threads,
                               .progress = progress};
}

json_t *latent_run_to_json(const whorl_latent_run *run)
{
    return json_pack("{sI sI sI sI}", "latents", (json_int_t)run->latents, "comparisons",
                     (json_int_t)run->comparisons, "new_hits", (json_int_t)run->new_hits,
                     "waiting_hits", (json_int_t)run->waiting_hits);
}

const char *latent_standing(const whorl_stored_latent *latent)
{
    return latent->id || latent->standing == WHORL_DISPUTED ? whorl_standing_name(latent->standing)
                                                            : NULL;
}

whorl_status search_unsolved(whorl_gallery *gallery, const arguments *args, whorl_progress progress,
                             output *out, whorl_error *error)
{
    if (args->no_search)
        return WHORL_OK;
    const whorl_run_options options = run_options(args, progress);
    whorl_latent_run run;
    const whorl_status status = whorl_latents_search(gallery, &options, &run, error);
    if (status != WHORL_OK)
        return fail(error, status,
                    "all is stored, but searching the latents is left to 'whorl latent search': %s",
                    error->message);
    if (run.latents == 0 && run.waiting_hits == 0)
        return WHORL_OK;
    console_say("unsolved latents searched: %" PRIu64 "; new hits: %" PRIu64
                "; hits waiting: %" PRIu64 "%s",
                run.latents, run.new_hits, run.waiting_hits,
                run.waiting_hits ? "; see 'whorl hits list'" : "");
    output_field(out, "latent_search", latent_run_to_json(&run));
    return WHORL_OK;
}

/* 0 if it is none. */
static int64_t number_in(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return text[digits] || digits > MAX_NUMBER_DIGITS ? 0 : strtoll(text, NULL, 10);
}

static whorl_status change_one(const numbered_change *change, whorl_gallery *gallery,
                               const char *operand, const arguments *args, output *out,
                               whorl_error *error)
{
    const whorl_status status = change->make(gallery, number_in(operand), args, error);
    if (status == WHORL_ERR_NOT_FOUND || status == WHORL_ERR_CONFLICT) {
        output_skipped(out, operand, error);
        return WHORL_OK;
    }
    TRY(status);
    const char *outcome = change->outcome;
    if (change->review)
        TRY(change->review(gallery, number_in(operand), &outcome, error));
    output_done(out, operand);
    output_row(out, (cell[]){{.integer = number_in(operand)}, {.text = outcome}});
    return WHORL_OK;
}

whorl_status change_each(const numbered_change *change, const arguments *args, output *out,
                         whorl_error *error)
{
    static const column COLUMNS[] = {{.name = "number", .kind = COLUMN_INTEGER},
                                     {.name = "outcome"}};
    for (size_t i = 1; i < args->operand_count; i++)
        if (!number_in(args->operands[i]))
            return fail_usage(error, "'%s' is not the number of a %s, as the list shows it",
                              args->operands[i], change->noun);
    whorl_gallery *gallery;
    TRY(gallery_open_as_actor(args, WHORL_GALLERY_WRITE, &gallery, error));
    output_columns(out, COLUMNS, COUNT_OF(COLUMNS));
    whorl_status status = WHORL_OK;
    for (size_t i = 1; i < args->operand_count && status == WHORL_OK; i++)
        status = change_one(change, gallery, args->operands[i], args, out, error);
    whorl_gallery_close(gallery);
    return status;
}
