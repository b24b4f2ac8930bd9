#include "cli/parse.h"

#include <stdio.h>
#include <string.h>

#include "os/program/process.h"

static flag find_flag(const char *name)
{
    for (flag which = FLAG_NONE + 1; which < FLAG_END; which++) {
        const flag_spec *spec = &flag_specs[which];
        if (strcmp(name, spec->name) == 0 || (spec->alias && strcmp(name, spec->alias) == 0))
            return which;
    }
    return FLAG_NONE;
}

static whorl_status fail_unknown_flag(const invocation *call, whorl_error *error)
{
    suggestion best = {.typed = call->unknown_flag};
    for (flag which = FLAG_NONE + 1; which < FLAG_END; which++)
        if (!call->chosen || command_accepts(call->chosen, which))
            suggestion_offer(&best, flag_specs[which].name, strlen(flag_specs[which].name));
    return fail_usage(error, "unknown option '%s'%s", best.typed, best.hint);
}

/* Takes "--name", "--name=value" or "--name value" from words[*next] on. */
static whorl_status take_flag(char **words, int count, int *next, invocation *call,
                              whorl_error *error)
{
    const char *word = words[(*next)++];
    const char *equals = strchr(word, '=');
    char name[sizeof call->unknown_flag];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const flag which = find_flag(name);
    if (which == FLAG_NONE) {
        if (!call->unknown_flag[0])
            memcpy(call->unknown_flag, name, sizeof name);
        return WHORL_OK;
    }

    const flag_spec *spec = &flag_specs[which];
    const char *value = equals ? equals + 1 : NULL;
    if (!value && spec->kind != VALUE_SWITCH && *next < count &&
        strncmp(words[*next], "--", 2) != 0)
        value = words[(*next)++];
    call->args.given[which] = true;
    return flag_store(spec, value, &call->args, error);
}

/* Reads on after a mistake, so that the command and its --format are known when reporting it. */
static whorl_status take_words(char **words, int count, invocation *call, whorl_error *error)
{
    arguments *args = &call->args;
    whorl_status status = WHORL_OK;
    bool flags_ended = false;
    args->operands = (const char *const *)words;
    for (int next = 0; next < count;) {
        const char *word = words[next];
        if (flags_ended || word[0] != '-' || word[1] == '\0') {
            words[args->operand_count++] = words[next++];
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
            next++;
        } else if (status == WHORL_OK) {
            status = take_flag(words, count, &next, call, error);
        } else {
            take_flag(words, count, &next, call, &(whorl_error){0});
        }
    }
    return status;
}

static const char *shift_operand(arguments *args)
{
    args->operand_count--;
    return *args->operands++;
}

static whorl_status find_subcommand(invocation *call, whorl_error *error)
{
    suggestion best = {.typed = shift_operand(&call->args)};
    for (const command *const *each = commands; *each; each++) {
        const char *word = command_within(*each, call->group);
        if (word && strcmp(word, best.typed) == 0) {
            call->chosen = *each;
            return WHORL_OK;
        }
        if (word)
            suggestion_offer(&best, word, strlen(word));
    }
    return fail_usage(error, "unknown command '%s %s'%s", call->group, best.typed, best.hint);
}

static whorl_status find_command(invocation *call, whorl_error *error)
{
    arguments *args = &call->args;
    if (args->operand_count > 0 && strcmp(args->operands[0], "help") == 0) {
        args->help = true;
        shift_operand(args);
    }
    if (args->operand_count == 0)
        return WHORL_OK;

    suggestion best = {.typed = shift_operand(args)};
    for (const command *const *each = commands; *each; each++) {
        if (command_within(*each, best.typed)) {
            call->group = best.typed;
            return args->operand_count > 0 ? find_subcommand(call, error) : WHORL_OK;
        }
        if (strcmp((*each)->name, best.typed) == 0) {
            call->chosen = *each;
            return WHORL_OK;
        }
        suggestion_offer(&best, (*each)->name, strcspn((*each)->name, " "));
    }
    return fail_usage(error, "unknown command '%s'%s", best.typed, best.hint);
}

static bool takes_many_paths(const command *chosen)
{
    const char *operands = chosen->operands;
    return strstr(operands, "PATH...") || strstr(operands, "FILE...") || strstr(operands, "IN...");
}

static whorl_status check_operands(const command *chosen, const arguments *args, whorl_error *error)
{
    const bool all_left_out = args->operand_count == 0 && chosen->operands[0] == '[';
    size_t named = 0;
    for (const char *word = chosen->operands; *word; named++) {
        const size_t length = strcspn(word, " ");
        if (named >= args->operand_count && word[0] != '[' && !all_left_out)
            return fail_usage(error, "%s needs %s", chosen->name, chosen->operands);
        word += length + (word[length] == ' ');
    }
    if (args->operand_count > named && !strstr(chosen->operands, "..."))
        return fail_usage(error, "%s takes %s; '%s' is one too many", chosen->name,
                          named ? chosen->operands : "only options", args->operands[named]);
    return WHORL_OK;
}

static whorl_status complete_flags(const command *chosen, arguments *args, whorl_error *error)
{
    for (flag which = FLAG_NONE + 1; which < FLAG_END; which++) {
        const flag_spec *spec = &flag_specs[which];
        if (args->given[which] && !command_accepts(chosen, which))
            return fail_usage(error, "%s does not apply to %s", spec->name, chosen->name);
        if (!args->given[which] && spec->fallback)
            TRY(flag_store(spec, spec->fallback, args, error));
    }
    TRY(check_id_flags(args, error));
    for (const flag *which = chosen->required; *which; which++)
        if (!args->given[*which])
            return fail_usage(error, "%s needs %s %s", chosen->name, flag_specs[*which].name,
                              flag_specs[*which].placeholder);
    return WHORL_OK;
}

static const char *flag_name(flag which)
{
    return flag_specs[which].name;
}

whorl_status parse_command_line(char **words, int count, invocation *call, whorl_error *error)
{
    *call = (invocation){.args.name_of = flag_name};
    arguments *args = &call->args;
    const whorl_status taken = take_words(words, count, call, error);
    const whorl_status found = find_command(call, taken == WHORL_OK ? error : &(whorl_error){0});
    if (call->unknown_flag[0])
        return fail_unknown_flag(call, error);
    TRY(taken);
    TRY(found);
    if (args->help || args->version)
        return WHORL_OK;
    if (!call->chosen)
        return fail_usage(error, "a command is needed");
    if (takes_many_paths(call->chosen) &&
        !wh_expand_wildcards(&args->operands, &args->operand_count))
        return fail_memory(error);
    TRY(check_operands(call->chosen, args, error));
    return complete_flags(call->chosen, args, error);
}
