#include "probe/channels.h"

#include <math.h>

#include "base/error.h"
#include "extract/best_mix.h"
#include "extract/region.h"
#include "formats/input.h"
#include "image/bit_depth.h"
#include "image/original.h"
#include "image/raster.h"

static const double SPREADS_IN_RANGE = 2.5;

bool wh_may_mix_channels(const whorl_overrides *given)
{
    if (given->channel != WHORL_CHANNEL_AUTO)
        return given->channel != WHORL_CHANNEL_GREY;
    return given->latent || (given->drawn && given->drawn->latent);
}

static bool is_grey(const whorl_raster *colour)
{
    for (int y = 0; y < colour->height; y++) {
        const uint8_t *row = wh_raster_row(colour, y);
        for (size_t at = 0; at < wh_row_samples(colour); at++)
            if (wh_sample_get(row, colour->depth, at) !=
                wh_sample_get(row, colour->depth, at - at % 3))
                return false;
    }
    return true;
}

/* As if the file held that channel alone. */
static whorl_status take_channel(const whorl_raster *colour, size_t channel, whorl_image *image,
                                 whorl_error *error)
{
    WH_TRY(wh_image_keep(image, false, colour->depth, error));
    const whorl_raster alone = wh_image_samples(image);
    for (int y = 0; y < colour->height; y++)
        for (size_t x = 0; x < (size_t)colour->width; x++)
            wh_sample_set(wh_raster_row(&alone, y), alone.depth, x,
                          wh_sample_get(wh_raster_row(colour, y), colour->depth, 3 * x + channel));
    return wh_image_reduce_depth(image, false, error);
}

/* The mark gets most of the greys. The curve flattens beyond it, but cuts nothing off. */
static void render(const whorl_raster *colour, const wh_best_mix *best, whorl_image *image)
{
    const whorl_channel_mix *mix = &best->weights;
    uint8_t *pixel = image->pixels;
    for (int y = 0; y < colour->height; y++) {
        const uint8_t *row = wh_raster_row(colour, y);
        for (size_t at = 0; at < wh_row_samples(colour); at += 3) {
            const double level = mix->red * wh_sample_get(row, colour->depth, at) +
                                 mix->green * wh_sample_get(row, colour->depth, at + 1) +
                                 mix->blue * wh_sample_get(row, colour->depth, at + 2);
            const double away = (level - best->level) / (SPREADS_IN_RANGE * best->spread);
            *pixel++ = (uint8_t)(WH_WHITE / 2.0 * (1 + away / sqrt(1 + away * away)) + 0.5);
        }
    }
}

whorl_status wh_mix_channels(whorl_probe_input *probe, whorl_error *error)
{
    const whorl_channel channel = probe->overrides.channel;
    if ((unsigned)channel > WHORL_CHANNEL_BLUE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no channel %d", (int)channel);
    const whorl_raster *colour = wh_input_colour(probe->file.input, probe->number - 1);
    const bool automatic = channel == WHORL_CHANNEL_AUTO;
    if (!colour || channel == WHORL_CHANNEL_GREY || (automatic && !probe->print.latent) ||
        is_grey(colour))
        return WHORL_OK;
    if (!automatic) {
        probe->mix =
            (whorl_channel_mix){channel == WHORL_CHANNEL_RED, channel == WHORL_CHANNEL_GREEN,
                                channel == WHORL_CHANNEL_BLUE};
        WH_TRY(wh_image_copy(probe->grey, &probe->mixed, error));
        return take_channel(colour, channel - WHORL_CHANNEL_RED, probe->mixed, error);
    }
    wh_best_mix best;
    WH_TRY(wh_check_region(&probe->print, error));
    WH_TRY(wh_find_best_mix(colour, &probe->print, &best, error));
    if (!best.found)
        return WHORL_OK;
    probe->mix = best.weights;
    WH_TRY(wh_image_copy(probe->grey, &probe->mixed, error));
    render(colour, &best, probe->mixed);
    return WHORL_OK;
}

whorl_note wh_channel_note(const whorl_probe_input *probe)
{
    static const char *const NAMES[] = {"red", "green", "blue"};
    const whorl_channel channel = probe->overrides.channel;
    if (probe->mix.red == 0 && probe->mix.green == 0 && probe->mix.blue == 0)
        return (whorl_note){""};
    if (channel != WHORL_CHANNEL_AUTO)
        return wh_note("using its %s channel", NAMES[channel - WHORL_CHANNEL_RED]);
    return wh_note("using the mix of channels %+.2f red %+.2f green %+.2f blue, which shows its "
                   "ridges better than grey",
                   probe->mix.red, probe->mix.green, probe->mix.blue);
}
