#include "formats/an2/record.h"

#include <stdlib.h>

#include "base/chars.h"

enum {
    BINARY_LENGTH_SIZE = 4,
    MAX_TAG_SIZE = 16,
};

static wh_reader trimmed(wh_reader text)
{
    while (wh_reader_left(&text) && text.data[text.position] == ' ')
        text.position++;
    while (wh_reader_left(&text) && text.data[text.size - 1] == ' ')
        text.size--;
    return text;
}

int wh_an2_number(wh_reader text)
{
    text = trimmed(text);
    wh_reader after_sign = text;
    const uint32_t sign = wh_read_be(&after_sign, 1);
    if (sign == '-' || sign == '+')
        text = after_sign;
    int64_t value = 0;
    do {
        const uint32_t digit = wh_read_be(&text, 1);
        if (digit < '0' || digit > '9')
            return WH_AN2_ABSENT;
        value = 10 * value + (digit - '0');
        if (value > INT32_MAX)
            return WH_AN2_ABSENT;
    } while (wh_reader_left(&text));
    return (int)(sign == '-' ? -value : value);
}

bool wh_an2_says(wh_reader text, const char *word)
{
    text = trimmed(text);
    const size_t length = strlen(word);
    return wh_reader_left(&text) == length &&
           wh_same_start_caseless((const char *)wh_read_bytes(&text, length), word, length);
}

/* Takes "type.number:", or nothing. */
static bool read_tag(wh_reader *text, wh_an2_tagged *field)
{
    wh_reader ahead = *text;
    const size_t left = wh_reader_left(text);
    wh_reader start = wh_read_part(&ahead, left < MAX_TAG_SIZE ? left : MAX_TAG_SIZE);
    wh_reader tag = wh_read_until(&start, ':');
    field->type = wh_an2_number(wh_read_until(&tag, '.'));
    field->number = wh_an2_number(tag);
    if (start.position == tag.size || field->type < WH_AN2_HEADER ||
        field->type > WH_AN2_LAST_TYPE || field->number < 0)
        return false;
    wh_read_bytes(text, start.position);
    return true;
}

/* Text in a foreign encoding can hold a separator, so what has no tag is stepped over. */
bool wh_an2_next_field(wh_reader *body, wh_an2_tagged *field)
{
    while (wh_reader_left(body)) {
        field->tag_at = body->position;
        const bool tagged = read_tag(body, field);
        field->value_at = body->position;
        field->value = tagged && field->number == WH_AN2_DATA
                           ? wh_read_part(body, wh_reader_left(body))
                           : wh_read_until(body, WH_END_OF_FIELD);
        if (tagged)
            return true;
    }
    return false;
}

wh_reader wh_an2_field(const wh_an2_record *record, int number)
{
    wh_an2_tagged field;
    for (wh_reader body = record->body; wh_an2_next_field(&body, &field);)
        if (field.number == number)
            return field.value;
    return (wh_reader){0};
}

int wh_an2_field_number(const wh_an2_record *record, int number)
{
    wh_reader field = wh_an2_field(record, number);
    wh_reader first = wh_an2_subfield(&field);
    return wh_an2_next_number(&first);
}

whorl_status wh_an2_keep_text(const wh_an2_record *record, wh_fields *fields, whorl_error *error)
{
    if (wh_an2_is_binary(record->type))
        return WHORL_OK;
    wh_an2_tagged field;
    for (wh_reader body = record->body;
         wh_an2_next_field(&body, &field) && field.number != WH_AN2_DATA;)
        WH_TRY(wh_fields_add(fields, field.type, field.number,
                             (wh_span){field.value.data, field.value.size}, error));
    return WHORL_OK;
}

bool wh_an2_begins(wh_span file)
{
    wh_reader text = wh_reader_on(file.data, file.size);
    wh_an2_tagged first;
    return read_tag(&text, &first) && first.type == WH_AN2_HEADER && first.number == WH_AN2_LENGTH;
}

static bool take_binary(wh_reader *file, int type, wh_an2_record *record)
{
    wh_reader header = *file;
    const size_t length = wh_read_be(&header, BINARY_LENGTH_SIZE);
    const int idc = (int)wh_read_be(&header, 1);
    if (length <= BINARY_LENGTH_SIZE || length > wh_reader_left(file))
        return false;
    *record = (wh_an2_record){type, idc, wh_read_part(file, length)};
    return true;
}

static bool take_tagged(wh_reader *file, wh_an2_record *record)
{
    wh_reader header = *file;
    wh_an2_tagged first;
    if (!read_tag(&header, &first) || first.number != WH_AN2_LENGTH || wh_an2_is_binary(first.type))
        return false;
    wh_reader digits = wh_read_until(&header, WH_END_OF_FIELD);
    const int length = wh_an2_number(wh_read_until(&digits, WH_END_OF_RECORD));
    if (length <= 0)
        return false;

    wh_reader rest = *file;
    wh_reader body = wh_read_part(&rest, (size_t)length - 1);
    if (wh_read_be(&rest, 1) != WH_END_OF_RECORD) {
        /* Some writers count characters, not bytes. Only a record of pure text can be mended. */
        rest = *file;
        body = wh_read_until(&rest, WH_END_OF_RECORD);
        if (first.type > WH_AN2_MINUTIAE || body.size == wh_reader_left(file))
            return false;
    }
    *file = rest;
    *record = (wh_an2_record){.type = first.type, .body = body};
    record->idc =
        first.type == WH_AN2_HEADER ? WH_AN2_ABSENT : wh_an2_field_number(record, WH_AN2_IDC);
    return true;
}

whorl_status wh_an2_split(wh_span file, wh_an2_records *records, whorl_error *error)
{
    *records = (wh_an2_records){0};
    wh_reader rest = wh_reader_on(file.data, file.size);
    wh_an2_record header;
    if (!take_tagged(&rest, &header))
        return wh_fail(error, WHORL_ERR_DAMAGED, "the transaction's Type-1 record is cut short");
    wh_reader contents = wh_an2_field(&header, WH_AN2_CONTENTS);
    for (wh_reader list = contents; wh_reader_left(&list);)
        records->listed += wh_an2_subfield(&list).size > 0;
    if (records->listed == 0)
        return wh_fail(error, WHORL_ERR_DAMAGED,
                       "the transaction lacks field 1.003, the list of its records");
    if (records->listed > WH_AN2_MAX_RECORDS)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu records are more than the limit of %d",
                       records->listed, WH_AN2_MAX_RECORDS);
    records->items = malloc(records->listed * sizeof *records->items);
    if (!records->items)
        return wh_fail_memory(error);

    records->items[0] = header;
    wh_an2_subfield(&contents);
    for (records->count = 1; records->count < records->listed; records->count++) {
        wh_reader entry = wh_an2_subfield(&contents);
        const int type = wh_an2_next_number(&entry);
        wh_an2_record *record = &records->items[records->count];
        if (!(wh_an2_is_binary(type) ? take_binary(&rest, type, record)
                                     : take_tagged(&rest, record)))
            break;
    }
    records->bytes_left = wh_reader_left(&rest);
    return WHORL_OK;
}
