#include "formats/an2/xml.h"

#include "base/numeric.h"
#include "formats/an2/draft.h"
#include "formats/an2/efs.h"
#include "formats/an2/image.h"
#include "formats/text/xml.h"

/* Elements by their names in any edition. */
#define PACKAGE "NISTBiometricInformationExchangePackage"
#define DATA "BinaryBase64Object|Base64BinaryObject"
#define IMPRESSION "*ImpressionCaptureCategoryCode"
#define POSITION "*FingerPositionCode|*PalmPositionCode|*PlantarPositionCode|*RidgePositionCode"
#define WIDTH "ImageHorizontalLineLengthPixelQuantity"
#define HEIGHT "ImageVerticalLineLengthPixelQuantity"
#define UNIT "ImageScaleUnitsCode"
#define DENSITY_X "ImageHorizontalPixelDensityValue"
#define DENSITY_Y "ImageVerticalPixelDensityValue"
#define COMPRESSION "ImageCompressionAlgorithmText|ImageCompressionAlgorithmCode"
#define MINUTIA_ID "MinutiaIdentification|MinutiaID"
#define X "*HorizontalCoordinateValue|*HorizontalCoordinateMeasure"
#define Y "*VerticalCoordinateValue|*VerticalCoordinateMeasure"
#define ANGLE "*ThetaAngleMeasure"
#define REGION "*RegionOfInterest"
#define BOX_WIDTH "*WidthMeasure"
#define BOX_HEIGHT "*HeightMeasure"
#define BOX_LEFT "*HorizontalOffsetMeasure"
#define BOX_TOP "*VerticalOffsetMeasure"
#define POLYGON "*Polygon"

enum {
    MAX_ITEMS = 6,
    FORMAT_FIELD = 4,
    LEGACY_POSITIONS = 6,
    LEGACY_MINUTIAE = 12,
    BINARY_POSITIONS = 6,
    BINARY_HEADER = 18,
};

/* The first element with one of `names`, and each of its like beside it, is a subfield. That holds
 * the `items` found inside it, or without any its own value. A list ends with field 0. */
typedef struct field_rule {
    int number;
    const char *names;
    const char *items[MAX_ITEMS];
} field_rule;

static const field_rule HEADER[] = {
    {4, "TransactionCategoryCode", {0}},
    {5, "TransactionDate", {0}},
    {6, "TransactionPriorityValue", {0}},
    {7, "TransactionDestinationOrganization", {0}},
    {8, "TransactionOriginatingOrganization", {0}},
    {9, "TransactionControlIdentification|TransactionControlID", {0}},
    {10, "TransactionControlReferenceIdentification|TransactionControlReferenceID", {0}},
    {11, "NativeScanningResolutionValue", {0}},
    {12, "NominalTransmittingResolutionValue", {0}},
    {0},
};

/* Each profile has its own Type-2. These are INTERPOL's. */
static const field_rule TEXT[] = {
    {7, "NationalCaseIdentifier", {"IdentificationID"}},
    {8, "LatentCaseEvidenceIdentifier", {0}},
    {9, "LatentIdentifier", {0}},
    {0},
};

static const field_rule IMAGE[] = {
    {WH_AN2_IMPRESSION, IMPRESSION, {0}},
    {WH_AN2_AGENCY, "CaptureOrganization", {0}},
    {WH_AN2_CAPTURED, "CaptureDate", {0}},
    {WH_AN2_WIDTH, WIDTH, {0}},
    {WH_AN2_HEIGHT, HEIGHT, {0}},
    {WH_AN2_UNIT, UNIT, {0}},
    {WH_AN2_UNIT + 1, DENSITY_X, {0}},
    {WH_AN2_UNIT + 2, DENSITY_Y, {0}},
    {WH_AN2_COMPRESSION, COMPRESSION, {0}},
    {WH_AN2_DEPTH, "ImageBitsPerPixelQuantity", {0}},
    {WH_AN2_POSITION, POSITION, {0}},
    {18, "*FingerMissing", {POSITION, "*MissingCode"}},
    {20, "ImageCommentText", {0}},
    {WH_AN2_BOXES,
     "*SegmentPositionSquare",
     {POSITION, "*LeftHorizontalCoordinateValue", "*RightHorizontalCoordinateValue",
      "*TopVerticalCoordinateValue", "*BottomVerticalCoordinateValue"}},
    {0},
};

static const field_rule M1[] = {
    {128, WIDTH, {0}},
    {129, HEIGHT, {0}},
    {130, UNIT, {0}},
    {131, DENSITY_X, {0}},
    {132, DENSITY_Y, {0}},
    {134, POSITION, {0}},
    {136, "MinutiaeQuantity", {0}},
    {137,
     "INCITSMinutia",
     {MINUTIA_ID, X, Y, ANGLE, "*MinutiaCategoryCode", "MinutiaQualityValue"}},
    {0},
};

static const field_rule EFS[] = {
    {WH_EFS_ORIENTATION, "*Orientation", {"OrientationAngleValue", "*UncertaintyValue"}},
    {WH_EFS_POSITIONS, "MinutiaeFingerLocation|*RidgeLocation", {POSITION}},
    {WH_EFS_TONAL_REVERSAL, "*TonalReversalCode", {0}},
    {WH_EFS_LATERAL_REVERSAL, "*LateralReversalCode", {0}},
    {WH_EFS_MINUTIAE, "EFSMinutia", {X, Y, ANGLE, "*MinutiaCategoryCode"}},
    {0},
};

static int number_of(const wh_xml_element *element)
{
    const char *text = wh_xml_value(element);
    return wh_an2_number(wh_reader_on(text, strlen(text)));
}

static const char *value_in(const wh_xml_element *parent, const char *names)
{
    return wh_xml_value(wh_xml_find(parent, names));
}

/* The first element, from `scope` down, that has such a child. */
static const wh_xml_element *parent_of(const wh_xml_element *scope, const char *names)
{
    for (size_t i = 0; scope && i <= scope->descendants; i++)
        if (wh_xml_child(scope + i, names))
            return scope + i;
    return NULL;
}

/* A date loses its hyphens, and any time that follows. */
static void write_value(const wh_xml_element *element, wh_writer *value)
{
    const char *text = wh_xml_value(element);
    if (wh_xml_is(element, "*Date") && strlen(text) >= sizeof "YYYY-MM-DD" - 1 && text[4] == '-')
        wh_write_text(value, "%.4s%.2s%.2s", text, text + 5, text + 8);
    else
        wh_write_text(value, "%s", text);
}

static void set_field(const wh_xml_element *scope, const field_rule *rule, wh_an2_draft *draft)
{
    const wh_xml_element *parent = parent_of(scope, rule->names);
    wh_writer value = {0};
    for (const wh_xml_element *each = NULL; (each = wh_xml_next(parent, each, rule->names));) {
        wh_an2_start_subfield(&value);
        if (!rule->items[0])
            write_value(each, &value);
        for (size_t i = 0; i < MAX_ITEMS && rule->items[i]; i++)
            wh_write_text(&value, "%s%s", i ? WH_AN2_ITEM : "", value_in(each, rule->items[i]));
    }
    wh_an2_set(draft, rule->number, &value);
}

static void set_fields(const wh_xml_element *scope, const field_rule *rules, wh_an2_draft *draft)
{
    for (; rules->number; rules++)
        set_field(scope, rules, draft);
}

static void set_header(const wh_xml_element *record, wh_an2_draft *draft)
{
    wh_an2_set_text(draft, 2, "%02d%02d",
                    wh_max(number_of(wh_xml_find(record, "TransactionMajorVersionValue")), 0),
                    wh_max(number_of(wh_xml_find(record, "TransactionMinorVersionValue")), 0));
    set_fields(record, HEADER, draft);
    wh_an2_set_text(draft, WH_AN2_CHARSET, "3" WH_AN2_ITEM "UTF-8");
}

static void set_legacy(const wh_xml_element *block, wh_an2_draft *draft)
{
    wh_writer value = {0};
    for (const wh_xml_element *each = NULL; (each = wh_xml_next(block, each, "MinutiaDetail"));) {
        const int x = number_of(wh_xml_find(each, X)), y = number_of(wh_xml_find(each, Y));
        const int angle = number_of(wh_xml_find(each, ANGLE));
        wh_an2_start_subfield(&value);
        wh_write_text(&value, "%s" WH_AN2_ITEM, value_in(each, MINUTIA_ID));
        if (x >= 0 && y >= 0 && angle >= 0)
            wh_write_text(&value, x > 9999 || y > 9999 ? "%05d%05d%03d" : "%04d%04d%03d", x, y,
                          angle % 360);
        wh_write_text(&value, WH_AN2_ITEM "%s" WH_AN2_ITEM "%s",
                      value_in(each, "MinutiaQualityValue"), value_in(each, "MinutiaCategoryCode"));
    }
    wh_an2_set(draft, LEGACY_MINUTIAE, &value);
}

/* Every feature counts from the region's corner, so an offset that was missed would move them. */
static bool is_understood(const wh_xml_element *region)
{
    for (const wh_xml_element *each = NULL; (each = wh_xml_next(region, each, "*"));)
        if (!wh_xml_is(each, POLYGON) &&
            (!wh_xml_is(each, BOX_WIDTH "|" BOX_HEIGHT "|" BOX_LEFT "|" BOX_TOP) ||
             number_of(each) < 0))
            return false;
    return region != NULL;
}

static void set_region(const wh_xml_element *region, wh_an2_draft *draft)
{
    static const char *const BOX[WH_EFS_BOX_ITEMS] = {BOX_WIDTH, BOX_HEIGHT, BOX_LEFT, BOX_TOP};
    wh_writer value = {0};
    for (size_t i = 0; i < WH_EFS_BOX_ITEMS; i++)
        wh_write_text(&value, "%s%d", i ? WH_AN2_ITEM : "",
                      wh_max(number_of(wh_xml_child(region, BOX[i])), 0));
    const wh_xml_element *polygon = wh_xml_child(region, POLYGON);
    const char *separator = WH_AN2_ITEM;
    for (const wh_xml_element *each = NULL; (each = wh_xml_next(polygon, each, "*Vertex"));) {
        wh_write_text(&value, "%s%s,%s", separator, value_in(each, X), value_in(each, Y));
        separator = "-";
    }
    wh_an2_set(draft, WH_EFS_REGION, &value);
}

static void set_minutiae(const wh_xml_element *record, wh_an2_draft *draft, whorl_input *input)
{
    const wh_xml_element *legacy = wh_xml_find(record, "MinutiaeNISTStandard");
    set_field(record, &(field_rule){WH_AN2_IMPRESSION, IMPRESSION, {0}}, draft);
    wh_an2_set_text(draft, FORMAT_FIELD, legacy ? "S" : "U");
    if (legacy) {
        set_field(record, &(field_rule){LEGACY_POSITIONS, POSITION, {0}}, draft);
        set_legacy(legacy, draft);
    }
    set_fields(wh_xml_find(record, "INCITSMinutiae"), M1, draft);

    const wh_xml_element *efs = wh_xml_find(record, "ExtendedFeatureSetMinutiae");
    const wh_xml_element *region = wh_xml_child(efs, REGION);
    if (is_understood(region)) {
        set_region(region, draft);
        set_fields(efs, EFS, draft);
    } else if (efs) {
        wh_input_note(input, "an EFS block is passed over: its region of interest, from which its "
                             "features are measured, is absent or unreadable");
    }
}

static void write_code(wh_writer *body, const wh_xml_element *element, size_t width,
                       uint32_t otherwise)
{
    const int code = number_of(element);
    wh_write_be(body, code >= 0 && code >> 8 * width == 0 ? (uint32_t)code : otherwise, width);
}

static void set_binary(const wh_xml_element *record, whorl_bytes data, wh_an2_draft *draft)
{
    wh_writer body = {0};
    wh_write_be(&body, (uint32_t)(BINARY_HEADER + data.size), 4);
    wh_write_be(&body, (uint32_t)draft->record.idc, 1);
    write_code(&body, wh_xml_find(record, IMPRESSION), 1, WHORL_IMPRESSION_UNKNOWN);
    const wh_xml_element *list = parent_of(record, POSITION), *position = NULL;
    for (int i = 0; i < BINARY_POSITIONS; i++) {
        position = i == 0 || position ? wh_xml_next(list, position, POSITION) : NULL;
        write_code(&body, position, 1, UINT8_MAX);
    }
    write_code(&body, wh_xml_find(record, "CaptureResolutionCode"), 1, 0);
    write_code(&body, wh_xml_find(record, WIDTH), 2, 0);
    write_code(&body, wh_xml_find(record, HEIGHT), 2, 0);
    write_code(&body, wh_xml_find(record, COMPRESSION), 1, 0);
    if (data.size)
        wh_write_bytes(&body, data.data, data.size);
    wh_an2_replace_body(draft, &body);
}

static whorl_status set_image(const wh_xml_element *record, wh_an2_draft *draft, whorl_input *input,
                              whorl_error *error)
{
    whorl_bytes data;
    whorl_error cause;
    const whorl_status status = wh_xml_base64(wh_xml_find(record, DATA), &data, &cause);
    if (status == WHORL_ERR_MEMORY)
        return wh_fail_memory(error);
    if (status != WHORL_OK)
        wh_input_note(input, "a Type-%d record: %s", draft->record.type, cause.message);
    if (wh_an2_is_binary(draft->record.type)) {
        set_binary(record, data, draft);
        whorl_bytes_free(&data);
    } else {
        set_fields(record, IMAGE, draft);
        wh_an2_set(draft, WH_AN2_DATA, &(wh_writer){data.data, data.size, data.size, false});
    }
    return WHORL_OK;
}

static whorl_status add_record(const wh_xml_element *record, wh_an2_drafts *drafts,
                               whorl_input *input, whorl_error *error)
{
    const int type = number_of(wh_xml_child(record, "RecordCategoryCode"));
    if (type == WH_AN2_HEADER) {
        set_header(record, drafts->items);
        return WHORL_OK;
    }
    const int idc =
        number_of(wh_xml_child(record, "ImageReferenceIdentification|ImageReferenceID"));
    if (type < WH_AN2_HEADER || type > WH_AN2_LAST_TYPE || idc < 0 ||
        (wh_an2_is_binary(type) && idc > UINT8_MAX)) {
        wh_input_note(input, "a record without a valid type and IDC is passed over");
        return WHORL_OK;
    }
    wh_an2_draft *draft = wh_an2_add_record(drafts, type, idc);
    if (type == WH_AN2_TEXT)
        set_fields(record, TEXT, draft);
    else if (type == WH_AN2_MINUTIAE)
        set_minutiae(record, draft, input);
    else if (wh_an2_is_image(type) || wh_an2_is_binary(type))
        return set_image(record, draft, input, error);
    return WHORL_OK;
}

static whorl_status translate(const wh_xml_element *package, whorl_input *input, wh_writer *out,
                              whorl_error *error)
{
    size_t count = 0;
    for (const wh_xml_element *each = NULL; (each = wh_xml_next(package, each, "*Record"));)
        count++;
    if (count > WH_AN2_MAX_RECORDS)
        return wh_fail(error, WHORL_ERR_LIMIT, "%zu records are more than the limit of %d", count,
                       WH_AN2_MAX_RECORDS);
    wh_an2_drafts drafts;
    whorl_status status = wh_an2_drafts_open((wh_span){0}, count, &drafts, error);
    for (const wh_xml_element *each = NULL;
         status == WHORL_OK && (each = wh_xml_next(package, each, "*Record"));)
        status = add_record(each, &drafts, input, error);
    if (status == WHORL_OK)
        status = wh_an2_drafts_write(&drafts, out, error);
    wh_an2_drafts_close(&drafts);
    return status;
}

whorl_status wh_an2_from_xml(wh_span file, whorl_input *input, wh_writer *out, whorl_error *error)
{
    wh_input_note(input, "of the XML, only the prints, their markup and the main fields are read, "
                         "and only those go into a file that Whorl writes");
    wh_xml document;
    whorl_status status = wh_xml_parse(file, &document, error);
    if (status == WHORL_OK)
        status = translate(document.root, input, out, error);
    wh_xml_free(&document);
    return status;
}

bool wh_an2_is_xml(wh_span file)
{
    return wh_xml_root_is(file, PACKAGE);
}
