#include "match/descriptors/kernels.h"

#include "base/cpu.h"

wh_descriptor_kernels wh_descriptor_kernels_for(unsigned cpu_features)
{
#if WH_X86
    if (cpu_features & WH_CPU_AVX2)
        return (wh_descriptor_kernels){wh_cylinder_overlap_avx2, wh_embedding_agreement_avx2};
#elif WH_ARM
    if (cpu_features & WH_CPU_NEON)
        return (wh_descriptor_kernels){wh_cylinder_overlap_neon, wh_embedding_agreement_neon};
#endif
    (void)cpu_features;
    return (wh_descriptor_kernels){wh_cylinder_overlap_c, wh_embedding_agreement_c};
}
