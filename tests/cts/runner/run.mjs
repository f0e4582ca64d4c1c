// Runs the selected cases of a CTS on a provider, and prints the counts. scripts/cts has the usage.
// The cases run in other processes, so that every core works and a crash costs only one case.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { selectCases } from './cases.mjs';

const CASE_SECONDS = 300;
const MAX_DEFAULT_JOBS = 4; // each can take gigabytes, in the cases about limits
const LOG_LINES = 12;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { match: { type: 'string' }, every: { type: 'string' }, jobs: { type: 'string' } },
});
const [provider, folder] = positionals.map(name => path.resolve(name));

function countOption(name, omitted) {
  const count = Number(options[name] ?? omitted);
  if (!Number.isInteger(count) || count < 1) throw new Error(`--${name} needs a count from 1 up.`);
  return count;
}

const every = countOption('every', 1);
const jobs = countOption('jobs', Math.min(os.availableParallelism(), MAX_DEFAULT_JOBS));
const wanted = new RegExp(options.match ?? '');
const { cases, excluded } = selectCases(folder);
const waiting = cases
  .map(one => one.name)
  .filter(name => wanted.test(name))
  .filter((_, index) => index % every === 0);
const counts = { pass: 0, fail: 0, skip: 0, layer: 0 };

function fail(what, log) {
  counts.fail++;
  console.log(`FAIL ${what}\n${log.split('\n').slice(0, LOG_LINES).join('\n')}`);
}

// Gives the worker's next message, or a failure if it ends first. One that hangs is ended.
function answer(worker) {
  return new Promise(resolve => {
    let cause;
    const timer = setTimeout(() => {
      cause = `no answer in ${CASE_SECONDS} seconds`;
      worker.kill('SIGKILL');
    }, CASE_SECONDS * 1000);
    const settle = message => {
      clearTimeout(timer);
      worker.off('message', settle).off('close', ended);
      resolve(message);
    };
    const ended = (code, signal) =>
      settle({ status: 'fail', log: `  Its process ended: ${cause ?? signal ?? code}`, ended: true });
    worker.on('message', settle).on('close', ended);
  });
}

// Runs waiting cases in one process, until there are none or it ends.
async function runWorker() {
  const worker = fork(new URL('worker.mjs', import.meta.url), [folder, provider], {
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  // The validation layer prints to standard output.
  createInterface({ input: worker.stdout }).on('line', line => {
    if (/Validation (Error|Warning)/.test(line)) counts.layer++;
    console.log(line);
  });
  const start = await answer(worker);
  if (start.ended) throw new Error(`No case can run.${start.log}`);
  while (waiting.length) {
    const name = waiting.shift();
    worker.send(name, () => {}); // a process that has died is reported by `answer`
    const { status, log, ended } = await answer(worker);
    if (status === 'fail') fail(name, log);
    else counts[status]++;
    if (ended) return;
  }
  worker.send(false);
  const [code, signal] = await once(worker, 'close');
  if (code !== 0) fail('after the last case', `  Its process ended: ${signal ?? code}`);
}

for (const [reason, count] of Object.entries(excluded))
  console.log(`${String(count).padStart(5)} excluded: ${reason}`);
console.log(`Running ${waiting.length} of ${cases.length} cases.`);
await Promise.all(
  Array.from({ length: jobs }, async () => {
    while (waiting.length) await runWorker();
  })
);
console.log(`${counts.pass} passed, ${counts.fail} failed, ${counts.skip} skipped`);
if (counts.layer) console.log(`The validation layer gave ${counts.layer} messages.`);
if (counts.pass + counts.fail === 0) console.log('Nothing ran.');
process.exitCode = counts.fail || counts.layer || !counts.pass ? 1 : 0;
