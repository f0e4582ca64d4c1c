// Usage: node run.mjs PROVIDER DAWN [COUNT] [FIRST_SEED]
// Runs random programs on two WebGPU modules, and compares the verdicts and the bytes.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { forDawn } from './departures.mjs';
import { execute } from './execute.mjs';
import { writeProgram } from './program.mjs';

const MAX_REPORTS = 5;
// A lavapipe device searches every kind of view that it has seen, so it slows down with age.
const PROGRAMS_PER_DEVICE = 1000;
const [providerPath, dawnPath, ...numbers] = process.argv.slice(2);
const [count = 500, firstSeed = 1] = numbers.map(Number);
if (!dawnPath || !(count >= 1) || !Number.isInteger(firstSeed)) {
  console.error('Usage: node run.mjs PROVIDER DAWN [COUNT] [FIRST_SEED]');
  process.exit(2);
}

async function load(path, flags) {
  const module = await import(pathToFileURL(resolve(path)));
  return (module.default ?? module).create(flags);
}

// Global, since Dawn's devices do not keep it alive.
globalThis.gpus = [await load(providerPath, ['unaligned=on']), await load(dawnPath, [])];

// A device of each module, with the features that both have or with none.
async function openPair(withFeatures) {
  const adapters = await Promise.all(gpus.map(gpu => gpu.requestAdapter()));
  if (adapters.includes(null)) throw new Error('one of the modules found no adapter');
  const common = [...adapters[0].features].filter(name => adapters[1].features.has(name));
  const requiredFeatures = withFeatures ? common : [];
  const devices = await Promise.all(adapters.map(a => a.requestDevice({ requiredFeatures })));
  return { devices, features: new Set(requiredFeatures) };
}

const verdictOf = ({ thrown, error }) => (thrown?.name ?? '') + (error ? ' validation error' : '');

function describe({ thrown, error }) {
  const parts = [thrown && `${thrown.name}: ${thrown.message}`, error?.message.split('\n')[0]];
  return parts.filter(Boolean).join('; ') || 'accepted';
}

// How two outcomes differ, or undefined.
function differenceOf(ours, theirs) {
  if (verdictOf(ours) !== verdictOf(theirs))
    return `wtex: ${describe(ours)}\n  Dawn: ${describe(theirs)}`;
  if (!ours.bytes || ours.bytes.equals(theirs.bytes)) return undefined;
  const at = ours.bytes.findIndex((byte, i) => byte !== theirs.bytes[i]);
  const show = ({ bytes }) =>
    `${bytes.toString('hex', at, at + 16)} at byte ${at} of ${bytes.length}`;
  return `wtex: ${show(ours)}\n  Dawn: ${show(theirs)}`;
}

async function compare({ devices }, steps) {
  const ours = await execute(devices[0], steps);
  const theirs = await execute(devices[1], forDawn(steps));
  const index = ours.findIndex((outcome, i) => differenceOf(outcome, theirs[i]));
  return {
    ours,
    step: steps[index],
    difference: index >= 0 && differenceOf(ours[index], theirs[index]),
  };
}

// Prints the program without the steps that its first difference does not need.
async function report(pair, seed, steps, found) {
  steps = steps.slice(0, steps.indexOf(found.step) + 1);
  for (let i = steps.length - 2; i >= 0; i--) {
    const fewer = steps.filter((_, j) => j !== i);
    const retry = await compare(pair, fewer);
    if (retry.step === found.step) [steps, found] = [fewer, retry];
  }
  console.log(`Seed ${seed} differs at the last of these steps:`);
  for (const { target, method, args, result } of steps) {
    const text = JSON.stringify(args)
      .slice(1, -1)
      .replace(/"\$(\w+)"|"(\w+)"(?=:)/g, '$1$2');
    console.log(`    ${result ? `${result.name} = ` : ''}${target.name}.${method}(${text})`);
  }
  console.log(`  ${found.difference}`);
}

const pathsTaken = {};

function closePair({ devices }) {
  for (const [path, n] of Object.entries(devices[0].pathCounts()))
    pathsTaken[path] = (pathsTaken[path] ?? 0) + n;
  for (const device of devices) device.destroy();
}

let pairs = [];
const totals = { programs: 0, calls: 0, refused: 0, bytes: 0, differing: 0 };
const formatsMade = new Set();
for (let seed = firstSeed; totals.programs < count && totals.differing < MAX_REPORTS; seed++) {
  if (totals.programs % PROGRAMS_PER_DEVICE === 0) {
    pairs.forEach(closePair);
    pairs = [await openPair(false), await openPair(true)];
  }
  const pair = pairs[seed % 4 ? 1 : 0];
  const steps = writeProgram(seed, pair.features);
  const found = await compare(pair, steps);
  totals.programs++;
  found.ours.forEach((outcome, i) => {
    if (outcome.thrown?.name === 'not run') return;
    totals.calls++;
    totals.bytes += outcome.bytes?.length ?? 0;
    if (verdictOf(outcome)) totals.refused++;
    else if (steps[i].method === 'createTexture') formatsMade.add(steps[i].args[0].format);
  });
  if (found.step) {
    totals.differing++;
    await report(pair, seed, steps, found);
  }
}

pairs.forEach(closePair);
const { programs, calls, refused, bytes, differing } = totals;
console.log(`Features: ${[...pairs[1].features].join(' ')}`);
console.log(`Paths taken: ${JSON.stringify(pathsTaken)}`);
console.log(
  `${programs} programs, ${calls} calls (${refused} refused), ${formatsMade.size} formats, ` +
    `${Math.round(bytes / 2 ** 20)} MiB compared: ${differing} differ`,
);
process.exit(differing || !bytes ? 1 : 0);
