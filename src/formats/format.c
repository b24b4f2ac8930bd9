#include "formats/format.h"

#include <stdio.h>
#include <string.h>

#include "base/chars.h"
#include "formats/unread.h"

/* Tried in this order, so those without a signature come last. */
static const wh_format *const FORMATS[] = {
    &wh_format_png,       &wh_format_jpeg,          &wh_format_tiff,
    &wh_format_bmp,       &wh_format_pnm,           &wh_format_wsq,
    &wh_format_jpeg2000,  &wh_format_jpeg_lossless,
#ifdef WHORL_HAS_WEBP
    &wh_format_webp,
#endif
#ifdef WHORL_HAS_GIF
    &wh_format_gif,
#endif
    &wh_format_heic,      &wh_format_avif,          &wh_format_pdf,
    &wh_format_fir,       &wh_format_ihead,         &wh_format_raw,
    &wh_format_iso_2005,  &wh_format_iso_2011,      &wh_format_ansi_2004,
    &wh_format_ansi_2009, &wh_format_an2,           &wh_format_wht,
    &wh_format_cbeff,     &wh_format_json,          &wh_format_xyt,
    &wh_format_xyt_m1,    &wh_format_iso_compact,   NULL,
};

typedef struct name_list {
    char text[256];
} name_list;

static bool serves(const wh_format *format, wh_format_use use)
{
    if (use == WH_WRITE_IMAGE)
        return format->write_image || format->write_raster;
    return use == WH_READ || format->write_minutiae || format->write_views ||
           format->write_transaction;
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
        if (wh_same_caseless(name, format->aliases[i]))
            return true;
    return wh_same_caseless(name, format->name);
}

bool wh_is_format_name(const char *name)
{
    for (size_t i = 0; FORMATS[i]; i++)
        if (is_called(FORMATS[i], name))
            return true;
    return false;
}

const wh_format *wh_format_recognising(wh_span file)
{
    for (size_t i = 0; FORMATS[i]; i++)
        if (FORMATS[i]->recognises && FORMATS[i]->recognises(file))
            return FORMATS[i];
    return NULL;
}

whorl_status wh_format_for(wh_span file, const wh_format *named, const wh_format **format,
                           whorl_error *error)
{
    if (file.size == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "the file is empty");
    *format = wh_format_recognising(file);
    if (*format == &wh_format_xyt && wh_is_hexadecimal_dump(file))
        *format = NULL;
    if (named && (named->recognises ? named->recognises(file) : !*format))
        *format = named;
    if (*format)
        return WHORL_OK;
    wh_describe_unread(file, names_for(WH_READ).text, error);
    return WHORL_ERR_FORMAT;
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

bool whorl_is_transaction_format(const char *name_or_path)
{
    const wh_format *format;
    return wh_format_named(name_or_path, WH_WRITE_MINUTIAE, &format, NULL) == WHORL_OK &&
           format->write_transaction;
}

bool whorl_format_holds_several(const char *name_or_path)
{
    const wh_format *format;
    return wh_format_named(name_or_path, WH_WRITE_MINUTIAE, &format, NULL) == WHORL_OK &&
           !format->write_minutiae;
}
