#include "liveness/face/crop.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "image/grey.h"

enum {
    CB,
    CR,
    HUE,
    SATURATION,
    VALUE,

    NEUTRAL = 128,
    GREY_TOLERANCE = 2, /* what codecs add to the chroma of grey video */
    MAX_TAPS = 2 * WHORL_VIDEO_MAX_SIDE / WH_FACE_SIDE + 2,
};

/* One direction of a box, in the samples of a plane that has `size` of them. */
typedef struct extent {
    float start, length;
    int size;
} extent;

typedef struct taps {
    int first, count;
    float weights[MAX_TAPS];
} taps;

typedef struct levels {
    float gain, offset;
} levels;

static const levels UNCHANGED = {1, 0};
static const levels WIDENED_LUMA = {255.0f / 219, -16 * 255.0f / 219};
static const levels WIDENED_CHROMA = {255.0f / 224, 128 - 128 * 255.0f / 224};

static uint8_t to_byte(float value)
{
    return (uint8_t)wh_clamp(wh_round(value), 0, WH_WHITE);
}

/* A tent, widened when shrinking so that fine patterns do not alias. */
static void find_taps(extent along, int place, taps *found)
{
    const float step = along.length / WH_FACE_SIDE;
    const float reach = wh_maxf(step, 1);
    const float centre = along.start + ((float)place + 0.5f) * step - 0.5f;
    found->first = wh_max((int)ceilf(centre - reach), 0);
    found->count = wh_min((int)floorf(centre + reach), along.size - 1) - found->first + 1;
    float sum = 0;
    for (int i = 0; i < found->count; i++) {
        found->weights[i] = reach - fabsf((float)(found->first + i) - centre);
        sum += found->weights[i];
    }
    for (int i = 0; i < found->count; i++)
        found->weights[i] /= sum;
}

static void scale_plane(const uint8_t *plane, extent across, extent down, levels range,
                        uint8_t *out)
{
    taps columns[WH_FACE_SIDE], rows;
    for (int x = 0; x < WH_FACE_SIDE; x++)
        find_taps(across, x, &columns[x]);
    const int left = columns[0].first;
    const int right = columns[WH_FACE_SIDE - 1].first + columns[WH_FACE_SIDE - 1].count;

    float blend[WHORL_VIDEO_MAX_SIDE];
    for (int y = 0; y < WH_FACE_SIDE; y++) {
        find_taps(down, y, &rows);
        memset(blend + left, 0, (size_t)(right - left) * sizeof *blend);
        for (int i = 0; i < rows.count; i++) {
            const uint8_t *row = plane + (size_t)(rows.first + i) * (size_t)across.size;
            for (int x = left; x < right; x++)
                blend[x] += rows.weights[i] * (float)row[x];
        }
        for (int x = 0; x < WH_FACE_SIDE; x++) {
            float sum = 0;
            for (int i = 0; i < columns[x].count; i++)
                sum += columns[x].weights[i] * blend[columns[x].first + i];
            *out++ = to_byte(sum * range.gain + range.offset);
        }
    }
}

static extent extent_of(int start, int length, int frame_size, int plane_size)
{
    const float share = (float)plane_size / (float)frame_size;
    return (extent){(float)start * share, (float)length * share, plane_size};
}

void wh_crop_luma(const whorl_frame *frame, wh_box box, uint8_t luma[WH_FACE_AREA])
{
    scale_plane(frame->luma, extent_of(box.x, box.width, frame->width, frame->width),
                extent_of(box.y, box.height, frame->height, frame->height),
                frame->full_range ? UNCHANGED : WIDENED_LUMA, luma);
}

/* Through BT.601's red, green and blue. */
static void add_hsv(float luma, int pixel, uint8_t channels[WH_COLOUR_CHANNELS][WH_FACE_AREA])
{
    const float cb = (float)(channels[CB][pixel] - NEUTRAL);
    const float cr = (float)(channels[CR][pixel] - NEUTRAL);
    const float red = to_byte(luma + 1.402f * cr);
    const float green = to_byte(luma - 0.344136f * cb - 0.714136f * cr);
    const float blue = to_byte(luma + 1.772f * cb);
    const float value = wh_maxf(red, wh_maxf(green, blue));
    const float spread = value - wh_minf(red, wh_minf(green, blue));
    const float sixths = spread == 0      ? 0
                         : value == red   ? (green - blue) / spread
                         : value == green ? (blue - red) / spread + 2
                                          : (red - green) / spread + 4;
    channels[HUE][pixel] = to_byte((sixths < 0 ? sixths + 6 : sixths) * WH_WHITE / 6);
    channels[SATURATION][pixel] = to_byte(spread * WH_WHITE / wh_maxf(value, 1));
    channels[VALUE][pixel] = to_byte(value);
}

bool wh_crop_colours(const whorl_frame *frame, wh_box box, const uint8_t luma[WH_FACE_AREA],
                     uint8_t channels[WH_COLOUR_CHANNELS][WH_FACE_AREA])
{
    if (!frame->cb)
        return false;
    const extent across = extent_of(box.x, box.width, frame->width, frame->chroma_width);
    const extent down = extent_of(box.y, box.height, frame->height, frame->chroma_height);
    const levels range = frame->full_range ? UNCHANGED : WIDENED_CHROMA;
    scale_plane(frame->cb, across, down, range, channels[CB]);
    scale_plane(frame->cr, across, down, range, channels[CR]);
    bool coloured = false;
    for (int i = 0; i < WH_FACE_AREA; i++) {
        coloured |= abs(channels[CB][i] - NEUTRAL) > GREY_TOLERANCE ||
                    abs(channels[CR][i] - NEUTRAL) > GREY_TOLERANCE;
        add_hsv(luma[i], i, channels);
    }
    return coloured;
}
