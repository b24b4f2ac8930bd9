#include "server/routes/fields.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/chars.h"
#include "common/strbuf.h"

typedef struct flag_field {
    char name[32];
} flag_field;

/* --no-search is the field no_search. */
static flag_field field_of(flag which)
{
    flag_field named;
    snprintf(named.name, sizeof named.name, "%s", flag_specs[which].name + strlen("--"));
    for (char *dash; (dash = strchr(named.name, '-'));)
        *dash = '_';
    return named;
}

static flag find_flag(const route *chosen, const char *name)
{
    const char *singular = strcmp(name, "positions") == 0 ? "position" : name;
    const flag *which = chosen->flags;
    while (*which && strcmp(field_of(*which).name, singular) != 0)
        which++;
    return *which;
}

static bool is_among(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static whorl_status fail_unknown(const route *chosen, const char *name, whorl_error *error)
{
    strbuf known = {""};
    for (const char *const *each = chosen->files; *each; each++)
        strbuf_add(&known, ", ", "%s", *each);
    for (const char *const *each = chosen->texts; *each; each++)
        strbuf_add(&known, ", ", "%s", *each);
    for (const flag *which = chosen->flags; *which; which++)
        strbuf_add(&known, ", ", "%s", field_of(*which).name);
    return fail_usage(error, "unknown field '%.64s'; this route takes: %s", name,
                      known.text[0] ? known.text : "none");
}

whorl_status field_switch(const char *name, const char *text, bool *value, whorl_error *error)
{
    *value = strcmp(text, "true") == 0 || strcmp(text, "1") == 0;
    if (!*value && strcmp(text, "false") != 0 && strcmp(text, "0") != 0)
        return fail_usage(error, "%s takes true or false, not '%.64s'", name, text);
    return WHORL_OK;
}

static whorl_status store_flag(flag which, const field *given, arguments *args, whorl_error *error)
{
    const char *text = (const char *)given->content.data;
    flag_spec spec = flag_specs[which];
    spec.name = given->name;
    if (spec.kind == VALUE_SWITCH) {
        bool set;
        TRY(field_switch(spec.name, text, &set, error));
        if (!set)
            return WHORL_OK;
        text = NULL;
    } else if (!*text) {
        return WHORL_OK;
    }
    args->given[which] = true;
    return flag_store(&spec, text, args, error);
}

static whorl_status follow_field(const form *given, field *each, const route *chosen,
                                 arguments *args, whorl_error *error)
{
    const bool is_file = is_among(chosen->files, each->name);
    const flag which = find_flag(chosen, each->name);
    if (!is_file && !which && !is_among(chosen->texts, each->name))
        return fail_unknown(chosen, each->name, error);
    const bool may_repeat = is_file ? chosen->many_files
                                    : flag_specs[which].kind == VALUE_INT_LIST ||
                                          flag_specs[which].kind == VALUE_TEXT_LIST;
    if (!may_repeat && form_find(given, each->name) != each)
        return fail_usage(error, "the field '%s' is given twice", each->name);
    if (is_file) {
        each->file_name = each->file_name ? each->file_name : wh_string_copy(each->name);
        return each->file_name ? WHORL_OK : fail_memory(error);
    }
    if (strlen((const char *)each->content.data) != each->content.size)
        return fail_usage(error, "the field '%s' must be text, in UTF-8", each->name);
    return which ? store_flag(which, each, args, error) : WHORL_OK;
}

whorl_status fields_follow(form *given, const route *chosen, arguments *args, whorl_error *error)
{
    for (size_t i = 0; i < given->count; i++)
        TRY(follow_field(given, &given->fields[i], chosen, args, error));
    for (const flag *which = chosen->flags; *which; which++)
        if (!args->given[*which] && flag_specs[*which].fallback)
            TRY(flag_store(&flag_specs[*which], flag_specs[*which].fallback, args, error));
    return WHORL_OK;
}
