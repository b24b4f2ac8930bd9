/* A query's probes: one for each mark, scale or reading, and side that its steering asks for. */
#include <stdlib.h>

#include "base/error.h"
#include "embed/embed.h"
#include "match/probe.h"
#include "template/found_marks.h"
#include "template/variants.h"
#include "whorl/steering.h"

static const double MOST_SCALE = 4;

typedef struct builder {
    const whorl_template *whole;
    whorl_steering how;
    wh_mark_labels labels;
    whorl_query *query;
    whorl_probe **others;
} builder;

/* The marks share one try, most of which goes to the best, so that a poor one costs little. */
static double share_of(const wh_mark_labels *labels, int mark)
{
    double total = 0;
    for (int i = 0; i < labels->count; i++)
        total += wh_square((float)labels->qualities[i]);
    return wh_square((float)labels->qualities[mark - 1]) / total;
}

/* Mark 0 is the whole template. */
static whorl_status note_mark(const builder *work, int mark, whorl_probe *probe, whorl_error *error)
{
    if (work->labels.count == 0)
        return WHORL_OK;
    probe->is_mark = mark;
    if (mark)
        probe->share = share_of(&work->labels, mark);
    probe->sources = calloc((size_t)probe->features->minutia_count, sizeof *probe->sources);
    if (!probe->sources)
        return wh_fail_memory(error);
    for (int i = 0, count = 0; i < work->whole->minutia_count; i++)
        if (mark == 0 || work->labels.of_minutiae[i] == mark)
            probe->sources[count++] = (wh_minutia_source){(uint16_t)i, work->labels.of_minutiae[i]};
    return WHORL_OK;
}

static whorl_status add_sides(const builder *work, int mark, const whorl_template *variant,
                              whorl_error *error)
{
    whorl_query *query = work->query;
    const bool is_first = !query->probe;
    for (int side = 0; side <= work->how.either_way; side++) {
        whorl_probe_options pose = work->how.pose;
        pose.mirrored = work->how.either_way ? side : pose.mirrored;
        whorl_probe *probe;
        WH_TRY(whorl_probe_create(variant, &pose, &probe, error));
        if (is_first)
            *(side ? &query->reversed : &query->probe) = probe;
        else
            work->others[query->other_count++] = probe;
        WH_TRY(note_mark(work, mark, probe, error));
    }
    return WHORL_OK;
}

static int other_variants(const whorl_steering *how)
{
    return how->other_scale_count + (how->other_reading != WHORL_NO_OTHER_READING);
}

/* As it is, at each other scale, and in its other reading. */
static whorl_status add_variants(const builder *work, int mark, const whorl_template *features,
                                 whorl_error *error)
{
    const whorl_steering *how = &work->how;
    WH_TRY(add_sides(work, mark, features, error));
    for (int number = 0; number < other_variants(how); number++) {
        const bool reread = number == how->other_scale_count;
        const double factor = reread ? 1 : how->other_scales[number];
        if (!(factor >= 1 / MOST_SCALE && factor <= MOST_SCALE) || (reread && features->map))
            return wh_fail(error, WHORL_ERR_ARGUMENT,
                           "the steering's scales or reading do not suit the template");
        whorl_template *variant;
        WH_TRY(wh_template_scaled(features, factor, &variant, error));
        if (reread)
            wh_template_reread(variant, how->other_reading);
        whorl_status status = features->embeddings ? wh_embed(variant, NULL, error) : WHORL_OK;
        if (status == WHORL_OK)
            status = add_sides(work, mark, variant, error);
        whorl_template_free(variant);
        WH_TRY(status);
    }
    return WHORL_OK;
}

/* The whole is tried too, since a smudge or a line may have cut one mark in two. */
static whorl_status add_marks(builder *work, whorl_error *error)
{
    if (work->how.separate_marks)
        WH_TRY(wh_label_marks(work->whole, &work->labels, error));
    const int marks = work->labels.count > 1 ? work->labels.count : 0;
    const int variants = (1 + marks) * (1 + other_variants(&work->how));
    work->others = calloc(2 * (size_t)variants, sizeof(whorl_probe *));
    if (!work->others)
        return wh_fail_memory(error);
    work->query->others = (const whorl_probe *const *)work->others;
    WH_TRY(add_variants(work, 0, work->whole, error));
    for (int mark = 1; mark <= marks; mark++) {
        whorl_template *part;
        WH_TRY(wh_template_of_mark(work->whole, &work->labels, mark, &part, error));
        const whorl_status status = add_variants(work, mark, part, error);
        whorl_template_free(part);
        WH_TRY(status);
    }
    return WHORL_OK;
}

whorl_status whorl_query_create(const whorl_template *features, const whorl_steering *steering,
                                whorl_query *query, whorl_error *error)
{
    builder work = {.whole = features, .query = query};
    if (steering)
        work.how = *steering;
    *query = (whorl_query){.sources = work.how.sources};
    if (work.how.other_scale_count < 0 || work.how.other_scale_count > WHORL_MAX_OTHER_SCALES)
        return wh_fail(error, WHORL_ERR_ARGUMENT, "a steering has at most %d other scales",
                       WHORL_MAX_OTHER_SCALES);
    const whorl_status status = add_marks(&work, error);
    wh_mark_labels_free(&work.labels);
    if (status != WHORL_OK)
        whorl_query_free(query);
    return status;
}

void whorl_query_free(whorl_query *query)
{
    if (!query)
        return;
    whorl_probe_free((whorl_probe *)query->probe);
    whorl_probe_free((whorl_probe *)query->reversed);
    for (size_t i = 0; i < query->other_count; i++)
        whorl_probe_free((whorl_probe *)query->others[i]);
    free((void *)query->others);
    *query = (whorl_query){0};
}
