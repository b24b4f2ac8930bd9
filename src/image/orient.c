#include "image/orient.h"

#include "base/error.h"
#include "base/numeric.h"

/* The stored image is mirrored first, then transposed. */
static const struct {
    bool mirror_x, mirror_y, transpose;
} STEPS[] = {
    [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
    [5] = {false, false, true}, [6] = {false, true, true}, [7] = {true, true, true},
    [8] = {true, false, true},
};

whorl_status wh_image_orient(whorl_image **image, unsigned orientation, whorl_error *error)
{
    if (orientation < 2 || orientation >= WH_COUNT(STEPS))
        return WHORL_OK;
    const whorl_image *stored = *image;
    const int width = stored->width;
    const int height = stored->height;
    const bool transpose = STEPS[orientation].transpose;
    whorl_image *seen;
    WH_TRY(wh_image_new(transpose ? height : width, transpose ? width : height, &seen, error));
    seen->ppi_x = transpose ? stored->ppi_y : stored->ppi_x;
    seen->ppi_y = transpose ? stored->ppi_x : stored->ppi_y;
    for (int y = 0; y < height; y++) {
        const int row = STEPS[orientation].mirror_y ? height - 1 - y : y;
        for (int x = 0; x < width; x++) {
            const int column = STEPS[orientation].mirror_x ? width - 1 - x : x;
            seen->pixels[transpose ? column * height + row : row * width + column] =
                stored->pixels[y * width + x];
        }
    }
    whorl_image_free(*image);
    *image = seen;
    return WHORL_OK;
}
