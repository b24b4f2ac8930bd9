/* The kernels that have names. A name is followed by its parameters: "gaussian:1.5:7". */
#include <stdio.h>

#include "base/chars.h"
#include "base/error.h"
#include "base/numeric.h"
#include "filter/kernel.h"
#include "os/text/decimal.h"

enum {
    SIDE = WHORL_KERNEL_MAX_SIDE,
    USUAL_SIDE = 3,
    MAX_PARAMETERS = 2,
    SIGMAS_REACHED = 3,
};

typedef struct parameters {
    int count;
    double values[MAX_PARAMETERS];
} parameters;

typedef struct line {
    int count;
    double weights[SIDE];
} line;

static double parameter_or(const parameters *given, int number, double usual)
{
    return number < given->count ? given->values[number] : usual;
}

/* 0 unless it is a side that a kernel can have. */
static int as_side(double value)
{
    return value <= SIDE && fmod(value, 2) == 1 ? (int)value : 0;
}

static bool multiply(line row, line column, whorl_kernel *kernel)
{
    *kernel = (whorl_kernel){.width = row.count, .height = column.count};
    for (int i = 0; i < row.count * column.count; i++)
        kernel->weights[i] = row.weights[i % row.count] * column.weights[i / row.count];
    return row.count && column.count;
}

static line normalised(line shape)
{
    double sum = 0;
    for (int i = 0; i < shape.count; i++)
        sum += shape.weights[i];
    for (int i = 0; i < shape.count; i++)
        shape.weights[i] /= sum;
    return shape;
}

/* A row of Pascal's triangle, or of its differences. */
static line pascal(int count, bool differences)
{
    line shape = {count, {1}};
    for (int length = 1; length < count; length++)
        for (int i = length; i > 0; i--)
            shape.weights[i] += (differences && length == 1 ? -1 : 1) * shape.weights[i - 1];
    return shape;
}

static line bell(int count, double sigma)
{
    line shape = {.count = count};
    for (int i = 0; i < count; i++)
        shape.weights[i] = exp(-pow((i - (count - 1) / 2.0) / sigma, 2) / 2);
    return normalised(shape);
}

static bool identity(const parameters *given, whorl_kernel *kernel)
{
    (void)given;
    *kernel = (whorl_kernel){1, 1, {1}};
    return true;
}

static bool box(const parameters *given, whorl_kernel *kernel)
{
    const double width = parameter_or(given, 0, USUAL_SIDE);
    return multiply(bell(as_side(width), INFINITY),
                    bell(as_side(parameter_or(given, 1, width)), INFINITY), kernel);
}

static bool binomial(const parameters *given, whorl_kernel *kernel)
{
    const line shape = normalised(pascal(as_side(parameter_or(given, 0, USUAL_SIDE)), false));
    return multiply(shape, shape, kernel);
}

static bool gaussian(const parameters *given, whorl_kernel *kernel)
{
    if (given->count == 0)
        return binomial(given, kernel);
    const double sigma = given->values[0];
    const int side = as_side(parameter_or(given, 1, 2 * ceil(SIGMAS_REACHED * sigma) + 1));
    return sigma > 0 && multiply(bell(side, sigma), bell(side, sigma), kernel);
}

static bool sobel(const parameters *given, bool across, whorl_kernel *kernel)
{
    const int side = as_side(parameter_or(given, 0, USUAL_SIDE));
    return side > 1 && multiply(pascal(side, across), pascal(side, !across), kernel);
}

static bool sobel_x(const parameters *given, whorl_kernel *kernel)
{
    return sobel(given, true, kernel);
}

static bool sobel_y(const parameters *given, whorl_kernel *kernel)
{
    return sobel(given, false, kernel);
}

static bool laplacian(const parameters *given, whorl_kernel *kernel)
{
    const double neighbours = parameter_or(given, 0, 4);
    const double corner = neighbours == 8;
    *kernel = (whorl_kernel){3, 3, {corner, 1, corner, 1, -neighbours, 1, corner, 1, corner}};
    return neighbours == 4 || neighbours == 8;
}

static bool sharpen(const parameters *given, whorl_kernel *kernel)
{
    const double amount = parameter_or(given, 0, 1);
    *kernel = (whorl_kernel){3, 3, {0, -amount, 0, -amount, 1 + 4 * amount, -amount, 0, -amount}};
    return true;
}

#define SOBEL_USAGE "[:SIDE], with an odd side from 3 to 31"

static const struct {
    const char *name;
    bool (*make)(const parameters *given, whorl_kernel *kernel);
    int most_parameters;
    const char *usage;
} NAMED[] = {
    {"identity", identity, 0, " alone"},
    {"box", box, 2, "[:SIDE] or box:WIDTHxHEIGHT, with odd sides up to 31"},
    {"gaussian", gaussian, 2,
     "[:SIGMA[:SIDE]], with an odd side up to 31, or else a sigma above 0 and up to 5"},
    {"binomial", binomial, 1, "[:SIDE], with an odd side up to 31"},
    {"sobel", sobel_x, 1, SOBEL_USAGE},
    {"sobel-x", sobel_x, 1, SOBEL_USAGE},
    {"sobel-y", sobel_y, 1, SOBEL_USAGE},
    {"laplacian", laplacian, 1, "[:4] or laplacian:8"},
    {"sharpen", sharpen, 1, "[:AMOUNT]"},
};

static bool read_parameters(const char *text, int most, parameters *given)
{
    *given = (parameters){0};
    while (*text) {
        const size_t length = strcspn(++text, ":x");
        const double value = wh_fraction_read(text, length);
        if (given->count == most || !isfinite(value))
            return false;
        given->values[given->count++] = value;
        text += length;
    }
    return true;
}

whorl_status whorl_kernel_named(const char *name, whorl_kernel *kernel, whorl_error *error)
{
    const size_t length = strcspn(name, ":");
    char known[WHORL_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < WH_COUNT(NAMED); i++) {
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", NAMED[i].name);
        if (strlen(NAMED[i].name) != length || !wh_same_start_caseless(name, NAMED[i].name, length))
            continue;
        parameters given;
        if (!read_parameters(name + length, NAMED[i].most_parameters, &given) ||
            !NAMED[i].make(&given, kernel))
            return wh_fail(error, WHORL_ERR_ARGUMENT, "'%s' is no kernel; write %s%s", name,
                           NAMED[i].name, NAMED[i].usage);
        return wh_kernel_check(kernel, error);
    }
    return wh_fail(error, WHORL_ERR_NOT_FOUND, "no kernel is named '%s'; there are %s", name,
                   known);
}
