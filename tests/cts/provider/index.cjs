// wtex as a module for the WebGPU CTS's --gpu-provider option.
'use strict';
const commands = require('./commands.cjs');
const device = require('./device.cjs');
const { screened, toError, ...errors } = require('./errors.cjs');
const images = require('./images.cjs');
const resources = require('./resources.cjs');

const bits = names => Object.fromEntries(names.map((name, i) => [name, 1 << i]));

const globals = {
  ...commands,
  ...device,
  ...errors,
  ...images,
  ...resources,
  GPURenderBundle: class {},
  GPUBufferUsage: bits([
    'MAP_READ',
    'MAP_WRITE',
    'COPY_SRC',
    'COPY_DST',
    'INDEX',
    'VERTEX',
    'UNIFORM',
    'STORAGE',
    'INDIRECT',
    'QUERY_RESOLVE',
  ]),
  GPUTextureUsage: bits([
    'COPY_SRC',
    'COPY_DST',
    'TEXTURE_BINDING',
    'STORAGE_BINDING',
    'RENDER_ATTACHMENT',
    'TRANSIENT_ATTACHMENT',
  ]),
  GPUShaderStage: bits(['VERTEX', 'FRAGMENT', 'COMPUTE']),
};

// The CTS's own command line leaves this to the provider.
for (const [name, value] of Object.entries(globals)) globalThis[name] ??= value;

const paths = ['host_copy', 'compute_copy', 'shader_convert', 'bands'];
const flagNames = [...paths, 'staging_cap', 'worker_threads', 'unaligned'];

// `flags` are name=value strings. They follow those of WTEX_PROVIDER_FLAGS, and later ones win.
function create(flags = []) {
  const options = {};
  for (const flag of [...(process.env.WTEX_PROVIDER_FLAGS?.match(/[^\s,]+/g) ?? []), ...flags]) {
    const [name, value] = flag.split('=');
    if (name === 'paths') for (const path of paths) options[path] = value;
    else if (flagNames.includes(name)) options[name] = value;
    else console.warn(`wtex: ignoring the flag ${flag}; it has paths, ${flagNames.join(', ')}`);
  }
  return new device.GPU(options);
}

module.exports = { create, globals };
