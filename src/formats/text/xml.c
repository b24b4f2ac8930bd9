#include "formats/text/xml.h"

#include <expat.h>
#include <limits.h>
#include <openssl/evp.h>
#include <stdlib.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "formats/text/text.h"

#define BLANKS " \t\r\n"

enum {
    MAX_DEPTH = 64,
    MAX_ELEMENTS = 1000000,
    MAX_PROLOGUE = 65536, /* bytes before the root element */
};

typedef struct builder {
    XML_Parser parser;
    wh_xml *document;
    size_t count, depth, open[MAX_DEPTH];
    whorl_error refusal;
} builder;

typedef struct root_search {
    XML_Parser parser;
    const char *names;
    bool found;
} root_search;

static const char *local_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool is_among(const char *name, const char *names)
{
    const size_t length = strlen(name);
    while (*names) {
        const bool ending = *names == '*';
        names += ending;
        const size_t wanted = strcspn(names, "|");
        if ((ending ? wanted <= length : wanted == length) &&
            memcmp(name + length - wanted, names, wanted) == 0)
            return true;
        names += wanted + (names[wanted] == '|');
    }
    return false;
}

static bool is_utf16(wh_span file)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    const uint32_t first = wh_read_be(&in, 2);
    return first == 0xFFFE || first == 0xFEFF || first == '<' << 8 || first == '<';
}

/* From its first '<', since Expat allows no blanks before the declaration. Empty if anything else
 * comes first. */
static wh_span markup_of(wh_span file)
{
    if (is_utf16(file))
        return file;
    wh_reader in = wh_reader_on(file.data, file.size);
    if (wh_read_be(&in, 3) != 0xEFBBBF)
        wh_reader_seek(&in, 0);
    int letter = ' ';
    while (letter && strchr(BLANKS, letter))
        letter = (int)wh_read_be(&in, 1);
    return letter == '<' ? (wh_span){in.data + in.position - 1, wh_reader_left(&in) + 1}
                         : (wh_span){"", 0};
}

static void XMLCALL see_root(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    root_search *search = context;
    search->found = is_among(local_name(name), search->names);
    XML_StopParser(search->parser, XML_FALSE);
}

static void XMLCALL see_type(void *context, const char *name, const char *system_id,
                             const char *public_id, int has_subset)
{
    (void)system_id, (void)public_id, (void)has_subset;
    see_root(context, name, NULL);
}

bool wh_xml_root_is(wh_span file, const char *names)
{
    file = markup_of((wh_span){file.data, wh_min_size(file.size, MAX_PROLOGUE)});
    if (file.size == 0)
        return false;
    root_search search = {XML_ParserCreate(is_utf16(file) ? "UTF-16" : "ISO-8859-1"), names, false};
    if (!search.parser)
        return false;
    XML_SetUserData(search.parser, &search);
    XML_SetStartElementHandler(search.parser, see_root);
    XML_SetStartDoctypeDeclHandler(search.parser, see_type);
    XML_Parse(search.parser, file.data, (int)file.size, XML_TRUE);
    XML_ParserFree(search.parser);
    return search.found;
}

static void XMLCALL refuse_type(void *context, const char *name, const char *system_id,
                                const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    builder *tree = context;
    wh_describe(&tree->refusal, WHORL_ERR_FORMAT,
                "XML with a DOCTYPE is not read, since that can refer to other files; remove it");
    XML_StopParser(tree->parser, XML_FALSE);
}

/* The strings are each element's name and then its text, with a zero byte before either. */
static void XMLCALL open_element(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    builder *tree = context;
    wh_write_bytes(&tree->document->elements, &(wh_xml_element){0}, sizeof(wh_xml_element));
    wh_write_be(&tree->document->strings, 0, 1);
    wh_write_bytes(&tree->document->strings, local_name(name), strlen(local_name(name)) + 1);
    if (tree->depth == MAX_DEPTH || tree->count == MAX_ELEMENTS)
        wh_describe(&tree->refusal, WHORL_ERR_LIMIT,
                    "the XML passes the limit of %d elements, or of %d within one another",
                    MAX_ELEMENTS, MAX_DEPTH);
    else if (tree->document->elements.failed)
        wh_fail_memory(&tree->refusal);
    else
        tree->open[tree->depth++] = tree->count++;
    if (tree->refusal.status != WHORL_OK)
        XML_StopParser(tree->parser, XML_FALSE);
}

static wh_xml_element *elements_of(const wh_xml *document)
{
    return (void *)document->elements.data;
}

static void XMLCALL close_element(void *context, const char *name)
{
    (void)name;
    builder *tree = context;
    if (tree->refusal.status != WHORL_OK)
        return;
    const size_t number = tree->open[--tree->depth];
    elements_of(tree->document)[number].descendants = tree->count - number - 1;
}

static void XMLCALL add_text(void *context, const char *text, int length)
{
    builder *tree = context;
    if (tree->depth && tree->open[tree->depth - 1] == tree->count - 1)
        wh_write_bytes(&tree->document->strings, text, (size_t)length);
}

static void attach_strings(wh_xml *document, size_t count)
{
    char *next = (char *)document->strings.data + 1;
    for (size_t i = 0; i < count; i++) {
        char *text = next + strlen(next) + 1, *end = text + strlen(text);
        elements_of(document)[i].name = next;
        next = end + 1;
        while (end > text && strchr(BLANKS, end[-1]))
            *--end = '\0';
        elements_of(document)[i].text = text + strspn(text, BLANKS);
    }
    document->root = elements_of(document);
}

/* Programs often declare one encoding and save in another, so the bytes count first. */
static const char *encoding_of(wh_span file)
{
    if (is_utf16(file))
        return "UTF-16";
    return wh_span_is_utf8(file) ? "UTF-8" : NULL;
}

whorl_status wh_xml_parse(wh_span file, wh_xml *document, whorl_error *error)
{
    *document = (wh_xml){0};
    file = markup_of(file);
    if (file.size > INT_MAX)
        return wh_fail(error, WHORL_ERR_LIMIT, "the XML passes the limit of %d bytes", INT_MAX);
    builder tree = {.parser = XML_ParserCreate(encoding_of(file)), .document = document};
    if (!tree.parser)
        return wh_fail_memory(error);
    XML_SetUserData(tree.parser, &tree);
    XML_SetStartDoctypeDeclHandler(tree.parser, refuse_type);
    XML_SetElementHandler(tree.parser, open_element, close_element);
    XML_SetCharacterDataHandler(tree.parser, add_text);
    if (XML_Parse(tree.parser, file.data, (int)file.size, XML_TRUE) != XML_STATUS_OK &&
        tree.refusal.status == WHORL_OK)
        wh_describe(&tree.refusal, WHORL_ERR_DAMAGED,
                    "the XML is cut short or damaged at line %lu: %s",
                    (unsigned long)XML_GetCurrentLineNumber(tree.parser),
                    XML_ErrorString(XML_GetErrorCode(tree.parser)));
    XML_ParserFree(tree.parser);
    WH_TRY(wh_error_propagate(&tree.refusal, error));
    wh_write_be(&document->strings, 0, 1);
    if (document->strings.failed)
        return wh_fail_memory(error);
    attach_strings(document, tree.count);
    return WHORL_OK;
}

void wh_xml_free(wh_xml *document)
{
    wh_writer_discard(&document->elements);
    wh_writer_discard(&document->strings);
}

bool wh_xml_is(const wh_xml_element *element, const char *names)
{
    return is_among(element->name, names);
}

const wh_xml_element *wh_xml_next(const wh_xml_element *parent, const wh_xml_element *after,
                                  const char *names)
{
    if (!parent)
        return NULL;
    for (const wh_xml_element *each = after ? after + after->descendants + 1 : parent + 1;
         each <= parent + parent->descendants; each += each->descendants + 1)
        if (wh_xml_is(each, names))
            return each;
    return NULL;
}

const wh_xml_element *wh_xml_child(const wh_xml_element *parent, const char *names)
{
    return wh_xml_next(parent, NULL, names);
}

const wh_xml_element *wh_xml_find(const wh_xml_element *parent, const char *names)
{
    for (size_t i = 1; parent && i <= parent->descendants; i++)
        if (wh_xml_is(parent + i, names))
            return parent + i;
    return NULL;
}

const char *wh_xml_value(const wh_xml_element *element)
{
    while (element && element->descendants)
        element++;
    return element ? element->text : "";
}

whorl_status wh_xml_base64(const wh_xml_element *element, whorl_bytes *bytes, whorl_error *error)
{
    const char *text = wh_xml_value(element);
    const size_t length = strlen(text);
    *bytes = (whorl_bytes){malloc(length + 1), 0};
    EVP_ENCODE_CTX *decoder = EVP_ENCODE_CTX_new();
    whorl_status status = bytes->data && decoder ? WHORL_OK : wh_fail_memory(error);
    int size = 0, last = 0;
    if (status == WHORL_OK) {
        EVP_DecodeInit(decoder);
        /* OpenSSL would take a hyphen for the end. */
        if (length > INT_MAX || strchr(text, '-') ||
            EVP_DecodeUpdate(decoder, bytes->data, &size, (const uint8_t *)text, (int)length) < 0 ||
            EVP_DecodeFinal(decoder, bytes->data + size, &last) < 0)
            status = wh_fail(error, WHORL_ERR_DAMAGED, "its data is not valid base64");
    }
    EVP_ENCODE_CTX_free(decoder);
    if (status == WHORL_OK)
        bytes->size = (size_t)size + (size_t)last;
    else
        whorl_bytes_free(bytes);
    return status;
}
