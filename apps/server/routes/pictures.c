#include "server/routes/pictures.h"

#include <stdio.h>

#include "base/chars.h"
#include "common/json.h"
#include "server/routes/markup_json.h"
#include "server/routes/routes.h"

enum {
    MAX_SOURCE_KEY = 512,
    USUAL_SIDE = 1600,
    MAX_SIDE = 8192,
};

/* The picture after each step is cached, so that changing the last step repeats only that. */
typedef struct replay {
    request *call;
    const picture_source *source;
    char key[MAX_SOURCE_KEY + WHORL_MAX_ADJUSTMENTS_TEXT + 2]; /* the source's, then the steps */
    size_t ends[WHORL_MAX_ADJUSTMENTS + 1];                    /* of the key, after so many steps */
    size_t count, done;
    cached *last;
    whorl_progress whole;
} replay;

static void list_steps(replay *run, const char *adjustments)
{
    char words[WHORL_MAX_ADJUSTMENTS_TEXT + 1];
    snprintf(words, sizeof words, "%s", adjustments ? adjustments : "");
    snprintf(run->key, MAX_SOURCE_KEY, "picture %zu %s\n", run->source->print, run->source->key);
    size_t end = run->ends[0] = strlen(run->key);
    for (char *rest = words, *word; (word = wh_string_word(&rest, WHORL_ADJUSTMENT_SEPARATORS));) {
        end += (size_t)snprintf(run->key + end, sizeof run->key - end, " %s", word);
        run->ends[++run->count] = end;
    }
}

typedef struct cache_key {
    char text[sizeof((replay *)0)->key];
} cache_key;

static cache_key key_after(const replay *run, size_t steps)
{
    cache_key key = {""};
    memcpy(key.text, run->key, run->ends[steps]);
    return key;
}

static bool report_step(void *user, uint64_t done, uint64_t total)
{
    const replay *run = user;
    return run->whole.report(run->whole.user, (run->done - 1) * total + done, run->count * total);
}

static whorl_status make_next(void *user, cached *item, whorl_error *error)
{
    replay *run = user;
    if (!run->last) {
        TRY(request_stage(run->call, "reading", error));
        return run->source->load(run->call, run->source, item, error);
    }
    run->whole = request_progress(run->call, "adjusting");
    const whorl_progress within = {report_step, run};
    item->finger = run->last->finger;
    return whorl_picture_adjust(run->last->picture,
                                key_after(run, run->done).text + run->ends[run->done - 1], &within,
                                &item->picture, error);
}

/* For the caller to release. */
static whorl_status obtain(request *call, const picture_source *source, cached **shown,
                           whorl_error *error)
{
    cache *items = &call->host->cached;
    replay run = {.call = call, .source = source};
    TRY(whorl_adjustments_check(call->args.adjust, error));
    list_steps(&run, call->args.adjust);
    run.done = run.count + 1;
    while (run.done > 0 && !(run.last = cache_find(items, key_after(&run, run.done - 1).text)))
        run.done--;
    for (; run.done <= run.count; run.done++) {
        cached *next;
        const whorl_status status =
            cache_obtain(items, key_after(&run, run.done).text, make_next, &run, &next, error);
        cache_release(items, run.last);
        run.last = next;
        TRY(status);
    }
    *shown = run.last;
    return WHORL_OK;
}

static json_t *box_to_json(whorl_box box)
{
    return box.width ? json_pack("[iiii]", box.x, box.y, box.width, box.height) : json_null();
}

static json_t *histogram_to_json(const whorl_picture *picture)
{
    whorl_histogram histogram;
    whorl_picture_histogram(picture, &histogram);
    json_t *channels = json_array();
    for (int i = 0; i < whorl_picture_describe(picture).channels; i++) {
        json_t *counts = json_array();
        for (int bin = 0; bin < WHORL_HISTOGRAM_BINS; bin++)
            counts = append_or_free(counts, json_integer((json_int_t)histogram.counts[i][bin]));
        channels = append_or_free(channels, counts);
    }
    return channels;
}

static json_t *facts_to_json(const request *call, const picture_source *source, const cached *shown)
{
    static const char *const ORIGINS[] = {[WHORL_PPI_STATED] = "stated",
                                          [WHORL_PPI_GIVEN] = "given",
                                          [WHORL_PPI_ASSUMED] = "assumed",
                                          [WHORL_PPI_NOMINAL] = "nominal",
                                          [WHORL_PPI_MEASURED] = "measured"};
    whorl_picture_info info = whorl_picture_describe(shown->picture);
    if (source->ppi > 0) {
        info.ppi_x = info.ppi_y = source->ppi;
        info.ppi_origin = WHORL_PPI_GIVEN;
        info.scale_known = true;
    }
    json_t *sentences = json_array();
    whorl_note words;
    for (size_t i = 0; whorl_adjustment_words(call->args.adjust, i, &words); i++)
        sentences = append_or_free(sentences, json_string(words.text));
    return json_pack("{si si si si so so ss sb sI so so so so}", "width", info.width, "height",
                     info.height, "channels", info.channels, "bits", info.bits, "ppi",
                     measure_to_json(info.ppi_x), "ppi_y", measure_to_json(info.ppi_y),
                     "ppi_origin", ORIGINS[info.ppi_origin], "scale_known", info.scale_known,
                     "prints", (json_int_t)info.prints, "area", box_to_json(info.area), "finger",
                     box_to_json(shown->finger), "histogram", histogram_to_json(shown->picture),
                     "adjustments", sentences);
}

whorl_status picture_facts(request *call, const picture_source *source, json_t **facts,
                           whorl_error *error)
{
    cached *shown;
    TRY(obtain(call, source, &shown, error));
    *facts = facts_to_json(call, source, shown);
    cache_release(&call->host->cached, shown);
    return WHORL_OK;
}

static whorl_status read_box(const request *call, const cached *shown, whorl_box *box,
                             whorl_error *error)
{
    static const flag_spec spec = {"box", "X,Y,W,H", VALUE_INT_LIST, offsetof(arguments, box),
                                   .max = WHORL_IMAGE_MAX_SIDE};
    const char *text = form_text(&call->given, "box");
    *box = text ? shown->finger : (whorl_box){0};
    if (!text || strcmp(text, "finger") == 0)
        return WHORL_OK;
    arguments parsed = {0};
    TRY(flag_store(&spec, text, &parsed, error));
    const int *numbers = parsed.box.items;
    *box = (whorl_box){numbers[0], numbers[1], numbers[2], numbers[3]};
    return parsed.box.count == 4 && box->width && box->height
               ? WHORL_OK
               : fail_usage(error, "box takes X,Y,W,H, with a width and a height above 0");
}

static whorl_status answer_view(request *call, const cached *shown, whorl_error *error)
{
    const char *format = form_text(&call->given, "to");
    const bool png = format && strcmp(format, "png") == 0;
    if (format && !png && strcmp(format, "jpeg") != 0)
        return fail_usage(error, "to takes jpeg or png, not '%.64s'", format);
    int64_t side = USUAL_SIDE;
    whorl_box box;
    whorl_raster view;
    whorl_bytes bytes;
    TRY(request_number(call, "side", MAX_SIDE, &side, error));
    TRY(read_box(call, shown, &box, error));
    TRY(whorl_picture_view(shown->picture, box, (int)side, &view, error));
    const whorl_status status = whorl_raster_to_bytes(&view, png ? "png" : "jpeg", &bytes, error);
    whorl_raster_free(&view);
    TRY(status);
    reply_bytes(&call->answer, png ? "image/png" : "image/jpeg", bytes);
    return WHORL_OK;
}

static whorl_status answer_best_mix(request *call, const picture_source *source,
                                    const cached *shown, whorl_error *error)
{
    const whorl_overrides said = probe_overrides(&call->args);
    const whorl_print mark = {.ppi_x = said.read.ppi > 0 ? said.read.ppi : source->ppi,
                              .region = said.region,
                              .light_ridges = said.light_ridges};
    whorl_note steps;
    TRY(request_stage(call, "mixing", error));
    TRY(whorl_picture_best_mix(shown->picture, &mark, &steps, error));
    return reply_json(&call->answer,
                      json_pack("{ss?}", "adjust", steps.text[0] ? steps.text : NULL), error);
}

whorl_status picture_answer(request *call, const picture_source *source, whorl_error *error)
{
    const char *last = strrchr(call->route->path, '/');
    cached *shown;
    TRY(obtain(call, source, &shown, error));
    whorl_status status;
    if (strcmp(last, "/view") == 0)
        status = answer_view(call, shown, error);
    else if (strcmp(last, "/best_mix") == 0)
        status = answer_best_mix(call, source, shown, error);
    else
        status = reply_json(&call->answer, facts_to_json(call, source, shown), error);
    cache_release(&call->host->cached, shown);
    return status;
}
