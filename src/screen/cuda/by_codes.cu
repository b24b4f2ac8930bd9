/* Screening by codes. The lanes' likenesses to eight minutiae are a product of bit matrices, which
 * the tensor cores make from sm_80 on. */
#include "screen/cuda/chunks.h"
#include "screen/cuda/voting.cuh"

namespace
{

constexpr int BLOCK_THREADS = 256;
constexpr int RESIDENT_BLOCKS = 4;
constexpr int WORDS = sizeof(wh_code) / sizeof(unsigned);

__device__ unsigned word_of(const wh_code &code, int word)
{
    return __ldg(reinterpret_cast<const unsigned *>(&code) + word);
}

struct code_array {
    static constexpr wh_screen_basis BASIS = WH_BY_CODES;

    __device__ static const wh_code *array(const wh_sketches &prints)
    {
        return prints.codes;
    }

    __device__ static unsigned lane_of(unsigned thread)
    {
        return thread % WORDS * (WARP / WORDS) + thread / WORDS;
    }
};

#if __CUDA_ARCH__ >= 800

/* As mma.m16n8k256 deals them out: a group of four threads holds the words of four lanes and of one
 * minutia, and each thread gets those lanes' likenesses to an even minutia and the next. */
class code_finder : public code_array
{
  public:
    __device__ explicit code_finder(const wh_panel &panel) : max_turn(panel.geometry.max_turn)
    {
        for (int row = 0; row < ROWS; row++) {
            const int lane = row * GROUPS + group();
            ones[row] = word_of(panel.codes.ones[lane], word());
            zeros[row] = word_of(panel.codes.zeros[lane], word());
            offsets[row] = panel.codes.offsets[lane] << WH_KEY_SHIFT;
            angles |= unsigned(panel.geometry.angles[lane]) << 8 * row;
        }
    }

    __device__ unsigned find(const wh_code *codes, const uint32_t *places, int count) const
    {
        unsigned kept[ROWS] = {};
        if (max_turn <= INT8_MAX)
            scan_within_turn(codes, places, count, kept);
        else
            scan(codes, count, kept);
        merge_keys<2>(kept, 2);
        merge_keys<1>(kept, 1);
        return kept[0];
    }

  private:
    static constexpr int GROUPS = WARP / WORDS;
    static constexpr int ROWS = WH_LANES / GROUPS;
    static constexpr int LOADS = 4; /* in flight at once */
    static_assert(LOADS * GROUPS * sizeof(wh_code) <= WH_CHUNK_PADDING, "loads may pass the end");

    unsigned ones[ROWS], zeros[ROWS], offsets[ROWS], angles = 0;
    int max_turn;

    __device__ static unsigned group()
    {
        return thread_number() / WORDS;
    }

    __device__ static unsigned word()
    {
        return thread_number() % WORDS;
    }

    __device__ static const unsigned *own_words(const wh_code *codes)
    {
        return held(reinterpret_cast<const unsigned *>(codes) + thread_number());
    }

    /* Of this thread's two minutiae, in the halves of a word. */
    __device__ static unsigned numbers_from(int first)
    {
        return (first + 2 * word()) * EACH_HALF + (1 << 16);
    }

    __device__ static unsigned present(int first, int count)
    {
        return __vcmpltu2(numbers_from(first), count * EACH_HALF);
    }

    /* They lack the lanes' offsets. */
    __device__ void make_keys(unsigned bits, int first, unsigned keys[ROWS]) const
    {
        for (int row = 0; row < ROWS; row += 2) {
            unsigned sums[4];
            asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
                "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {0, 0, 0, 0};"
                : "=r"(sums[0]), "=r"(sums[1]), "=r"(sums[2]), "=r"(sums[3])
                : "r"(ones[row]), "r"(ones[row + 1]), "r"(zeros[row]), "r"(zeros[row + 1]),
                  "r"(bits), "r"(~bits));
            for (int k = 0; k < 2; k++)
                keys[row + k] = (sums[2 * k + 1] << (16 + WH_KEY_SHIFT)) +
                                ((sums[2 * k] << WH_KEY_SHIFT) + numbers_from(first));
        }
    }

    /* An offset does not change which minutia is likest, so it is added last. */
    __device__ void scan(const wh_code *codes, int count, unsigned kept[ROWS]) const
    {
        const unsigned *words = own_words(codes);
        unsigned bits[LOADS], keys[ROWS];
        int start = 0;
#pragma unroll 1
        for (;; start += LOADS * GROUPS, words += LOADS * WARP) {
            for (int i = 0; i < LOADS; i++)
                bits[i] = __ldg(words + i * WARP);
            if (start + LOADS * GROUPS > count)
                break;
            for (int i = 0; i < LOADS; i++) {
                make_keys(bits[i], start + i * GROUPS, keys);
                for (int row = 0; row < ROWS; row++)
                    kept[row] = __vmaxu2(kept[row], keys[row]);
            }
        }
#pragma unroll
        for (int i = 0; i < LOADS && start < count; i++, start += GROUPS) {
            make_keys(bits[i], start, keys);
            for (int row = 0; row < ROWS; row++)
                kept[row] = __vmaxu2(kept[row], keys[row] & present(start, count));
        }
        for (int row = 0; row < ROWS; row++)
            kept[row] += offsets[row] * EACH_HALF;
    }

    __device__ void scan_within_turn(const wh_code *codes, const uint32_t *places, int count,
                                     unsigned kept[ROWS]) const
    {
#pragma unroll 2
        for (int first = 0; first < count; first += GROUPS) {
            unsigned keys[ROWS], near[2];
            make_keys(__ldg(own_words(codes) + first * WORDS), first, keys);
            for (int k = 0; k < 2; k++)
                near[k] = within_turn(
                    angles, __ldg(places + min(first + 2 * int(word()) + k, count - 1)), max_turn);
            for (int row = 0; row < ROWS; row++) {
                const unsigned mask =
                    __byte_perm(near[0], near[1], 0x4000 + 0x1010 * row) | 0xFF00FF;
                const unsigned key = keys[row] + offsets[row] * EACH_HALF;
                kept[row] = __vmaxu2(kept[row], key & mask & present(first, count));
            }
        }
    }
};

#else

/* Turing has no such product, so each thread counts the bits of its own lane. */
struct code_finder : code_array {
    const wh_panel &panel;

    __device__ explicit code_finder(const wh_panel &source) : panel(source)
    {
    }

    __device__ unsigned find(const wh_code *codes, const uint32_t *places, int count) const
    {
        const unsigned lane = lane_of(thread_number());
        unsigned kept = 0;
        for (int i = 0; i < count; i++) {
            unsigned likeness = panel.codes.offsets[lane];
            for (int word = 0; word < WORDS; word++) {
                const unsigned bits = word_of(codes[i], word);
                likeness += __popc((word_of(panel.codes.ones[lane], word) & bits) |
                                   (word_of(panel.codes.zeros[lane], word) & ~bits));
            }
            const int turn = int8_t(__ldg(places + i) - panel.geometry.angles[lane]);
            likeness = abs(turn) <= panel.geometry.max_turn ? likeness : 0;
            kept = __vmaxu2(kept, (likeness << WH_KEY_SHIFT | i) << 16 * (i % 2));
        }
        return kept;
    }
};

#endif

__global__ void __launch_bounds__(BLOCK_THREADS, RESIDENT_BLOCKS)
    screen_by_codes(const __grid_constant__ wh_screen_job job)
{
    __shared__ anchor_views<float4> views;
    views.load<code_finder>(job.panel->geometry);
    __syncthreads();
    screen_chunks(job, views, code_finder(*job.panel));
}

} // namespace

whorl_status wh_plan_code_launch(wh_screen_launch *launch, whorl_error *error)
{
    *launch = {screen_by_codes, 0, BLOCK_THREADS, 0};
    return fill_gpu(launch, error);
}
