#include "cli/commands/liveness/liveness_people.h"

#include <stdlib.h>

#include "base/chars.h"
#include "common/console.h"
#include "common/paths.h"
#include "os/folder.h"

static const struct {
    const char *name, *meaning, *complaint;
} RULES[] = {
    [PERSON_FROM_PREFIX] = {"prefix", "its name, up to the first '_' (or else '-' or space)",
                            "its name has no prefix"},
    [PERSON_FROM_FOLDER] = {"folder", "the sub-folder that it lies in", "it lies in no sub-folder"},
    [PERSON_FROM_MANIFEST] = {"manifest", "its row of the manifest", "the manifest does not say"},
};

static person_rule choose_rule(const clip_list *clips, const arguments *args)
{
    if (args->manifest)
        return PERSON_FROM_MANIFEST;
    if (args->given[FLAG_PERSON_FROM])
        return args->person_from;
    size_t nested = 0;
    for (size_t i = 0; i < clips->count; i++)
        nested += strchr(clips->items[i].relative, '/') != NULL;
    return 2 * nested > clips->count ? PERSON_FROM_FOLDER : PERSON_FROM_PREFIX;
}

/* Makes `people` a map from each file's identity to its person. */
static whorl_status index_cast(const whorl_cast *cast, json_t *people, whorl_error *error)
{
    const whorl_role *role;
    for (size_t i = 0; (role = whorl_cast_role(cast, i)); i++) {
        const file_identity file = identify_file(role->path);
        const char *earlier = json_string_value(json_object_get(people, file.text));
        if (earlier && strcmp(earlier, role->person) != 0)
            return fail(error, WHORL_ERR_CONFLICT, "gives %s to both '%s' and '%s'", role->path,
                        earlier, role->person);
        if (file.text[0] &&
            json_object_set_new(people, file.text, json_string_nocheck(role->person)) != 0)
            return fail_memory(error);
    }
    return WHORL_OK;
}

static whorl_status read_manifest(const arguments *args, json_t *people, whorl_error *error)
{
    whorl_cast *cast;
    TRY(whorl_cast_read_as(args->manifest, args->encoding, &cast, error));
    const whorl_status status = index_cast(cast, people, error);
    whorl_cast_free(cast);
    return prefix_error(error, status, args->manifest);
}

/* The length of the person's name, which starts at `*start`; 0 if there is none. */
static size_t find_person(const clip *each, person_rule rule, const arguments *args,
                          const json_t *people, const char **start)
{
    if (rule == PERSON_FROM_MANIFEST) {
        const json_t *person = json_object_get(people, identify_file(each->path).text);
        *start = json_string_value(person);
        return json_string_length(person);
    }

    if (rule == PERSON_FROM_FOLDER) {
        *start = each->relative;
        return strchr(*start, '/') ? strcspn(*start, "/") : 0;
    }
    *start = wh_file_name(each->relative);
    const size_t length = strcspn(*start, strchr(*start, '_') ? "_" : "- ");
    /* Unless the user says so, ann1 and ann2 are not taken for two people. */
    return (*start)[length] || args->given[FLAG_PERSON_FROM] ? length : 0;
}

static whorl_status name_people(clip_list *clips, person_rule rule, const arguments *args,
                                const json_t *people, output *out, whorl_error *error)
{
    whorl_status status = WHORL_OK;
    size_t kept = 0;
    for (size_t i = 0; i < clips->count; i++) {
        clip each = clips->items[i];
        const char *start;
        const size_t length = find_person(&each, rule, args, people, &start);
        if (length == 0) {
            whorl_error cause;
            describe(&cause, WHORL_ERR_NOT_FOUND, "%s: cannot tell who this is: %s", each.path,
                     RULES[rule].complaint);
            output_skipped(out, each.path, &cause);
            clip_release(&each);
            continue;
        }
        each.person = wh_string_copy_start(start, length);
        status = each.person ? status : fail_memory(error);
        clips->items[kept++] = each;
    }
    clips->count = kept;
    return status;
}

whorl_status people_assign(clip_list *clips, const arguments *args, output *out, const char **rule,
                           whorl_error *error)
{
    if (args->manifest && args->given[FLAG_PERSON_FROM])
        return fail_usage(error, "--manifest and --person-from both name the people; give one");
    const person_rule chosen = choose_rule(clips, args);
    *rule = RULES[chosen].name;
    console_say("a clip's person is taken from %s", RULES[chosen].meaning);
    json_t *people = json_object();
    whorl_status status = args->manifest ? read_manifest(args, people, error) : WHORL_OK;
    if (status == WHORL_OK)
        status = name_people(clips, chosen, args, people, out, error);
    json_decref(people);
    return status;
}
