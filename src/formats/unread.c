#include "formats/unread.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "formats/text/text.h"
#include "formats/text/xml.h"
#include "formats/tlv.h"

#define AT(place, magic) place, magic, sizeof(magic) - 1
#define UNREAD ", which is not supported; "
#define IMAGE(kind)                                                                                \
    kind " image, which this build cannot read; see 'whorl doctor', or save it as PNG"
#define ARCHIVE(kind) kind " archive; unpack it, and give the files in it"
#define EXPORT "export an image, or ISO 19794-2 or ANSI 378 minutiae"
#define PRIVATE(vendor) "a vendor's private template (" vendor "); " EXPORT
#define URL_MARK ";base64,"

enum {
    GROUP = 4,
    MIN_LETTERS = 32, /* fewer may as well be a word */

    /* The outer tag of ISO/IEC 39794 is the number of its part. */
    MINUTIAE_39794 = 0x62,
    IMAGE_39794 = 0x64,
    VERSION_39794 = 0xA0,
    GENERATION_39794 = 0x80,
};

static const struct signature {
    size_t place;
    const char *magic;
    size_t size;
    const char *message;
} SIGNATURES[] = {
    {AT(4, "ftyp"), "a video; save a frame of it as PNG"},
    {AT(8, "WEBPVP8"), IMAGE("a WebP")},
    {AT(0, "GIF87a"), IMAGE("a GIF")},
    {AT(0, "GIF89a"), IMAGE("a GIF")},
    {AT(0, "PK\3\4"), ARCHIVE("a ZIP")},
    {AT(0, "\x1F\x8B\x08"), ARCHIVE("a gzip")},
    {AT(4, "1AY&SY"), ARCHIVE("a bzip2")},
    {AT(0, "\3757zXZ"), ARCHIVE("an xz")},
    {AT(0, "\x28\xB5\x2F\xFD"), ARCHIVE("a Zstandard")},
    {AT(0, "7z\xBC\xAF"), ARCHIVE("a 7-Zip")},
    {AT(0, "Rar!\x1A"), ARCHIVE("a RAR")},
    {AT(257, "ustar"), ARCHIVE("a tar")},
    {AT(0, "FAC\0"), "a face record of ISO 19794-5, not a print"},
    {AT(0, "IIR\0"), "an iris record of ISO 19794-6, not a print"},
    {AT(0, "ICRS2"), PRIVATE("Innovatrics")},
    {AT(2, "SS21"), PRIVATE("ZKTeco")},
};

static bool is_39794(wh_span file)
{
    wh_reader in = wh_reader_on(file.data, file.size);
    wh_tlv outer = wh_read_tlv(&in);
    wh_tlv version = wh_read_tlv(&outer.value);
    return ((outer.tag == MINUTIAE_39794 || outer.tag == IMAGE_39794) &&
            version.tag == VERSION_39794 && wh_read_tlv(&version.value).tag == GENERATION_39794) ||
           wh_xml_root_is(file, "fingerImageData|fingerMinutiaeData");
}

const char *wh_unread_kind(wh_span file)
{
    for (size_t i = 0; i < sizeof SIGNATURES / sizeof *SIGNATURES; i++) {
        wh_reader in = wh_reader_on(file.data, file.size);
        wh_reader_seek(&in, SIGNATURES[i].place);
        const uint8_t *found = wh_read_bytes(&in, SIGNATURES[i].size);
        if (found && memcmp(found, SIGNATURES[i].magic, SIGNATURES[i].size) == 0)
            return SIGNATURES[i].message;
    }
    if (is_39794(file))
        return "a finger record of ISO 39794" UNREAD EXPORT;
    if (wh_xml_root_is(file, "*"))
        return "XML, but neither an ANSI/NIST-ITL transaction nor CBEFF; take the print out of it";
    return NULL;
}

/* Templates often leave databases as text. These two decode its start into `bytes`, and give their
 * number, or 0 if it is not in that code. */
static size_t from_hexadecimal(const char *text, uint8_t bytes[WH_PREVIEW_SIZE])
{
    size_t count = 0;
    for (const char *next = text; *next; next++) {
        const int digit = OPENSSL_hexchar2int((unsigned char)*next);
        if ((*next == '0' || *next == '\\') && (next[1] == 'x' || next[1] == 'X')) {
            next++;
        } else if (digit >= 0) {
            bytes[count / 2] = (uint8_t)(count % 2 ? bytes[count / 2] + digit : 16 * digit);
            count++;
        } else if (!strchr(" \t\r\n\"',:-\\", *next)) {
            return 0;
        }
    }
    return count >= MIN_LETTERS && strpbrk(text, "abcdefABCDEF") ? count / 2 : 0;
}

static size_t from_base64(const char *text, uint8_t bytes[WH_PREVIEW_SIZE])
{
    const char *mark = strstr(text, URL_MARK);
    unsigned char letters[WH_PREVIEW_SIZE];
    size_t count = 0;
    for (const char *next = mark ? mark + strlen(URL_MARK) : text; *next && *next != '='; next++) {
        if (*next == '-' || *next == '_') /* the alphabet for URLs */
            letters[count++] = *next == '-' ? '+' : '/';
        else if (!strchr("\r\n\"", *next))
            letters[count++] = (unsigned char)*next;
    }
    if (count < MIN_LETTERS)
        return 0;
    const int size = EVP_DecodeBlock(bytes, letters, (int)(count - count % GROUP));
    return size > 0 ? (size_t)size : 0;
}

bool wh_is_hexadecimal_dump(wh_span file)
{
    char text[WH_PREVIEW_SIZE];
    wh_text_preview(file, text);
    uint8_t bytes[WH_PREVIEW_SIZE] = {0};
    const size_t size = from_hexadecimal(text, bytes);
    const wh_format *wrapped = size ? wh_format_recognising((wh_span){bytes, size}) : NULL;
    return wrapped && wrapped != &wh_format_xyt && wrapped != &wh_format_json;
}

void wh_describe_unread(wh_span file, const char *formats, whorl_error *error)
{
    char text[WH_PREVIEW_SIZE];
    wh_text_preview(file, text);
    uint8_t bytes[WH_PREVIEW_SIZE] = {0};
    const size_t hexadecimal = from_hexadecimal(text, bytes);
    const wh_span decoded = {bytes, hexadecimal ? hexadecimal : from_base64(text, bytes)};
    const char *code = hexadecimal ? "hexadecimal" : "base64";
    const wh_format *wrapped = decoded.size ? wh_format_recognising(decoded) : NULL;
    const char *known = wh_unread_kind(file), *known_inside = wh_unread_kind(decoded);
    if (known)
        wh_describe(error, WHORL_ERR_FORMAT, "%s (Whorl reads %s)", known, formats);
    else if (wrapped)
        wh_describe(error, WHORL_ERR_FORMAT,
                    "%s text that wraps a file in the format %s; decode it first, as with '%s' "
                    "(Whorl reads %s)",
                    code, wrapped->name, hexadecimal ? "xxd -r -p" : "base64 -d", formats);
    else if (known_inside)
        wh_describe(error, WHORL_ERR_FORMAT, "%s text that wraps %s", code, known_inside);
    else if (decoded.size)
        wh_describe(error, WHORL_ERR_FORMAT,
                    "%s text, perhaps of a vendor's private template, and not in a format that "
                    "Whorl reads (%s)",
                    code, formats);
    else
        wh_describe(error, WHORL_ERR_FORMAT, "not in a format that Whorl reads (%s)%s", formats,
                    text[0] ? "" : "; if it is a vendor's private template, " EXPORT);
}
