// The objects of a random program, and random parts of them. A program is a list of steps
// {target, method, args, result}, where objects are Refs and a {dataSize} is that many bytes.
import { formats } from './formats.mjs';
import { Random, disturb } from './random.mjs';

export class Ref {
  constructor(name, facts) {
    Object.assign(this, facts, { name });
  }

  toJSON() {
    return `$${this.name}`;
  }
}

export const device = new Ref('device');
export const queue = new Ref('queue');

export const [COPY_SRC, COPY_DST, BINDING, STORAGE, ATTACHMENT, TRANSIENT] = [1, 2, 4, 8, 16, 32];
export const [MAP_READ, MAP_WRITE, BUFFER_SRC, BUFFER_DST] = [1, 2, 4, 8];
const DISTURBED = 0.1; // the share of calls that get one argument changed

export const roundUp = (n, unit) => Math.ceil(n / unit) * unit;
export const wholeOnly = texture =>
  texture.format.depth || texture.format.stencil || texture.samples > 1;

// The size of a mip in blocks.
export function blocksOf({ size, format, dimension }, mip) {
  const side = i => Math.ceil(Math.max(1, size[i] >> mip) / (format.block[i] ?? 1));
  return [side(0), side(1), dimension === '3d' ? side(2) : size[2]];
}

export const inTexels = ({ format }, blocks) => blocks.map((n, i) => n * (format.block[i] ?? 1));

export class Writer {
  steps = [];
  textures = [];
  buffers = [];
  encoders = [];
  finished = [];

  constructor(seed, features) {
    this.random = new Random(seed);
    this.features = features;
  }

  // With `facts`, the call makes an object, and its Ref is returned.
  exact(target, method, args, facts) {
    const result = facts && new Ref(`o${this.steps.length}`, facts);
    this.steps.push({ target, method, args, result });
    return result;
  }

  call(target, method, args, facts) {
    if (this.random.chance(DISTURBED)) disturb(this.random, method, args);
    return this.exact(target, method, args, facts);
  }

  // ---- Objects

  pickFormat() {
    const { random } = this;
    const all = [...formats.values()];
    if (random.chance(0.03)) return random.pick(all);
    const offered = all.filter(({ feature }) => !feature || this.features.has(feature));
    return random.pick(random.chance(0.1) ? offered.filter(f => f.only2d) : offered);
  }

  textureDescriptor(format) {
    const { random } = this;
    const compressed = format.block[0] > 1;
    const dimensions = format.only2d ? [] : compressed ? ['3d'] : ['3d', '1d'];
    const dimension = random.pick(['2d', '2d', ...dimensions]);
    const unaligned = this.features.has('texture-compression-unaligned') && random.chance(0.3);
    const side = unit =>
      roundUp(random.between(1, random.chance(0.1) ? 70 : 20), unaligned ? 1 : unit);
    // Textures of one size can be copied whole.
    this.plane = this.plane && random.chance(0.6) ? this.plane : format.block.map(side);
    const size =
      dimension === '1d' ? [this.plane[0], 1, 1] : [...this.plane, random.pick([1, 1, 2, 3, 6])];
    const longest = Math.max(...size.slice(0, dimension === '3d' ? 3 : 2));
    const mipLevelCount = dimension === '1d' ? 1 : random.between(1, 32 - Math.clz32(longest));
    let usage = COPY_SRC | COPY_DST | random.pick([0, BINDING]);
    if (format.renders && dimension !== '1d' && random.chance(0.6)) usage |= ATTACHMENT;
    if (random.chance(0.03)) usage |= STORAGE;
    const viewFormats = format.sibling && random.chance(0.5) ? [format.sibling] : [];
    return {
      format: format.name,
      dimension,
      size,
      mipLevelCount,
      sampleCount: 1,
      usage,
      viewFormats,
    };
  }

  addTexture(format, multisampled) {
    const descriptor = this.textureDescriptor(format);
    if (multisampled) {
      const usage = this.random.chance(0.1) ? TRANSIENT : descriptor.usage;
      const flat = { dimension: '2d', size: [...this.plane, 1], mipLevelCount: 1 };
      Object.assign(descriptor, flat, { sampleCount: 4, usage: usage | ATTACHMENT });
    }
    const { size, mipLevelCount: mips, viewFormats } = structuredClone(descriptor);
    const texture = this.call(device, 'createTexture', [descriptor], { size, mips, viewFormats });
    // These decide what a pass must say, so they follow a disturbed descriptor.
    const { dimension = '2d', usage, sampleCount: samples = 1 } = descriptor;
    Object.assign(texture, { format: formats.get(descriptor.format), dimension, usage, samples });
    this.textures.push(texture);
  }

  addBuffer(size, usage = BUFFER_SRC | BUFFER_DST) {
    size = roundUp(size, 4);
    const mappedAtCreation = this.random.chance(0.6);
    const buffer = this.call(device, 'createBuffer', [{ size, usage, mappedAtCreation }], {
      size,
      usage,
    });
    if (mappedAtCreation) {
      this.exact(buffer, 'fillMappedRange', []);
      this.exact(buffer, 'unmap', []);
    }
    this.buffers.push(buffer);
    return buffer;
  }

  bufferFor(size, usage) {
    const fit = this.buffers.filter(buffer => buffer.size >= size && buffer.usage & usage);
    if (fit.length && this.random.chance(0.75)) return this.random.pick(fit);
    const mappable = usage | (usage === BUFFER_DST ? MAP_READ : MAP_WRITE);
    const slack = this.random.pick([0, 0, 4, 1000]);
    return this.addBuffer(size + slack, this.random.chance(0.25) ? mappable : undefined);
  }

  textureWith(wanted) {
    const fit = this.textures.filter(wanted);
    return this.random.pick(fit.length && this.random.chance(0.97) ? fit : this.textures);
  }

  encoder() {
    if (!this.encoders.length || this.random.chance(0.1))
      this.encoders.push(this.exact(device, 'createCommandEncoder', [], {}));
    return this.random.pick(this.encoders);
  }

  // ---- Parts of copies, in blocks

  mipOf(texture) {
    return this.random.chance(0.5) ? 0 : this.random.between(0, texture.mips - 1);
  }

  extentWithin(room, whole) {
    const { random } = this;
    const all = random.chance(0.2);
    const side = n => (random.chance(0.02) ? 0 : random.between(1, n));
    return room.map((n, i) => (all || (whole && i < 2) ? n : side(n)));
  }

  place(texture, mipLevel, extent, aspect = 'all') {
    const room = blocksOf(texture, mipLevel);
    const origin = inTexels(
      texture,
      room.map((n, i) => this.random.between(0, n - extent[i])),
    );
    return { texture, mipLevel, origin, aspect };
  }

  // A box of some texture, and a layout for it whose strides are multiples of `pitch`.
  linearCopy(pitch) {
    const { random } = this;
    const texture = this.textureWith(t => t.samples === 1);
    const [aspect, bytes] = random.pick(Object.entries(texture.format.aspects)) ?? ['all', 4];
    const mip = this.mipOf(texture);
    const extent = this.extentWithin(blocksOf(texture, mip), wholeOnly(texture));
    const [width, height, depth] = extent;
    const step = pitch === 1 ? 1 : aspect === 'all' ? bytes : 4;
    const offset = step * random.pick([0, 0, 1, 3, 64]);
    const bytesPerRow = roundUp(width * bytes + random.pick([0, 0, 0, 1, 8, 256]), pitch);
    const rowsPerImage = height + random.pick([0, 0, 1, 3]);
    const lastImage = height && bytesPerRow * (height - 1) + width * bytes;
    const size = offset + (depth && bytesPerRow * rowsPerImage * (depth - 1) + lastImage);
    const layout = { offset, bytesPerRow, rowsPerImage };
    if (depth <= 1 && random.chance(0.5)) delete layout.rowsPerImage;
    if (depth <= 1 && height <= 1 && random.chance(0.5)) delete layout.bytesPerRow;
    const place = this.place(texture, mip, extent, aspect);
    return { place, layout, size, extent: inTexels(texture, extent) };
  }

  rangeOf(buffer, size = 4 * this.random.between(0, buffer.size / 4)) {
    return [4 * this.random.between(0, (buffer.size - size) / 4), size];
  }
}
