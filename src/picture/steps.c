/* Stored histories are replayed, so a released step never changes its meaning or its defaults. */
#include "picture/steps.h"

#include "base/chars.h"
#include "base/error.h"
#include "base/numeric.h"
#include "os/text/decimal.h"

typedef struct parameter {
    const char *name;
    double least, most;
    bool whole;
    double fallback;
} parameter;

typedef struct step_form {
    const char *name, *usage;
    size_t needed;
    parameter parameters[WH_MAX_STEP_NUMBERS];
} step_form;

#define PIXELS(name, least)                                                                        \
    {                                                                                              \
        name, least, WHORL_IMAGE_MAX_SIDE, true, 0                                                 \
    }
#define WEIGHT(name)                                                                               \
    {                                                                                              \
        name, -100, 100, false, 0                                                                  \
    }
#define PER_CENT(name)                                                                             \
    {                                                                                              \
        name, 0, 100, false, 0                                                                     \
    }

/* clang-format off */
static const step_form FORMS[] = {
    [WH_STEP_CROP] = {"crop", ":X,Y,W,H", 4, {PIXELS("X", 0), PIXELS("Y", 0), PIXELS("W", 1), PIXELS("H", 1)}},
    [WH_STEP_CHANNEL] = {.name = "channel", .usage = ":red, green, blue or grey"},
    [WH_STEP_MIX] = {"mix", ":R,G,B", 3, {WEIGHT("R"), WEIGHT("G"), WEIGHT("B")}},
    [WH_STEP_LEVELS] = {"levels", ":BLACK,WHITE[,GAMMA]", 2,
                        {PER_CENT("BLACK"), PER_CENT("WHITE"), {"GAMMA", 0.1, 10, false, 1}}},
    [WH_STEP_STRETCH] = {"stretch", "[:CLIP]", 0, {{"CLIP", 0, 40, false, 0.5}}},
    [WH_STEP_CONTRAST] = {"contrast", "[:SIZE,LIMIT]", 0, {{"SIZE", 8, 2048, true, 64}, {"LIMIT", 1, 20, false, 3}}},
    [WH_STEP_FLATTEN] = {"flatten", "[:RADIUS]", 0, {{"RADIUS", 2, 1000, true, 30}}},
    [WH_STEP_PATTERN] = {"pattern", "[:THRESHOLD]", 0, {{"THRESHOLD", 6, 40, false, 16}}},
    [WH_STEP_SMOOTH] = {"smooth", "[:RADIUS]", 0, {{"RADIUS", 1, 100, true, 1}}},
    [WH_STEP_SHARPEN] = {"sharpen", "[:RADIUS,AMOUNT]", 0, {{"RADIUS", 1, 100, true, 2}, {"AMOUNT", 0.1, 10, false, 1}}},
    [WH_STEP_INVERT] = {.name = "invert", .usage = ""},
};
/* clang-format on */

static const struct {
    const char *name;
    double weights[3];
} CHANNELS[] = {
    {"red", {1, 0, 0}}, {"green", {0, 1, 0}}, {"blue", {0, 0, 1}}, {"grey", {0.299, 0.587, 0.114}}};

static whorl_status fail_usage(const step_form *form, whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_ARGUMENT, "write %s%s", form->name, form->usage);
}

static whorl_status read_channel(const char *name, wh_step *step, whorl_error *error)
{
    for (size_t i = 0; name && i < WH_COUNT(CHANNELS); i++) {
        if (!wh_same_caseless(wh_same_caseless(name, "gray") ? "grey" : name, CHANNELS[i].name))
            continue;
        step->channel = CHANNELS[i].name;
        memcpy(step->numbers, CHANNELS[i].weights, sizeof CHANNELS[i].weights);
        return WHORL_OK;
    }
    return fail_usage(&FORMS[WH_STEP_CHANNEL], error);
}

/* `text` is NULL past the last number. */
static whorl_status read_numbers(const char *text, wh_step *step, whorl_error *error)
{
    const step_form *form = &FORMS[step->kind];
    for (size_t i = 0; i < WH_MAX_STEP_NUMBERS && form->parameters[i].name; i++) {
        const parameter *wanted = &form->parameters[i];
        step->numbers[i] = wanted->fallback;
        if (!text && i < form->needed)
            return fail_usage(form, error);
        if (!text)
            continue;
        const size_t length = strcspn(text, ",");
        const double value = step->numbers[i] = wh_decimal_read(text, length);
        if (!(value >= wanted->least && value <= wanted->most) ||
            (wanted->whole && value != floor(value)))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "%s is a %s from %g to %g", wanted->name,
                           wanted->whole ? "whole number" : "number", wanted->least, wanted->most);
        text = text[length] ? text + length + 1 : NULL;
    }
    return text ? fail_usage(form, error) : WHORL_OK;
}

static whorl_status read_step(const char *word, wh_step *step, whorl_error *error)
{
    const size_t length = strcspn(word, ":=");
    const char *rest = word[length] ? word + length + 1 : NULL;
    size_t kind = 0;
    while (kind < WH_COUNT(FORMS) && !(strlen(FORMS[kind].name) == length &&
                                       wh_same_start_caseless(word, FORMS[kind].name, length)))
        kind++;
    if (kind == WH_COUNT(FORMS))
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the steps are crop, channel, mix, levels, stretch, contrast, flatten, "
                       "pattern, smooth, sharpen and invert, with no space inside a step");
    *step = (wh_step){.kind = (wh_step_kind)kind};
    if (kind == WH_STEP_CHANNEL)
        return read_channel(rest, step, error);
    WH_TRY(read_numbers(rest, step, error));
    const double *numbers = step->numbers;
    if (kind == WH_STEP_LEVELS && numbers[0] >= numbers[1])
        return wh_fail(error, WHORL_ERR_ARGUMENT, "BLACK must be below WHITE");
    if (kind == WH_STEP_MIX && fabs(numbers[0]) + fabs(numbers[1]) + fabs(numbers[2]) < 1e-6)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the weights cannot all be 0");
    return WHORL_OK;
}

whorl_status wh_steps_read(const char *text, wh_steps *steps, whorl_error *error)
{
    steps->count = 0;
    char copy[WHORL_MAX_ADJUSTMENTS_TEXT + 1] = "";
    if (text && strlen(text) >= sizeof copy)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "the adjustments are longer than %d bytes",
                       WHORL_MAX_ADJUSTMENTS_TEXT);
    wh_string_put(copy, text ? text : "");
    for (char *rest = copy, *word; (word = wh_string_word(&rest, WHORL_ADJUSTMENT_SEPARATORS));) {
        if (steps->count == WHORL_MAX_ADJUSTMENTS)
            return wh_fail(error, WHORL_ERR_ARGUMENT, "there are over %d adjustments",
                           WHORL_MAX_ADJUSTMENTS);
        const whorl_status status = read_step(word, &steps->items[steps->count++], error);
        WH_TRY(wh_error_prefix(error, status, wh_note("the adjustment '%.64s'", word).text));
    }
    return WHORL_OK;
}

bool wh_is_adjusted(const char *text)
{
    return text && text[strspn(text, WHORL_ADJUSTMENT_SEPARATORS)];
}

bool wh_is_cropped(const char *text)
{
    wh_steps steps;
    const bool valid = wh_steps_read(text, &steps, NULL) == WHORL_OK;
    for (size_t i = 0; valid && i < steps.count; i++)
        if (steps.items[i].kind == WH_STEP_CROP)
            return true;
    return false;
}

whorl_status whorl_adjustments_check(const char *adjustments, whorl_error *error)
{
    wh_steps steps;
    return wh_steps_read(adjustments, &steps, error);
}

static whorl_note words_of(const wh_step *step)
{
    const double *n = step->numbers;
    switch (step->kind) {
    case WH_STEP_CROP:
        return wh_note("Cropped to %g x %g pixels, from (%g, %g)", n[2], n[3], n[0], n[1]);
    case WH_STEP_CHANNEL:
        return strcmp(step->channel, "grey") == 0 ? wh_note("Turned to grey")
                                                  : wh_note("Took the %s channel", step->channel);
    case WH_STEP_MIX:
        return wh_note("Mixed the channels as %+g red %+g green %+g blue", n[0], n[1], n[2]);
    case WH_STEP_LEVELS:
        return wh_note("Set black at %g%% and white at %g%%, with a gamma of %g", n[0], n[1], n[2]);
    case WH_STEP_STRETCH:
        return wh_note("Stretched the levels, clipping %g%% at each end", n[0]);
    case WH_STEP_CONTRAST:
        return wh_note("Raised the local contrast (CLAHE), in tiles of %g pixels, limited to %g",
                       n[0], n[1]);
    case WH_STEP_FLATTEN:
        return wh_note("Evened out the lighting, over a radius of %g pixels", n[0]);
    case WH_STEP_PATTERN:
        return wh_note("Removed a periodic background: the peaks of the Fourier spectrum that "
                       "stand %g dB above their surroundings",
                       n[0]);
    case WH_STEP_SMOOTH:
        return wh_note("Smoothed, with a radius of %g", n[0]);
    case WH_STEP_SHARPEN:
        return wh_note("Sharpened (unsharp mask), with a radius of %g and an amount of %g", n[0],
                       n[1]);
    case WH_STEP_INVERT:
        break;
    }
    return wh_note("Reversed the tones");
}

bool whorl_adjustment_words(const char *adjustments, size_t number, whorl_note *words)
{
    wh_steps steps;
    if (wh_steps_read(adjustments, &steps, NULL) != WHORL_OK || number >= steps.count)
        return false;
    *words = words_of(&steps.items[number]);
    return true;
}
