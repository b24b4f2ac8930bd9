#include "report/html.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/text/text.h"
#include "gallery/sources.h"
#include "os/embedded.h"
#include "template/position.h"
#include "whorl/report.h"

extern const wh_embedded_file wh_report_style_file[];

enum {
    BASE64_GROUPS = 1024 /* of three bytes, encoded at a time */
};

static const double LEAST_PLAIN_RATE = 0.001;

whorl_status whorl_report_style_source(whorl_style_source *source, whorl_error *error)
{
    wh_digest digest;
    WH_TRY(wh_digest_of(wh_report_style_file->data, wh_report_style_file->size, &digest, error));
    unsigned char encoded[(WH_DIGEST_SIZE + 2) / 3 * 4 + 1];
    EVP_EncodeBlock(encoded, digest.bytes, WH_DIGEST_SIZE);
    snprintf(source->text, sizeof source->text, "'sha256-%s'", encoded);
    return WHORL_OK;
}

whorl_status wh_html_begin(wh_writer *out, whorl_error *error)
{
    whorl_style_source style;
    WH_TRY(whorl_report_style_source(&style, error));
    wh_write_text(out,
                  "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
                  "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none';"
                  " img-src data:; style-src %s; base-uri 'none'; form-action 'none'\">\n"
                  "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                  "<link rel='icon' href='data:,'>\n<style>%s</style>\n<title>",
                  style.text, (const char *)wh_report_style_file->data);
    return WHORL_OK;
}

void wh_html_escaped(wh_writer *out, const char *text)
{
    whorl_bytes valid;
    out->failed |= whorl_text_escape(text, false, &valid, NULL) != WHORL_OK;
    for (const char *at = (const char *)valid.data; at && *at; at++) {
        if (strchr("&<>\"'", *at))
            wh_write_text(out, "&#%d;", *at);
        else if ((uint8_t)*at < ' ' && !strchr("\t\r\n", *at))
            wh_write_text(out, "\uFFFD");
        else
            wh_write_bytes(out, at, 1);
    }
    whorl_bytes_free(&valid);
}

void wh_html_text(wh_writer *out, const char *text)
{
    wh_write_text(out, "<bdi>");
    wh_html_escaped(out, text);
    wh_write_text(out, "</bdi>");
}

void wh_html_base64(wh_writer *out, const void *data, size_t size)
{
    const size_t step = (size_t)3 * BASE64_GROUPS;
    unsigned char encoded[4 * BASE64_GROUPS + 1];
    for (size_t done = 0; done < size; done += step) {
        const int length = EVP_EncodeBlock(encoded, (const uint8_t *)data + done,
                                           (int)wh_min_size(size - done, step));
        wh_write_bytes(out, encoded, (size_t)length);
    }
}

void wh_html_rate(wh_writer *out, double rate)
{
    char text[32];
    snprintf(text, sizeof text, "%.1e", rate);
    const char *exponent = strstr(text, "e-");
    if (rate >= LEAST_PLAIN_RATE || !exponent)
        wh_write_text(out, "%.2g", rate);
    else
        wh_write_text(out, "%.3s&nbsp;×&nbsp;10<sup>−%ld</sup>", text,
                      strtol(exponent + 2, NULL, 10));
}

void wh_html_time(wh_writer *out, const char *time)
{
    char text[sizeof "2031-05-17 09:30:00"];
    snprintf(text, sizeof text, "%s", time);
    char *separator = strchr(text, 'T');
    if (separator)
        *separator = ' ';
    wh_write_text(out, "<time>");
    wh_html_escaped(out, text);
    wh_write_text(out, " UTC</time>");
}

void wh_html_position(wh_writer *out, int position)
{
    const char *name = wh_position_name(position);
    if (position == WHORL_POSITION_UNKNOWN)
        wh_write_text(out, "%s", name);
    else
        wh_write_text(out, "%s (%d)", name ? name : "other", position);
}

void wh_html_fact(wh_writer *out, const char *label)
{
    wh_write_text(out, "\n<tr><th>%s<td>", label);
}
