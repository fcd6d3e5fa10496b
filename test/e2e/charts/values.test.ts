// Runs on the charts in the folder `KEELSON_CHARTS`, or else on a small chart of our own.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Chart } from '../../../lib/charts/chart';
import { readCharts } from '../../../lib/cli/charts/read';
import { formatPath, type JsonMap } from '../../../lib/values/json';
import { parseValues } from '../../../lib/values/yaml/reader';
import { randomNumbers } from '../../support/random-model';
import { allDefaults, slipsIn } from '../../support/value-slips';
import { ChartRepository, CHECKOUT, realCharts, Workbench, type ChartProject } from '../support';

const SLIPS_A_CHART = 400;
const VALUES_CHECKS = ['unknown-value', 'value-type', 'chart-schema', 'chart-lock', 'kube-version'];

interface Case {
  readonly chart: Chart;
  readonly values: JsonMap;
}

interface Finding {
  readonly check: string;
  readonly severity: string;
  readonly object: string;
  readonly message: string;
}

let bench: Workbench;
let project: ChartProject;
let charts: { chart: Chart; path: string }[];

async function setCases(cases: readonly Case[]): Promise<void> {
  await project.write({ 'cases.json': cases.map(({ chart, values }) => [chart.name, chart.version, values]) });
}

/** What synthesis finds in the values of each case. It has neither Helm nor the cache. */
async function findingsOf(cases: readonly Case[]): Promise<Finding[][]> {
  await setCases(cases);
  const { stdout } = await project.keelson(['check', '--no-render', '--json'], { env: { KEELSON_CACHE: '/dev/null' } });
  const findings = (JSON.parse(stdout).findings as Finding[]).filter(({ check }) => VALUES_CHECKS.includes(check));
  return cases.map((_, index) => findings.filter(({ object }) => object === `prod/case-${index}`));
}

beforeAll(async () => {
  bench = await Workbench.start();
  const real = await realCharts();
  const paths = real.length > 0 ? real : [join(CHECKOUT, 'test/e2e/fixtures/charts/shop')];
  charts = paths.map((path) => ({ path, chart: readCharts([path])[0]! }));
  const repository = await ChartRepository.empty(bench);
  await repository.add(...paths);
  project = await bench.project(`
    require('./cases.json').forEach(([chart, version, values], index) => {
      const name = 'case-' + index;
      new Addon(prod, name, { chart, version, values, repoUrl: '${repository.url}', namespace: name });
    });`);
  await setCases(charts.map(({ chart }) => ({ chart, values: {} })));
  expect(await project.keelson(['lock'])).toMatchObject({ status: 0 });
  await repository.stop();
});
afterAll(() => bench.stop());

test("a chart's defaults, and those of its subcharts, raise nothing", async () => {
  const cases = charts.flatMap(({ chart }) =>
    [chart.defaults, allDefaults(chart)].map((values) => ({ chart, values })),
  );
  expect((await findingsOf(cases)).flat()).toEqual([]);
});

test("a chart's own ci/ values raise nothing, but for a key that Helm renders the same without", async () => {
  const cases = charts.flatMap(({ chart, path }) =>
    (existsSync(join(path, 'ci')) ? readdirSync(join(path, 'ci'), { recursive: true, encoding: 'utf8' }) : [])
      .filter((name) => name.endsWith('.yaml'))
      .map((name) => join(path, 'ci', name))
      .map((file) => ({ chart, path, file, values: parseValues(readFileSync(file, 'utf8')) })),
  );
  const alarms: string[] = [];
  for (const [index, findings] of (await findingsOf(cases)).entries()) {
    const { path, file } = cases[index]!;
    const render = async (...args: string[]): Promise<string[]> =>
      (await bench.run('helm', ['template', path, '--values', file, ...args])).stdout.split('\n');
    for (const { message, severity } of findings) {
      const key = /does not know the key (\S+)\.$/.exec(message)?.[1];
      const [first, second, without] = await Promise.all([render(), render(), render(`--set=${key}=null`)]);
      const isIgnored = first.every((line, at) => line === without[at] || line !== second[at]);
      if (!key || severity === 'error' || !isIgnored) alarms.push(`${file}: ${message}`);
    }
  }
  expect(cases.length).toBeGreaterThan(1);
  expect(alarms).toEqual([]);
});

test('at least 95% of misspelt keys and wrong types are found, each at its own key', async () => {
  const random = randomNumbers(15);
  const cases = charts.flatMap(({ chart }) => {
    const slips = slipsIn(allDefaults(chart), random);
    return slips.filter(() => random() * slips.length < SLIPS_A_CHART).map((slip) => ({ chart, ...slip }));
  });
  const findings = await findingsOf(cases);
  const missed = cases
    .filter(({ path }, index) => !findings[index]!.some(({ message }) => message.includes(` ${formatPath(path)}`)))
    .map(({ chart, sort, path }) => `${chart.name}: ${sort} at ${formatPath(path)}`);
  process.stderr.write(`Synthesis found ${cases.length - missed.length} of ${cases.length} slips.\n`);
  expect(cases.length).toBeGreaterThan(150);
  expect(missed.length / cases.length <= 0.05 ? [] : missed).toEqual([]);
});
