#include "os/processor.h"

#if WH_ARM
#include <sys/auxv.h>
#endif

unsigned wh_processor_features(void)
{
#if WH_ARM
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
        return wh_cpu_features() | WH_CPU_DOTPROD;
#endif
    return wh_cpu_features();
}
