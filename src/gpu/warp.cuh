/* warp.h on the GPU. */
#ifndef WH_GPU_WARP_CUH
#define WH_GPU_WARP_CUH

#define WH_WARP_SIZE 32
#define WH_WARP_LANE ((int)threadIdx.x % WH_WARP_SIZE)
#define WH_VECTOR_LOOP
/* Unrolled loops of a turn or two would only crowd the instruction cache. */
#define WH_ROLLED_LOOP _Pragma("unroll 1")

WH_LOCAL void wh_warp_sync()
{
    __syncwarp();
}

#if __CUDA_ARCH__ >= 800

WH_LOCAL int wh_warp_sum(int value)
{
    return __reduce_add_sync(~0U, value);
}

WH_LOCAL uint64_t wh_warp_max(uint64_t value)
{
    const uint32_t high = __reduce_max_sync(~0U, (uint32_t)(value >> 32));
    return (uint64_t)high << 32 | __reduce_max_sync(~0U, value >> 32 == high ? (uint32_t)value : 0);
}

#else

template <typename Value, typename Combine>
WH_LOCAL Value wh_team_fold(Value value, Combine combine)
{
    for (int distance = 1; distance < WH_WARP_SIZE; distance *= 2)
        value = combine(value, __shfl_xor_sync(~0U, value, distance));
    return value;
}

WH_LOCAL int wh_warp_sum(int value)
{
    return wh_team_fold(value, [](int a, int b) { return a + b; });
}

WH_LOCAL uint64_t wh_warp_max(uint64_t value)
{
    return wh_team_fold(value, [](uint64_t a, uint64_t b) { return a > b ? a : b; });
}

#endif

WH_LOCAL int wh_warp_first(bool holds)
{
    return __clz(__brev(__ballot_sync(~0U, holds)));
}

/* Each key counts those that come before it, which suits the few hundred that a warp is given. */
WH_LOCAL void wh_warp_sort(uint64_t *keys, uint64_t *spare, int count)
{
    wh_warp_sync();
    for (int i = WH_WARP_LANE; i < count; i += WH_WARP_SIZE)
        spare[i] = keys[i];
    wh_warp_sync();
    for (int i = WH_WARP_LANE; i < count; i += WH_WARP_SIZE) {
        const uint64_t key = spare[i];
        int place = 0;
#pragma unroll 8
        for (int other = 0; other < count; other++)
            place += spare[other] < key;
        keys[place] = key;
    }
    wh_warp_sync();
}

#endif
