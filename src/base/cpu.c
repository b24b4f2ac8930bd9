#include "base/cpu.h"

#include <omp.h>
#include <stddef.h>

enum {
    MAX_THREADS = 1024
};

unsigned wh_cpu_features(void)
{
    unsigned features = WH_CPU_PLAIN;
#if WH_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("popcnt"))
        features |= WH_CPU_AVX2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        features |= WH_CPU_AVX512;
    if (features & WH_CPU_AVX512 && __builtin_cpu_supports("avx512vnni"))
        features |= WH_CPU_VNNI;
#elif WH_ARM
    features |= WH_CPU_NEON;
#endif
    return features;
}

const char *wh_cpu_name(unsigned features)
{
    if (features & WH_CPU_AVX512)
        return "AVX-512";
    if (features & WH_CPU_AVX2)
        return "AVX2";
    return features & WH_CPU_NEON ? "NEON" : NULL;
}

int wh_thread_count(int requested)
{
    if (requested <= 0)
        return omp_get_max_threads();
    return requested < MAX_THREADS ? requested : MAX_THREADS;
}
