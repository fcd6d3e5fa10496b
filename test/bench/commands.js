// Each CLI command on a fleet of real size, against a script that only parses that fleet.
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { measure, node, report } = require('./measure');
const { generate } = require('./operator-fleet');

const CLI = join(__dirname, '../../build/lib/cli/main.js');
const PARSE = `require(${JSON.stringify(require.resolve('yaml'))})
  .parseAllDocuments(require('node:fs').readFileSync(process.argv[1], 'utf8')).map((document) => document.toJS())`;

const COMMANDS = {
  render: (file) => ['render', file],
  explain: (file) => ['explain', 'addon-0', '-f', file],
  check: (file) => ['check', file],
  rollout: (file) => ['rollout', file],
  diff: (file) => ['diff', file, `${file}.next.yaml`],
  import: (file) => ['import', file],
};

module.exports = function commands(folder) {
  const jobs = {};
  for (const scale of [1, 10]) {
    const file = join(folder, `fleet-${scale}.yaml`);
    const text = generate(scale);
    writeFileSync(file, text);
    writeFileSync(`${file}.next.yaml`, text.replace(/replicas: \d+/, 'replicas: 77'));
    if (scale === 1) jobs.parse = node('-e', PARSE, file);
    // Findings are an answer too.
    for (const [name, args] of Object.entries(COMMANDS))
      jobs[`${name} ${scale}`] = { ...node(CLI, ...args(file)), statuses: [0, 1] };
  }
  const results = measure(jobs);
  for (const name of Object.keys(COMMANDS)) {
    report(`keelson ${name}, against parsing alone`, results[`${name} 1`], results.parse, 3);
    report(`keelson ${name}, a fleet 10 times larger`, results[`${name} 10`], results[`${name} 1`], 12);
  }
};
