/* What a file format provides. To add one, define its wh_format in a file of its own, declare it
 * below and list it in format.c. */
#ifndef WH_FORMATS_FORMAT_H
#define WH_FORMATS_FORMAT_H

#include <string.h>

#include "base/writer.h"
#include "os/file.h"
#include "whorl/formats.h"

enum {
    WH_MAX_ALIASES = 3
};

typedef struct wh_format {
    const char *name;                    /* also its usual extension */
    const char *aliases[WH_MAX_ALIASES]; /* its other extensions */
    /* NULL for a format that can only be named. Of several that recognise a file, the named one is
     * taken, or else the first. */
    bool (*recognises)(wh_span file);
    /* Adds at least one print to `input`, or fails. */
    whorl_status (*read)(wh_span file, whorl_input *input, whorl_error *error);
    /* Any writer may be NULL. A format that holds only 8-bit grey has `write_image`; one that holds
     * colour has `write_raster` instead, which is given every depth up to `deepest`. */
    whorl_status (*write_image)(const whorl_image *image, wh_writer *out, whorl_error *error);
    whorl_status (*write_minutiae)(const whorl_print *print, wh_writer *out, whorl_error *error);
    /* In place of `write_minutiae`, for a format that holds several prints. */
    whorl_status (*write_views)(const whorl_print *prints, size_t count, wh_writer *out,
                                whorl_error *error);
    /* Likewise, for one that holds their images and a header too. */
    whorl_status (*write_transaction)(const whorl_print *prints, size_t count,
                                      const whorl_write_options *options, wh_writer *out,
                                      whorl_error *error);
    whorl_status (*write_raster)(const whorl_raster *raster, wh_writer *out, whorl_error *error);
    whorl_depth deepest;
    bool embeddable; /* it holds plain images, and may lie inside a record of another format */
    bool converted;  /* it holds plain images, which another program decodes */
} wh_format;

extern const wh_format wh_format_png;
extern const wh_format wh_format_jpeg;
extern const wh_format wh_format_jpeg_lossless;
extern const wh_format wh_format_tiff;
extern const wh_format wh_format_webp;
extern const wh_format wh_format_gif;
extern const wh_format wh_format_heic;
extern const wh_format wh_format_avif;
extern const wh_format wh_format_pdf;
extern const wh_format wh_format_bmp;
extern const wh_format wh_format_pnm;
extern const wh_format wh_format_wsq;
extern const wh_format wh_format_jpeg2000;
extern const wh_format wh_format_fir;
extern const wh_format wh_format_ihead;
extern const wh_format wh_format_raw;
extern const wh_format wh_format_iso_2005;
extern const wh_format wh_format_iso_2011;
extern const wh_format wh_format_iso_compact;
extern const wh_format wh_format_ansi_2004;
extern const wh_format wh_format_ansi_2009;
extern const wh_format wh_format_an2;
extern const wh_format wh_format_cbeff;
extern const wh_format wh_format_wht;
extern const wh_format wh_format_json;
extern const wh_format wh_format_xyt;
extern const wh_format wh_format_xyt_m1;

typedef enum wh_format_use {
    WH_READ,
    WH_WRITE_IMAGE,
    WH_WRITE_MINUTIAE,
} wh_format_use;

/* The first that does, or NULL. */
const wh_format *wh_format_recognising(wh_span file);

/* `named`, which may be NULL, is the format that the caller gave; see whorl_read_options. */
whorl_status wh_format_for(wh_span file, const wh_format *named, const wh_format **format,
                           whorl_error *error);

/* Whether any format has this name or alias, in either case. */
bool wh_is_format_name(const char *name);

/* By a format's name or a path's extension, in either case. */
whorl_status wh_format_named(const char *name_or_path, wh_format_use use, const wh_format **format,
                             whorl_error *error);

/* For a string literal, which may hold zero bytes. */
#define WH_STARTS_WITH(file, magic)                                                                \
    ((file).size >= sizeof(magic) - 1 && memcmp((file).data, magic, sizeof(magic) - 1) == 0)

#endif
