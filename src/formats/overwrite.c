/* Which existing files an output may replace unasked. */
#include "base/error.h"
#include "formats/text/text.h"
#include "os/folder.h"
#include "os/output_label.h"
#include "whorl/formats.h"

static bool is_plain_text(wh_span file)
{
    char start[WH_PREVIEW_SIZE];
    wh_text_preview(file, start);
    size_t length = 0;
    for (; start[length]; length++)
        if ((uint8_t)start[length] < ' ' && (start[length] < '\t' || start[length] > '\r'))
            return false;
    /* The preview may end in the middle of a character. */
    while (length && (uint8_t)start[length - 1] >= 0x80)
        start[--length] = '\0';
    return length && wh_is_utf8(start);
}

/* Why the file is kept, or NULL. What Whorl cannot read may still be a photograph or a database. */
static const char *reason_to_keep(wh_span file)
{
    whorl_input *input;
    if (whorl_read_bytes(file.data, file.size, NULL, &input, NULL) != WHORL_OK)
        return is_plain_text(file) ? NULL : "is a file";
    bool has_image = false;
    for (size_t i = 0; i < whorl_input_count(input); i++)
        has_image |= whorl_input_print(input, i)->image != NULL;
    whorl_input_free(input);
    return has_image ? "holds an image" : NULL;
}

whorl_status whorl_check_overwrite(const char *path, whorl_error *error)
{
    if (wh_regular_size(path) == 0)
        return WHORL_OK;
    wh_mapping mapping;
    WH_TRY(wh_file_map(path, &mapping, error));
    const wh_span file = {mapping.data, mapping.size};
    const char *reason = wh_is_own_output(path, file) ? NULL : reason_to_keep(file);
    wh_file_unmap(&mapping);
    if (reason)
        return wh_fail(error, WHORL_ERR_CONFLICT,
                       "%s: %s that Whorl is not known to have written, and is not replaced", path,
                       reason);
    return WHORL_OK;
}
