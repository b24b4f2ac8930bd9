/* The twin of components.c. Regions are found by a union-find that all cells work on at once, in
 * which a parent always comes before its child. */
#include "enhance/adaptive/cuda/batch.cuh"
#include "enhance/components_common.h"

namespace wh_enhance
{
namespace
{

constexpr float FLOW_UNIT = 1LL << 32; /* flow is summed in fixed point */

/* One for each cell. All but `parent` matter only at a region's root. */
struct region {
    int parent;
    int cells, sure_cells;
    bool touches_edge;
    unsigned long long cosines, sines, lengths; /* in two's complement */
};

__device__ region *regions_of(const image_state &work)
{
    return static_cast<region *>(work.scratch);
}

/* Halves the path on its way. Another thread may do so too, as any ancestor will do as a parent. */
__device__ int root_of(volatile region *regions, int cell)
{
    for (int parent; (parent = regions[cell].parent) != cell;) {
        const int grandparent = regions[parent].parent;
        if (grandparent != parent)
            regions[cell].parent = grandparent;
        cell = grandparent;
    }
    return cell;
}

__device__ void unite(region *regions, int a, int b)
{
    while ((a = root_of(regions, a)) != (b = root_of(regions, b)))
        if (atomicCAS(&regions[max(a, b)].parent, max(a, b), min(a, b)) == max(a, b))
            return;
}

__device__ void start_region(image_state &work, int cell)
{
    regions_of(work)[cell] = {.parent = cell};
}

__device__ void join_neighbours(image_state &work, int cell)
{
    const int columns = work.ridges.mask.width;
    const float *own = &value(work, MASK, cell);
    const bool like_left = cell % columns > 0 && own[-1] == *own;
    const bool like_above = cell >= columns && own[-columns] == *own;
    if (like_left)
        unite(regions_of(work), cell, cell - 1);
    if (like_above && !(like_left && own[-columns - 1] == *own)) /* else joined by way of those */
        unite(regions_of(work), cell, cell - columns);
}

__device__ void add_flow(unsigned long long &sum, float flow)
{
    atomicAdd(&sum, static_cast<unsigned long long>(llrintf(flow * FLOW_UNIT)));
}

__device__ void tally(image_state &work, int cell, plane sure)
{
    const wh_plane &mask = work.ridges.mask;
    region &whole = regions_of(work)[root_of(regions_of(work), cell)];
    atomicAdd(&whole.cells, 1);
    if (mask.values[cell] == 0) {
        const int x = cell % mask.width;
        const int y = cell / mask.width;
        if (x == 0 || y == 0 || x == mask.width - 1 || y == mask.height - 1)
            whole.touches_edge = true;
        return;
    }
    const float cosine = value(work, FLOW_COS, cell);
    const float sine = value(work, FLOW_SIN, cell);
    atomicAdd(&whole.sure_cells, int(value(work, sure, cell)));
    add_flow(whole.cosines, cosine);
    add_flow(whole.sines, sine);
    add_flow(whole.lengths, sqrtf(cosine * cosine + sine * sine));
}

/* Every cell of a region comes to the same verdict, and its root reports it. */
__device__ void judge(image_state &work, int cell, wh_component_rule rule)
{
    const int root = root_of(regions_of(work), cell);
    const region &whole = regions_of(work)[root];
    const float unit = cell_area(&work.ridges);
    const bool component = value(work, MASK, cell) > 0;
    const bool large =
        component && is_large_enough(rule, whole.cells * unit, whole.sure_cells * unit);
    const bool ruled = large && is_straight(rule, int64_t(whole.cosines), int64_t(whole.sines),
                                            int64_t(whole.lengths));
    const bool kept =
        component ? large && !ruled : is_small_hole(whole.cells * unit, whole.touches_edge);
    value(work, MASK, cell) = kept;
    if (cell != root)
        return;
    if (kept)
        atomicAdd(&work.print_cells, whole.cells);
    if (kept && component)
        work.any_print = true;
    if (ruled)
        work.any_ruled = true;
}

__device__ void take_majority(image_state &work, int cell)
{
    value(work, MASK, cell) = value(work, MASK, cell) > MAJORITY;
}

} // namespace

size_t components_scratch_size(size_t cells)
{
    return cells * sizeof(region);
}

void round_outline(const batch &all, float radius)
{
    blur(all, MASK, MASK, {radius});
    each_cell<take_majority>(all);
}

void keep_prints(const batch &all, plane sure, wh_component_rule rule)
{
    each_cell<start_region>(all);
    each_cell<join_neighbours>(all);
    each_cell<tally>(all, sure);
    each_cell<judge>(all, rule);
}

} // namespace wh_enhance
