#include "casework/examiners.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "base/chars.h"
#include "formats/text/text.h"
#include "gallery/validate.h"

/* The categories run from letters through marks to numbers. A soft hyphen is ignorable. */
static utf8proc_int32_t drop_separator(utf8proc_int32_t character, void *unused)
{
    enum {
        SOFT_HYPHEN = 0xAD
    };
    (void)unused;
    return utf8proc_category(character) <= UTF8PROC_CATEGORY_NO ? character : SOFT_HYPHEN;
}

static void fold_ascii(char *text)
{
    char *end = text;
    for (const char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *end++ = (char)(*at - 'A' + 'a');
        else if ((*at >= 'a' && *at <= 'z') || (*at >= '0' && *at <= '9'))
            *end++ = *at;
    *end = '\0';
}

char *wh_fold_name(const char *name, bool ascii_only)
{
    char *kept = wh_string_copy(name);
    if (!kept)
        return NULL;
    const char *at = name;
    while (*at && (uint8_t)*at <= INT8_MAX)
        at++;
    if (ascii_only || !*at) {
        fold_ascii(kept);
        return kept;
    }
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map_custom((const utf8proc_uint8_t *)kept, 0, &folded,
                        UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                            UTF8PROC_IGNORE,
                        drop_separator, NULL);
    free(kept);
    return (char *)folded;
}

whorl_status wh_same_examiner(const char *first, const char *second, bool *same, whorl_error *error)
{
    const bool ascii_only = !wh_is_utf8(first) || !wh_is_utf8(second);
    char *one = wh_fold_name(first, ascii_only), *other = wh_fold_name(second, ascii_only);
    const whorl_status status = one && other ? WHORL_OK : wh_fail_memory(error);
    *same = status == WHORL_OK && strcmp(one, other) == 0;
    free(one);
    free(other);
    return status;
}

whorl_status wh_check_examiner(const char *name, whorl_error *error)
{
    WH_TRY(wh_check_utf8("the examiner's name", name, error));
    bool empty;
    WH_TRY(wh_same_examiner(name, "", &empty, error));
    return empty ? wh_fail(error, WHORL_ERR_ARGUMENT, "the examiner's name has no letter or digit")
                 : WHORL_OK;
}

whorl_status wh_opinion_of(const whorl_decision *decision, const char *examiner,
                           const whorl_opinion **opinion, whorl_error *error)
{
    *opinion = NULL;
    for (size_t i = 0; i <= decision->verification_count; i++) {
        const whorl_opinion *each = i ? &decision->verifications[i - 1] : &decision->opinion;
        bool same;
        WH_TRY(wh_same_examiner(each->examiner, examiner, &same, error));
        if (same)
            *opinion = each;
    }
    return WHORL_OK;
}

whorl_status wh_check_note(const char *note, whorl_error *error)
{
    WH_TRY(wh_check_utf8("the note", note, error));
    char *one_line = wh_string_copy(note);
    if (!one_line)
        return wh_fail_memory(error);
    for (char *at = one_line; (at = strpbrk(at, "\t\r\n"));)
        *at = ' ';
    const whorl_status status = wh_check_text("the note", one_line, WHORL_MAX_NOTE, error);
    free(one_line);
    return status;
}
