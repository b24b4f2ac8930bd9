#include "cli/help.h"
#include "manual/manual.h"

static const char ENVIRONMENT[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B WHORL_TOKEN\nThe bearer token that\n.B whorl serve\naccepts.\n"
    ".TP\n.B WHORL_ACTOR\nThe name in the audit log, unless \\-\\-actor gives one.\n"
    ".TP\n.B WHORL_AUDIT_LOG\nThe default of \\-\\-audit\\-log.\n"
    ".TP\n.B XDG_CACHE_HOME\nWhere compiled OpenCL kernels are kept.\n"
    ".TP\n.B CUDA_VISIBLE_DEVICES\nWhich GPUs there are to use.\n";

static const char SEE_ALSO[] = ".SH SEE ALSO\nThe manual in\n.I share/doc/whorl\n"
                               "under the installation's prefix.\n";

static void write_text(FILE *stream, const char *text)
{
    for (const char *at = text; *at; at++) {
        const bool starts_line = at == text || at[-1] == '\n';
        if (*at == '\\')
            fputs("\\e", stream);
        else if (*at == '\'')
            fputs("\\(aq", stream);
        else if (*at == '-')
            fputs("\\-", stream);
        else
            fprintf(stream, "%s%c", *at == '.' && starts_line ? "\\&" : "", *at);
    }
}

static void write_flags(FILE *stream, const flag *flags, const char *remark)
{
    for (; *flags; flags++) {
        const flag_spec *spec = &flag_specs[*flags];
        fputs(".TP\n\\fB", stream);
        if (spec->alias) {
            write_text(stream, spec->alias);
            fputs(", ", stream);
        }
        write_text(stream, spec->name);
        fputs("\\fR \\fI", stream);
        write_text(stream, spec->placeholder ? spec->placeholder : "");
        fputs("\\fR\n", stream);
        write_text(stream, spec->help);
        if (spec->fallback)
            fprintf(stream, " (default: %s)", spec->fallback);
        fprintf(stream, "%s\n", remark);
    }
}

static void write_examples(FILE *stream, const char *examples)
{
    fputs(".PP\n.EX\n", stream);
    write_text(stream, examples);
    fputs(".EE\n", stream);
}

void write_man_page(FILE *stream)
{
    fprintf(stream, ".TH WHORL 1 \"\" \"Whorl %s\"\n.nh\n.ad l\n", whorl_version());
    fputs(".SH NAME\nwhorl \\- search, compare and enhance fingerprints\n"
          ".SH SYNOPSIS\n.B whorl\n.I COMMAND\n[\\fIOPERAND\\fR...] [\\fIOPTION\\fR...]\n"
          ".SH DESCRIPTION\n",
          stream);
    write_text(stream, HELP_INTRODUCTION);
    write_text(stream, HELP_CONVENTIONS);
    write_examples(stream, HELP_EXAMPLES);

    fputs(".SH COMMANDS\n", stream);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, ".SS whorl %s %s\n%s.\n", (*each)->name, (*each)->operands,
                (*each)->summary);
        write_text(stream, (*each)->description);
        write_flags(stream, (*each)->required, " (required)");
        write_flags(stream, (*each)->optional, "");
        write_examples(stream, (*each)->examples);
    }
    fprintf(stream, "%s%s", ENVIRONMENT, SEE_ALSO);
}
