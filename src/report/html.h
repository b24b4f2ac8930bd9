/* Writing a page of HTML. Whatever does not come from the library itself goes through wh_html_text.
 */
#ifndef WH_REPORT_HTML_H
#define WH_REPORT_HTML_H

#include "base/writer.h"

/* Everything before the title's text: the page's content security policy and its style. */
whorl_status wh_html_begin(wh_writer *out, whorl_error *error);

/* Any bytes as text, for use between tags. */
void wh_html_escaped(wh_writer *out, const char *text);

/* The same, kept from changing the direction of the text around it. */
void wh_html_text(wh_writer *out, const char *text);

void wh_html_base64(wh_writer *out, const void *data, size_t size);

/* 0.031, or 3.1 times a power of ten. */
void wh_html_rate(wh_writer *out, double rate);

/* "2031-05-17 09:30:00 UTC", from a stored time. */
void wh_html_time(wh_writer *out, const char *time);

/* "right index (2)" */
void wh_html_position(wh_writer *out, int position);

/* Starts a row of a table of facts. The next row or the table's end closes it. */
void wh_html_fact(wh_writer *out, const char *label);

#endif
