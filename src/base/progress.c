#include "base/progress.h"

enum {
    PART_UNITS = 1000
};

static bool report_part(void *user, uint64_t done, uint64_t total)
{
    const wh_progress_part *part = user;
    const uint64_t within = total ? done * PART_UNITS / total : 0;
    return part->whole->report(part->whole->user, part->number * PART_UNITS + within,
                               part->count * PART_UNITS);
}

whorl_progress wh_progress_of_part(wh_progress_part *part)
{
    return (whorl_progress){part->whole && part->whole->report ? report_part : NULL, part};
}
