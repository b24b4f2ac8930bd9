/* Every flag of every command, so that a flag means the same wherever it is accepted. */
#ifndef COMMON_FLAGS_H
#define COMMON_FLAGS_H

#include <string.h>

#include "whorl/whorl.h"

typedef enum flag {
    FLAG_NONE = 0,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_FORMAT,
    FLAG_DEVICE,
    FLAG_GPUS,
    FLAG_THREADS,
    FLAG_PPI,
    FLAG_FROM,
    FLAG_SIZE,
    FLAG_ENCODING,

    FLAG_OUTPUT,
    FLAG_TO,
    FLAG_OVERWRITE,
    FLAG_PRINT,
    FLAG_STEP,
    FLAG_FAST,
    FLAG_LATENT,
    FLAG_OVERLAY,
    FLAG_STAGES,

    FLAG_AGENCY,
    FLAG_DESTINATION,
    FLAG_CAPTURED,
    FLAG_FIELD,
    FLAG_KEEP_OTHERS,

    FLAG_TERM,
    FLAG_BORDER,
    FLAG_DEPTH,

    FLAG_ROI,
    FLAG_LIGHT_RIDGES,
    FLAG_CHANNEL,
    FLAG_ADJUST,
    FLAG_MARKUP,
    FLAG_NO_MARKUP,
    FLAG_ORIENTATION,
    FLAG_MIRRORED,
    FLAG_TOGETHER,
    FLAG_PROBE_POSITIONS,

    FLAG_TOP,
    FLAG_ROTATION,
    FLAG_EXHAUSTIVE,
    FLAG_GPU_MEMORY,
    FLAG_FMR,
    FLAG_FPIR,
    FLAG_PICTURE,
    FLAG_REPORT,
    FLAG_CANDIDATE,

    FLAG_MANIFEST,
    FLAG_SKIPPED,
    FLAG_ID,
    FLAG_ID_FROM,
    FLAG_COLLECTION,
    FLAG_POSITION,
    FLAG_IMPRESSION,
    FLAG_META,
    FLAG_FULL_NAME,
    FLAG_BORN,
    FLAG_UPDATE_META,
    FLAG_REPLACE,
    FLAG_ADD,
    FLAG_NO_IMAGES,
    FLAG_DRY_RUN,
    FLAG_RECORD,
    FLAG_REASON,
    FLAG_PEOPLE,

    FLAG_CASE,
    FLAG_TITLE,
    FLAG_OWNER,
    FLAG_STATE,
    FLAG_FIND,
    FLAG_ISSUE,
    FLAG_REPRINT,
    FLAG_EXHIBIT,
    FLAG_MARK,
    FLAG_REVISION,
    FLAG_FROM_VERSION,
    FLAG_NO_REGISTER,
    FLAG_OPENLY,
    FLAG_NO_SEARCH,
    FLAG_AGAIN,
    FLAG_ALL,
    FLAG_NOTE,
    FLAG_CHECK_DUPLICATES,

    FLAG_ACTOR,
    FLAG_AUDIT_LOG,
    FLAG_SINCE,
    FLAG_UNTIL,
    FLAG_KIND,
    FLAG_EXPECT,
    FLAG_HEAD,

    FLAG_HOST,
    FLAG_PORT,
    FLAG_CREATE,
    FLAG_TOKENS,
    FLAG_ROLE,
    FLAG_NEW_PASSWORD,
    FLAG_DISABLE,
    FLAG_ENABLE,
    FLAG_TLS_CERT,
    FLAG_TLS_KEY,
    FLAG_NO_TLS,
    FLAG_MODEL,
    FLAG_MAX_BODY,
    FLAG_MAX_CONNECTIONS,
    FLAG_MAX_QUEUE,
    FLAG_IDLE_TIMEOUT,

    FLAG_COUNT,
    FLAG_MINUTIAE,
    FLAG_SEED,
    FLAG_FINGERS,
    FLAG_IMPRESSIONS,
    FLAG_MASTERS,
    FLAG_LOOK_ALIKE,

    FLAG_POINTS,
    FLAG_RADIUS,
    FLAG_TIME_RADIUS,
    FLAG_MARGIN,
    FLAG_TIME_MARGIN,
    FLAG_SAMPLING,
    FLAG_UNIFORM,
    FLAG_ROTATION_INVARIANT,
    FLAG_TABLE,
    FLAG_COUNTS,

    FLAG_LIVE,
    FLAG_ATTACK,
    FLAG_RECIPE,
    FLAG_BOX,
    FLAG_CASCADE,
    FLAG_PERSON_FROM,

    FLAG_TRUTH,
    FLAG_PLOT,
    FLAG_CALIBRATION_PLOT,
    FLAG_SCORES,
    FLAG_CURVE,
    FLAG_FROM_SCORES,
    FLAG_LOWER_IS_BETTER,
    FLAG_END,
} flag;

/* How files are to be read; see read_options. */
#define READ_FLAGS FLAG_PPI, FLAG_FROM, FLAG_SIZE

/* What an examiner can say of an image, and of how it lies on the prints it is compared with. */
#define IMAGE_FLAGS                                                                                \
    FLAG_ROI, FLAG_LIGHT_RIDGES, FLAG_CHANNEL, FLAG_ADJUST, FLAG_MARKUP, FLAG_NO_MARKUP
#define POSE_FLAGS FLAG_ORIENTATION, FLAG_ROTATION, FLAG_MIRRORED

/* What is written into an ANSI/NIST-ITL transaction; see write_options. */
#define TRANSACTION_FLAGS FLAG_AGENCY, FLAG_DESTINATION, FLAG_CAPTURED, FLAG_FIELD, FLAG_KEEP_OTHERS

/* For work that CUDA can do. */
#define DEVICE_FLAGS FLAG_DEVICE, FLAG_GPUS

/* How a run of searches is made; see run_options. */
#define RUN_FLAGS FLAG_FPIR, DEVICE_FLAGS, FLAG_THREADS

/* Who searches, and where that is logged. */
#define AUDIT_FLAGS FLAG_ACTOR, FLAG_AUDIT_LOG

typedef enum person_rule {
    PERSON_FROM_PREFIX,
    PERSON_FROM_FOLDER,
    PERSON_FROM_MANIFEST,
} person_rule;

typedef enum output_format {
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSON,
} output_format;

enum {
    MAX_LIST_ITEMS = 128
};

typedef struct int_list {
    int items[MAX_LIST_ITEMS];
    size_t count;
} int_list;

typedef struct text_list {
    const char *items[MAX_LIST_ITEMS];
    size_t count;
} text_list;

typedef struct polygon {
    whorl_point corners[MAX_LIST_ITEMS / 2];
    size_t count;
} polygon;

/* The value of a number's flag that was given as "auto". */
#define AUTOMATIC (-1)

/* A checked command line. A flag that was not given has its default, or else is zero. */
typedef struct arguments {
    const char *const *operands; /* without the command's own name */
    size_t operand_count;
    bool given[FLAG_END];
    const char *(*name_of)(flag which); /* for messages: a request's fields have no dashes */

    bool help, version;
    output_format format;
    whorl_device device;
    whorl_gpus gpus;
    struct mpi_ranks *ranks;    /* NULL but in whorl-mpi */
    whorl_extractor *extractor; /* with --device cuda or --gpus, one for the whole command */
    int threads;
    whorl_point ppi, size; /* see read_options */
    const char *from, *encoding;

    const char *output, *to, *overlay, *stages;
    bool overwrite;
    int print, step;
    bool fast;
    bool latent;

    const char *agency, *destination, *captured;
    text_list fields;
    bool keep_others;

    text_list terms;
    whorl_border border;
    whorl_depth depth;

    polygon roi;
    whorl_channel channel;
    bool light_ridges, no_markup, together;
    const char *adjust, *markup;
    whorl_bytes markup_content; /* of that file */
    double orientation;
    whorl_reversal mirrored;
    int_list probe_positions;

    int top, gpu_memory;
    double rotation, fmr, fpir;
    bool exhaustive;
    const char *picture, *report;
    uint64_t candidate;

    const char *manifest, *skipped;
    const char *id, *id_from, *collection;
    int_list positions;
    int impression;
    text_list meta;
    const char *full_name, *born, *reason;
    bool update_meta, replace, add, no_images, dry_run, people;
    uint64_t record;

    const char *case_id, *exhibit, *note;
    const char *title, *owner, *state, *find;
    bool issue;
    int reprint;
    uint64_t mark;
    int revision, from_version;
    bool no_register, openly;
    bool no_search, again, all, check_duplicates;

    const char *actor, *audit_log, *since, *until, *kind, *expect;
    bool head;

    const char *host, *tokens, *tls_cert, *tls_key, *model;
    int port, max_body, max_connections, max_queue, idle_timeout;
    whorl_staff_role role;
    bool create, no_tls, new_password, disable, enable;

    uint64_t count, seed;
    int minutiae, fingers, impressions;
    bool masters;
    whorl_pattern look_alike;

    int_list points, radius;
    int time_radius, margin, time_margin;
    whorl_lbp_sampling sampling;
    bool uniform, rotation_invariant, counts;
    const char *table;

    text_list live, attack;
    whorl_liveness_recipe recipe;
    int_list box;
    const char *cascade;
    person_rule person_from;

    const char *truth, *plot, *calibration_plot, *scores, *curve, *from_scores;
    bool lower_is_better;
} arguments;

typedef enum value_kind {
    VALUE_SWITCH,    /* bool */
    VALUE_TEXT,      /* const char *, never empty */
    VALUE_CHOICE,    /* an enum, numbered as in the placeholder "first|second" */
    VALUE_INT,       /* int */
    VALUE_UINT64,    /* uint64_t */
    VALUE_REAL,      /* double; AUTOMATIC if the placeholder offers "|auto" */
    VALUE_INT_PAIR,  /* whorl_point, from "WxH" */
    VALUE_REAL_PAIR, /* whorl_point, from "XxY", or from one number as for VALUE_REAL */
    VALUE_READABLE,  /* const char *, the name of a format that can be read */
    VALUE_ENCODING,  /* const char *, a name that iconv knows */
    VALUE_INT_LIST,  /* int_list, from commas or from repeating the flag */
    VALUE_TEXT_LIST, /* text_list, from repeating the flag */
    VALUE_GPUS,      /* whorl_gpus */
    VALUE_POLYGON,   /* polygon, from a box or from its corners */
} value_kind;

typedef struct flag_spec {
    const char *name;
    const char *placeholder;
    value_kind kind;
    size_t offset; /* of the value in `arguments` */
    const char *help;
    double min, max;
    const char *fallback; /* the default, as a user would write it */
    const char *alias;
} flag_spec;

extern const flag_spec flag_specs[FLAG_END];

/* --threads, or else one for each core. */
int thread_count(const arguments *args);

static inline size_t megabytes(int count)
{
    return (size_t)count << 20;
}

static inline bool wants_id_from_path(const arguments *args)
{
    return args->id_from && strcmp(args->id_from, "path") == 0;
}

/* The tag that --id-from gives, or NULL. */
static inline const char *id_field(const arguments *args)
{
    const bool of_file = !args->id_from || strcmp(args->id_from, "name") == 0;
    return of_file || wants_id_from_path(args) ? NULL : args->id_from;
}

static inline bool wants_auto_ppi(const arguments *args)
{
    return args->ppi.x == AUTOMATIC;
}

/* Checks `text`, which is NULL for a switch, and stores it as the flag's value. */
whorl_status flag_store(const flag_spec *spec, const char *text, arguments *args,
                        whorl_error *error);

#endif
