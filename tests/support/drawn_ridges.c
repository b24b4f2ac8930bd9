#include "support/drawn_ridges.h"

#include "base/random.h"
#include "support/support.h"

static const float FAR = 1e5f;
static const float MID_GREY = 128;
static const float AMPLITUDE = 50;

ridge_drawing straight_ridges(int side, float period, float flow)
{
    return (ridge_drawing){
        .side = side, .centre_x = FAR * sinf(flow), .centre_y = FAR * cosf(flow), .period = period};
}

ridge_drawing planted_print(void)
{
    static const planted_minutia minutiae[] = {{60, 60, 1},   {130, 50, -1}, {195, 85, 1},
                                               {70, 150, -1}, {140, 130, 1}, {170, 200, -1}};
    return (ridge_drawing){.side = 256,
                           .centre_x = 100,
                           .centre_y = 400,
                           .period = 9,
                           .minutiae = minutiae,
                           .minutia_count = WH_COUNT(minutiae)};
}

static float wave_at(const ridge_drawing *drawing, double x, double y)
{
    double phase = 2 * M_PI * hypot(x - drawing->centre_x, y - drawing->centre_y) / drawing->period;
    for (size_t i = 0; i < drawing->minutia_count; i++) {
        const planted_minutia *minutia = &drawing->minutiae[i];
        phase += minutia->turn * atan2(y - minutia->y, x - minutia->x);
    }
    return (float)cos(phase + drawing->phase);
}

whorl_image *draw_ridges(const ridge_drawing *drawing, double ppi)
{
    const double scale = ppi / WHORL_PPI;
    const int side = (int)lround(drawing->side * scale);
    whorl_image *image;
    assert_ok(wh_image_new(side, side, &image, NULL));
    image->ppi_x = image->ppi_y = ppi;
    wh_random random = {1};
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const float wave = wave_at(drawing, (x + 0.5) / scale - 0.5, (y + 0.5) / scale - 0.5) +
                               drawing->noise * wh_random_normal(&random);
            image->pixels[y * side + x] =
                (uint8_t)wh_clamp(wh_round(MID_GREY - AMPLITUDE * wave), 0, UINT8_MAX);
        }
    }
    return image;
}

float drawn_flow(const ridge_drawing *drawing, float x, float y)
{
    return atan2f(x - drawing->centre_x, y - drawing->centre_y);
}

float planted_direction(const ridge_drawing *drawing, size_t number)
{
    const planted_minutia *minutia = &drawing->minutiae[number];
    return drawn_flow(drawing, minutia->x, minutia->y) + (minutia->turn > 0 ? 0 : WH_PI);
}

wh_ridges ideal_ridges(const ridge_drawing *drawing)
{
    wh_ridges ridges;
    assert_ok(wh_ridges_new(drawing->side, drawing->side, WHORL_DEFAULT_STEP, &ridges, NULL));
    ridges.typical_period = drawing->period;
    for (int y = 0; y < drawing->side; y++)
        for (int x = 0; x < drawing->side; x++)
            wh_plane_row(&ridges.response, y)[x] = wave_at(drawing, x, y);
    const int columns = ridges.mask.width;
    for (int cell = 0; cell < columns * columns; cell++) {
        const float flow = drawn_flow(drawing, (float)wh_cell_centre(&ridges, cell % columns),
                                      (float)wh_cell_centre(&ridges, cell / columns));
        ridges.flow_cos.values[cell] = cosf(2 * flow);
        ridges.flow_sin.values[cell] = sinf(2 * flow);
        ridges.period.values[cell] = drawing->period;
        ridges.clarity.values[cell] = ridges.mask.values[cell] = 1;
    }
    return ridges;
}

void fill_box(wh_plane *plane, int left, int top, int width, int height, float value)
{
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            wh_plane_row(plane, y)[x] = value;
}
