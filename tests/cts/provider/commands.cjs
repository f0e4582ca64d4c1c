// GPUQueue and the encoders.
'use strict';
const native = require('./wtex.node');
const { GPUBufferUsage } = require('./constants.cjs');
const { GPUBuffer } = require('./resources.cjs');

function bytesOf(data) {
  if (!ArrayBuffer.isView(data)) return new Uint8Array(data);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

class GPUQueue {
  #device;
  label = '';

  constructor(device) {
    this.#device = device;
  }

  submit(commandBuffers) {
    native.submit(this.#device, [...commandBuffers]);
  }

  async onSubmittedWorkDone() {
    const ticket = native.flush(this.#device);
    await new Promise(setImmediate);
    native.wait(this.#device, ticket);
  }

  // `dataOffset` and `size` count elements. C has neither: it takes the bytes that they select.
  writeBuffer(buffer, offset, data, dataOffset = 0, size = undefined) {
    const bytes = bytesOf(data);
    const unit = data.BYTES_PER_ELEMENT ?? 1;
    const start = dataOffset * unit;
    const end = size === undefined ? bytes.length : start + size * unit;
    if (!(start >= 0 && start <= end && end <= bytes.length))
      throw new DOMException('the range is outside the data', 'OperationError');
    native.writeBuffer(this.#device, buffer, offset, bytes.subarray(start, end));
  }

  writeTexture(destination, data, layout, size) {
    native.writeTexture(this.#device, destination, bytesOf(data), layout, size);
  }

  copyExternalImageToTexture(source, destination, size) {
    const { data } = source.source;
    const half = data instanceof Uint16Array;
    native.copyExternalImage(this.#device, source, destination, size, bytesOf(data), half);
  }
}

// The aspects of a depth-stencil attachment whose operations, `depth` and `stencil`, equal `wanted`.
function aspectWith(wanted, depth, stencil) {
  if (depth === wanted) return stencil === wanted ? 'all' : 'depth-only';
  return stencil === wanted ? 'stencil-only' : undefined;
}

// A pass with no draws only clears, resolves and discards.
class GPURenderPassEncoder {
  constructor(encoder, { colorAttachments, depthStencilAttachment }) {
    for (const color of colorAttachments) {
      if (color?.loadOp === 'clear') native.clearAttachment(encoder, color);
      if (color?.resolveTarget)
        native.resolveAttachment(encoder, color, { view: color.resolveTarget });
      if (color?.storeOp === 'discard') native.discardAttachment(encoder, color);
    }
    if (!depthStencilAttachment) return;
    const { view, depthClearValue, stencilClearValue } = depthStencilAttachment;
    const { depthLoadOp, stencilLoadOp, depthStoreOp, stencilStoreOp } = depthStencilAttachment;
    let aspect = aspectWith('clear', depthLoadOp, stencilLoadOp);
    if (aspect)
      native.clearAttachment(encoder, { view, aspect, depthClearValue, stencilClearValue });
    aspect = aspectWith('discard', depthStoreOp, stencilStoreOp);
    if (aspect) native.discardAttachment(encoder, { view, aspect });
  }

  end() {}
}

class GPUCommandBuffer {
  constructor(encoder, descriptor) {
    this.label = descriptor?.label ?? '';
    native.finish(this, encoder);
  }
}

class GPUCommandEncoder {
  #device;
  #debugDepth = 0;

  constructor(device, descriptor) {
    this.#device = device;
    this.label = descriptor?.label ?? '';
    native.createEncoder(this, device, descriptor?.label);
  }

  copyBufferToBuffer(source, ...rest) {
    if (rest[0] instanceof GPUBuffer)
      native.copyBufferToBuffer(this, source, 0, rest[0], 0, rest[1]);
    else native.copyBufferToBuffer(this, source, ...rest);
  }

  copyBufferToTexture(source, destination, size) {
    native.copyBufferToTexture(this, source, destination, size);
  }

  copyTextureToBuffer(source, destination, size) {
    native.copyTextureToBuffer(this, source, destination, size);
  }

  copyTextureToTexture(source, destination, size) {
    native.copyTextureToTexture(this, source, destination, size);
  }

  clearBuffer(buffer, offset, size) {
    native.clearBuffer(this, buffer, offset, size);
  }

  beginRenderPass(descriptor) {
    return new GPURenderPassEncoder(this, descriptor);
  }

  pushDebugGroup() {
    this.#debugDepth++;
  }

  // wtex has no debug groups, but the CTS pops one too many when it wants an invalid encoder. Any
  // command that wtex refuses gives it one.
  popDebugGroup() {
    if (--this.#debugDepth >= 0) return;
    const descriptor = { label: 'unbalanced debug group', size: 4, usage: GPUBufferUsage.COPY_SRC };
    this.clearBuffer(this.#device.createBuffer(descriptor));
  }

  insertDebugMarker() {}

  finish(descriptor) {
    return new GPUCommandBuffer(this, descriptor);
  }
}

module.exports = { GPUQueue, GPUCommandEncoder, GPUCommandBuffer, GPURenderPassEncoder };
