/* A boosted cascade of Haar features (Viola and Jones, 2001), as OpenCV's files hold it. */
#ifndef WH_LIVENESS_FACE_CASCADE_H
#define WH_LIVENESS_FACE_CASCADE_H

#include "os/file.h"

enum {
    WH_FEATURE_PATCHES = 3,
    WH_MAX_CASCADE_SIDE = 128,
};

/* A feature is the weighted sum of its patches' pixels. An unused patch is all zeros. */
typedef struct wh_haar_patch {
    int x, y, width, height;
    float weight;
} wh_haar_patch;

typedef struct wh_haar_feature {
    wh_haar_patch patches[WH_FEATURE_PATCHES];
} wh_haar_feature;

/* A branch leads to a later node of the same tree, so many places on, or if that is 0 to a vote. */
typedef struct wh_tree_branch {
    int onward;
    float vote;
} wh_tree_branch;

typedef struct wh_tree_node {
    int feature;
    float threshold;
    wh_tree_branch branches[2]; /* below the threshold, and not */
    int tree_size;              /* in a tree's first node */
} wh_tree_node;

typedef struct wh_cascade_stage {
    int end; /* of its nodes, which follow those of the stage before */
    float threshold;
} wh_cascade_stage;

typedef struct wh_cascade {
    int width, height; /* of the window */
    wh_cascade_stage *stages;
    wh_tree_node *nodes;
    wh_haar_feature *features;
    int stage_count, node_count;
} wh_cascade;

/* A NULL path stands for the frontal face cascade of the package opencv-data. */
whorl_status wh_cascade_load(const char *path, wh_cascade **cascade, whorl_error *error);
whorl_status wh_cascade_parse(wh_span xml, wh_cascade **cascade, whorl_error *error);
void wh_cascade_free(wh_cascade *cascade);

#endif
