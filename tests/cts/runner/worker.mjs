// A process that runs cases for run.mjs. It is sent a case's name, and answers {status, log}.
// It ends when it is sent `false`, or when run.mjs has gone.
import { createRequire } from 'node:module';
import { load, selectCases } from './cases.mjs';

const [folder, providerPath] = process.argv.slice(2);
const provider = createRequire(import.meta.url)(providerPath);
const { Logger } = load(folder, 'common/internal/logging/logger');
const { prettyPrintLog } = load(folder, 'common/internal/logging/log_message');
load(folder, 'common/util/navigator_gpu').setGPUProvider(() => provider.create([]));
const byName = new Map(selectCases(folder).cases.map(one => [one.name, one]));

// The loader passes over a layer that it cannot load, and a run without it would look clean.
if (process.env.VK_INSTANCE_LAYERS?.includes('VK_LAYER_KHRONOS_validation')) {
  const device = await (await provider.create([]).requestAdapter()).requestDevice();
  if (!process.report.getReport().sharedObjects.some(file => file.includes('khronos_validation')))
    throw new Error('The validation layer did not load.');
  device.destroy();
}

process.on('message', async name => {
  if (!name) process.exit();
  const { query, runnable } = byName.get(name);
  const [recorder, result] = new Logger().record(name);
  await runnable.run(recorder, query, []);
  const failed = result.status !== 'pass' && result.status !== 'skip';
  const causes = failed ? result.logs.filter(entry => !/INFO|SKIP/.test(entry.name)) : [];
  const log = causes.map(prettyPrintLog).join('\n');
  process.send({ status: failed ? 'fail' : result.status, log });
});
process.on('disconnect', () => process.exit());
process.send({ status: 'ready' });
