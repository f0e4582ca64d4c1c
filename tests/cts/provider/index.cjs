// wtex as a module for the WebGPU CTS's --gpu-provider option.
'use strict';
const commands = require('./commands.cjs');
const constants = require('./constants.cjs');
const device = require('./device.cjs');
const { screened, toError, ...errors } = require('./errors.cjs');
const images = require('./images.cjs');
const resources = require('./resources.cjs');

const globals = {
  ...commands,
  ...constants,
  ...device,
  ...errors,
  ...images,
  ...resources,
  GPURenderBundle: class {},
};

// The CTS's own command line leaves this to the provider.
for (const [name, value] of Object.entries(globals)) globalThis[name] ??= value;

const paths = ['host_copy', 'compute_copy', 'shader_convert', 'bands', 'draw_copy', 'inline_write',
  'transfer_queue'];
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
