// WebGPU's flags.
'use strict';

const bits = names => Object.fromEntries(names.split(' ').map((name, i) => [name, 1 << i]));

module.exports = {
  GPUBufferUsage: bits(
    'MAP_READ MAP_WRITE COPY_SRC COPY_DST INDEX VERTEX UNIFORM STORAGE INDIRECT QUERY_RESOLVE',
  ),
  GPUTextureUsage: bits(
    'COPY_SRC COPY_DST TEXTURE_BINDING STORAGE_BINDING RENDER_ATTACHMENT TRANSIENT_ATTACHMENT',
  ),
  GPUMapMode: bits('READ WRITE'),
  GPUShaderStage: bits('VERTEX FRAGMENT COMPUTE'),
};
