#include "cli/commands/command.h"
#include "manual/manual.h"

static const char COMPLETE[] =
    "\n_whorl() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local name offers=\n"
    "    [[ $word == = ]] && word=\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    if ((COMP_CWORD == 1)); then\n"
    "        offers=\"${!_whorl_flags[*]} --help --version\"\n"
    "        offers=$(for name in $offers; do echo \"${name%%/*}\"; done | sort -u)\n"
    "    elif [[ $before == -* && ${_whorl_choices[$before]-} ]]; then\n"
    "        offers=${_whorl_choices[$before]}\n"
    "    else\n"
    "        for name in \"${!_whorl_flags[@]}\"; do\n"
    "            case $name in\n"
    "            \"${COMP_WORDS[1]}\" | \"${COMP_WORDS[1]}/${COMP_WORDS[2]}\")\n"
    "                [[ $word == -* ]] && offers=${_whorl_flags[$name]} ;;&\n"
    "            \"${COMP_WORDS[1]}\"/*) ((COMP_CWORD == 2)) && offers+=\" ${name#*/}\" ;;\n"
    "            esac\n"
    "        done\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$word\")\n"
    "}\n"
    "complete -o default -F _whorl whorl\n";

static void write_replacing(FILE *stream, const char *text, char from, char to)
{
    for (; *text; text++)
        fputc(*text == from ? to : *text, stream);
}

static void write_names(FILE *stream, const flag *flags)
{
    for (; *flags; flags++)
        fprintf(stream, "%s ", flag_specs[*flags].name);
}

void write_completion(FILE *stream)
{
    fputs("# Bash completion for whorl.\ndeclare -gA _whorl_flags=(\n", stream);
    for (const command *const *each = commands; *each; each++) {
        fputs("    [", stream);
        write_replacing(stream, (*each)->name, ' ', '/');
        fputs("]='", stream);
        write_names(stream, (*each)->required);
        write_names(stream, (*each)->optional);
        fputs("--help'\n", stream);
    }
    fputs(")\ndeclare -gA _whorl_choices=(\n", stream);
    for (const flag_spec *spec = flag_specs; spec < flag_specs + FLAG_END; spec++) {
        if (spec->kind != VALUE_CHOICE)
            continue;
        fprintf(stream, "    [%s]='", spec->name);
        write_replacing(stream, spec->placeholder, '|', ' ');
        fputs("'\n", stream);
    }
    fprintf(stream, ")\n%s", COMPLETE);
}
