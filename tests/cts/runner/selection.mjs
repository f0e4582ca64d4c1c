// The cases of the CTS that concern wtex: all that the queries name, less the exclusions.

// Test files of the suite `webgpu`, by folder. Each stands for the query `webgpu:FOLDER,FILE:*`.
export const queries = {
  'api,operation': 'device,lost onSubmittedWorkDone queue,writeBuffer reflection',
  'api,operation,buffers': 'map map_oom',
  'api,operation,command_buffer':
    'basic clearBuffer copyBufferToBuffer copyTextureToTexture image_copy',
  'api,operation,memory_sync':
    'buffer,multiple_buffers buffer,single_buffer texture,same_subresource',
  'api,operation,render_pass': 'storeOp',
  'api,operation,rendering': 'basic',
  'api,operation,resource_init': 'buffer texture_zero',
  'api,validation': 'createTexture createView error_scope state,device_lost,destroy',
  'api,validation,buffer': 'create destroy mapping',
  'api,validation,capability_checks,features':
    'texture_component_swizzle texture_formats texture_formats_tier1 texture_formats_tier2',
  'api,validation,capability_checks,limits': `maxBufferSize maxTextureArrayLayers
    maxTextureDimension1D maxTextureDimension2D maxTextureDimension3D`,
  'api,validation,encoding,cmds': 'clearBuffer copyBufferToBuffer copyTextureToTexture',
  'api,validation,image_copy':
    'buffer_related buffer_texture_copies layout_related texture_related',
  'api,validation,queue': `buffer_mapped copyToTexture,CopyExternalImageToTexture destroyed,buffer
    destroyed,texture submit writeBuffer writeTexture`,
  'api,validation,texture': 'bgra8unorm_storage destroy rg11b10ufloat_renderable',
  'web_platform,copyToTexture': 'ImageBitmap ImageData',
};

// Patterns, by their reason, that are looked for in a case's name: `webgpu:FILE:TEST:PARAMETERS`.
export const exclusions = {
  'wtex has no shaders, so nothing draws or dispatches': [
    /memory_sync.*(pass-encoder|bundle-encoder|_draws_|_dispatches_)/,
    /rendering,basic:(fullscreen_quad|large_draw):/,
    /resource_init,buffer:(uniform|(readonly_)?storage|vertex|index|indirect)_buffer/,
    /device_lost,destroy:command,(computePass|renderPass),/,
  ],
  'wtex has no pipelines, bind groups, samplers, render bundles or queries': [
    /:[^:]*(pipeline|bind_?group|render_?bundle|query_?set)[^:]*:/i,
    /:(createSampler|createShaderModule|setVertexBuffer|setIndexBuffer):/,
    /texture_formats:(storage_texture_binding_layout|color_target_state|depth_stencil_state):/,
    /swizzle:no_render_no_resolve_no_storage:/,
  ],
  'the CTS needs a shader to make or to check these texels': [
    /copyTextureToTexture:(copy_multisampled_|copy_depth_stencil:format="depth)/,
    /operation,command_buffer,image_copy:.*aspect="depth-only"/,
    /texture_zero:.*readMethod="(Sample|DepthTest|StencilTest)"/,
    /texture_zero:.*"3d";readMethod="CopyToBuffer";format="(rgba16|rg32|rgba32)/, // large buffers
  ],
  'they test a render pass as a whole, where wtex has only clear, discard and resolve': [
    /:(begin_render_pass_\w+|beginRenderPass|render_pass,resolvable):/,
    /:submit_a_destroyed_texture_as_attachment:/,
  ],
  'they need a browser, for its canvases, images or video': [
    /:(canvas_configuration\w*|configure[^:]*|getCurrentTexture,at_over):/,
    /:(source_image,crossOrigin|source_canvas,state|source_offscreenCanvas,state):/,
    /:(importExternalTexture|queue,copyExternalImageToTexture,canvas):/,
  ],
  'wtex has no compatibility mode': [/:compatibility_mode:/],
  'the CTS has not written them yet': [/same_subresource:rw,single_pass,/],
};
