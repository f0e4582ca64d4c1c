// The entry point.
#include "load/load.h"
#include "api/compound.h"
#include "base/file.h"
#include "validation/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wtex/validation.h>

#define NAME "wtex_texture_load"

static wtex_status refuse(wtex_error *error, wtex_status status, wtex_rule rule, const char *format,
                          ...) WTEX_PRINTF(4);

static wtex_status refuse(wtex_error *error, wtex_status status, wtex_rule rule, const char *format,
                          ...) {
    *error = (wtex_error){status, rule, NAME ": "};
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
    return status;
}

static wtex_status check_arguments(const wtex_load *load) {
    const wtex_load_desc *desc = load->desc;
    wtex_error *error = load->error;
    WTEX_TRY(wtex_validate_pointer(NAME, "desc", desc, error));
    if (desc->file_count)
        WTEX_TRY(wtex_validate_pointer(NAME, "files", desc->files, error));
    if ((desc->path != NULL) + (desc->data != NULL) + (desc->file_count != 0) != 1)
        return refuse(error, WTEX_TYPE_ERROR, WTEX_RULE_NONE,
                      "desc must set exactly one of path, data and file_count");
    if ((uint32_t)desc->content > WTEX_CONTENT_NORMALS)
        return refuse(error, WTEX_TYPE_ERROR, WTEX_RULE_UNKNOWN_ENUM,
                      "content is not a wtex_content");
    if (desc->format && !wtex_format_name(desc->format))
        return refuse(error, WTEX_TYPE_ERROR, WTEX_RULE_UNKNOWN_ENUM,
                      "format is not a wtex_format");
    uint32_t most = wtex_device_limits(load->device).max_texture_array_layers;
    if (desc->file_count > most)
        return refuse(error, WTEX_VALIDATION_ERROR, WTEX_RULE_TEXTURE_SIZE_LIMIT,
                      "file_count is %u, but the device's max_texture_array_layers is %u%s",
                      desc->file_count, most,
                      wtex_limit_advice(
                          most, wtex_device_adapter(load->device).limits.max_texture_array_layers)
                          .text);
    for (uint32_t i = 0; i < desc->file_count; i++)
        if (!desc->files[i].path == !desc->files[i].data)
            return refuse(error, WTEX_TYPE_ERROR, WTEX_RULE_NONE,
                          "files[%u] must set exactly one of path and data", i);
    return WTEX_OK;
}

static void open_file(const wtex_load *load, wtex_file file, wtex_job *job) {
    const wtex_image_options options = {.color_space_conversion =
                                            wtex_load_is_color(load) ? WTEX_IMAGE_CONVERSION_DEFAULT
                                                                     : WTEX_IMAGE_CONVERSION_NONE,
                                        .max_pixels = load->desc->max_pixels};
    wtex_job_open(job, file.path, file.data, file.size, &options);
}

// Passes on the error of a file, with its place among several.
static wtex_status fail_file(const wtex_load *load, const wtex_source *source) {
    const wtex_error *cause = &source->job.error;
    if (!load->desc->file_count) {
        *load->error = *cause;
        return cause->status;
    }
    return refuse(load->error, cause->status, cause->rule, "files[%u]:%s",
                  (uint32_t)(source - load->sources),
                  cause->message + strcspn(cause->message, " "));
}

// Completes the description with a file that has just been added, and validates it.
static wtex_status settle_texture(wtex_load *load, wtex_source *source) {
    wtex_texture_desc *texture = &load->texture;
    source->first_layer = load->layers;
    uint64_t layers = (uint64_t)load->layers + texture->size.depth_or_array_layers;
    texture->size.depth_or_array_layers = load->layers = (uint32_t)WTEX_MIN(layers, UINT32_MAX);
    if (load->makes_mips)
        texture->mip_level_count = wtex_full_mip_count(texture->dimension, texture->size);
    uint32_t most_mips = wtex_count_or(load->desc->mip_level_count, UINT32_MAX);
    texture->mip_level_count = wtex_count(WTEX_MIN(texture->mip_level_count, most_mips));

    const wtex_device_info device = {wtex_device_features(load->device),
                                     wtex_device_limits(load->device),
                                     .adapter_limits = wtex_device_adapter(load->device).limits};
    wtex_texture_info resolved;
    return wtex_validate_texture_create(NAME, &device, texture, &resolved, load->error);
}

static wtex_status read_file(wtex_load *load, wtex_file file, wtex_source *source) {
    wtex_job *job = &source->job;
    open_file(load, file, job);
    const wtex_extent before = load->texture.size, *size = &load->texture.size;
    const bool later = source != load->sources;
    // An unreadable file is no container, and decoding it says why.
    source->is_container = wtex_is_container(job);
    bool mixed = source->is_container != load->sources->is_container, ok;
    if (source->is_container)
        ok = mixed || wtex_load_add_container(load, source);
    else
        ok = wtex_load_add_image(load, source);
    if (ok && mixed)
        ok = wtex_job_fail(job, WTEX_OPERATION_ERROR,
                           "and the first file are not both image files, or both containers");
    if (ok && later && (size->width != before.width || size->height != before.height))
        ok = wtex_job_fail(job, WTEX_OPERATION_ERROR, "is %ux%u, but the first file is %ux%u",
                           size->width, size->height, before.width, before.height);
    if (!ok)
        return fail_file(load, source);
    WTEX_TRY(settle_texture(load, source));
    if (!source->is_container)
        return WTEX_OK;
    if (!wtex_container_unpack(job, &source->container))
        return fail_file(load, source);
    // Its bytes stay until they are written, but an array may have more files than can be open.
    if (job->input.fd >= 0)
        wtex_file_close(job->input.fd);
    job->input.fd = -1;
    return WTEX_OK;
}

static wtex_status write_file(const wtex_load *load, wtex_source *source, wtex_texture *texture) {
    wtex_status status = source->is_container ? wtex_load_write_container(load, source, texture)
                                              : wtex_load_write_image(load, source, texture);
    return source->job.error.status == WTEX_OK ? status : fail_file(load, source);
}

static wtex_status make_mips(const wtex_load *load, wtex_texture *texture, wtex_normals normals) {
    bool opacity = load->desc->content <= WTEX_CONTENT_COLOR_PREMULTIPLIED && load->has_alpha;
    const wtex_mipmap_options options = {
        .weight_by_alpha = opacity && !load->info.premultiplied_alpha, .normals = normals};
    wtex_encoder *encoder;
    wtex_status status = wtex_encoder_create(load->device, load->texture.label, &encoder);
    if (status == WTEX_OK)
        status = wtex_generate_mipmaps_with_options(encoder, texture, &options);
    // An encoder raises a refusal only when it is finished.
    if (status == WTEX_OK || status == WTEX_VALIDATION_ERROR)
        return wtex_encoder_submit(encoder);
    wtex_encoder_release(encoder);
    return status;
}

// `*opened` counts the sources that must be closed.
static wtex_status load_files(wtex_load *load, const wtex_file *files, uint32_t count,
                              uint32_t *opened, wtex_texture **texture) {
    const wtex_load_desc *desc = load->desc;
    load->texture = (wtex_texture_desc){.label = desc->label ? desc->label : files->path,
                                        .usage = desc->usage | WTEX_USAGE_TEXTURE_BINDING |
                                                 WTEX_USAGE_COPY_SRC | WTEX_USAGE_COPY_DST,
                                        .vulkan = desc->vulkan};
    for (uint32_t i = 0; i < count; i++) {
        ++*opened;
        WTEX_TRY(read_file(load, files[i], &load->sources[i]));
    }
    bool makes_mips = load->makes_mips && load->texture.mip_level_count > 1;
    wtex_normals normals = makes_mips && desc->content == WTEX_CONTENT_NORMALS
                               ? wtex_load_kind_of_normals(load)
                               : WTEX_NORMALS_NONE;
    WTEX_TRY(wtex_texture_create(load->device, &load->texture, texture));
    for (wtex_source *source = load->sources; source < load->sources + count; source++)
        WTEX_TRY(write_file(load, source, *texture));
    wtex_view_dimension *view = &load->info.view_dimension;
    if (count > 1 && *view != WTEX_VIEW_DIMENSION_CUBE_ARRAY)
        *view = *view == WTEX_VIEW_DIMENSION_CUBE ? WTEX_VIEW_DIMENSION_CUBE_ARRAY
                                                  : WTEX_VIEW_DIMENSION_2D_ARRAY;
    return makes_mips ? make_mips(load, *texture, normals) : WTEX_OK;
}

static wtex_status load_texture(wtex_load *load, wtex_texture **texture) {
    if (!texture)
        return wtex_validate_pointer(NAME, "texture", NULL, load->error);
    WTEX_TRY(check_arguments(load));
    const wtex_load_desc *desc = load->desc;
    const wtex_file only = {desc->path, desc->data, desc->size};
    uint32_t count = WTEX_MAX(desc->file_count, 1), opened = 0;
    load->sources = calloc(count, sizeof *load->sources);
    if (!load->sources)
        return refuse(load->error, WTEX_OUT_OF_MEMORY, WTEX_RULE_NONE, "out of host memory");
    wtex_status status =
        load_files(load, desc->file_count ? desc->files : &only, count, &opened, texture);
    for (wtex_source *source = load->sources; source < load->sources + opened; source++) {
        wtex_image_free(&source->pixels);
        wtex_container_close(&source->container);
        if (source->is_container) // decoding has closed any other job
            wtex_job_close(&source->job);
    }
    free(load->sources);
    if (status != WTEX_OK) {
        wtex_texture_release(*texture);
        *texture = NULL;
    }
    return status;
}

wtex_status wtex_texture_load(wtex_device *device, const wtex_load_desc *desc,
                              wtex_texture **texture, wtex_load_info *info, wtex_error *error) {
    if (texture)
        *texture = NULL;
    wtex_compound compound;
    wtex_compound_begin(&compound);
    wtex_load load = {device, desc, &compound.error};
    wtex_status status = wtex_validate_pointer(NAME, "device", device, &compound.error);
    if (status == WTEX_OK)
        status = load_texture(&load, texture);
    if (info)
        *info = status == WTEX_OK ? load.info : (wtex_load_info){0};
    return wtex_compound_end(&compound, NAME, device, status, error);
}
