#include "filter/kernel.h"

#include "base/error.h"
#include "base/numeric.h"

/* 31 x 31 of these times a 16-bit white still fit a float. */
static const double MAX_WEIGHT = 1e30;

whorl_status wh_kernel_check_sides(int width, int height, int most, whorl_error *error)
{
    if (width > most || height > most)
        return wh_fail(error, WHORL_ERR_LIMIT, "the kernel is %d x %d; the limit is %d a side",
                       width, height, most);
    if (width % 2 != 1 || height % 2 != 1)
        return wh_fail(error, WHORL_ERR_ARGUMENT,
                       "the kernel is %d x %d; its sides must be odd, so that it has a centre",
                       width, height);
    return WHORL_OK;
}

whorl_status wh_kernel_check(const whorl_kernel *kernel, whorl_error *error)
{
    WH_TRY(wh_kernel_check_sides(kernel->width, kernel->height, WHORL_KERNEL_MAX_SIDE, error));
    for (int i = 0; i < kernel->width * kernel->height; i++)
        if (!(fabs(kernel->weights[i]) <= MAX_WEIGHT))
            return wh_fail(error, WHORL_ERR_ARGUMENT,
                           "the kernel has a weight of %g; each must be a number within %g of 0",
                           kernel->weights[i], MAX_WEIGHT);
    return WHORL_OK;
}

static void add_centred(whorl_kernel *sum, double weight, const whorl_kernel *term)
{
    const int left = (sum->width - term->width) / 2;
    const int top = (sum->height - term->height) / 2;
    for (int y = 0; y < term->height; y++)
        for (int x = 0; x < term->width; x++)
            sum->weights[(top + y) * sum->width + left + x] +=
                weight * term->weights[y * term->width + x];
}

whorl_status whorl_kernel_add(whorl_kernel *sum, double weight, const whorl_kernel *term,
                              whorl_error *error)
{
    if (sum->width || sum->height)
        WH_TRY(wh_kernel_check(sum, error));
    WH_TRY(wh_kernel_check(term, error));
    whorl_kernel grown = {.width = wh_max(sum->width, term->width),
                          .height = wh_max(sum->height, term->height)};
    add_centred(&grown, 1, sum);
    add_centred(&grown, weight, term);
    WH_TRY(wh_kernel_check(&grown, error));
    *sum = grown;
    return WHORL_OK;
}
