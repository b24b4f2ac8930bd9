#include "formats/image/exif.h"

#include <tiff.h>

#include "base/reader.h"
#include "formats/format.h"
#include "formats/resolution.h"

enum {
    DIRECTORY_POINTER = 4,
    ENTRY_SIZE = 12,
    VALUE_IN_ENTRY = 8,
};

/* 0 outside the block. */
static uint32_t number_at(wh_span block, size_t offset, size_t width)
{
    wh_reader in = wh_reader_on(block.data, block.size);
    wh_reader_seek(&in, offset);
    return WH_STARTS_WITH(block, "MM") ? wh_read_be(&in, width) : wh_read_le(&in, width);
}

static double fraction_at(wh_span block, size_t pointer)
{
    const size_t offset = number_at(block, pointer, 4);
    const double denominator = number_at(block, offset + 4, 4);
    return denominator > 0 ? number_at(block, offset, 4) / denominator : 0;
}

unsigned wh_exif_read(wh_span block, whorl_image *image)
{
    unsigned orientation = ORIENTATION_TOPLEFT;
    unsigned unit = RESUNIT_INCH;
    double x = 0;
    double y = 0;
    const size_t directory = number_at(block, DIRECTORY_POINTER, 4);
    const size_t count = number_at(block, directory, 2);
    for (size_t i = 0; i < count; i++) {
        const size_t entry = directory + 2 + i * ENTRY_SIZE;
        const uint32_t tag = number_at(block, entry, 2);
        if (tag == TIFFTAG_ORIENTATION)
            orientation = number_at(block, entry + VALUE_IN_ENTRY, 2);
        else if (tag == TIFFTAG_RESOLUTIONUNIT)
            unit = number_at(block, entry + VALUE_IN_ENTRY, 2);
        else if (tag == TIFFTAG_XRESOLUTION)
            x = fraction_at(block, entry + VALUE_IN_ENTRY);
        else if (tag == TIFFTAG_YRESOLUTION)
            y = fraction_at(block, entry + VALUE_IN_ENTRY);
    }
    if (!wh_ppi_believable(image->ppi_x))
        wh_state_resolution(image, x, y, wh_tiff_unit(unit));
    /* Programs copy a camera's value into the file's own field. */
    image->ppi_from_exif = wh_ppi_meant(x, wh_tiff_unit(unit)) == image->ppi_x;
    return orientation;
}
