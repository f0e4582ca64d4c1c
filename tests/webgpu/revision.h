// The cases for one revision of webgpu.h. FORMATS lists its WGPUTextureFormat names, if it is
// installed, and REVISION gives a case its name.
#include "support/harness.h"

#define NAMED_TEST(name) TEST(name)

#ifndef FORMATS
NAMED_TEST(REVISION(header)) {
    test_skip("this webgpu.h is not installed; the clang stage of .ci/run installs it");
}
#else

#include <ctype.h>
#include <string.h>
#include <webgpu.h>

// The format whose WebGPU name has the letters and digits of `name`.
static wtex_format format_named(const char *name) {
    for (int format = 1; format <= WTEX_FORMAT_LAST; format++) {
        const char *ours = wtex_format_name((wtex_format)format), *theirs = name;
        for (; *ours && (*ours == '-' || *ours == tolower(*theirs)); ours++)
            theirs += *ours != '-';
        if (!*ours && !*theirs)
            return (wtex_format)format;
    }
    return WTEX_FORMAT_UNDEFINED;
}

NAMED_TEST(REVISION(formats_convert_to_those_of_their_names)) {
#define ROW(name) {#name, WGPUTextureFormat_##name},
    static const struct {
        const char *name;
        WGPUTextureFormat value;
    } formats[] = {FORMATS(ROW)};
    unsigned known = 0;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        test_context("%s", formats[i].name);
        wtex_format format = WTEX_FORMAT_FROM_WGPU(formats[i].value);
        CHECK_EQ(format, format_named(formats[i].name));
        known += format != WTEX_FORMAT_UNDEFINED;
    }
    CHECK(known == WTEX_FORMAT_LAST || known == WTEX_FORMAT_LAST - 6);
}

#if __has_include(<wgpu.h>)
#include <wgpu.h>

NAMED_TEST(REVISION(native_formats_convert_too)) {
#define CHECK_NATIVE(name)                                                                         \
    CHECK_EQ(WTEX_FORMAT_FROM_WGPU(WGPUNativeTextureFormat_##name), format_named(#name))
    CHECK_NATIVE(R16Unorm);
    CHECK_NATIVE(R16Snorm);
    CHECK_NATIVE(Rg16Unorm);
    CHECK_NATIVE(Rg16Snorm);
    CHECK_NATIVE(Rgba16Unorm);
    CHECK_NATIVE(Rgba16Snorm);
    CHECK_NATIVE(NV12);
}
#endif

// The porting guide says that these may be cast.
NAMED_TEST(REVISION(other_values_are_equal)) {
#define SAME(theirs, ours) CHECK_EQ(WGPU##theirs, WTEX_##ours)
    SAME(TextureUsage_CopySrc, USAGE_COPY_SRC);
    SAME(TextureUsage_CopyDst, USAGE_COPY_DST);
    SAME(TextureUsage_TextureBinding, USAGE_TEXTURE_BINDING);
    SAME(TextureUsage_StorageBinding, USAGE_STORAGE_BINDING);
    SAME(TextureUsage_RenderAttachment, USAGE_RENDER_ATTACHMENT);
    SAME(BufferUsage_MapRead, BUFFER_USAGE_MAP_READ);
    SAME(BufferUsage_MapWrite, BUFFER_USAGE_MAP_WRITE);
    SAME(BufferUsage_CopySrc, BUFFER_USAGE_COPY_SRC);
    SAME(BufferUsage_CopyDst, BUFFER_USAGE_COPY_DST);
    SAME(BufferUsage_Index, BUFFER_USAGE_INDEX);
    SAME(BufferUsage_Vertex, BUFFER_USAGE_VERTEX);
    SAME(BufferUsage_Uniform, BUFFER_USAGE_UNIFORM);
    SAME(BufferUsage_Storage, BUFFER_USAGE_STORAGE);
    SAME(BufferUsage_Indirect, BUFFER_USAGE_INDIRECT);
    SAME(BufferUsage_QueryResolve, BUFFER_USAGE_QUERY_RESOLVE);
    SAME(TextureAspect_All, ASPECT_ALL);
    SAME(TextureAspect_StencilOnly, ASPECT_STENCIL_ONLY);
    SAME(TextureAspect_DepthOnly, ASPECT_DEPTH_ONLY);
    SAME(TextureDimension_1D, DIMENSION_1D);
    SAME(TextureDimension_2D, DIMENSION_2D);
    SAME(TextureDimension_3D, DIMENSION_3D);
    SAME(TextureViewDimension_1D, VIEW_DIMENSION_1D);
    SAME(TextureViewDimension_2D, VIEW_DIMENSION_2D);
    SAME(TextureViewDimension_2DArray, VIEW_DIMENSION_2D_ARRAY);
    SAME(TextureViewDimension_Cube, VIEW_DIMENSION_CUBE);
    SAME(TextureViewDimension_CubeArray, VIEW_DIMENSION_CUBE_ARRAY);
    SAME(TextureViewDimension_3D, VIEW_DIMENSION_3D);
    SAME(MapMode_Read, MAP_READ);
    SAME(MapMode_Write, MAP_WRITE);
    SAME(BufferMapState_Unmapped, MAP_STATE_UNMAPPED);
    SAME(BufferMapState_Pending, MAP_STATE_PENDING);
    SAME(BufferMapState_Mapped, MAP_STATE_MAPPED);
}
#endif
