/* An XML document as a tree of elements. Prefixes and attributes are dropped. A document type is
 * refused, so there are no entities and nothing outside the file is read. */
#ifndef WH_FORMATS_TEXT_XML_H
#define WH_FORMATS_TEXT_XML_H

#include "base/writer.h"
#include "os/file.h"

typedef struct wh_xml_element {
    const char *name;
    const char *text;   /* without the blanks round it */
    size_t descendants; /* they follow it, in the document's order */
} wh_xml_element;

typedef struct wh_xml {
    const wh_xml_element *root;
    wh_writer elements, strings;
} wh_xml;

/* Looks only at the start of the file. */
bool wh_xml_root_is(wh_span file, const char *names);

/* Free it after a failure too. */
whorl_status wh_xml_parse(wh_span file, wh_xml *document, whorl_error *error);
void wh_xml_free(wh_xml *document);

/* `names` are set apart by '|', and one that starts with '*' stands for any with that ending. */
bool wh_xml_is(const wh_xml_element *element, const char *names);

/* The first such child, the next after another, and the first at any depth. NULL if there is none,
 * or no parent. */
const wh_xml_element *wh_xml_child(const wh_xml_element *parent, const char *names);
const wh_xml_element *wh_xml_next(const wh_xml_element *parent, const wh_xml_element *after,
                                  const char *names);
const wh_xml_element *wh_xml_find(const wh_xml_element *parent, const char *names);

/* Its text, or that of the first innermost element that it wraps. Empty for NULL. */
const char *wh_xml_value(const wh_xml_element *element);

/* Decodes that value, for the caller to free. */
whorl_status wh_xml_base64(const wh_xml_element *element, whorl_bytes *bytes, whorl_error *error);

#endif
