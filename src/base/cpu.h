/* What this processor offers. */
#ifndef WH_BASE_CPU_H
#define WH_BASE_CPU_H

#if defined(__x86_64__)
#define WH_X86 1
#else
#define WH_X86 0
#endif

#if defined(__AARCH64EL__)
#define WH_ARM 1
#else
#define WH_ARM 0
#endif

/* Kernel tables are filled for a set of these; the empty set gives the plain C versions. */
enum {
    WH_CPU_PLAIN = 0,
    WH_CPU_AVX2 = 1 << 0,    /* with FMA, POPCNT and F16C, which no processor with AVX2 lacks */
    WH_CPU_AVX512 = 1 << 1,  /* F, BW and VL */
    WH_CPU_NEON = 1 << 2,    /* which every 64-bit Arm has */
    WH_CPU_VNNI = 1 << 3,    /* AVX-512's dot products of bytes */
    WH_CPU_DOTPROD = 1 << 4, /* NEON's, which only wh_processor_features() finds */
};

unsigned wh_cpu_features(void);

/* The widest of the set, as people know it; NULL for the empty one. */
const char *wh_cpu_name(unsigned features);

/* How many threads to start when the caller asked for `requested`, 0 meaning every core. */
int wh_thread_count(int requested);

#endif
