#include "image/stroke_font.h"

#include <string.h>

#include "base/numeric.h"

enum {
    GRID_HEIGHT = 8,
    CURVE_STEPS = 5,
    MAX_SEGMENTS = 64,
};

/* As shares of the text's height. */
static const float COLUMN = 0.14f;
static const float LETTER_GAP = 0.29f;
static const float PEN = 0.155f;

/* Each pair of digits is a point, x to the right and y from 0 down to 8. A space lifts the pen, and
 * a point after '~' is a corner that the pen rounds on its way to the next. */
static const char *const GLYPHS[] = {
    ['0'] = "20~404345~4828~080503~0020",
    ['1'] = "022028",
    ['2'] = "02~0020~4042~43250848",
    ['3'] = "01~1020~4042~442414 24~4446~4828~1807",
    ['4'] = "38300646",
    ['5'] = "401004~1323~4345~4828~1807",
    ['6'] = "30~0005~0828~4845~4323~0305",
    ['7'] = "004018",
    ['8'] = "24~0402~0020~4042~4424~0406~0828~4846~4424",
    ['9'] = "18~4843~4020~0003~0525~4543",
    ['A'] = "082048 1636",
    ['B'] = "0424~4442~4020000828~4846~4424",
    ['C'] = "41~3020~000305~0828~3847",
    ['D'] = "000818~4844~401000",
    ['E'] = "40000848 0434",
    ['F'] = "400008 0434",
    ['G'] = "41~3020~000305~0828~48464424",
    ['H'] = "0008 4048 0444",
    ['I'] = "0008",
    ['J'] = "3036~381808",
    ['K'] = "0008 4005 2348",
    ['L'] = "000848",
    ['M'] = "0800366068",
    ['N'] = "08004840",
    ['O'] = "20~404345~4828~080503~0020",
    ['P'] = "080020~4042~442404",
    ['Q'] = "20~404345~4828~080503~0020 2649",
    ['R'] = "080020~4042~442404 2448",
    ['S'] = "41~3020~0002~0324~4546~4828~1807",
    ['T'] = "0040 2028",
    ['U'] = "0005~0828~484540",
    ['V'] = "002840",
    ['W'] = "0018325860",
    ['X'] = "0048 4008",
    ['Y'] = "002440 2428",
    ['Z'] = "00400848",
    ['.'] = "0808",
    ['-'] = "0535",
    ['*'] = "10~2021~2212~0201~0010",
    ['+'] = "0444 2226",
};

static const char *glyph_of(char character)
{
    const size_t code = (unsigned char)character;
    return code < WH_COUNT(GLYPHS) && GLYPHS[code] ? GLYPHS[code]
                                                   : "20"; /* a pen that only moves */
}

static wh_spot grid_spot(const char *digits, wh_spot start, float height)
{
    return (wh_spot){start.x + (float)(digits[0] - '0') * COLUMN * height,
                     start.y + ((float)(digits[1] - '0') / GRID_HEIGHT - 0.5f) * height};
}

static wh_spot between(wh_spot a, wh_spot b, float share)
{
    return (wh_spot){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* Fills `segments`, returns their count, and moves `start` on to the next glyph. */
static int lay_out(const char *path, wh_spot *start, float height, wh_line_segment *segments)
{
    int count = 0;
    wh_spot pen = grid_spot(path, *start, height);
    float right = pen.x;
    for (path += 2; *path; path += 2) {
        const char move = *path;
        const wh_spot from = pen;
        const wh_spot corner = move == '~' ? grid_spot(path + 1, *start, height) : from;
        path += move == '~' ? strlen("~00") : move == ' ';
        const wh_spot to = grid_spot(path, *start, height);
        const int steps = move == '~' ? CURVE_STEPS : move != ' ';
        for (int step = 1; step <= steps; step++) {
            const float share = (float)step / (float)steps;
            segments[count].from = pen;
            pen = between(between(from, corner, share), between(corner, to, share), share);
            segments[count++].to = pen;
        }
        pen = to;
        right = wh_maxf(right, pen.x);
    }
    start->x = right + LETTER_GAP * height;
    return count;
}

float wh_text_width(const char *text, float height)
{
    wh_spot start = {0};
    wh_line_segment segments[MAX_SEGMENTS];
    for (; *text; text++)
        lay_out(glyph_of(*text), &start, height, segments);
    return wh_maxf(start.x - LETTER_GAP * height, 0);
}

void wh_canvas_text(const wh_canvas *canvas, wh_spot start, const char *text, float height,
                    wh_colour colour)
{
    wh_line_segment segments[MAX_SEGMENTS];
    for (; *text; text++) {
        const int count = lay_out(glyph_of(*text), &start, height, segments);
        wh_canvas_stroke(canvas, segments, count, PEN * height, colour);
    }
}
