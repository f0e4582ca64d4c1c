// Turns a file's description of its colours into a Little CMS transform, or finds that it is one of
// wtex's two colour spaces and needs none.
#include "image/color.h"

#include "base/base.h"
#include <lcms2_plugin.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The many profiles that mean sRGB or Display P3 differ by their rounding and their short tables.
#define PRIMARY_TOLERANCE 0.003F
#define CURVE_TOLERANCE (0.5F / 255)

enum {
    INK_GRID = 33,              // nodes along each ink, when a CMYK profile is resampled
    INK_GRID_BYTES = 8 << 20,   // enough for that grid
    OWN_TABLE_BYTES = 256 << 10 // enough for the other tables that Little CMS makes for itself
};

// Little CMS clears a table of the size that a profile claims before it reads it, and its errors do
// not tell a lack of memory from a bad profile. So its allocator refuses a block that the profile
// is too small to need, and notes when memory has really run out.
static void *reallocate(cmsContext context, void *memory, cmsUInt32Number size) {
    wtex_color *color = cmsGetContextUserData(context);
    if (size == 0 || size > color->max_block)
        return NULL;
    memory = realloc(memory, size);
    color->out_of_memory |= !memory;
    return memory;
}

static void *allocate(cmsContext context, cmsUInt32Number size) {
    return reallocate(context, NULL, size);
}

static void release(cmsContext context, void *memory) {
    (void)context;
    free(memory);
}

// A private context also keeps out the application's plug-ins and its log handler.
static bool open_context(wtex_color *color, size_t profile_size) {
    cmsPluginMemHandler allocator = {.base = {cmsPluginMagicNumber, 2060, cmsPluginMemHandlerSig},
                                     .MallocPtr = allocate,
                                     .FreePtr = release,
                                     .ReallocPtr = reallocate};
    color->max_block = OWN_TABLE_BYTES + 4 * profile_size;
    if (!color->context)
        color->context = cmsCreateContext(&allocator, color);
    return color->context != NULL;
}

static cmsHPROFILE make_profile(cmsContext context, const wtex_primaries *p, cmsToneCurve *curve) {
    if (!curve)
        return NULL;
    cmsCIExyY white = {p->white[0], p->white[1], 1};
    cmsCIExyYTRIPLE rgb = {
        {p->red[0], p->red[1], 1}, {p->green[0], p->green[1], 1}, {p->blue[0], p->blue[1], 1}};
    cmsToneCurve *curves[3] = {curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfileTHR(context, &white, &rgb, curves);
    cmsFreeToneCurve(curve);
    return profile;
}

static cmsHPROFILE make_destination(cmsContext context, unsigned primaries, double gamma) {
    cmsHPROFILE profile =
        make_profile(context, wtex_primaries_by_code(primaries), cmsBuildGamma(context, gamma));
    if (profile) // version 4 would force black point compensation, which browsers do not apply
        cmsSetProfileVersion(profile, 2.4);
    return profile;
}

// Gives a profile of linear light a table that is only its matrix. Without one, Little CMS inverts
// the three straight curves at 4,096 points each, which takes longer than decoding a small file.
static bool add_bare_matrix(cmsContext context, cmsHPROFILE linear) {
    static const cmsTagSignature tags[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                           cmsSigBlueColorantTag};
    cmsMAT3 to_xyz, from_xyz;
    for (size_t c = 0; c < 3; c++) {
        const cmsCIEXYZ *primary = cmsReadTag(linear, tags[c]);
        if (!primary)
            return false;
        to_xyz.v[0].n[c] = primary->X;
        to_xyz.v[1].n[c] = primary->Y;
        to_xyz.v[2].n[c] = primary->Z;
    }
    cmsFloat64Number matrix[9];
    cmsPipeline *table = cmsPipelineAlloc(context, 3, 3);
    bool ok = table && _cmsMAT3inverse(&to_xyz, &from_xyz);
    if (ok)
        memcpy(matrix, &from_xyz, sizeof matrix);
    ok = ok &&
         cmsPipelineInsertStage(table, cmsAT_END,
                                cmsStageAllocMatrix(context, 3, 3, matrix, NULL)) &&
         cmsWriteTag(linear, cmsSigBToD0Tag, table);
    cmsPipelineFree(table);
    return ok;
}

// Floats on both sides keep Little CMS from clipping to the gamut.
static cmsHTRANSFORM to_light(const wtex_color *color, cmsHPROFILE source, unsigned primaries) {
    cmsHPROFILE linear = make_destination(color->context, primaries, 1);
    if (!linear)
        return NULL;
    cmsUInt32Number format = cmsFormatterForColorspaceOfProfile(source, sizeof(float), TRUE);
    cmsHTRANSFORM transform = NULL;
    if (add_bare_matrix(color->context, linear))
        transform = cmsCreateTransformTHR(color->context, source, format, linear, TYPE_RGBA_FLT,
                                          INTENT_PERCEPTUAL, cmsFLAGS_NOOPTIMIZE);
    cmsCloseProfile(linear);
    return transform;
}

// The light of one channel alone.
static wtex_light probe(cmsHTRANSFORM transform, unsigned channel, float value) {
    float in[3] = {0};
    wtex_light out = {{0}};
    in[channel] = value;
    cmsDoTransform(transform, in, &out, 1);
    return out;
}

// Whether each channel lights only its own primary of the transform's destination.
static bool keeps_primaries(const wtex_color *color, cmsHTRANSFORM transform) {
    for (unsigned c = 0; c < color->inputs; c++) {
        wtex_light light = probe(transform, c, 1);
        for (unsigned i = 0; i < color->inputs; i++)
            if (!(fabsf(light.rgb[i] - (i == c ? 1.0F : 0.0F)) < PRIMARY_TOLERANCE))
                return false;
    }
    return true;
}

static bool has_srgb_curve(const wtex_color *color) {
    for (unsigned c = 0; c < color->inputs; c++)
        for (unsigned code = 0; code <= 255; code += 5) {
            float value = (float)code / 255;
            float light = probe(color->transform, c, value).rgb[c];
            if (!(fabsf(wtex_color_encode(light) - value) < CURVE_TOLERANCE))
                return false;
        }
    return true;
}

// A press's profile takes 200 ns a pixel in floats. For an image with more pixels than a fine grid
// has nodes, Little CMS resamples it on that grid, into BT.2020, which holds what presses print.
static void resample_inks(wtex_color *color, cmsHPROFILE press) {
    if (color->pixels <= (uint64_t)INK_GRID * INK_GRID * INK_GRID * INK_GRID)
        return;
    cmsHPROFILE wide = make_destination(color->context, WTEX_CODE_BT2020, 2);
    if (!wide)
        return;
    cmsHTRANSFORM from_wide = to_light(color, wide, WTEX_CODE_SRGB);
    if (from_wide) {
        for (unsigned c = 0; c < 3; c++)
            color->wide[c] = probe(from_wide, c, 1);
        cmsDeleteTransform(from_wide);
        color->max_block += INK_GRID_BYTES;
        color->resampled = cmsCreateTransformTHR(
            color->context, press, color->ink_inverted ? TYPE_CMYK_8_REV : TYPE_CMYK_8, wide,
            TYPE_RGB_16, INTENT_PERCEPTUAL,
            cmsFLAGS_GRIDPOINTS(INK_GRID) | cmsFLAGS_NOWHITEONWHITEFIXUP);
    }
    cmsCloseProfile(wide);
}

static void replace_transform(wtex_color *color, cmsHTRANSFORM transform) {
    if (color->transform)
        cmsDeleteTransform(color->transform);
    color->transform = transform;
}

static bool adopt(wtex_color *color, cmsHPROFILE profile) {
    cmsColorSpaceSignature model = cmsGetColorSpace(profile);
    color->inputs = model == cmsSigGrayData   ? 1
                    : model == cmsSigRgbData  ? 3
                    : model == cmsSigCmykData ? 4
                                              : 0;
    // Grey pixels may also have an RGB profile.
    if (color->inputs != color->from.colors && !(color->inputs == 3 && color->from.colors == 1))
        return false;
    // Browsers ignore the profile's class. They also ignore its D2B0 tag, an optional pipeline of
    // floats, whose length has no limit and would be paid for at every pixel.
    cmsSetDeviceClass(profile, cmsSigInputClass);
    if (cmsIsTag(profile, cmsSigDToB0Tag) && !cmsWriteTag(profile, cmsSigDToB0Tag, NULL))
        return false;
    color->transform = to_light(color, profile, WTEX_CODE_SRGB);
    if (!color->transform)
        return false;

    color->additive = color->inputs != 4 && !cmsIsTag(profile, cmsSigAToB0Tag);
    if (color->inputs == 4)
        resample_inks(color, profile);
    if (!color->additive)
        return true;
    if (!keeps_primaries(color, color->transform)) {
        cmsHTRANSFORM p3 = to_light(color, profile, WTEX_CODE_DISPLAY_P3);
        if (!p3)
            return true;
        if (!keeps_primaries(color, p3)) {
            cmsDeleteTransform(p3);
            return true;
        }
        replace_transform(color, p3);
        color->space = WTEX_COLOR_SPACE_DISPLAY_P3;
    }
    if (has_srgb_curve(color))
        replace_transform(color, NULL);
    return true;
}

static bool adopt_and_close(wtex_color *color, cmsHPROFILE profile) {
    if (!profile)
        return false;
    bool adopted = adopt(color, profile);
    cmsCloseProfile(profile);
    return adopted;
}

bool wtex_color_set_icc(wtex_color *color, const uint8_t *profile, size_t size) {
    if (color->ignored || size > WTEX_MAX_PROFILE_BYTES || !open_context(color, size))
        return false;
    return adopt_and_close(
        color, cmsOpenProfileFromMemTHR(color->context, profile, (cmsUInt32Number)size));
}

bool wtex_color_set_space(wtex_color *color, const wtex_primaries *primaries, wtex_curve curve) {
    if (color->ignored || !open_context(color, 0))
        return false;
    const double parameters[] = {curve.g, curve.a, curve.b, curve.c, curve.d};
    cmsToneCurve *tone = cmsBuildParametricToneCurve(color->context, 4, parameters);
    return adopt_and_close(color, make_profile(color->context, primaries, tone));
}

bool wtex_color_set_codes(wtex_color *color, unsigned primaries, unsigned curve,
                          uint32_t peak_nits) {
    if (color->ignored || !wtex_primaries_by_code(primaries))
        return false;
    if (!wtex_is_hdr_code(curve))
        return wtex_curve_by_code(curve) &&
               wtex_color_set_space(color, wtex_primaries_by_code(primaries),
                                    *wtex_curve_by_code(curve));
    color->primaries = wtex_video_primaries_by_code(primaries);
    color->transfer = curve == WTEX_CODE_PQ ? WTEX_TRANSFER_PQ : WTEX_TRANSFER_HLG;
    color->peak_nits = curve == WTEX_CODE_PQ ? WTEX_MIN(peak_nits, (uint32_t)WTEX_PQ_MAX_NITS) : 0;
    return true;
}

void wtex_color_set_linear(wtex_color *color, const wtex_primaries *primaries) {
    if (color->ignored)
        return;
    if (primaries && color->from.colors == 3)
        wtex_color_set_space(color, primaries, (wtex_curve){.g = 1, .a = 1});
    color->mixes = color->transform && !keeps_primaries(color, color->transform);
    for (unsigned c = 0; color->mixes && c < 3; c++)
        color->wide[c] = probe(color->transform, c, 1);
    replace_transform(color, NULL);
    color->space = color->space == WTEX_COLOR_SPACE_DISPLAY_P3 ? WTEX_COLOR_SPACE_DISPLAY_P3_LINEAR
                                                               : WTEX_COLOR_SPACE_SRGB_LINEAR;
}

void wtex_color_close(wtex_color *color) {
    free(color->lights);
    free(color->halves);
    free(color->greys);
    replace_transform(color, NULL);
    if (color->resampled)
        cmsDeleteTransform(color->resampled);
    if (color->context)
        cmsDeleteContext(color->context);
}
