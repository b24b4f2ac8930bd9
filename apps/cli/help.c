#include "cli/help.h"

enum {
    NAME_COLUMN = 21,
    HELP_COLUMN = 27,
};

const char HELP_INTRODUCTION[] = "Whorl finds whose finger left a print, and shows the evidence.\n";

const char HELP_EXAMPLES[] = "whorl enroll city.whorl prints/\n"
                             "whorl search city.whorl mark.png --latent --picture best.png\n"
                             "whorl verify first.png second.png\n";

const char HELP_CONVENTIONS[] =
    "A PATH is a file, or a folder read recursively in name order.\n"
    "Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some inputs skipped,\n"
    "4 a face is not judged live, or 'intake' found a duplicate.\n";

static void show_indented(FILE *stream, const char *lines)
{
    for (const char *at = lines; *at; at++)
        fprintf(stream, "%s%c", at == lines || at[-1] == '\n' ? "  " : "", *at);
}

void help_overview(FILE *stream, const char *group)
{
    if (group)
        fprintf(stream, "Usage: whorl %s COMMAND ...\n", group);
    else
        fprintf(stream, "%s\nUsage: whorl COMMAND ...\n       whorl --version\n",
                HELP_INTRODUCTION);
    fputs("\nCommands:\n", stream);
    for (const command *const *each = commands; *each; each++)
        if (!group || command_within(*each, group))
            fprintf(stream, "  %-*s%s\n", NAME_COLUMN, (*each)->name, (*each)->summary);
    if (!group) {
        fputs("\nExamples:\n", stream);
        show_indented(stream, HELP_EXAMPLES);
        fprintf(stream, "\n%s", HELP_CONVENTIONS);
    }
    fputs("\nAdd --help to a command for its options.\n", stream);
}

void help_usage(FILE *stream, const command *chosen)
{
    fprintf(stream, "Usage: whorl %s%s%s", chosen->name, *chosen->operands ? " " : "",
            chosen->operands);
    for (const flag *which = chosen->required; *which; which++) {
        const flag_spec *spec = &flag_specs[*which];
        fprintf(stream, " %s %s", spec->alias ? spec->alias : spec->name, spec->placeholder);
    }
    fputs(chosen->optional[0] ? " [OPTION...]\n" : "\n", stream);
}

static void show_flags(FILE *stream, const flag *flags)
{
    for (; *flags; flags++) {
        const flag_spec *spec = &flag_specs[*flags];
        int used =
            fprintf(stream, "  %s%s%s %s", spec->alias ? spec->alias : "", spec->alias ? ", " : "",
                    spec->name, spec->placeholder ? spec->placeholder : "");
        if (used >= HELP_COLUMN) {
            fputc('\n', stream);
            used = 0;
        }
        fprintf(stream, "%*s%s", HELP_COLUMN - used, "", spec->help);
        if (spec->fallback)
            fprintf(stream, " (default: %s)", spec->fallback);
        fputc('\n', stream);
    }
}

void help_command(FILE *stream, const command *chosen)
{
    help_usage(stream, chosen);
    fprintf(stream, "\n%s\nOptions:\n", chosen->description);
    show_flags(stream, chosen->required);
    show_flags(stream, chosen->optional);
    show_flags(stream, (const flag[]){FLAG_HELP, FLAG_NONE});
    fputs("\nExamples:\n", stream);
    show_indented(stream, chosen->examples);
}
