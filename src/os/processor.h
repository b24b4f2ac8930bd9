/* What only the system can tell of the processor. */
#ifndef WH_OS_PROCESSOR_H
#define WH_OS_PROCESSOR_H

#include "base/cpu.h"

/* wh_cpu_features(), and WH_CPU_DOTPROD where there is that. */
unsigned wh_processor_features(void);

#endif
