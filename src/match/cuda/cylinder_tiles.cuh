/* The overlaps of many pairs of cylinders at once, as products of bit matrices on the tensor cores
 * (sm_80 and later). For blocks of one warp.
 *
 * With each cylinder's sections masked by its own valid cells, the three counts of an overlap are
 * sums over the sections of: first . second's mask, first's mask . second, and first . second. */
#ifndef WH_MATCH_CUDA_CYLINDER_TILES_CUH
#define WH_MATCH_CUDA_CYLINDER_TILES_CUH

#include "gpu/warp.h"
#include "match/descriptors/cylinder.h"

constexpr int WH_TILE_COLUMNS = 32;

/* A tile has a row for each lane of the warp. */
class wh_cylinder_tiles
{
  public:
    /* The rows are the first of `count` cylinders. */
    __device__ wh_cylinder_tiles(const wh_cylinder *cylinders, int count)
    {
        for (int i = 0; i < WH_WARP_SIZE / GROUPS; i++)
            rows[i] = slice_of(cylinders, i * GROUPS, count);
    }

    /* Of this lane's row with each of `count` cylinders. Valid until the next call. */
    __device__ const wh_cylinder_overlap *overlap(const wh_cylinder *cylinders, int count) const
    {
        /* The odd width spreads the rows over the banks. */
        __shared__ wh_cylinder_overlap tile[WH_WARP_SIZE][WH_TILE_COLUMNS + 1];
        wh_warp_sync();
        for (int first = 0; first < count; first += GROUPS) {
            const slice column = slice_of(cylinders, first, count);
            for (int i = 0; i < WH_WARP_SIZE / GROUPS; i += 2) {
                const slice &upper = rows[i];
                const slice &lower = rows[i + 1];
                int in_first[4] = {}, in_second[4] = {}, in_both[4] = {};
                for (int s = 0; s < WH_CYLINDER_SECTIONS; s++) {
                    add_product(in_first, upper.sections[s], lower.sections[s], column.valid);
                    add_product(in_second, upper.valid, lower.valid, column.sections[s]);
                    add_product(in_both, upper.sections[s], lower.sections[s], column.sections[s]);
                }
                for (int k = 0; k < 4; k++)
                    tile[(i + k / 2) * GROUPS + group()][first + 2 * word() + k % 2] = {
                        (uint16_t)in_first[k], (uint16_t)in_second[k], (uint16_t)in_both[k], 0};
            }
        }
        wh_warp_sync();
        return tile[WH_WARP_LANE];
    }

  private:
    /* The instruction takes a disc from a group of four lanes, a word from each. */
    static constexpr int GROUPS = WH_WARP_SIZE / WH_CYLINDER_WORDS;

    struct slice {
        uint64_t valid, sections[WH_CYLINDER_SECTIONS];
    };

    slice rows[WH_WARP_SIZE / GROUPS];

    static __device__ int group()
    {
        return WH_WARP_LANE / WH_CYLINDER_WORDS;
    }

    static __device__ int word()
    {
        return WH_WARP_LANE % WH_CYLINDER_WORDS;
    }

    /* This lane's share of eight cylinders from `first` on. The last stands in for any beyond. */
    static __device__ slice slice_of(const wh_cylinder *cylinders, int first, int count)
    {
        const wh_cylinder &cylinder = cylinders[wh_min(first + group(), count - 1)];
        slice share = {cylinder.valid.words[word()], {}};
        for (int s = 0; s < WH_CYLINDER_SECTIONS; s++)
            share.sections[s] = cylinder.sections[s].words[word()] & share.valid;
        return share;
    }

    /* Sixteen rows by eight columns. A lane gets two columns of its group's two rows. */
    static __device__ void add_product(int (&sums)[4], uint64_t upper, uint64_t lower,
                                       uint64_t column)
    {
        asm volatile("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                     : "r"((uint32_t)upper), "r"((uint32_t)lower), "r"((uint32_t)(upper >> 32)),
                       "r"((uint32_t)(lower >> 32)), "r"((uint32_t)column),
                       "r"((uint32_t)(column >> 32)));
    }
};

#endif
