/* Marks for C that is also compiled for the GPU. Such code keeps to what C and C++ share,
 * allocates nothing, and takes only square roots from libm, whose other results vary. */
#ifndef WH_BASE_HOST_DEVICE_H
#define WH_BASE_HOST_DEVICE_H

#ifdef __CUDACC__
#define WH_DEVICE_FN __device__
#define WH_INLINE static inline __host__ __device__
#define WH_NOINLINE static __device__ __noinline__
#else
#define WH_DEVICE_FN
#define WH_INLINE static inline
#define WH_NOINLINE static inline
#endif

/* WH_DEVICE_FN marks a function, WH_INLINE one in a header, and WH_LOCAL one private to its file.
 * WH_NOINLINE is a large private one, kept out of line for the GPU's small instruction cache. */
#define WH_LOCAL static inline WH_DEVICE_FN

#endif
