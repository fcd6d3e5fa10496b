// npm run bench [-- PART...]. Prints ratios of time and peak memory; docs/performance.md has the method.
const { mkdtempSync, rmSync } = require('node:fs');
const { cpus, tmpdir } = require('node:os');
const { join } = require('node:path');

const PARTS = {
  fleet: require('./fleet'),
  objects: require('./objects'),
  commands: require('./commands'),
  charts: require('./charts'),
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (wanted.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
const folder = mkdtempSync(join(tmpdir(), 'keelson-bench-'));
(async () => {
  for (const name of wanted) await PARTS[name](folder);
})().finally(() => rmSync(folder, { recursive: true, force: true }));
