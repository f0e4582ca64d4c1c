// Stand-ins for a browser's image sources. Each is a {width, height, data, colorSpace,
// premultiplied}, which is all that copyExternalImageToTexture reads.
'use strict';

class ImageData {
  premultiplied = false;

  // (width, height, settings) or (data, width, height, settings)
  constructor(...args) {
    const data = ArrayBuffer.isView(args[0]) ? args.shift() : undefined;
    const [width, height = data.length / 4 / width, { colorSpace = 'srgb' } = {}] = args;
    Object.assign(this, { width, height, colorSpace });
    this.data = data ?? new Uint8ClampedArray(width * height * 4);
  }
}

// It keeps what was put into it as it is, where a browser's canvas would premultiply.
class OffscreenCanvas extends ImageData {
  getContext(type) {
    return type === '2d' ? { putImageData: (image, x, y) => this.#put(image, x, y) } : null;
  }

  #put({ width, height, data }, x, y) {
    const left = Math.max(0, -x);
    const right = Math.min(width, this.width - x);
    for (
      let row = Math.max(0, -y);
      left < right && row < Math.min(height, this.height - y);
      row++
    ) {
      const pixels = data.subarray((row * width + left) * 4, (row * width + right) * 4);
      this.data.set(pixels, ((y + row) * this.width + x + left) * 4);
    }
  }
}

class ImageBitmap {
  #data;

  constructor({ width, height, data, colorSpace, premultiplied }, options) {
    Object.assign(this, { width, height, colorSpace, premultiplied });
    const pixels = (this.#data = data.slice());
    const stride = width * 4;
    if (options.imageOrientation === 'flipY')
      for (let y = 0; y < height; y++)
        pixels.set(data.subarray(y * stride, (y + 1) * stride), (height - 1 - y) * stride);
    if (options.premultiplyAlpha === 'premultiply' && !premultiplied) {
      for (let i = 0; i < pixels.length; i++)
        if (i % 4 !== 3) pixels[i] = Math.round((pixels[i] * pixels[i | 3]) / 255);
      this.premultiplied = true;
    }
  }

  get data() {
    if (!this.#data) throw new DOMException('the ImageBitmap is closed', 'InvalidStateError');
    return this.#data;
  }

  close() {
    this.#data = undefined;
  }
}

async function createImageBitmap(image, options = {}) {
  return new ImageBitmap(image, options);
}

module.exports = { ImageData, ImageBitmap, OffscreenCanvas, createImageBitmap };
