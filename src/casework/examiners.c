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

static whorl_status fold_name(const char *name, char **key, whorl_error *error)
{
    *key = NULL;
    char *unicode = malloc(wh_utf8_room(name));
    if (!unicode)
        return wh_fail_memory(error);
    wh_text_to_utf8(name, unicode);
    utf8proc_uint8_t *folded = NULL;
    const utf8proc_ssize_t length =
        utf8proc_map_custom((const utf8proc_uint8_t *)unicode, 0, &folded,
                            UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                UTF8PROC_CASEFOLD | UTF8PROC_IGNORE,
                            drop_separator, NULL);
    free(unicode);
    if (length > 0) {
        *key = (char *)folded;
        return WHORL_OK;
    }
    free(folded);
    return length < 0
               ? wh_fail_memory(error)
               : wh_fail(error, WHORL_ERR_ARGUMENT, "the examiner's name has no letter or digit");
}

whorl_status wh_same_examiner(const char *first, const char *second, bool *same, whorl_error *error)
{
    char *one, *other;
    WH_TRY(fold_name(first, &one, error));
    const whorl_status status = fold_name(second, &other, error);
    *same = status == WHORL_OK && strcmp(one, other) == 0;
    free(one);
    free(other);
    return status;
}

whorl_status wh_check_examiner(const char *name, whorl_error *error)
{
    char *folded;
    const whorl_status status = fold_name(name, &folded, error);
    free(folded);
    return status;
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
    if (!wh_is_utf8(note))
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the note is not UTF-8");
    char *one_line = wh_string_copy(note);
    if (!one_line)
        return wh_fail_memory(error);
    for (char *at = one_line; (at = strpbrk(at, "\t\r\n"));)
        *at = ' ';
    const whorl_status status = wh_check_text("the note", one_line, WHORL_MAX_NOTE, error);
    free(one_line);
    return status;
}
