// GPUBuffer, GPUTexture and GPUTextureView. The addon sets their reflected attributes.
'use strict';
const native = require('./wtex.node');
const { GPUMapMode } = require('./constants.cjs');
const { screened, toError } = require('./errors.cjs');

class GPUTextureView {
  constructor(texture, descriptor) {
    this.label = descriptor?.label ?? '';
    native.createView(this, texture, descriptor);
  }
}

class GPUTexture {
  #device;

  constructor(device, descriptor) {
    this.#device = device;
    native.createTexture(this, device, descriptor);
  }

  createView(descriptor) {
    return screened(this.#device, () => new GPUTextureView(this, descriptor));
  }

  destroy() {
    native.destroyTexture(this);
  }
}

class GPUBuffer {
  #device;
  #mappings; // the device's set of functions that each end one buffer's mapping
  #promises = new Set(); // the reject functions of unsettled maps, refused ones included
  #ranges = [];
  #writable = true;

  constructor(device, descriptor, mappings) {
    this.#device = device;
    this.#mappings = mappings;
    native.createBuffer(this, device, descriptor);
  }

  get mapState() {
    const state = native.mapState(this);
    return state === 'unmapped' && this.#promises.size ? 'pending' : state;
  }

  mapAsync(mode, offset, size) {
    return new Promise((resolve, reject) => {
      const refusal = screened(this.#device, () => native.mapAsync(this, mode, offset, size));
      if (!refusal) this.#writable = mode === GPUMapMode.WRITE;
      this.#promises.add(reject);
      this.#mappings.add(this.#endMapping);
      setImmediate(() => {
        if (!this.#promises.delete(reject)) return;
        const name = refusal ?? native.mapWait(this);
        if (name) reject(toError({ name, message: 'the buffer could not be mapped' }));
        else resolve();
      });
    });
  }

  // A copy, since JavaScript may write to a range that is mapped for reading.
  getMappedRange(offset, size) {
    const mapping = native.mappedRange(this, offset, size);
    const copy = mapping.slice(0);
    this.#ranges.push({ mapping, copy });
    this.#mappings.add(this.#endMapping);
    return copy;
  }

  #endMapping = () => {
    for (const { mapping, copy } of this.#ranges.splice(0)) {
      if (this.#writable) new Uint8Array(mapping).set(new Uint8Array(copy));
      native.detach(copy);
    }
    for (const reject of this.#promises)
      reject(toError({ name: 'AbortError', message: 'the buffer was unmapped first' }));
    this.#promises.clear();
    this.#mappings.delete(this.#endMapping);
  };

  unmap() {
    this.#endMapping();
    native.unmap(this);
  }

  destroy() {
    this.#endMapping();
    native.destroyBuffer(this);
  }
}

module.exports = { GPUBuffer, GPUTexture, GPUTextureView };
