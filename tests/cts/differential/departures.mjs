// Where Dawn departs from the specification, and what the programs do about it.

// A clear value that does not fit i32 is an error for a signed integer format, but Dawn accepts it.
// On lavapipe, Dawn clears a 10-bit channel of rgb10a2uint to 255 at most. Programs have neither.
export function limitClearValue(attachment, format) {
  const limit = max => attachment.clearValue.map(n => Math.min(n, max));
  if (format.type === 'sint') attachment.clearValue = limit(2 ** 31 - 1);
  if (format.name === 'rgb10a2uint') attachment.clearValue = limit(255);
}

// The two textures of a resolve must have one format. Dawn compares only the views' formats, so
// programs have no resolve in which those alone are equal.
export function resolveDeparts(source, target) {
  return source.format === target.format && source.texture.format !== target.texture.format;
}

// Discarding one slice of a 3D mip zeroes that slice. Dawn zeroes the whole mip, so it is
// asked to clear the slice instead, while wtex discards it.
function withSliceDiscardAsClear(step) {
  const color = step.method === 'emptyPass' && step.args[0].colorAttachments[0];
  if (color?.depthSlice === undefined || color.storeOp !== 'discard') return step;
  const clear = { ...color, loadOp: 'clear', clearValue: [0, 0, 0, 0], storeOp: 'store' };
  return { ...step, args: [{ colorAttachments: [clear] }] };
}

export const forDawn = steps => steps.map(withSliceDiscardAsClear);
