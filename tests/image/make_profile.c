// ICC profiles.
#include "image/model.h"

#include <lcms2.h>

static blob save(cmsHPROFILE profile) {
    cmsUInt32Number size = 0;
    CHECK(cmsSaveProfileToMem(profile, NULL, &size));
    blob result = {test_alloc(size), size};
    CHECK(cmsSaveProfileToMem(profile, result.data, &size));
    cmsCloseProfile(profile);
    return result;
}

static cmsToneCurve *curve_of(const rgb_space *space, unsigned points) {
    if (points) {
        uint16_t *table = test_alloc(points * sizeof *table);
        for (unsigned i = 0; i < points; i++)
            table[i] = (uint16_t)(65535 * model_light(space, i / (points - 1.0)) + 0.5);
        return cmsBuildTabulatedToneCurve16(NULL, points, table);
    }
    if (space->gamma > 0)
        return cmsBuildGamma(NULL, space->gamma);
    return cmsBuildParametricToneCurve(
        NULL, 4, (const double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
}

static cmsHPROFILE open_rgb(const rgb_space *space, unsigned points) {
    const double(*xy)[2] = space->xy;
    cmsCIExyYTRIPLE primaries = {
        {xy[0][0], xy[0][1], 1}, {xy[1][0], xy[1][1], 1}, {xy[2][0], xy[2][1], 1}};
    cmsToneCurve *curve = curve_of(space, points);
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){0.3127, 0.329, 1}, &primaries,
                                              (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return profile;
}

blob make_rgb_profile(const rgb_space *space, unsigned points) {
    return save(open_rgb(space, points));
}

blob make_grey_profile(double gamma) {
    cmsToneCurve *curve = curve_of(&(rgb_space){.gamma = gamma}, 0);
    cmsHPROFILE profile = cmsCreateGrayProfile(cmsD50_xyY(), curve);
    cmsFreeToneCurve(curve);
    return save(profile);
}

// XYZ is linear in each channel's light, so after the curves a table of the corners is exact.
static int sample_rgb(const uint16_t in[], uint16_t out[], void *to_xyz) {
    cmsDoTransform(to_xyz, in, out, 1);
    return 1;
}

static int sample_cmyk(const uint16_t in[], uint16_t out[], void *to_xyz) {
    uint16_t rgb[3];
    for (int c = 0; c < 3; c++)
        rgb[c] = (uint16_t)(65535 - (in[c] + in[3]) / 2);
    return sample_rgb(rgb, out, to_xyz);
}

static blob make_table_profile(const rgb_space *space, unsigned channels) {
    rgb_space linear = *space;
    linear.gamma = 1;
    cmsHPROFILE rgb = open_rgb(&linear, 0), xyz = cmsCreateXYZProfile();
    cmsHTRANSFORM to_xyz = cmsCreateTransform(rgb, TYPE_RGB_16, xyz, TYPE_XYZ_16,
                                              INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
    enum {
        POINTS = 1024
    };
    uint16_t table[POINTS];
    for (int i = 0; i < POINTS; i++) {
        double x = i / (POINTS - 1.0);
        double y = channels == 3 ? model_light(space, x) : 1 - model_light(space, 1 - x);
        table[i] = (uint16_t)(65535 * y + 0.5);
    }
    cmsToneCurve *curve = cmsBuildTabulatedToneCurve16(NULL, POINTS, table);
    cmsStage *corners = cmsStageAllocCLut16bit(NULL, 2, channels, 3, NULL);
    CHECK(cmsStageSampleCLut16bit(corners, channels == 3 ? sample_rgb : sample_cmyk, to_xyz, 0));
    cmsPipeline *pipeline = cmsPipelineAlloc(NULL, channels, 3);
    cmsToneCurve *curves[] = {curve, curve, curve, curve};
    cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(NULL, channels, curves));
    cmsPipelineInsertStage(pipeline, cmsAT_END, corners);
    cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL));

    cmsHPROFILE profile = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(profile, 4.3);
    cmsSetDeviceClass(profile, channels == 3 ? cmsSigInputClass : cmsSigOutputClass);
    cmsSetColorSpace(profile, channels == 3 ? cmsSigRgbData : cmsSigCmykData);
    cmsSetPCS(profile, cmsSigXYZData);
    CHECK(cmsWriteTag(profile, cmsSigMediaWhitePointTag, cmsD50_XYZ()));
    CHECK(cmsWriteTag(profile, cmsSigAToB0Tag, pipeline));
    cmsPipelineFree(pipeline);
    cmsFreeToneCurve(curve);
    cmsDeleteTransform(to_xyz);
    cmsCloseProfile(xyz);
    cmsCloseProfile(rgb);
    return save(profile);
}

blob make_rgb_table_profile(const rgb_space *space) {
    return make_table_profile(space, 3);
}

blob make_cmyk_profile(const rgb_space *space) {
    return make_table_profile(space, 4);
}
