#include "liveness/face/cascade.h"

#include <expat.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/numeric.h"
#include "base/writer.h"
#include "os/installation.h"
#include "os/text/c_locale.h"

enum {
    MAX_FILE_SIZE = 64 << 20,
    MAX_TREE_NODES = 16,
    NODE_NUMBERS = 4,  /* two branches, the feature and the threshold */
    PATCH_NUMBERS = 5, /* the box and the weight */
    MAX_NUMBER = 1 << 24,
};

static const char FRONTAL_FACES[] = "opencv4/haarcascades/haarcascade_frontalface_alt2.xml";

/* The files round their thresholds, so a sum that should pass can fall this far short. */
static const float STAGE_SLACK = 1e-5f;

typedef struct numbers {
    float values[MAX_TREE_NODES * NODE_NUMBERS];
    int count;
} numbers;

typedef struct parsing {
    wh_writer text; /* of the element in hand */
    wh_writer stages, nodes, features;
    numbers tree;
    float stage_threshold;
    int width, height;
    bool is_haar, in_patches, tilted, faulty;
} parsing;

static numbers numbers_in(parsing *state)
{
    numbers found = {.count = 0};
    const char *text = (const char *)state->text.data;
    for (char *end; found.count < (int)WH_COUNT(found.values); text = end) {
        const float value = strtof(text, &end);
        if (end == text || !(fabsf(value) < MAX_NUMBER))
            break;
        found.values[found.count++] = value;
    }
    state->faulty |= found.count == 0 || text[strspn(text, " \t\r\n")] != '\0';
    return found;
}

/* In the file a positive number is a node of the tree, and any other a leaf's number negated. */
static void add_tree(parsing *state, numbers leaves)
{
    const int size = state->tree.count / NODE_NUMBERS;
    state->faulty |= size == 0 || state->tree.count % NODE_NUMBERS;
    for (int i = 0; i < size; i++) {
        const float *values = &state->tree.values[(ptrdiff_t)i * NODE_NUMBERS];
        wh_tree_node node = {.feature = (int)values[2], .threshold = values[3], .tree_size = size};
        for (int side = 0; side < 2; side++) {
            const int next = (int)values[side];
            if (next > i && next < size)
                node.branches[side].onward = next - i;
            else if (next <= 0 && -next < leaves.count)
                node.branches[side].vote = leaves.values[-next];
            else
                state->faulty = true;
        }
        wh_write_bytes(&state->nodes, &node, sizeof node);
    }
    state->tree.count = 0;
}

static void add_feature(parsing *state, numbers boxes)
{
    wh_haar_feature feature = {0};
    const int count = boxes.count / PATCH_NUMBERS;
    state->faulty |= boxes.count % PATCH_NUMBERS || count > WH_FEATURE_PATCHES;
    for (int i = 0; i < wh_min(count, WH_FEATURE_PATCHES); i++) {
        const float *values = &boxes.values[(ptrdiff_t)i * PATCH_NUMBERS];
        feature.patches[i] = (wh_haar_patch){(int)values[0], (int)values[1], (int)values[2],
                                             (int)values[3], values[4]};
    }
    wh_write_bytes(&state->features, &feature, sizeof feature);
    state->in_patches = false;
}

static void add_stage(parsing *state)
{
    const wh_cascade_stage stage = {(int)(state->nodes.size / sizeof(wh_tree_node)),
                                    state->stage_threshold - STAGE_SLACK};
    wh_write_bytes(&state->stages, &stage, sizeof stage);
}

static void open_element(void *user, const char *name, const char **attributes)
{
    (void)attributes;
    parsing *state = user;
    if (!state->in_patches)
        state->text.size = 0;
    wh_write_bytes(&state->text, " ", 1);
    state->in_patches |= strcmp(name, "rects") == 0;
}

static void add_text(void *user, const char *text, int length)
{
    wh_write_bytes(&((parsing *)user)->text, text, (size_t)length);
}

static void close_element(void *user, const char *name)
{
    parsing *state = user;
    wh_write_bytes(&state->text, "", 1);
    if (state->text.failed)
        return;
    state->text.size--;
    if (strcmp(name, "featureType") == 0)
        state->is_haar = strstr((const char *)state->text.data, "HAAR") != NULL;
    else if (strcmp(name, "width") == 0)
        state->width = (int)numbers_in(state).values[0];
    else if (strcmp(name, "height") == 0)
        state->height = (int)numbers_in(state).values[0];
    else if (strcmp(name, "stageThreshold") == 0)
        state->stage_threshold = numbers_in(state).values[0];
    else if (strcmp(name, "internalNodes") == 0)
        state->tree = numbers_in(state);
    else if (strcmp(name, "leafValues") == 0)
        add_tree(state, numbers_in(state));
    else if (strcmp(name, "weakClassifiers") == 0)
        add_stage(state);
    else if (strcmp(name, "rects") == 0)
        add_feature(state, numbers_in(state));
    else if (strcmp(name, "tilted") == 0)
        state->tilted |= numbers_in(state).values[0] != 0;
    if (!state->in_patches)
        state->text.size = 0;
}

static unsigned long current_line(XML_Parser parser)
{
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    return XML_GetCurrentLineNumber64(parser);
#else
    return XML_GetCurrentLineNumber(parser);
#endif
}

static whorl_status run_parser(wh_span xml, parsing *state, whorl_error *error)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    wh_c_locale locale;
    whorl_status status = parser && wh_c_locale_enter(&locale) ? WHORL_OK : wh_fail_memory(error);
    if (status == WHORL_OK) {
        XML_SetUserData(parser, state);
        XML_SetElementHandler(parser, open_element, close_element);
        XML_SetCharacterDataHandler(parser, add_text);
        if (XML_Parse(parser, xml.data, (int)xml.size, XML_TRUE) != XML_STATUS_OK)
            status = wh_fail(error, WHORL_ERR_FORMAT, "not a cascade in XML: line %lu: %s",
                             current_line(parser), XML_ErrorString(XML_GetErrorCode(parser)));
        wh_c_locale_leave(&locale);
    }
    XML_ParserFree(parser);
    return status;
}

static bool is_sound(const wh_cascade *cascade, int feature_count)
{
    bool sound = cascade->stage_count > 0 && cascade->node_count > 0 &&
                 wh_min(cascade->width, cascade->height) > 2 &&
                 wh_max(cascade->width, cascade->height) <= WH_MAX_CASCADE_SIDE;
    for (int i = 0; i < cascade->node_count; i++)
        sound &= cascade->nodes[i].feature >= 0 && cascade->nodes[i].feature < feature_count;
    for (int i = 0; i < feature_count * WH_FEATURE_PATCHES; i++) {
        const wh_haar_patch patch =
            cascade->features[i / WH_FEATURE_PATCHES].patches[i % WH_FEATURE_PATCHES];
        sound &= wh_min(wh_min(patch.x, patch.y), wh_min(patch.width, patch.height)) >= 0 &&
                 patch.x + patch.width <= cascade->width &&
                 patch.y + patch.height <= cascade->height;
    }
    return sound;
}

static whorl_status judge(const parsing *state, const wh_cascade *cascade, whorl_error *error)
{
    if (state->text.failed || state->stages.failed || state->nodes.failed || state->features.failed)
        return wh_fail_memory(error);
    if (!state->is_haar || state->tilted)
        return wh_fail(error, WHORL_ERR_FORMAT,
                       "not a cascade of upright Haar features, such as OpenCV's %s",
                       FRONTAL_FACES);
    if (state->faulty || !is_sound(cascade, (int)(state->features.size / sizeof(wh_haar_feature))))
        return wh_fail(error, WHORL_ERR_DAMAGED, "the cascade's numbers do not fit together");
    return WHORL_OK;
}

whorl_status wh_cascade_parse(wh_span xml, wh_cascade **cascade, whorl_error *error)
{
    wh_cascade *made = *cascade = malloc(sizeof *made);
    if (!made)
        return wh_fail_memory(error);
    parsing state = {0};
    whorl_status status = run_parser(xml, &state, error);
    *made = (wh_cascade){
        .width = state.width,
        .height = state.height,
        .stages = (wh_cascade_stage *)state.stages.data,
        .nodes = (wh_tree_node *)state.nodes.data,
        .features = (wh_haar_feature *)state.features.data,
        .stage_count = (int)(state.stages.size / sizeof *made->stages),
        .node_count = (int)(state.nodes.size / sizeof *made->nodes),
    };
    if (status == WHORL_OK)
        status = judge(&state, made, error);
    wh_writer_discard(&state.text);
    if (status != WHORL_OK) {
        wh_cascade_free(made);
        *cascade = NULL;
    }
    return status;
}

static whorl_status load(const char *path, wh_cascade **cascade, whorl_error *error)
{
    whorl_bytes file;
    WH_TRY(wh_file_read(path, MAX_FILE_SIZE, &file, error));
    const whorl_status status = wh_cascade_parse((wh_span){file.data, file.size}, cascade, error);
    whorl_bytes_free(&file);
    return wh_error_prefix(error, status, path);
}

whorl_status wh_cascade_load(const char *path, wh_cascade **cascade, whorl_error *error)
{
    *cascade = NULL;
    if (path)
        return load(path, cascade, error);
    char folder[WH_PATH_SIZE], usual[WH_PATH_SIZE + sizeof FRONTAL_FACES];
    for (size_t i = 0; wh_data_folder(i, folder); i++) {
        snprintf(usual, sizeof usual, "%s/%s", folder, FRONTAL_FACES);
        const whorl_status status = load(usual, cascade, error);
        if (status != WHORL_ERR_NOT_FOUND)
            return status;
    }
    return wh_fail(error, WHORL_ERR_NOT_FOUND,
                   "%s/%s is missing: %s, or give a cascade or the face's box",
                   wh_data_folder(0, folder) ? folder : ".", FRONTAL_FACES,
                   wh_remedy("faces", "install opencv-data"));
}

void wh_cascade_free(wh_cascade *cascade)
{
    if (!cascade)
        return;
    free(cascade->stages);
    free(cascade->nodes);
    free(cascade->features);
    free(cascade);
}
