/* CBEFF (ISO/IEC 19785), which wraps records of other formats: in XML, behind the header of a PIV
 * card, or in the tags of ISO/IEC 7816-11, as on smart cards and in passports. */
#include "formats/minutiae/iso_compact.h"
#include "formats/partial_read.h"
#include "formats/text/xml.h"
#include "formats/tlv.h"
#include "formats/unread.h"

enum tag {
    PIV_OBJECT = 0x53,
    PIV_BIOMETRIC = 0xBC,
    PASSPORT_FINGERS = 0x63,
    GROUP = 0x7F61,
    COUNT = 0x02,
    TEMPLATE = 0x7F60,
    PLAIN_DATA = 0x5F2E,
    TAGGED_DATA = 0x7F2E,
    NESTED_DATA = 0xA1, /* within that */
    HEADER = 0xA1,      /* within a template; the rest are within this */
    KIND = 0x81,
    SUBTYPE = 0x82,
    OWNER = 0x87,
    FORMAT = 0x88,
    PARAMETERS = 0xB1,
    ORDER = 0x82, /* within those */
};

enum {
    OWNER_INCITS = 0x001B,
    OWNER_ISO = 0x0101,
    KIND_FINGER = 0x08,
    ORDER_WRAPS = 0x20, /* coordinates past 25.5 mm start again from 0 */
    PIV_VERSION = 3,
    PIV_OWNER_AT = 8,
    PIV_KIND_AT = 36,
    PIV_HEADER = 88,
    FINGERS_OF_A_HAND = 5,
    MAX_DEPTH = 4,
};

/* What a wrapper says of its data. */
typedef struct label {
    bool finger;
    int position;
    wh_card_size card; /* if it is a card's list of minutiae */
    bool wraps;
} label;

/* Wrappers are refused, so that they cannot nest. A bare image might be a face. */
static whorl_status read_record(wh_span data, label stated, whorl_input *input, whorl_error *error)
{
    if (data.size == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "it is empty");
    const wh_format *format = wh_format_recognising(data);
    if (format && (format == &wh_format_fir || WH_STARTS_WITH(data, "FMR\0") ||
                   (format->embeddable && stated.finger)))
        return format->read(data, input, error);
    const char *known = wh_unread_kind(data);
    return wh_fail(error, WHORL_ERR_FORMAT, "%s",
                   known ? known
                         : "it is no ISO or ANSI finger record; it may be a face, an iris, "
                           "encrypted, or a vendor's own");
}

static whorl_status read_list(wh_reader list, label stated, whorl_input *input, whorl_error *error)
{
    if (stated.wraps)
        return wh_fail(error, WHORL_ERR_FORMAT, "a card's extended coordinates are not supported");
    return wh_read_card(list, stated.card, input, error);
}

static whorl_status read_tagged_data(wh_reader items, label stated, whorl_input *input,
                                     whorl_error *error)
{
    const wh_reader nested = wh_tlv_find(items, NESTED_DATA);
    items = nested.size ? nested : items;
    for (wh_reader rest = items; wh_reader_left(&rest);) {
        const wh_tlv item = wh_read_tlv(&rest);
        const wh_span value = {item.value.data, item.value.size};
        if (!item.whole)
            return wh_fail(error, WHORL_ERR_DAMAGED, "the lengths of its tags do not add up");
        if (item.tag != WH_CARD_STANDARD_DATA && item.tag != WH_CARD_MINUTIAE)
            continue;
        return WH_STARTS_WITH(value, "FMR\0") || WH_STARTS_WITH(value, "FIR\0")
                   ? read_record(value, stated, input, error)
                   : read_list(item.value, stated, input, error);
    }
    return read_record((wh_span){items.data, items.size}, stated, input, error);
}

static whorl_status add_block(wh_tlv data, label stated, wh_partial_read *parts, whorl_error *error)
{
    const size_t before = whorl_input_count(parts->input);
    whorl_error cause;
    whorl_status status;
    if (data.tag == TAGGED_DATA)
        status = read_tagged_data(data.value, stated, parts->input, &cause);
    else if (stated.card)
        status = read_list(data.value, stated, parts->input, &cause);
    else
        status =
            read_record((wh_span){data.value.data, data.value.size}, stated, parts->input, &cause);
    if (whorl_input_count(parts->input) == before + 1)
        wh_input_place_last(parts->input, stated.position);
    return wh_partial_read_count(parts, status, &cause, error);
}

static uint32_t number_in(wh_reader items, uint32_t tag)
{
    wh_reader value = wh_tlv_find(items, tag);
    return value.size <= sizeof(uint32_t) ? wh_read_be(&value, value.size) : 0;
}

/* The subtype has the hand in its two lowest bits, and the finger in the next three. */
static label label_of_header(wh_reader header)
{
    static const wh_card_size CARDS[] = {
        [3] = WH_CARD_NORMAL, [4] = WH_CARD_NORMAL, [5] = WH_CARD_COMPACT, [6] = WH_CARD_COMPACT};
    label stated = {.finger = number_in(header, KIND) == KIND_FINGER};
    const uint32_t subtype = number_in(header, SUBTYPE), hand = subtype % 4, finger = subtype / 4;
    if ((hand == 1 || hand == 2) && finger >= 1 && finger <= FINGERS_OF_A_HAND)
        stated.position = (int)(finger + (hand - 1) * FINGERS_OF_A_HAND);
    const uint32_t format = number_in(header, FORMAT);
    if (number_in(header, OWNER) == OWNER_ISO && format < sizeof CARDS / sizeof *CARDS)
        stated.card = CARDS[format];
    stated.wraps = number_in(wh_tlv_find(header, PARAMETERS), ORDER) & ORDER_WRAPS;
    return stated;
}

static bool is_piv(wh_reader in)
{
    const uint32_t version = wh_read_be(&in, 1);
    wh_reader_seek(&in, PIV_OWNER_AT);
    const uint32_t owner = wh_read_be(&in, 2);
    return version == PIV_VERSION && (owner == OWNER_INCITS || owner == OWNER_ISO);
}

static whorl_status read_piv(wh_reader in, wh_partial_read *parts, whorl_error *error)
{
    wh_reader_seek(&in, 2);
    const size_t size = wh_read_be(&in, 4);
    wh_reader_seek(&in, PIV_KIND_AT);
    const label stated = {.finger = wh_read_be(&in, 3) == KIND_FINGER};
    wh_reader_seek(&in, PIV_HEADER);
    const wh_reader data = wh_read_part(&in, size);
    if (in.overrun)
        return wh_fail(error, WHORL_ERR_DAMAGED, "the CBEFF record is cut short");
    return add_block((wh_tlv){PLAIN_DATA, data, true}, stated, parts, error);
}

/* What follows the outermost item, such as a card's status word, is passed over. */
static whorl_status read_tags(wh_reader file, wh_partial_read *parts, whorl_error *error)
{
    struct level {
        wh_reader items;
        label stated;
    } levels[MAX_DEPTH] = {{file, {0}}};
    for (int depth = 0; depth >= 0;) {
        struct level *level = &levels[depth];
        if (!wh_reader_left(&level->items)) {
            depth--;
            continue;
        }
        const wh_tlv item = wh_read_tlv(&level->items);
        const bool holder = item.tag == PIV_OBJECT || item.tag == PASSPORT_FINGERS ||
                            item.tag == GROUP || item.tag == TEMPLATE;
        if (!item.whole && depth == 0 && parts->count) {
            wh_input_note(parts->input, "the bytes after the last whole tag are passed over");
            break;
        }
        if (!item.whole || (holder && depth + 1 == MAX_DEPTH))
            return wh_fail(error, WHORL_ERR_DAMAGED,
                           "the template's tags are cut short or damaged");
        if (holder)
            levels[++depth] =
                (struct level){item.value, label_of_header(wh_tlv_find(item.value, HEADER))};
        else if (item.tag == PIV_BIOMETRIC)
            WH_TRY(read_piv(item.value, parts, error));
        else if (item.tag == PLAIN_DATA || item.tag == TAGGED_DATA)
            WH_TRY(add_block(item, level->stated, parts, error));
    }
    return WHORL_OK;
}

/* By its first two tags, so that one that is cut short is not taken for a bare list. */
static bool is_tagged(wh_reader in)
{
    const wh_tlv outer = wh_read_tlv(&in);
    wh_reader items = outer.value;
    const uint32_t inner = wh_read_tlv(&items).tag;
    switch (outer.tag) {
    case PIV_OBJECT:
        return inner == PIV_BIOMETRIC && is_piv(wh_tlv_find(outer.value, inner));
    case PIV_BIOMETRIC:
        return is_piv(outer.value);
    case PASSPORT_FINGERS:
        return inner == GROUP;
    case GROUP:
        return inner == COUNT || inner == TEMPLATE;
    case TEMPLATE:
        return wh_tlv_find(outer.value, HEADER).size || inner == PLAIN_DATA || inner == TAGGED_DATA;
    case TAGGED_DATA:
        return inner == WH_CARD_STANDARD_DATA || inner == WH_CARD_MINUTIAE ||
               inner == NESTED_DATA || (outer.whole && !wh_reader_left(&in));
    case PLAIN_DATA:
        return inner == 'F' && outer.whole && !wh_reader_left(&in);
    default:
        return false;
    }
}

/* Its subtype is such as "Left IndexFinger". */
static label label_of_xml(const wh_xml_element *info)
{
    static const char *const FINGERS[FINGERS_OF_A_HAND] = {"Thumb", "IndexFinger", "MiddleFinger",
                                                           "RingFinger", "LittleFinger"};
    label stated = {.finger = strcmp(wh_xml_value(wh_xml_child(info, "Type")), "Finger") == 0};
    const char *subtype = wh_xml_value(wh_xml_child(info, "Subtype"));
    const bool left = strstr(subtype, "Left"), right = strstr(subtype, "Right");
    int named = 0;
    for (int i = 0; i < FINGERS_OF_A_HAND; i++)
        if (strstr(subtype, FINGERS[i])) {
            named++;
            stated.position = i + 1 + (left ? FINGERS_OF_A_HAND : 0);
        }
    if (named != 1 || left == right)
        stated.position = WHORL_POSITION_UNKNOWN;
    return stated;
}

static whorl_status add_xml_block(const wh_xml_element *record, wh_partial_read *parts,
                                  whorl_error *error)
{
    const wh_xml_element *block = wh_xml_child(record, "BDB");
    if (!block)
        return WHORL_OK;
    whorl_bytes data;
    whorl_error cause;
    whorl_status status = wh_xml_base64(block, &data, &cause);
    if (status != WHORL_OK)
        return wh_partial_read_count(parts, status, &cause, error);
    status = add_block((wh_tlv){PLAIN_DATA, wh_reader_on(data.data, data.size), true},
                       label_of_xml(wh_xml_child(record, "BDBInfo")), parts, error);
    whorl_bytes_free(&data);
    return status;
}

static whorl_status read_xml(wh_span file, wh_partial_read *parts, whorl_error *error)
{
    wh_xml document;
    whorl_status status = wh_xml_parse(file, &document, error);
    for (size_t i = 0; status == WHORL_OK && i <= document.root->descendants; i++)
        status = add_xml_block(document.root + i, parts, error);
    wh_xml_free(&document);
    return status;
}

static whorl_status read_cbeff(wh_span file, whorl_input *input, whorl_error *error)
{
    const wh_reader in = wh_reader_on(file.data, file.size);
    wh_partial_read parts = {.input = input, .noun = "block"};
    if (is_piv(in))
        WH_TRY(read_piv(in, &parts, error));
    else if (is_tagged(in))
        WH_TRY(read_tags(in, &parts, error));
    else
        WH_TRY(read_xml(file, &parts, error));
    if (parts.count == 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "a CBEFF wrapper with no biometric data in it");
    return wh_partial_read_finish(&parts, error);
}

static bool is_cbeff(wh_span file)
{
    const wh_reader in = wh_reader_on(file.data, file.size);
    return is_piv(in) || is_tagged(in) || wh_xml_root_is(file, "BIR");
}

const wh_format wh_format_cbeff = {
    .name = "cbeff",
    .recognises = is_cbeff,
    .read = read_cbeff,
};
