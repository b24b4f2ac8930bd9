#include "formats/an2/write.h"

#include <math.h>

#include "base/numeric.h"
#include "formats/an2/codes.h"
#include "formats/an2/efs_transform.h"
#include "formats/an2/efs_write.h"
#include "formats/an2/header.h"
#include "formats/an2/image.h"
#include "formats/an2/source.h"
#include "formats/image/png_encode.h"
#include "formats/resolution.h"
#include "image/raster.h"
#include "template/position.h"

#define ITEM WH_AN2_ITEM

enum {
    LATENT_IMPRESSION = 4,
    FORMAT_FIELD = 4, /* of Type-9 */
    JOINT_OR_TIP = 19,
    PER_INCH = 1,
};

/* One print on its way into the transaction. */
typedef struct entry {
    wh_an2_drafts *drafts;
    const whorl_print *print;
    wh_an2_draft *image, *minutiae; /* its records, or NULL */
    whorl_point frame_ppi;          /* the whole resolution that an image record can state */
} entry;

static int impression_of(const whorl_print *print)
{
    return print->latent && !wh_an2_is_latent(print->impression)
               ? LATENT_IMPRESSION
               : wh_an2_impression(print->impression);
}

static int unused_idc(const wh_an2_drafts *drafts)
{
    int highest = 0;
    for (size_t i = 0; i < drafts->count; i++)
        highest = wh_max(highest, wh_min(drafts->items[i].record.idc, UINT16_MAX));
    return highest + 1;
}

static void set_resolution(wh_an2_draft *image, whorl_point ppi)
{
    wh_an2_set_text(image, WH_AN2_UNIT, "%d", PER_INCH);
    wh_an2_set_text(image, WH_AN2_UNIT + 1, "%ld", lround(ppi.x));
    wh_an2_set_text(image, WH_AN2_UNIT + 2, "%ld", lround(ppi.y));
}

/* A code that the standard allows only with further fields, which are not known, is left unknown.
 */
static void set_positions(wh_an2_draft *image, const whorl_print *print)
{
    const bool boxed = image->record.type == WH_AN2_FINGER;
    const whorl_positions stated = wh_an2_positions_of(print);
    wh_writer positions = {0}, boxes = {0};
    for (size_t i = 0; i < stated.count; i++) {
        const int code = stated.items[i];
        const bool lacking =
            code == JOINT_OR_TIP || (boxed && whorl_is_slap(code) && !print->box_count);
        wh_an2_start_subfield(&positions);
        wh_write_text(&positions, "%d", lacking ? WHORL_POSITION_UNKNOWN : code);
    }
    wh_an2_set(image, WH_AN2_POSITION, &positions);
    if (!boxed || !print->box_count || wh_an2_field(&image->record, WH_AN2_BOXES).size)
        return;
    for (const whorl_finger_box *box = print->boxes; box < print->boxes + print->box_count; box++) {
        wh_an2_start_subfield(&boxes);
        wh_write_text(&boxes, "%d" ITEM "%d" ITEM "%d" ITEM "%d" ITEM "%d", box->position,
                      box->left, box->right, box->top, box->bottom);
    }
    wh_an2_set(image, WH_AN2_BOXES, &boxes);
}

static int image_type_of(const whorl_print *print)
{
    if (print->latent)
        return WH_AN2_LATENT;
    return wh_is_palm(print->position) ? WH_AN2_PALM : WH_AN2_FINGER;
}

/* A transaction is evidence, so it holds an image as it was before any processing. */
static const whorl_image *unprocessed(const whorl_image *image)
{
    return image && image->made_from ? image->made_from : image;
}

static void fill_image(const entry *job)
{
    const whorl_image *image = job->print->image;
    wh_an2_set_text(job->image, WH_AN2_IMPRESSION, "%d", impression_of(job->print));
    wh_an2_set_text(job->image, WH_AN2_WIDTH, "%d", image->width);
    wh_an2_set_text(job->image, WH_AN2_HEIGHT, "%d", image->height);
    set_resolution(job->image, job->frame_ppi);
    /* Colour and depth go as PNG, which says for itself how its samples lie. */
    const whorl_raster *taken = image->made_from_samples;
    wh_an2_set_text(job->image, WH_AN2_COMPRESSION, "%s", taken ? "PNG" : "NONE");
    wh_an2_set_text(job->image, WH_AN2_DEPTH, "%d",
                    taken ? 8 * taken->channels * (int)wh_sample_size(taken->depth) : 8);
    set_positions(job->image, job->print);
    wh_writer pixels = {0};
    if (taken)
        pixels.failed |= wh_png_encode(taken, &pixels, NULL) != WHORL_OK;
    else
        wh_write_bytes(&pixels, unprocessed(image)->pixels, wh_image_area(image));
    wh_an2_set(job->image, WH_AN2_DATA, &pixels);
}

static void add_minutiae_record(entry *job, int idc)
{
    job->minutiae = wh_an2_add_record(job->drafts, WH_AN2_MINUTIAE, idc);
    wh_an2_set_text(job->minutiae, WH_AN2_IMPRESSION, "%d", impression_of(job->print));
    wh_an2_set_text(job->minutiae, FORMAT_FIELD, "U");
}

static whorl_point frame_of(const whorl_print *print)
{
    return print->image ? (whorl_point){round(print->ppi_x), round(print->ppi_y)}
                        : (whorl_point){print->ppi_x, print->ppi_y};
}

static whorl_status add_new(entry *job, whorl_error *error)
{
    const int idc = unused_idc(job->drafts);
    job->frame_ppi = frame_of(job->print);
    if (job->print->image) {
        job->image = wh_an2_add_record(job->drafts, image_type_of(job->print), idc);
        fill_image(job);
    }
    add_minutiae_record(job, idc);
    return wh_efs_write(job->minutiae, job->print, (wh_efs_changes){0}, job->frame_ppi, error);
}

/* A binary record has no room for what has changed, so it becomes a tagged one. */
static void make_tagged(entry *job, int idc)
{
    if (wh_an2_is_binary(job->image->record.type)) {
        wh_an2_restart_record(job->image, image_type_of(job->print), idc);
        fill_image(job);
        job->drafts->relisted = true;
    }
}

/* Features lie on the image's pixels, so their lengths change with its resolution. */
static whorl_status change_resolution(entry *job, whorl_error *error)
{
    const whorl_point old = job->print->source->frame_ppi;
    const whorl_point factor = {old.x / job->frame_ppi.x, old.y / job->frame_ppi.y};
    const int idc = job->image ? job->image->record.idc : WH_AN2_ABSENT;
    if (job->image) {
        make_tagged(job, idc);
        set_resolution(job->image, job->frame_ppi);
    }
    for (size_t i = 0; (factor.x != 1 || factor.y != 1) && i < job->drafts->from_file; i++) {
        wh_an2_draft *each = &job->drafts->items[i];
        const bool on_image =
            each->record.type == WH_AN2_MINUTIAE && idc != WH_AN2_ABSENT && each->record.idc == idc;
        if ((on_image || each == job->minutiae) && !each->dropped && !each->rescaled) {
            each->rescaled = true;
            WH_TRY(wh_an2_rescale(each, factor, error));
        }
    }
    return WHORL_OK;
}

/* A Type-9 belongs to the first image with its IDC, so the image needs one of its own. */
static int linking_idc(entry *job)
{
    const int idc = job->image->record.idc;
    bool taken = idc == WH_AN2_ABSENT;
    for (const wh_an2_draft *each = job->drafts->items; each < job->image; each++)
        taken |= !each->dropped && wh_an2_is_image(each->record.type) && each->record.idc == idc;
    if (!taken)
        return idc;
    const int own = job->image->record.idc = unused_idc(job->drafts);
    make_tagged(job, own);
    wh_an2_set_text(job->image, WH_AN2_IDC, "%02d", own);
    job->drafts->relisted = true;
    return own;
}

static bool resolution_differs(const whorl_print *was, const whorl_print *is)
{
    if (!wh_ppi_believable(was->ppi_x) || !wh_ppi_believable(was->ppi_y))
        return !is->ppi_assumed;
    return was->ppi_x != is->ppi_x || was->ppi_y != is->ppi_y;
}

static whorl_status update(entry *job, whorl_error *error)
{
    const whorl_print *print = job->print, *was = &print->source->as_read;
    const wh_efs_changes changes = wh_efs_changes_between(was, print);
    const bool new_ppi = resolution_differs(was, print);
    const bool had_scale = wh_ppi_believable(print->source->frame_ppi.x);
    job->frame_ppi = new_ppi || !had_scale ? frame_of(print) : print->source->frame_ppi;
    if (new_ppi && had_scale)
        WH_TRY(change_resolution(job, error));

    /* An examiner's positions for a mark outrank its image's, unless they say nothing. */
    const bool unplaced = print->position == WHORL_POSITION_UNKNOWN && !print->candidates.count;
    if (job->image && changes.positions && (!print->latent || unplaced)) {
        make_tagged(job, job->image->record.idc);
        set_positions(job->image, print);
    }
    if (was->impression != print->impression && job->image)
        make_tagged(job, job->image->record.idc);
    if (was->impression != print->impression)
        wh_an2_set_text(job->image ? job->image : job->minutiae, WH_AN2_IMPRESSION, "%d",
                        impression_of(print));

    const bool marked = changes.region || changes.orientation || changes.tone || changes.reversal ||
                        changes.minutiae || was->latent != print->latent;
    const bool vouched = print->ppi_origin == WHORL_PPI_GIVEN && was->ppi_origin != WHORL_PPI_GIVEN;
    const bool relabelled = ((changes.positions || new_ppi) && (print->latent || job->minutiae)) ||
                            (vouched && print->latent && print->image);
    if (!marked && !relabelled)
        return WHORL_OK;
    if (!job->minutiae)
        add_minutiae_record(job, job->image ? linking_idc(job) : unused_idc(job->drafts));
    return wh_efs_write(job->minutiae, print, changes, job->frame_ppi, error);
}

/* A print that has been given another image is no longer its source's. */
static bool is_from(const whorl_source *file, const whorl_print *print)
{
    const whorl_source *own = print->source;
    return file && own && own->input == file->input &&
           own->as_read.image == unprocessed(print->image);
}

static void drop(wh_an2_drafts *drafts, const whorl_source *source, bool dropped)
{
    const int idc =
        source->image_record ? drafts->items[source->image_record].record.idc : WH_AN2_ABSENT;
    if (source->image_record)
        drafts->items[source->image_record].dropped = dropped;
    if (source->minutiae_record)
        drafts->items[source->minutiae_record].dropped = dropped;
    /* The other vendors' blocks of its image go with it. */
    for (size_t i = 0; source->minutiae_record && idc != WH_AN2_ABSENT && i < drafts->count; i++) {
        wh_an2_draft *each = &drafts->items[i];
        if (each->record.type == WH_AN2_MINUTIAE && each->record.idc == idc &&
            wh_an2_block_of(&each->record) != WH_AN2_EFS)
            each->dropped = dropped;
    }
}

static void drop_other_prints(wh_an2_drafts *drafts, const whorl_source *file,
                              const whorl_print *prints, size_t count)
{
    if (whorl_input_count(file->input) == 1)
        return;
    for (size_t i = 0; i < whorl_input_count(file->input); i++)
        drop(drafts, whorl_input_print(file->input, i)->source, true);
    for (size_t i = 0; i < count; i++)
        if (is_from(file, &prints[i]))
            drop(drafts, prints[i].source, false);
}

/* What they held was not translated. */
static void drop_unread_records(wh_an2_drafts *drafts)
{
    for (size_t i = 1; i < drafts->count; i++) {
        const wh_an2_record *record = &drafts->items[i].record;
        if (record->type == WH_AN2_MINUTIAE)
            drafts->items[i].dropped |= wh_an2_block_of(record) == WH_AN2_NO_BLOCK;
        else
            drafts->items[i].dropped |=
                record->type != WH_AN2_TEXT && !wh_an2_is_image(record->type);
    }
}

static whorl_status put_print(wh_an2_drafts *drafts, const whorl_source *file, whorl_print print,
                              const whorl_write_options *options, whorl_error *error)
{
    print.automatic |=
        print.features && whorl_template_describe(print.features).origin == WHORL_ORIGIN_EXTRACTED;
    entry job = {.drafts = drafts, .print = &print};
    if (is_from(file, &print)) {
        const size_t image = print.source->image_record, minutiae = print.source->minutiae_record;
        job.image = image ? &drafts->items[image] : NULL;
        job.minutiae = minutiae ? &drafts->items[minutiae] : NULL;
        WH_TRY(update(&job, error));
    } else {
        WH_TRY(add_new(&job, error));
    }
    return job.image ? wh_an2_set_provenance(job.image, options, error) : WHORL_OK;
}

whorl_status wh_an2_write(const whorl_print *prints, size_t count,
                          const whorl_write_options *options, wh_writer *out, whorl_error *error)
{
    const whorl_source *file = is_from(prints->source, prints) ? prints->source : NULL;
    wh_an2_drafts drafts;
    whorl_status status =
        wh_an2_drafts_open(file ? file->file : (wh_span){0}, 2 * count + 1, &drafts, error);
    if (status == WHORL_OK && file && !options->keep_others)
        drop_other_prints(&drafts, file, prints, count);
    if (status == WHORL_OK && file && file->from_xml)
        drop_unread_records(&drafts);
    for (size_t i = 0; i < count && status == WHORL_OK; i++)
        status = put_print(&drafts, file, prints[i], options, error);
    if (status == WHORL_OK && !file)
        status = wh_an2_begin_header(&drafts, prints->latent || !prints->image, error);
    if (status == WHORL_OK)
        status = wh_an2_set_header(&drafts, options, error);
    if (status == WHORL_OK)
        status = wh_an2_drafts_write(&drafts, out, error);
    wh_an2_drafts_close(&drafts);
    return status;
}
