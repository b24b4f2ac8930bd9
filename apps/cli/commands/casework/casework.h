/* What the commands on latents and hits share. */
#ifndef CLI_CASEWORK_H
#define CLI_CASEWORK_H

#include "cli/commands/command.h"
#include "cli/input/exhibit.h"

/* How a run of searches is made; see run_options. */
#define RUN_FLAGS FLAG_FPIR, FLAG_DEVICE, FLAG_THREADS

/* Call it before anything is stored. */
whorl_status check_run_flags(const arguments *args, whorl_error *error);
whorl_run_options run_options(const arguments *args, whorl_progress progress);

/* A mark to keep, but for its name and its place in the file. It borrows from all of these. The
 * flags must have passed check_latent_flags. */
whorl_status check_latent_flags(const arguments *args, whorl_error *error);
whorl_latent latent_as_examined(const exhibit *examined, const whorl_template *features,
                                const char *path, const whorl_bytes *content,
                                const arguments *args);

/* Searches the unsolved latents against the prints that they have not met, unless --no-search is
 * given, and says on standard error how many hits wait. */
whorl_status search_unsolved(whorl_gallery *gallery, const arguments *args, whorl_progress progress,
                             output *out, whorl_error *error);
json_t *latent_run_to_json(const whorl_latent_run *run);

/* NULL for a latent that is neither in dispute nor solved as anyone's. */
const char *latent_standing(const whorl_stored_latent *latent);

typedef struct numbered_change {
    const char *noun, *outcome; /* "latent", "solved" */
    whorl_status (*make)(whorl_gallery *gallery, int64_t number, const arguments *args,
                         whorl_error *error);
    /* If set, it may give the outcome another name. */
    whorl_status (*review)(whorl_gallery *gallery, int64_t number, const char **outcome,
                           whorl_error *error);
} numbered_change;

/* Makes the change to each number after GALLERY, with a row for each. Those refused are skipped. */
whorl_status change_each(const numbered_change *change, const arguments *args, output *out,
                         whorl_error *error);

#endif
