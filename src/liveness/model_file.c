/* A model's stored form, which docs/guide/integrator/liveness.md sets out. */
#include <zlib.h>

#include "base/numeric.h"
#include "base/reader.h"
#include "base/writer.h"
#include "formats/output.h"
#include "liveness/model.h"
#include "os/file.h"
#include "os/folder.h"
#include "whorl/files.h"

static const char MAGIC[] = "WHORLIVE";

enum {
    MAGIC_SIZE = sizeof MAGIC - 1,
    VERSION = 1,
    CHECKSUM_SIZE = 4,
    MAX_FILE_SIZE = 32 << 20,
};

/* The rest of the recipe, a byte each. */
static const uint8_t SETTINGS[] = {WH_FACE_SIDE, WH_TEXTURE_POINTS, WH_TIME_RADII};

static void write_counts(wh_writer *writer, const uint16_t *counts, wh_feature_range used)
{
    for (int k = used.first; k < used.first + used.count; k++)
        wh_write_be(writer, counts[k], 2);
}

static void read_counts(wh_reader *reader, uint16_t *counts, wh_feature_range used)
{
    for (int k = used.first; k < used.first + used.count; k++)
        counts[k] = (uint16_t)wh_read_be(reader, 2);
}

static bool holds_model(const char *path)
{
    wh_mapping file = {0};
    if (wh_regular_size(path) >= MAGIC_SIZE)
        wh_file_map(path, &file, NULL);
    const bool found = file.size >= MAGIC_SIZE && memcmp(file.data, MAGIC, MAGIC_SIZE) == 0;
    wh_file_unmap(&file);
    return found;
}

whorl_status whorl_liveness_model_write(const whorl_liveness_model *model, const char *path,
                                        whorl_error *error)
{
    if (!holds_model(path))
        WH_TRY(whorl_check_overwrite(path, error));
    const wh_feature_range used = wh_recipe_features(model->recipe);
    wh_writer writer = {0};
    wh_write_bytes(&writer, MAGIC, MAGIC_SIZE);
    wh_write_be(&writer, VERSION, 2);
    wh_write_be(&writer, model->recipe, 1);
    wh_write_bytes(&writer, SETTINGS, sizeof SETTINGS);
    wh_write_be(&writer, (uint32_t)model->support_count, 4);
    wh_write_be(&writer, wh_float_bits(model->gamma), 4);
    wh_write_be(&writer, wh_float_bits(model->bias), 4);
    wh_write_be(&writer, wh_float_bits(model->span), 4);
    write_counts(&writer, model->lowest, used);
    write_counts(&writer, model->highest, used);
    for (size_t i = 0; i < model->support_count; i++) {
        wh_write_be(&writer, wh_float_bits(model->supports[i].weight), 4);
        write_counts(&writer, model->supports[i].counts, used);
    }
    wh_write_be(&writer, (uint32_t)crc32_z(0, writer.data, writer.size), CHECKSUM_SIZE);

    return wh_save(&writer, WHORL_OK, path, error);
}

static whorl_status fail_damaged(whorl_error *error)
{
    return wh_fail(error, WHORL_ERR_DAMAGED, "the liveness model is damaged or cut short");
}

/* Leaves `body` on what lies between the version and the checksum. */
static whorl_status unwrap(wh_reader file, wh_reader *body, whorl_error *error)
{
    const uint8_t *magic = wh_read_bytes(&file, MAGIC_SIZE);
    if (!magic || memcmp(magic, MAGIC, MAGIC_SIZE) != 0)
        return wh_fail(error, WHORL_ERR_FORMAT, "not a liveness model");
    const uint32_t version = wh_read_be(&file, 2);
    if (version > VERSION)
        return wh_fail(error, WHORL_ERR_VERSION,
                       "the liveness model has version %u, and this Whorl reads up to %d", version,
                       VERSION);
    if (version == 0 || wh_reader_left(&file) < CHECKSUM_SIZE)
        return fail_damaged(error);
    *body = wh_read_part(&file, wh_reader_left(&file) - CHECKSUM_SIZE);
    const unsigned long sum = crc32_z(0, file.data, file.position);
    return wh_read_be(&file, CHECKSUM_SIZE) == sum ? WHORL_OK : fail_damaged(error);
}

static bool read_classifier(wh_reader *body, whorl_liveness_model *model)
{
    const wh_feature_range used = wh_recipe_features(model->recipe);
    model->gamma = wh_bits_float(wh_read_be(body, 4));
    model->bias = wh_bits_float(wh_read_be(body, 4));
    model->span = wh_bits_float(wh_read_be(body, 4));
    read_counts(body, model->lowest, used);
    read_counts(body, model->highest, used);
    wh_model_set_scales(model);
    bool sound = isfinite(model->gamma + model->bias + model->span) && model->gamma > 0;
    for (size_t i = 0; i < model->support_count && sound; i++) {
        model->supports[i].weight = wh_bits_float(wh_read_be(body, 4));
        read_counts(body, model->supports[i].counts, used);
        sound = isfinite(model->supports[i].weight) && !body->overrun;
    }
    return sound && wh_reader_left(body) == 0;
}

whorl_status whorl_liveness_model_parse(const void *data, size_t size, whorl_liveness_model **model,
                                        whorl_error *error)
{
    *model = NULL;
    wh_reader body;
    WH_TRY(unwrap(wh_reader_on(data, size), &body, error));
    const uint32_t recipe = wh_read_be(&body, 1);
    const uint8_t *settings = wh_read_bytes(&body, sizeof SETTINGS);
    const uint32_t support_count = wh_read_be(&body, 4);
    if (!settings || support_count == 0 || support_count > WH_MAX_SUPPORTS)
        return fail_damaged(error);
    if (recipe == WHORL_RECIPE_AUTO || recipe > WHORL_RECIPE_ALL ||
        memcmp(settings, SETTINGS, sizeof SETTINGS) != 0)
        return wh_fail(error, WHORL_ERR_VERSION,
                       "the liveness model has a recipe that this Whorl does not know");
    WH_TRY(wh_model_new((whorl_liveness_recipe)recipe, support_count, model, error));
    if (read_classifier(&body, *model))
        return WHORL_OK;
    whorl_liveness_model_free(*model);
    *model = NULL;
    return fail_damaged(error);
}

whorl_status whorl_liveness_model_read(const char *path, whorl_liveness_model **model,
                                       whorl_error *error)
{
    *model = NULL;
    whorl_bytes file;
    WH_TRY(wh_file_read(path, MAX_FILE_SIZE, &file, error));
    const whorl_status status = whorl_liveness_model_parse(file.data, file.size, model, error);
    whorl_bytes_free(&file);
    return wh_error_prefix(error, status, path);
}
