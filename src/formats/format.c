#include "formats/format.h"

#include <stdio.h>
#include <strings.h>

/* Tried in this order, so those without a signature come last. */
static const wh_format *const FORMATS[] = {
    &wh_format_png, &wh_format_jpeg,     &wh_format_tiff, &wh_format_bmp,  &wh_format_pnm,
    &wh_format_wsq, &wh_format_jpeg2000, &wh_format_wht,  &wh_format_json, &wh_format_xyt,
    NULL,
};

typedef struct name_list {
    char text[256];
} name_list;

static bool serves(const wh_format *format, wh_format_use use)
{
    if (use == WH_WRITE_IMAGE)
        return format->write_image || format->write_raster;
    return use == WH_READ || format->write_minutiae != NULL;
}

static name_list names_for(wh_format_use use)
{
    name_list names = {""};
    for (size_t i = 0; FORMATS[i]; i++) {
        const size_t length = strlen(names.text);
        if (serves(FORMATS[i], use))
            snprintf(names.text + length, sizeof names.text - length, "%s%s", length ? ", " : "",
                     FORMATS[i]->name);
    }
    return names;
}

static bool is_called(const wh_format *format, const char *name)
{
    for (size_t i = 0; i < WH_MAX_ALIASES && format->aliases[i]; i++)
        if (strcasecmp(name, format->aliases[i]) == 0)
            return true;
    return strcasecmp(name, format->name) == 0;
}

whorl_status wh_format_of_content(wh_span file, const wh_format **format, whorl_error *error)
{
    if (file.size == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "the file is empty");
    for (size_t i = 0; FORMATS[i]; i++) {
        *format = FORMATS[i];
        if ((*format)->recognises && (*format)->recognises(file))
            return WHORL_OK;
    }
    return wh_fail(error, WHORL_ERR_FORMAT, "not in a format that Whorl reads (%s)",
                   names_for(WH_READ).text);
}

whorl_status wh_format_for(wh_span file, const wh_format *named, const wh_format **format,
                           whorl_error *error)
{
    const bool claimed = wh_format_of_content(file, format, NULL) == WHORL_OK;
    if (!named || file.size == 0 || (named->recognises ? !named->recognises(file) : claimed))
        return claimed ? WHORL_OK : wh_format_of_content(file, format, error);
    *format = named;
    return WHORL_OK;
}

whorl_status wh_format_named(const char *name_or_path, wh_format_use use, const wh_format **format,
                             whorl_error *error)
{
    const char *dot = strrchr(name_or_path, '.');
    for (size_t i = 0; FORMATS[i]; i++) {
        *format = FORMATS[i];
        if (serves(*format, use) && is_called(*format, dot ? dot + 1 : name_or_path))
            return WHORL_OK;
    }
    if (use == WH_READ)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the format to read must be one of: %s",
                       names_for(use).text);
    return wh_fail(error, WHORL_ERR_ARGUMENT, "%s can be written only as one of: %s",
                   use == WH_WRITE_IMAGE ? "an image" : "a template", names_for(use).text);
}

bool whorl_is_image_format(const char *name_or_path)
{
    const wh_format *format;
    return wh_format_named(name_or_path, WH_WRITE_IMAGE, &format, NULL) == WHORL_OK;
}

bool whorl_is_template_format(const char *name_or_path)
{
    const wh_format *format;
    return wh_format_named(name_or_path, WH_WRITE_MINUTIAE, &format, NULL) == WHORL_OK;
}
