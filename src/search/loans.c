#include "search/loans.h"

#include "base/numeric.h"

/* Amounts laid end to end in the members' order, and where this member's lies. */
typedef struct queue {
    uint64_t before, own, total;
} queue;

static void enqueue(queue *line, const whorl_cluster *cluster, int member, uint64_t amount)
{
    if (member == cluster->member)
        *line = (queue){.before = line->total, .own = amount, .total = line->total};
    line->total += amount;
}

/* The queue is shrunk to the length of the pool. */
static wh_pool_part part_of(size_t pool, const queue *line)
{
    if (pool == 0)
        return (wh_pool_part){0};
    const size_t from = line->before * pool / line->total;
    return (wh_pool_part){from, (line->before + line->own) * pool / line->total - from};
}

static size_t divide_up(size_t amount, size_t parts)
{
    return (amount + parts - 1) / parts;
}

wh_loans wh_plan_loans(const whorl_cluster *cluster, const uint64_t *left, size_t left_before)
{
    wh_loans loans = {0};
    for (int i = 0; i < cluster->size; i++)
        loans.total += left[i];
    if (left_before <= loans.total)
        return loans;
    const size_t members = (size_t)cluster->size;
    const size_t fair = divide_up(loans.total, members);
    /* All wait for a loan to be finished, and the next stint may be half as long as the last. */
    const size_t most_borrowed = divide_up(left_before - loans.total, 2 * members);
    queue surplus = {0}, room = {0};
    for (int i = 0; i < cluster->size; i++) {
        const size_t kept = wh_min_size(left[i], fair);
        enqueue(&surplus, cluster, i, left[i] - kept);
        enqueue(&room, cluster, i, wh_min_size(fair - kept, most_borrowed));
    }
    loans.pool = wh_min_size(wh_min_size(surplus.total, room.total), WH_MAX_POOL);
    loans.lent = part_of(loans.pool, &surplus);
    loans.borrowed = part_of(loans.pool, &room);
    return loans;
}
