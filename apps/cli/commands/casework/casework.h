/* What the commands on cases, latents and hits share. */
#ifndef CLI_CASEWORK_H
#define CLI_CASEWORK_H

#include "cli/commands/command.h"

/* Searches the unsolved latents against the prints that they have not met, unless --no-search is
 * given, and says on standard error how many hits wait. */
whorl_status search_unsolved(whorl_gallery *gallery, const arguments *args, whorl_progress progress,
                             output *out, whorl_error *error);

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

/* Opens GALLERY as the actor for `work`. */
typedef whorl_status gallery_work(whorl_gallery *gallery, const arguments *args, output *out,
                                  whorl_error *error);
whorl_status with_gallery(gallery_work *work, whorl_gallery_mode mode, const arguments *args,
                          output *out, whorl_error *error);

/* The same for an examiner's work on the `noun` that the operand after GALLERY numbers. The gallery
 * withholds what a blind review needs, as it does in the server. */
typedef whorl_status numbered_work(whorl_gallery *gallery, int64_t number, const arguments *args,
                                   output *out, whorl_error *error);
whorl_status as_examiner(numbered_work *work, const char *noun, whorl_gallery_mode mode,
                         const arguments *args, output *out, whorl_error *error);

/* The result of `mark show`. */
numbered_work show_mark;

/* If `status` is WHORL_OK, parses and frees what the library gave. The caller lets go of `*view`.
 */
whorl_status parse_view(whorl_status status, whorl_bytes *json, json_t **view, whorl_error *error);

/* A row for each object, of the members that the columns name. */
void output_members(output *out, const column *columns, size_t count, const json_t *objects);

/* One object's members likewise, as the result. JSON gets all of them in "details", which takes
 * over the object. */
void output_view(output *out, const column *columns, size_t count, json_t *view);

typedef struct paged_list {
    whorl_status (*read)(whorl_gallery *gallery, const whorl_case_filter *filter, whorl_bytes *json,
                         whorl_error *error);
    const char *member; /* of a page, that holds its rows */
    const column *columns;
    size_t column_count;
} paged_list;

/* Every row that --find, --owner, --state, --since and --until let through. */
whorl_status output_pages(whorl_gallery *gallery, const paged_list *list, const arguments *args,
                          output *out, whorl_error *error);

/* An operand that is the number of a `noun`, such as "mark". */
whorl_status read_number(const char *operand, const char *noun, int64_t *number,
                         whorl_error *error);

#endif
