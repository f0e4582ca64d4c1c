// Runs a program on one device.
import { Ref } from './writer.mjs';
import { Random } from './random.mjs';

const random = new Random(1);
const noise = new Uint8Array(Uint32Array.from({ length: 1 << 20 }, () => random.next()).buffer);

// Bytes that depend only on their number, at varied alignments.
function noiseOf(size) {
  const start = Math.imul(size + 1, 40503) & 0xffff;
  return noise.subarray(start, start + size);
}

// Steps that are not one WebGPU call. Those that read give a Buffer.
const compound = {
  emptyPass: (encoder, descriptor) => encoder.beginRenderPass(descriptor).end(),
  readMappedRange: (buffer, ...range) =>
    Buffer.from(new Uint8Array(buffer.getMappedRange(...range))),
  fillMappedRange(buffer, ...range) {
    const bytes = new Uint8Array(buffer.getMappedRange(...range));
    bytes.set(noiseOf(bytes.length));
  },
};

class Absent extends Error {
  name = 'not run';
}

function resolve(value, objects) {
  if (value instanceof Ref) {
    if (!objects.has(value.name)) throw new Absent();
    return objects.get(value.name);
  }
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(item => resolve(item, objects));
  if ('dataSize' in value) return noiseOf(value.dataSize);
  const copy = {};
  for (const key in value) if (value[key] !== undefined) copy[key] = resolve(value[key], objects);
  return copy;
}

// Gives each step's outcome: {thrown, error, bytes}, the exception, the validation error and what
// was read. A step whose object was never made is not run.
export async function execute(device, steps) {
  const objects = new Map(Object.entries({ device, queue: device.queue }));
  const outcomes = [];
  for (const { target, method, args, result } of steps) {
    const outcome = {};
    device.pushErrorScope('validation');
    try {
      const [self, ...values] = resolve([target, ...args], objects);
      const value =
        method in compound ? compound[method](self, ...values) : self[method](...values);
      if (result) objects.set(result.name, value);
      if (value instanceof Promise) await value;
      if (value instanceof Buffer) outcome.bytes = value;
    } catch (exception) {
      outcome.thrown = exception;
    }
    outcomes.push(device.popErrorScope().then(error => Object.assign(outcome, { error })));
  }
  for (const object of objects.values()) if (object !== device) object.destroy?.();
  return Promise.all(outcomes);
}
