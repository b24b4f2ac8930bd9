#include "probe/processing.h"

#include <math.h>
#include <stdlib.h>

#include "extract/region.h"
#include "formats/input.h"
#include "image/bit_depth.h"
#include "image/original.h"
#include "picture/mix_steps.h"
#include "picture/steps.h"

bool wh_needs_originals(const whorl_input *input, const whorl_overrides *given)
{
    if (wh_is_adjusted(given->adjustments))
        return true;
    if (given->channel != WHORL_CHANNEL_AUTO)
        return given->channel != WHORL_CHANNEL_GREY;
    bool latent = given->latent || (given->drawn && given->drawn->latent);
    for (size_t i = 0; i < whorl_input_count(input); i++)
        latent |= whorl_input_print(input, i)->latent;
    return latent;
}

/* As if a file held only these `count` channels of the samples. */
static whorl_status take_channels(const whorl_raster *samples, size_t first, size_t count,
                                  whorl_image *image, whorl_error *error)
{
    const bool deep = samples->depth == WHORL_DEPTH_16;
    if (deep)
        WH_TRY(wh_image_keep(image, count > 1, WHORL_DEPTH_16, error));
    const size_t channels = (size_t)samples->channels;
    for (size_t y = 0, at = 0; y < (size_t)samples->height; y++) {
        const uint8_t *row = wh_raster_row(samples, (int)y);
        for (size_t x = 0; x < (size_t)samples->width; x++, at++)
            if (deep)
                wh_image_put_deep(image, at, (const uint16_t *)row + x * channels + first,
                                  (int)count);
            else
                wh_image_put(image, at, row + x * channels + first, (int)count);
    }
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
            const double away = (level - best->level) / (WH_SPREADS_IN_RANGE * best->spread);
            *pixel++ = (uint8_t)(WH_WHITE / 2.0 * (1 + away / sqrt(1 + away * away)) + 0.5);
        }
    }
}

/* `*grey` has the size of the picture's area. It stays NULL if the plain grey of an unadjusted
 * picture will do. The caller frees it after a failure too. */
static whorl_status make_grey(whorl_probe_input *probe, const whorl_picture *picture, bool adjusted,
                              whorl_image **grey, whorl_error *error)
{
    const whorl_raster *samples = &picture->samples;
    const whorl_channel channel =
        wh_has_colour(picture) ? probe->overrides.channel : WHORL_CHANNEL_GREY;
    wh_best_mix best = {0};
    if (channel == WHORL_CHANNEL_AUTO && probe->print.latent) {
        WH_TRY(wh_check_region(&probe->print, error));
        WH_TRY(wh_picture_find_mix(picture, &probe->print, &best, error));
    }
    if (!adjusted && !best.found && channel < WHORL_CHANNEL_RED)
        return WHORL_OK;
    WH_TRY(wh_image_new(samples->width, samples->height, grey, error));
    if (best.found) {
        probe->mix = best.weights;
        render(samples, &best, *grey);
        return WHORL_OK;
    }
    if (channel < WHORL_CHANNEL_RED)
        return take_channels(samples, 0, (size_t)samples->channels, *grey, error);
    probe->mix = (whorl_channel_mix){channel == WHORL_CHANNEL_RED, channel == WHORL_CHANNEL_GREEN,
                                     channel == WHORL_CHANNEL_BLUE};
    return take_channels(samples, channel - WHORL_CHANNEL_RED, 1, *grey, error);
}

/* What was cropped away becomes the mean of the rest, which makes the least of an edge. */
static void paste(const whorl_image *part, whorl_box area, whorl_image *whole)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < wh_image_area(part); i++)
        sum += part->pixels[i];
    memset(whole->pixels, (int)((double)sum / (double)wh_image_area(part)), wh_image_area(whole));
    for (int y = 0; y < area.height; y++)
        memcpy(whole->pixels + (size_t)(area.y + y) * (size_t)whole->width + area.x,
               part->pixels + (size_t)y * (size_t)area.width, (size_t)area.width);
}

static whorl_status keep_crop(whorl_probe_input *probe, whorl_box area, whorl_error *error)
{
    if (area.width == probe->grey->width && area.height == probe->grey->height)
        return WHORL_OK;
    const double right = area.x + area.width, bottom = area.y + area.height;
    const whorl_point box[] = {
        {area.x, area.y}, {right, area.y}, {right, bottom}, {area.x, bottom}};
    whorl_point *corners = malloc(sizeof box);
    if (!corners)
        return wh_fail_memory(error);
    probe->crop = (whorl_region){memcpy(corners, box, sizeof box), sizeof box / sizeof *box};
    return WHORL_OK;
}

static whorl_status adopt(whorl_probe_input *probe, const whorl_picture *picture, bool adjusted,
                          whorl_error *error)
{
    whorl_image *part = NULL;
    whorl_status status = make_grey(probe, picture, adjusted, &part, error);
    if (status == WHORL_OK && part)
        status = wh_image_copy(probe->grey, &probe->mixed, error);
    if (status == WHORL_OK && part) {
        paste(part, picture->info.area, probe->mixed);
        status = keep_crop(probe, picture->info.area, error);
    }
    whorl_image_free(part);
    return status;
}

whorl_status wh_process_image(whorl_probe_input *probe, whorl_error *error)
{
    const whorl_overrides *given = &probe->overrides;
    if ((unsigned)given->channel > WHORL_CHANNEL_BLUE)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "there is no channel %d", (int)given->channel);
    const bool adjusted = wh_is_adjusted(given->adjustments);
    if (adjusted && !probe->grey)
        return wh_fail(error, WHORL_ERR_FORMAT, "holds minutiae, not an image to adjust");
    const whorl_raster *kept = wh_input_original(probe->file.input, probe->number - 1);
    if (!kept && !adjusted)
        return WHORL_OK;
    const whorl_raster samples = kept ? *kept : wh_image_samples(probe->grey);
    const whorl_picture original = wh_picture_of(&samples, &probe->print);
    whorl_picture *result = NULL;
    if (adjusted)
        WH_TRY(
            whorl_picture_adjust(&original, given->adjustments, &given->progress, &result, error));
    const whorl_status status = adopt(probe, result ? result : &original, adjusted, error);
    whorl_picture_free(result);
    if (probe->mixed) {
        probe->mixed->made_from = probe->grey;
        probe->mixed->made_from_samples = kept;
    }
    return status;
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
