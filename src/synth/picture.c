/* Pictures of a grown finger. Lengths are in pixels, and shades run from 0 (black) to 1. */
#include "base/error.h"
#include "image/image.h"
#include "synth/finger.h"
#include "synth/noise.h"
#include "synth/warp.h"

typedef struct range {
    float low, high;
} range;

/* What impressions of one kind are like. */
typedef struct capture_model {
    float max_turn, max_shift, stretch;
    float wander;   /* how far from the middle of the finger the contact is centred */
    range contact;  /* the contact patch's half width, in finger units */
    range pressure; /* 0 makes ridges as wide as valleys */
    range dryness;  /* how much the ridges break up into grains */
    range paper, ink;
    float stains; /* the depth of the surface's mottling */
    float noise;
    int strokes; /* pen lines and scratches across the surface */
} capture_model;

enum {
    MAX_STROKES = 3
};

static const capture_model ON_SENSOR = {
    .max_turn = 0.25f,
    .max_shift = 18,
    .stretch = 3,
    .wander = 22,
    .contact = {0.85f, 1.05f},
    .pressure = {-0.2f, 0.45f},
    .dryness = {0.25f, 0.7f},
    .paper = {0.92f, 0.98f},
    .ink = {0.75f, 0.92f},
    .stains = 0.015f,
    .noise = 0.025f,
};

static const capture_model AT_SCENE = {
    .max_turn = WH_PI,
    .max_shift = 25,
    .stretch = 4,
    .wander = 45,
    .contact = {0.68f, 0.8f},
    .pressure = {-0.15f, 0.25f},
    .dryness = {0.5f, 0.8f},
    .paper = {0.68f, 0.82f},
    .ink = {0.38f, 0.52f},
    .stains = 0.07f,
    .noise = 0.04f,
    .strokes = MAX_STROKES,
};

typedef struct stroke {
    wh_xy normal;
    float distance, half_width;
} stroke;

typedef struct impression {
    const whorl_synth_finger *finger;
    const capture_model *capture_model;
    uint64_t texture;
    wh_warp to_master;
    float contact, pressure, dryness, paper, ink;
    stroke strokes[MAX_STROKES];
} impression;

static const wh_xy PAGE_CENTRE = {WH_MASTER_WIDTH / 2.0f, WH_MASTER_HEIGHT / 2.0f};

static float pick(wh_random *random, range from)
{
    return wh_random_between(random, from.low, from.high);
}

static wh_xy near_centre(wh_random *random, float reach)
{
    const float x = PAGE_CENTRE.x + wh_random_between(random, -reach, reach);
    return (wh_xy){x, PAGE_CENTRE.y + wh_random_between(random, -reach, reach)};
}

static impression random_impression(const whorl_synth_finger *finger, const capture_model *m,
                                    wh_random *random)
{
    impression t = {.finger = finger, .capture_model = m, .texture = wh_random_bits(random)};
    const wh_xy on_page = near_centre(random, m->max_shift);
    const wh_xy on_finger = near_centre(random, m->wander);
    t.to_master = wh_warp_random(random, on_page, on_finger, m->max_turn, m->stretch);
    t.contact = pick(random, m->contact) * finger->unit;
    t.pressure = pick(random, m->pressure);
    t.dryness = pick(random, m->dryness);
    t.paper = pick(random, m->paper);
    t.ink = pick(random, m->ink);
    for (int i = 0; i < m->strokes; i++) {
        const float direction = wh_random_between(random, -WH_PI, WH_PI);
        t.strokes[i].normal = (wh_xy){cosf(direction), sinf(direction)};
        t.strokes[i].distance = wh_random_between(random, 50, 220);
        t.strokes[i].half_width = wh_random_between(random, 1, 3);
    }
    return t;
}

/* 1 where the finger rests fully on the surface, falling to 0 at a ragged edge. */
static float contact_at(const impression *t, wh_xy point)
{
    const wh_xy in_patch = {(point.x - t->to_master.to.x) / t->contact,
                            (t->to_master.to.y - point.y) / t->contact};
    const float outline =
        wh_maxf(wh_finger_outline(in_patch) + 0.12f * wh_noise(t->texture, point, 55),
                wh_finger_outline(wh_finger_place(t->finger, point)));
    return 1 - wh_ease(0.72f, 1.05f, outline);
}

/* How much of the pixel the skin covers. Where the contact is light, only the crests print. */
static float deposit_at(const impression *t, wh_xy pixel)
{
    const wh_xy point = wh_warp_point(&t->to_master, pixel);
    const float contact = contact_at(t, point);
    if (contact <= 0)
        return 0;
    const float unevenness =
        wh_noise(t->texture, point, 80) + 0.5f * wh_noise(t->texture, point, 23);
    const float roughness = 0.35f * wh_noise(t->finger->identity, point, 4.5f) +
                            t->dryness * wh_noise(t->texture, point, 2.2f);
    const float depth = wh_finger_skin(t->finger, point) + t->pressure + 0.28f * unevenness +
                        roughness - 1.1f * (1 - contact);
    return wh_ease(-0.7f, 0.9f, depth) * wh_ease(0, 0.4f, contact) * (0.88f + 0.08f * unevenness);
}

static float surface_at(const impression *t, wh_xy pixel)
{
    const float mottling = 1.5f * wh_noise(~t->texture, pixel, 130) +
                           0.7f * wh_noise(~t->texture, pixel, 31) +
                           0.4f * wh_noise(~t->texture, pixel, 3);
    float shade = t->paper + t->capture_model->stains * mottling;
    for (int i = 0; i < t->capture_model->strokes; i++) {
        const stroke *line = &t->strokes[i];
        const float away = (pixel.x - PAGE_CENTRE.x) * line->normal.x +
                           (pixel.y - PAGE_CENTRE.y) * line->normal.y - line->distance +
                           12 * wh_noise(t->texture, pixel, 150);
        shade *=
            wh_blend(0.65f, 1, wh_ease(line->half_width - 1, line->half_width + 1, fabsf(away)));
    }
    return shade;
}

static uint8_t grey_of(float shade)
{
    return (uint8_t)wh_round(UINT8_MAX * wh_clampf(shade, 0, 1));
}

static void draw_impression(const whorl_synth_finger *finger, const capture_model *m,
                            wh_random random, uint8_t *pixels)
{
    const impression t = random_impression(finger, m, &random);
    for (int y = 0; y < WH_MASTER_HEIGHT; y++) {
        for (int x = 0; x < WH_MASTER_WIDTH; x++) {
            const wh_xy pixel = {(float)x, (float)y};
            const float shade = surface_at(&t, pixel) * (1 - t.ink * deposit_at(&t, pixel));
            *pixels++ = grey_of(shade + wh_random_between(&random, -m->noise, m->noise));
        }
    }
}

static void draw_master(const whorl_synth_finger *finger, uint8_t *pixels)
{
    /* Valleys stop short of white, so that white means off the finger. */
    const float amplitude = 0.48f;
    for (int y = 0; y < WH_MASTER_HEIGHT; y++) {
        for (int x = 0; x < WH_MASTER_WIDTH; x++) {
            const wh_xy place = wh_finger_place(finger, (wh_xy){(float)x, (float)y});
            const bool inside = wh_finger_outline(place) <= 1;
            *pixels++ = grey_of(inside ? 0.5f - amplitude * finger->relief[y][x] : 1);
        }
    }
}

whorl_status whorl_synth_image(const whorl_synth_finger *finger, whorl_synth_view view,
                               uint32_t number, whorl_image **image, whorl_error *error)
{
    *image = NULL;
    if ((unsigned)view > WHORL_SYNTH_MARK)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "no such view of a finger");
    WH_TRY(wh_image_new(WH_MASTER_WIDTH, WH_MASTER_HEIGHT, image, error));
    if (view == WHORL_SYNTH_MASTER)
        draw_master(finger, (*image)->pixels);
    else
        draw_impression(finger, view == WHORL_SYNTH_MARK ? &AT_SCENE : &ON_SENSOR,
                        wh_random_stream(finger->identity + view, number), (*image)->pixels);
    return WHORL_OK;
}
