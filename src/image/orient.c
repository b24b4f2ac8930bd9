#include "image/orient.h"

#include "base/error.h"
#include "base/numeric.h"
#include "image/original.h"
#include "image/raster.h"

/* The stored image is mirrored first, then transposed. */
static const struct {
    bool mirror_x, mirror_y, transpose;
} STEPS[] = {
    [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
    [5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
    [8] = {true, false, true},
};

static void turn(whorl_raster stored, unsigned orientation, uint8_t *seen)
{
    const size_t width = (size_t)stored.width;
    const size_t height = (size_t)stored.height;
    const size_t size = wh_row_bytes(&stored) / width;
    const uint8_t *pixel = stored.samples;
    for (size_t y = 0; y < height; y++) {
        const size_t row = STEPS[orientation].mirror_y ? height - 1 - y : y;
        for (size_t x = 0; x < width; x++, pixel += size) {
            const size_t column = STEPS[orientation].mirror_x ? width - 1 - x : x;
            const size_t at =
                STEPS[orientation].transpose ? column * height + row : row * width + column;
            if (size == 1)
                seen[at] = *pixel;
            else
                memcpy(seen + at * size, pixel, size);
        }
    }
}

whorl_status wh_image_orient(whorl_image **image, unsigned orientation, whorl_error *error)
{
    if (orientation < 2 || orientation >= WH_COUNT(STEPS))
        return WHORL_OK;
    const whorl_raster stored = wh_image_samples(*image);
    const bool transpose = STEPS[orientation].transpose;
    whorl_image *seen;
    WH_TRY(wh_image_new(transpose ? stored.height : stored.width,
                        transpose ? stored.width : stored.height, &seen, error));
    const whorl_status status = wh_image_keep(seen, stored.channels > 1, stored.depth, error);
    if (status != WHORL_OK) {
        whorl_image_free(seen);
        return status;
    }
    seen->ppi_x = transpose ? stored.ppi_y : stored.ppi_x;
    seen->ppi_y = transpose ? stored.ppi_x : stored.ppi_y;
    seen->ppi_from_exif = (*image)->ppi_from_exif;
    turn(stored, orientation, wh_image_samples(seen).samples);
    whorl_image_free(*image);
    *image = seen;
    return WHORL_OK;
}
