/* LBP-TOP for OpenCL 1.2. opencl_source.c puts every setting before this text as a macro, and each
 * circle as a list of the three below, with its offsets into the tile and its weights written out.
 *
 * A work-group takes tile after tile of centres. It copies each into local memory, with all that
 * its circles reach, and counts in local histograms, which it adds to the global ones at the end. */

#define SPAN_X (TILE_X + 2 * RADIUS_X)
#define SPAN_Y (TILE_Y + 2 * RADIUS_Y)
#define SPAN_T (1 + 2 * RADIUS_T)

#define RISE(step) (at[step] - centre)
#define WEIGH(p, type, a, b, c, d, weight_a, weight_b, weight_c, weight_d)                         \
    | (uint)((type)weight_a * RISE(a) + (type)weight_b * RISE(b) + (type)weight_c * RISE(c) +      \
             (type)weight_d * RISE(d) >= 0) << p

#define ON_PIXEL(p, step) | (uint)(at[step] >= centre) << p
#define DIAGONAL(p, a, b, c, d, wa, wb, wc, wd) WEIGH(p, int, a, b, c, d, wa, wb, wc, wd)
#define OBLIQUE(p, a, b, c, d, wa, wb, wc, wd) WEIGH(p, long, a, b, c, d, wa, wb, wc, wd)

/* The twin of wh_lbp_find_bins, which explains the rank. */
uint bin_of(uint code, uint points, global const uint *table)
{
    if (CODES == PLAIN)
        return code;
    if (CODES == TABLE)
        return table[code];
    const bool is_uniform = popcount(code ^ (code >> 1 | (code & 1) << (points - 1))) <= 2;
    if (CODES == ROTATION_INVARIANT)
        return is_uniform ? popcount(code) : points + 1;
    const bool mirrored = code >> (points - 1);
    const uint run = mirrored ? code ^ ((1U << points) - 1) : code;
    const uint top = 31 - clz(run | 1);
    const uint rank = top * (top + 1) / 2 + popcount(run);
    return is_uniform ? 1 + (mirrored ? points * (points - 1) + 1 - rank : rank) : 0;
}

/* Histograms too large for local memory are counted where they lie. */
#if LOCAL_BINS
#define TALLY tally
#else
#define TALLY counts
#endif
#define COUNT(start, points, circle) atomic_inc(&TALLY[start + bin_of(0 circle, points, table)]);

/* The first frame of centres is frames[RADIUS_T]. */
kernel void count_codes(global const uchar *frames, global const uint *table, global uint *counts,
                        uint width, uint height, uint border, uint centre_frames)
{
    local uchar tile[SPAN_T * SPAN_Y * SPAN_X];
    local uint tally[LOCAL_BINS + 1];
    const uint item = get_local_id(0), items = get_local_size(0);
    for (uint bin = item; bin < LOCAL_BINS; bin += items)
        tally[bin] = 0;

    const uint columns = width - 2 * border, rows = height - 2 * border;
    const uint across = (columns + TILE_X - 1) / TILE_X, down = (rows + TILE_Y - 1) / TILE_Y;
    for (uint n = get_group_id(0); n < across * down * centre_frames; n += get_num_groups(0)) {
        const uint left = n % across * TILE_X, top = n / across % down * TILE_Y;
        global const uchar *first = frames + (size_t)(n / across / down) * width * height;
        for (uint i = item; i < SPAN_Y * SPAN_X; i += items) {
            const uint x = min(left + border - RADIUS_X + i % SPAN_X, width - 1);
            const uint y = min(top + border - RADIUS_Y + i / SPAN_X, height - 1);
            for (uint t = 0; t < SPAN_T; t++)
                tile[t * SPAN_Y * SPAN_X + i] = first[((size_t)t * height + y) * width + x];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint i = item; i < TILE_Y * TILE_X; i += items) {
            const uint x = i % TILE_X, y = i / TILE_X;
            if (left + x < columns && top + y < rows) {
                local const uchar *at =
                    tile + (RADIUS_T * SPAN_Y + RADIUS_Y + y) * SPAN_X + RADIUS_X + x;
                const int centre = *at;
                COUNT_EACH_PLANE
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (uint bin = item; bin < LOCAL_BINS; bin += items)
        if (tally[bin])
            atomic_add(&counts[bin], tally[bin]);
}
