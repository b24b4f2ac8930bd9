/* BER's tag, length and value, as smart cards and ASN.1 use them. */
#ifndef WH_FORMATS_TLV_H
#define WH_FORMATS_TLV_H

#include "base/reader.h"

typedef struct wh_tlv {
    uint32_t tag;
    wh_reader value; /* as much of it as there is */
    bool whole;
} wh_tlv;

/* Takes a tag of one or two bytes, and a length of up to four. */
static inline wh_tlv wh_read_tlv(wh_reader *in)
{
    wh_tlv item = {.tag = wh_read_be(in, 1)};
    if ((item.tag & 0x1F) == 0x1F)
        item.tag = item.tag << 8 | wh_read_be(in, 1);
    size_t length = wh_read_be(in, 1);
    if (length >= 0x80)
        length = length > 0x80 && length <= 0x84 ? wh_read_be(in, length - 0x80) : SIZE_MAX;
    item.whole = !in->overrun && length <= wh_reader_left(in);
    item.value = wh_read_part(in, item.whole ? length : wh_reader_left(in));
    return item;
}

/* The value of the first item with this tag; empty if there is none. */
static inline wh_reader wh_tlv_find(wh_reader items, uint32_t tag)
{
    while (wh_reader_left(&items)) {
        const wh_tlv item = wh_read_tlv(&items);
        if (item.tag == tag)
            return item.value;
    }
    return wh_reader_on("", 0);
}

#endif
