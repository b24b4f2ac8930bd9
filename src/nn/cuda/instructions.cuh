/* The instructions that a convolution needs. Turing has smaller products, and no copy that runs on
 * while the thread does. */
#ifndef WH_NN_CUDA_INSTRUCTIONS_CUH
#define WH_NN_CUDA_INSTRUCTIONS_CUH

#include <cstdint>

__device__ inline uint32_t shared_address(const void *pointer)
{
    return uint32_t(__cvta_generic_to_shared(pointer));
}

/* From Hopper on, a kernel that is launched early may start once the one before it on the stream
 * has called the first of these. It calls the second before it touches what that one uses. */
__device__ inline void let_next_kernel_start()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

__device__ inline void wait_for_last_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* From global to shared memory, by way of the L1 cache, where the next tap finds it. */
__device__ inline void start_copy(uint4 *to, const uint4 *from)
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from)
                 : "memory");
#else
    *to = *from;
#endif
}

__device__ inline void end_copy_group()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

template <int PENDING> __device__ inline void wait_for_copy_groups()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
}

/* Lanes 8i to 8i + 7 name the rows of matrix i. Lane l gets word l % 4 of row l / 4 of each. */
__device__ inline void load_matrices(const uint4 *row, uint32_t (&words)[4])
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(shared_address(row))
                 : "memory");
}

/* Adds the product of 16 pixels by 32 levels and 32 weights by 8 columns. With row = lane / 4 and
 * quad = lane % 4, a lane holds:
 *   levels   that quad of pixels row and row + 8 in the first chunk, and then in the second
 *   weights  that quad of column `row` in the first chunk and the second
 *   sums     columns 2 * quad and the next, of pixel row and then of row + 8 */
__device__ inline void multiply_add(const uint32_t (&levels)[4], uint32_t first_weights,
                                    uint32_t second_weights, int (&sums)[4])
{
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                 : "r"(levels[0]), "r"(levels[1]), "r"(levels[2]), "r"(levels[3]),
                   "r"(first_weights), "r"(second_weights));
#else
#pragma unroll
    for (int i = 0; i < 4; i++)
        asm volatile(
            "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
            : "r"(levels[i]), "r"(i < 2 ? first_weights : second_weights));
#endif
}

#endif
