/* What the commands that change or look after a gallery have in common. */
#ifndef CLI_UPKEEP_H
#define CLI_UPKEEP_H

#include "cli/commands/command.h"

/* Options under which each fault is said and counts as a skipped input. */
whorl_upkeep_options upkeep_options(const arguments *args, output *out, const char *label);

void show_upkeep_totals(output *out, const whorl_upkeep_totals *totals);

/* Runs a backup or an export, of the first operand into the second. */
typedef whorl_status gallery_copier(whorl_gallery *gallery, const char *folder,
                                    const whorl_upkeep_options *options,
                                    whorl_upkeep_totals *totals, whorl_error *error);
whorl_status copy_gallery(gallery_copier *copy, const arguments *args, output *out,
                          whorl_error *error);

/* So that the next search is quick. The prints are safe whether or not it works. */
void refresh_index(const char *path, int threads);

#endif
