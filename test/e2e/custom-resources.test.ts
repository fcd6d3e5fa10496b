// Compares the validation of custom resources and of CRDs with the API server's strict dry run.
import { join } from 'node:path';
import fc from 'fast-check';
import { readManifests } from '../../lib/cli/manifests';
import { objectValidator } from '../../lib/kubernetes/validate';
import { describeViolation } from '../../lib/kubernetes/violation';
import { textAt, type JsonMap } from '../../lib/values/json';
import { BROKEN_RULES, RULED_WIDGET, ruledCrd, RULES } from '../kubernetes/schemas/custom/cel-cases';
import { CRD_CASES } from '../kubernetes/schemas/custom/crd-cases';
import { widget, widgetCrd, WIDGET_CASES } from '../kubernetes/schemas/custom/widgets';
import { eventually } from './support';
import { DryRun } from './support/dry-run';
import { Sandbox } from './support/sandbox';
import { slipsOf } from './support/slips';
import { installTools } from './support/tools';
import { crdFile } from './support/upstream';

const { KEELSON_SEED } = process.env;
const SEED = Number(KEELSON_SEED ?? 1);
/** With a seed of your own, every slip is tried. */
const SLIPS = KEELSON_SEED ? Infinity : 700;

const SETS = ['argo-cd', 'external-secrets', 'gateway-api', 'metallb', 'traefik'] as const;

const read = (...files: string[]): JsonMap[] => readManifests(files).map(({ object }) => object);
const isCrd = ({ kind }: JsonMap): boolean => kind === 'CustomResourceDefinition';
const FIXTURES = read(join(__dirname, 'fixtures/custom-resources.yaml'));

let sandbox: Sandbox;
let server: DryRun;
let crds: JsonMap[];

/** Waits until the server has an answer about the object other than that it lacks the kind. */
function untilServed(object: JsonMap): Promise<void> {
  return eventually(async () => {
    server.forgetKinds();
    expect(await server.refusal(object)).not.toBe('no such kind');
  });
}

beforeAll(async () => {
  sandbox = await Sandbox.create();
  server = await DryRun.start(sandbox, await installTools('kubernetes-1.34'));
  crds = [widgetCrd(), ...FIXTURES.filter(isCrd), ...read(...(await Promise.all(SETS.map(crdFile))))];
  const kinds = new Set(['Widget', ...FIXTURES.map(({ kind }) => kind)]);
  for (const crd of crds.filter((each) => kinds.has(textAt(each, 'spec', 'names', 'kind'))))
    await server.installCrd(crd);
  for (const object of [widget({}), ...FIXTURES]) await untilServed(object);
});
afterAll(() => sandbox.dispose());

test('real CRDs raise nothing', () => {
  expect(crds.flatMap(objectValidator({ objects: crds }))).toEqual([]);
});

test('the API server refuses just those cases of the unit tests that keelson does', async () => {
  const disagreements: string[] = [];
  for (const [name, object, blamed] of [...WIDGET_CASES, ...CRD_CASES]) {
    const said = await server.refusal(object);
    if (!said !== !blamed) disagreements.push(`${name}: ${said ?? 'accepted'}`);
  }
  expect(disagreements).toEqual([]);
});

test('the API server finds the same CEL rules broken', async () => {
  const crd = ruledCrd(RULES.map((rule, index) => ({ rule, message: `#${index};` })));
  const spec = { ...(crd.spec as JsonMap), group: 'cel.example.com' };
  const object = { ...RULED_WIDGET, apiVersion: 'cel.example.com/v1' };
  await server.installCrd({ ...crd, metadata: { name: 'widgets.cel.example.com' }, spec });
  await untilServed(object);
  const said = await server.refusal(object);
  expect(RULES.filter((_, index) => said?.includes(`#${index};`))).toEqual(BROKEN_RULES);
});

test('keelson refuses at least 99% of the slips that the API server rejects, and none that it accepts', async () => {
  const violationsOf = objectValidator({ objects: crds, minor: 34 });
  const resources = FIXTURES.filter((object) => !isCrd(object));
  for (const object of resources) expect([await server.refusal(object), violationsOf(object)]).toEqual([undefined, []]);

  const all = resources.flatMap((object) =>
    slipsOf(object)
      // An unknown kind may have a CRD in the cluster, and the request gives a namespace that is left out.
      .filter(({ title }) => !/^(apiVersion|kind|metadata\.namespace) /.test(title))
      .map((slip) => ({ object, ...slip })),
  );
  const count = Math.min(SLIPS, all.length);
  const [sample = []] = fc.sample(fc.shuffledSubarray(all, { minLength: count, maxLength: count }), {
    seed: SEED,
    numRuns: 1,
  });
  const [missed, falseAlarms]: [string[], string[]] = [[], []];
  let [rejected, byRules] = [0, 0];
  for (const { object, title, apply } of sample) {
    const said = await server.refusal(apply());
    const error = violationsOf(apply()).find(({ severity }) => severity === undefined);
    if (said) rejected++;
    if (said && error?.problem.includes('rule')) byRules++;
    if (said && !error) missed.push(`${String(object.kind)}: ${title}: ${said.slice(0, 500)}`);
    if (!said && error) falseAlarms.push(`${String(object.kind)}: ${title}: ${describeViolation(error)}`);
  }
  if (KEELSON_SEED) {
    const figures = `${count} slips, ${rejected} rejected, ${byRules} of them by CEL rules, ${missed.length} missed`;
    process.stdout.write(`${[figures, ...missed].join('\n  ')}\n`);
  }
  expect(falseAlarms).toEqual([]);
  expect(byRules).toBeGreaterThan(count / 50);
  expect(missed.length / rejected > 0.01 ? missed : []).toEqual([]);
});
