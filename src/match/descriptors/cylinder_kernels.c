#include "base/cpu.h"
#include "match/descriptors/cylinder.h"

wh_cylinder_kernels wh_cylinder_kernels_for(unsigned cpu_features)
{
    wh_cylinder_kernels kernels = {wh_cylinder_overlap_c};
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        kernels.overlap = wh_cylinder_overlap_avx2;
#elif WH_ARM
    if (cpu_features & WH_CPU_NEON)
        kernels.overlap = wh_cylinder_overlap_neon;
#endif
    (void)cpu_features;
    return kernels;
}
