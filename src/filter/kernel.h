/* What makes a kernel usable. */
#ifndef WH_FILTER_KERNEL_H
#define WH_FILTER_KERNEL_H

#include "whorl/filter.h"

whorl_status wh_kernel_check_sides(int width, int height, int most, whorl_error *error);

/* Its sides, and that every weight is finite and leaves room for sums in floats. */
whorl_status wh_kernel_check(const whorl_kernel *kernel, whorl_error *error);

#endif
