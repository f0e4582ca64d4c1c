// Writes a random program, which ends by reading back all that can be read.
import { limitClearValue, resolveDeparts } from './departures.mjs';
import { formats } from './formats.mjs';
import { ATTACHMENT, BUFFER_DST, BUFFER_SRC, MAP_READ, MAP_WRITE, TRANSIENT } from './writer.mjs';
import { Writer, blocksOf, device, inTexels, queue, roundUp, wholeOnly } from './writer.mjs';

class Program extends Writer {
  writeTexture() {
    const { place, layout, size, extent } = this.linearCopy(1);
    this.call(queue, 'writeTexture', [place, { dataSize: size }, layout, extent]);
  }

  bufferToTexture() {
    const { place, layout, size, extent } = this.linearCopy(256);
    const source = { buffer: this.bufferFor(size, BUFFER_SRC), ...layout };
    this.call(this.encoder(), 'copyBufferToTexture', [source, place, extent]);
  }

  textureToBuffer() {
    const { place, layout, size, extent } = this.linearCopy(256);
    const destination = { buffer: this.bufferFor(size, BUFFER_DST), ...layout };
    this.call(this.encoder(), 'copyTextureToBuffer', [place, destination, extent]);
  }

  textureToTexture() {
    const from = this.random.pick(this.textures);
    const itself = this.random.chance(0.15);
    const to = this.textureWith(t => (t === from) === itself && t.samples === from.samples);
    const fromMip = this.mipOf(from);
    const toMip = wholeOnly(from) ? Math.min(fromMip, to.mips - 1) : this.mipOf(to);
    const room = blocksOf(from, fromMip).map((n, i) => Math.min(n, blocksOf(to, toMip)[i]));
    const extent = this.extentWithin(room, wholeOnly(from));
    const sides = [this.place(from, fromMip, extent), this.place(to, toMip, extent)];
    this.call(this.encoder(), 'copyTextureToTexture', [...sides, inTexels(from, extent)]);
  }

  writeBuffer() {
    const buffer = this.bufferFor(16, BUFFER_DST);
    const [offset, dataSize] = this.rangeOf(buffer);
    this.call(queue, 'writeBuffer', [buffer, offset, { dataSize }]);
  }

  bufferToBuffer() {
    const from = this.bufferFor(16, BUFFER_SRC);
    const [offset, size] = this.rangeOf(from);
    const to = this.bufferFor(size, BUFFER_DST);
    this.call(this.encoder(), 'copyBufferToBuffer', [from, offset, to, ...this.rangeOf(to, size)]);
  }

  clearBuffer() {
    const buffer = this.bufferFor(16, BUFFER_DST);
    const range = this.rangeOf(buffer).slice(0, this.random.pick([0, 1, 2, 2, 2]));
    this.call(this.encoder(), 'clearBuffer', [buffer, ...range]);
  }

  // Sometimes leaves the buffer mapped, for the queue to refuse.
  map() {
    const { random } = this;
    const mode = random.pick([MAP_READ, MAP_WRITE]);
    const mappable = this.buffers.filter(buffer => buffer.usage & mode);
    const buffer = random.pick(mappable) ?? this.bufferFor(16, BUFFER_DST);
    const [offset, size] = this.rangeOf(buffer);
    const range = [offset & ~7, size].slice(0, random.pick([0, 1, 2, 2]));
    const args = [mode, ...range];
    this.call(buffer, 'mapAsync', args);
    // Dawn's binding keeps what is written to a mapping for reading, so none is written to.
    const writable = args[0] === MAP_WRITE && buffer.usage & MAP_WRITE;
    this.call(buffer, writable ? 'fillMappedRange' : 'readMappedRange', [...range]);
    if (random.chance(0.85)) this.exact(buffer, 'unmap', []);
  }

  view() {
    const { random } = this;
    const texture = random.pick(this.textures);
    const layers = texture.dimension === '2d' ? texture.size[2] : 1;
    const baseMipLevel = this.mipOf(texture);
    const baseArrayLayer = random.pick([0, random.between(0, layers - 1)]);
    const flat = ['2d', '2d-array', '2d-array', 'cube', 'cube-array'];
    const all = {
      format: random.pick([texture.format.name, ...texture.viewFormats]),
      dimension: texture.dimension === '2d' ? random.pick(flat) : texture.dimension,
      usage: texture.usage & random.between(0, 63),
      aspect: random.pick(['all', ...Object.keys(texture.format.aspects)]),
      baseMipLevel,
      mipLevelCount: random.between(1, texture.mips - baseMipLevel),
      baseArrayLayer,
      arrayLayerCount: random.pick([1, layers - baseArrayLayer]),
      swizzle: random.pick(['rgba', 'rgba', 'a01g']),
    };
    const some = Object.entries(all).filter(() => random.chance(0.6));
    this.call(texture, 'createView', [Object.fromEntries(some)], {});
  }

  attachment(texture, mip, format) {
    const index = this.random.between(0, blocksOf(texture, mip)[2] - 1);
    const solid = texture.dimension === '3d';
    const descriptor = { baseMipLevel: mip, mipLevelCount: 1, arrayLayerCount: 1, format };
    Object.assign(descriptor, solid ? {} : { dimension: '2d', baseArrayLayer: index });
    const view = this.call(texture, 'createView', [descriptor], { texture });
    view.format = descriptor.format ?? texture.format.name;
    return solid ? { view, depthSlice: index } : { view };
  }

  clearColor({ type }) {
    const { random } = this;
    if (type === 'uint' || type === 'sint') return [0, 0, 0, 0].map(() => random.between(0, 3));
    return [0, 0, 0, 0].map(() => random.pick([0, 1, 0.125, 0.25, 0.75, 2, -1]));
  }

  // The provider has no rules of its own for passes, so each pass has one attachment, states the
  // operations that its aspects need, and does something to them.
  pass() {
    const { random } = this;
    const texture = this.textureWith(t => t.usage & ATTACHMENT);
    const { format } = texture;
    const choices = [
      ['clear', 'discard'],
      ['load', 'discard'],
      ...Array(4).fill(['clear', 'store']),
    ];
    const operations = () => (texture.usage & TRANSIENT ? choices[0] : random.pick(choices));
    const viewFormat = random.pick([undefined, ...texture.viewFormats]);
    const attachment = this.attachment(texture, this.mipOf(texture), viewFormat);
    if (format.depth || format.stencil) {
      const [depth, stencil] = [[...operations()], [...operations()]];
      if (format.depth && format.stencil && !(texture.usage & TRANSIENT) && random.chance(0.5))
        Object.assign(random.pick([depth, stencil]), ['load', 'store']);
      if (format.depth) [attachment.depthLoadOp, attachment.depthStoreOp] = depth;
      if (format.stencil) [attachment.stencilLoadOp, attachment.stencilStoreOp] = stencil;
      attachment.depthClearValue = random.pick([0, 1, 0.25, 0.75]);
      attachment.stencilClearValue = random.between(0, 300);
      const descriptor = { colorAttachments: [], depthStencilAttachment: attachment };
      return this.call(this.encoder(), 'emptyPass', [descriptor]);
    }
    [attachment.loadOp, attachment.storeOp] = operations();
    attachment.clearValue = this.clearColor(format);
    if (texture.samples > 1 || random.chance(0.02)) {
      const target = this.textureWith(t => t.samples === 1 && t.usage & ATTACHMENT);
      const { view } = this.attachment(target, 0, viewFormat);
      if (resolveDeparts(attachment.view, view)) return;
      attachment.resolveTarget = view;
      if (!(texture.usage & TRANSIENT) && random.chance(0.5)) attachment.loadOp = 'load';
    }
    this.call(this.encoder(), 'emptyPass', [{ colorAttachments: [attachment] }]);
    limitClearValue(attachment, format);
  }

  finish() {
    const { random, encoders } = this;
    if (!encoders.length) return;
    const index = random.between(0, encoders.length - 1);
    this.finished.push(this.exact(encoders[index], 'finish', [], {}));
    if (random.chance(0.98)) encoders.splice(index, 1);
  }

  // In any order, and now and then one that is repeated or used.
  submit() {
    const { random, finished } = this;
    const list = [];
    while (finished.length && (!list.length || random.chance(0.3))) {
      const index = random.between(0, finished.length - 1);
      list.push(finished[index]);
      if (random.chance(0.97)) finished.splice(index, 1);
    }
    if (list.length) this.exact(queue, 'submit', [list]);
  }

  destroy() {
    if (this.random.chance(0.2))
      this.exact(this.random.pick([...this.textures, ...this.buffers]), 'destroy', []);
  }

  // Each object goes through an encoder of its own, since it may be invalid or destroyed.
  readBack() {
    const descriptor = { size: 0, usage: MAP_READ | BUFFER_DST };
    const output = this.exact(device, 'createBuffer', [descriptor], {});
    const reserve = bytes => (descriptor.size += roundUp(bytes, 16)) - roundUp(bytes, 16);
    const run = record => {
      const encoder = this.exact(device, 'createCommandEncoder', [], {});
      record(encoder);
      this.exact(queue, 'submit', [[this.exact(encoder, 'finish', [], {})]]);
    };
    for (const buffer of this.buffers) {
      this.exact(buffer, 'unmap', []);
      if (buffer.usage & MAP_READ) this.read(buffer);
      else
        run(e =>
          this.exact(e, 'copyBufferToBuffer', [
            buffer,
            0,
            output,
            reserve(buffer.size),
            buffer.size,
          ]),
        );
    }
    for (const texture of this.textures.filter(t => t.samples === 1))
      run(encoder => {
        for (const [aspect, bytes] of Object.entries(texture.format.aspects))
          for (let mipLevel = 0; mipLevel < texture.mips; mipLevel++) {
            const blocks = blocksOf(texture, mipLevel);
            const bytesPerRow = roundUp(blocks[0] * bytes, 256);
            const offset = reserve(bytesPerRow * blocks[1] * blocks[2]);
            const to = { buffer: output, offset, bytesPerRow, rowsPerImage: blocks[1] };
            const args = [{ texture, mipLevel, aspect }, to, inTexels(texture, blocks)];
            this.exact(encoder, 'copyTextureToBuffer', args);
          }
      });
    this.read(output);
  }

  read(buffer) {
    this.exact(buffer, 'mapAsync', [MAP_READ]);
    this.exact(buffer, 'readMappedRange', []);
  }
}

const weights = {
  writeTexture: 8,
  bufferToTexture: 3,
  textureToBuffer: 2,
  textureToTexture: 5,
  writeBuffer: 2,
  bufferToBuffer: 1,
  clearBuffer: 1,
  map: 1,
  view: 1,
  finish: 7,
  submit: 6,
  destroy: 1,
};
const actions = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));

// The program of this seed, for a device with this set of features.
export function writeProgram(seed, features) {
  const writer = new Program(seed, features);
  const { random } = writer;
  const format = writer.pickFormat();
  const multisampled = format.multisamples && random.chance(0.25);
  for (let i = 0, count = random.between(2, 4); i < count; i++) {
    const sibling = format.sibling && random.chance(0.3);
    writer.addTexture(sibling ? formats.get(format.sibling) : format, multisampled && i % 2 === 0);
  }
  for (let count = random.between(10, 40); count > 0; count--)
    writer[random.chance(format.renders ? 0.12 : 0.01) ? 'pass' : random.pick(actions)]();
  while (writer.encoders.length) writer.finish();
  while (writer.finished.length) writer.submit();
  writer.readBack();
  return writer.steps;
}
