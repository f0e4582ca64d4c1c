// Enough about each format to write mostly valid calls. The verdicts come from the two devices, so
// a mistake here only wastes programs.

export const formats = new Map();

function add(name, facts) {
  formats.set(name, { name, block: [1, 1], aspects: { all: facts.bytes }, ...facts });
}

function addWithSrgb(name, facts) {
  add(name, { ...facts, sibling: `${name}-srgb` });
  add(`${name}-srgb`, { ...facts, sibling: name });
}

for (const channels of ['r', 'rg', 'rgba'])
  for (const bits of [8, 16, 32])
    for (const type of ['unorm', 'snorm', 'uint', 'sint', 'float']) {
      const norm = type.endsWith('norm');
      if (norm ? bits === 32 : type === 'float' && bits === 8) continue;
      const name = `${channels}${bits}${type}`;
      const renders = type !== 'snorm';
      (name === 'rgba8unorm' ? addWithSrgb : add)(name, {
        bytes: (channels.length * bits) / 8,
        feature: norm && bits === 16 ? 'texture-formats-tier1' : undefined,
        type,
        renders,
        multisamples: renders && (bits < 32 || name === 'r32float'),
      });
    }

const packed = { bytes: 4, type: 'unorm', renders: true, multisamples: true };
addWithSrgb('bgra8unorm', packed);
add('rgb10a2unorm', packed);
add('rgb10a2uint', { ...packed, type: 'uint' });
add('rg11b10ufloat', { ...packed, type: 'float' });
add('rgb9e5ufloat', { bytes: 4 });

// `aspects` holds the bytes per texel of those that can be copied out.
const depthStencil = { renders: true, multisamples: true, only2d: true };
const [depth, stencil] = [true, true];
add('stencil8', { ...depthStencil, stencil, aspects: { 'stencil-only': 1 } });
add('depth16unorm', { ...depthStencil, depth, aspects: { 'depth-only': 2 } });
add('depth24plus', { ...depthStencil, depth, aspects: {} });
add('depth24plus-stencil8', { ...depthStencil, depth, stencil, aspects: { 'stencil-only': 1 } });
add('depth32float', { ...depthStencil, depth, aspects: { 'depth-only': 4 } });
add('depth32float-stencil8', {
  ...depthStencil,
  depth,
  stencil,
  aspects: { 'depth-only': 4, 'stencil-only': 1 },
  feature: 'depth32float-stencil8',
});

const bc = bytes => ({ bytes, block: [4, 4], feature: 'texture-compression-bc' });
addWithSrgb('bc1-rgba-unorm', bc(8));
for (const n of [2, 3, 7]) addWithSrgb(`bc${n}-rgba-unorm`, bc(16));
for (const type of ['ufloat', 'float']) add(`bc6h-rgb-${type}`, bc(16));

const etc2 = bytes => ({ bytes, block: [4, 4], feature: 'texture-compression-etc2', only2d: true });
addWithSrgb('etc2-rgb8unorm', etc2(8));
addWithSrgb('etc2-rgb8a1unorm', etc2(8));
addWithSrgb('etc2-rgba8unorm', etc2(16));

for (const type of ['unorm', 'snorm']) {
  add(`bc4-r-${type}`, bc(8));
  add(`bc5-rg-${type}`, bc(16));
  add(`eac-r11${type}`, etc2(8));
  add(`eac-rg11${type}`, etc2(16));
}

for (const size of '4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12'.split(' ')) {
  const block = size.split('x').map(Number);
  addWithSrgb(`astc-${size}-unorm`, { bytes: 16, block, feature: 'texture-compression-astc' });
}
