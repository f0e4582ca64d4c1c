// GPU, GPUAdapter and GPUDevice.
'use strict';
const native = require('./wtex.node');
const { GPUCommandEncoder, GPUQueue } = require('./commands.cjs');
const { GPUError, screened, toError } = require('./errors.cjs');
const { GPUBuffer, GPUTexture } = require('./resources.cjs');

const CORE = 'core-features-and-limits'; // wtex has no other level
const UNALIGNED = 'texture-compression-unaligned';

// wtex has no shaders, but the CTS reads their limits. These are the specification's defaults.
const shaderLimits = {
  maxBindGroups: 4,
  maxBindGroupsPlusVertexBuffers: 24,
  maxBindingsPerBindGroup: 1000,
  maxDynamicUniformBuffersPerPipelineLayout: 8,
  maxDynamicStorageBuffersPerPipelineLayout: 4,
  maxSampledTexturesPerShaderStage: 16,
  maxSamplersPerShaderStage: 16,
  maxStorageBuffersPerShaderStage: 8,
  maxStorageBuffersInVertexStage: 8,
  maxStorageBuffersInFragmentStage: 8,
  maxStorageTexturesPerShaderStage: 4,
  maxStorageTexturesInVertexStage: 4,
  maxStorageTexturesInFragmentStage: 4,
  maxUniformBuffersPerShaderStage: 12,
  maxUniformBufferBindingSize: 65536,
  maxStorageBufferBindingSize: 134217728,
  minUniformBufferOffsetAlignment: 256,
  minStorageBufferOffsetAlignment: 256,
  maxVertexBuffers: 8,
  maxVertexAttributes: 16,
  maxVertexBufferArrayStride: 2048,
  maxInterStageShaderVariables: 16,
  maxColorAttachments: 8,
  maxColorAttachmentBytesPerSample: 32,
  maxComputeWorkgroupStorageSize: 16384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65535,
};

function setCapabilities(object, { features, limits }) {
  object.features = new Set([CORE, ...features]);
  object.limits = { ...shaderLimits, ...limits };
}

class GPUUncapturedErrorEvent extends Event {
  constructor(type, { error }) {
    super(type, { cancelable: true });
    this.error = error;
  }
}

class GPUDevice extends EventTarget {
  #mappings = new Set();
  #listener = {
    error: report => {
      const error = toError(report);
      if (!(error instanceof GPUError)) throw error;
      setImmediate(() => this.#uncaptured(error));
    },
  };
  lost = new Promise(resolve => (this.#listener.lost = resolve));
  queue = new GPUQueue(this);
  onuncapturederror = null;

  constructor(adapterInfo, { label = '', requiredFeatures = [], requiredLimits } = {}, flags = {}) {
    super();
    requiredFeatures = [...requiredFeatures].filter(name => name !== CORE);
    const descriptor = { label, requiredFeatures, requiredLimits };
    const result = native.createDevice(this, descriptor, flags, this.#listener);
    if (!result.limits) throw toError(result);
    setCapabilities(this, result);
    Object.assign(this, { label, adapterInfo });
  }

  #uncaptured(error) {
    const event = new GPUUncapturedErrorEvent('uncapturederror', { error });
    this.onuncapturederror?.(event);
    if (this.dispatchEvent(event)) console.warn(error.message);
  }

  createBuffer(descriptor) {
    return new GPUBuffer(this, descriptor, this.#mappings);
  }

  createTexture(descriptor) {
    return screened(this, () => new GPUTexture(this, descriptor));
  }

  createCommandEncoder(descriptor) {
    return new GPUCommandEncoder(this, descriptor);
  }

  pushErrorScope(filter) {
    native.pushErrorScope(this, filter);
  }

  async popErrorScope() {
    const report = native.popErrorScope(this);
    return report ? toError(report) : null;
  }

  // Not WebGPU: how often each of wtex_tuning's paths was taken.
  pathCounts() {
    return native.pathCounts(this);
  }

  destroy() {
    for (const end of this.#mappings) end();
    native.destroyDevice(this);
  }
}

class GPUAdapterInfo {
  vendor = '';
  architecture = '';
  isFallbackAdapter = false;
}

class GPUAdapter {
  #flags;

  constructor(adapter, flags) {
    this.#flags = flags;
    const names = { device: adapter.name, description: adapter.driver };
    this.info = Object.assign(new GPUAdapterInfo(), names);
    setCapabilities(this, adapter);
    // A CTS that predates this feature asks for it with all the others, then expects it to be off.
    if (flags.unaligned !== 'on') this.features.delete(UNALIGNED);
  }

  async requestDevice(descriptor) {
    return new GPUDevice(this.info, descriptor, this.#flags);
  }
}

class GPU {
  #flags;
  #adapter = native.bestAdapter();
  wgslLanguageFeatures = new Set();

  constructor(flags) {
    this.#flags = flags;
  }

  async requestAdapter() {
    return this.#adapter ? new GPUAdapter(this.#adapter, this.#flags) : null;
  }

  getPreferredCanvasFormat() {
    return 'bgra8unorm';
  }
}

module.exports = { GPU, GPUAdapter, GPUAdapterInfo, GPUDevice, GPUUncapturedErrorEvent };
