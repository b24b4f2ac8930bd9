/* The help pages, made from the tables of commands and flags. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/commands/command.h"

/* Lines that the man page shares. */
extern const char HELP_INTRODUCTION[], HELP_EXAMPLES[], HELP_CONVENTIONS[];

/* The commands of `group`, or all of them if it is NULL. */
void help_overview(FILE *stream, const char *group);

void help_command(FILE *stream, const command *chosen);
void help_usage(FILE *stream, const command *chosen);

#endif
