// Loads a built CTS, and lists the cases that selection.mjs chooses.
import { createRequire } from 'node:module';
import path from 'node:path';
import { exclusions, queries } from './selection.mjs';

const require = createRequire(import.meta.url);

// A module of the CTS in `folder`.
export const load = (folder, name) => require(path.resolve(folder, 'out-node', `${name}.js`));

// The CTS's own loader would import every test file, of which the shaders' are most.
function* casesOfFile(folder, parts) {
  const { TestQuerySingleCase } = load(folder, 'common/internal/query/query');
  for (const test of load(folder, `webgpu/${parts.join('/')}.spec`).g.iterate())
    for (const runnable of test.iterate(null)) {
      const query = new TestQuerySingleCase('webgpu', parts, runnable.id.test, runnable.id.params);
      yield { name: query.toString(), query, runnable };
    }
}

// Gives `cases`, always in the same order, and `excluded`, the count of the others for each reason.
export function selectCases(folder) {
  let cases = Object.entries(queries).flatMap(([parent, files]) =>
    files.split(/\s+/).flatMap(file => [...casesOfFile(folder, `${parent},${file}`.split(','))])
  );
  const excluded = {};
  for (const [reason, patterns] of Object.entries(exclusions)) {
    const kept = cases.filter(({ name }) => !patterns.some(pattern => pattern.test(name)));
    excluded[reason] = cases.length - kept.length;
    cases = kept;
  }
  return { cases, excluded };
}
