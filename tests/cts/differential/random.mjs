// Seeded random numbers, and the small changes that make a valid call nearly valid.
import { formats } from './formats.mjs';

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x2c1b3c6d) ^ 0x297a2d39;
  }

  // 32 bits: a Weyl sequence through MurmurHash3's finaliser.
  next() {
    let x = (this.state = (this.state + 0x9e3779b9) | 0);
    x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (x ^ (x >>> 16)) >>> 0;
  }

  // From `low` to `high`, both included.
  between(low, high) {
    return low + (this.next() % (high - low + 1));
  }

  chance(probability) {
    return this.next() < probability * 2 ** 32;
  }

  pick(items) {
    return items[this.next() % items.length];
  }
}

const enumerations = {
  aspect: ['all', 'depth-only', 'stencil-only'],
  format: [...formats.keys()],
  swizzle: ['rgba', 'bgra', 'r001', '1111'],
};
const viewDimensions = ['1d', '2d', '2d-array', 'cube', 'cube-array', '3d'];
const optional = new Set(
  `offset bytesPerRow rowsPerImage mipLevel aspect dimension mipLevelCount sampleCount
   baseMipLevel baseArrayLayer arrayLayerCount`.split(/\s+/),
);

// Every [container, key] that holds a number or a string.
function* leaves(container) {
  for (const [key, value] of Object.entries(container))
    if (Array.isArray(value) || value?.constructor === Object) yield* leaves(value);
    else if (typeof value === 'number' || typeof value === 'string') yield [container, key];
}

function nearNumber(random, key, n) {
  if (key === 'usage') return n ^ (1 << random.between(0, 5));
  if (key === 'depthClearValue') return random.pick([-0.5, 1.5]);
  const step = random.pick(key === 'dataSize' ? [1, 4] : [1, 1, 1, 2, 4, 4, 256]);
  const near = [n + step, Math.max(0, n - step), 0];
  // A buffer mapped at creation takes its memory even when it is past the limit.
  if (key === 'dataSize' || key === 'size' || random.chance(0.8)) return random.pick(near);
  return random.pick([2 * n, 2 ** 31, 2 ** 32 - 256, 2 ** 32 - 4]);
}

// Changes one number or string among a call's arguments, or leaves an optional member out.
export function disturb(random, method, args) {
  const places = [...leaves(args)].filter(([, key]) => !key.endsWith('Op'));
  if (!places.length) return;
  const [container, key] = random.pick(places);
  const value = container[key];
  if (optional.has(key) && random.chance(0.25)) delete container[key];
  else if (typeof value === 'number') container[key] = nearNumber(random, key, value);
  else if (key !== 'dimension')
    container[key] = random.pick(enumerations[key] ?? enumerations.format);
  else container[key] = random.pick(method === 'createView' ? viewDimensions : ['1d', '2d', '3d']);
}
