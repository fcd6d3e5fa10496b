import { join } from 'node:path';
import { readManifests } from '../../lib/cli/manifests';
import { objectValidator } from '../../lib/kubernetes/validate';
import { textAt, type JsonMap } from '../../lib/values/json';
import { BROKEN_RULES, RULED_WIDGET, ruledCrd, RULES } from '../kubernetes/schemas/custom/cel-cases';
import { CRD_CASES } from '../kubernetes/schemas/custom/crd-cases';
import { widgetCrd, WIDGET_CASES } from '../kubernetes/schemas/custom/widgets';
import { eventually, Rig } from './support';
import { crdFile } from './support/upstream';

const SETS = ['argo-cd', 'external-secrets', 'gateway-api', 'metallb', 'traefik'] as const;
const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

const read = (...files: string[]): JsonMap[] => readManifests(files).map(({ object }) => object);
const isCrd = ({ kind }: JsonMap): boolean => kind === 'CustomResourceDefinition';
const FIXTURES = read(join(__dirname, 'fixtures/custom-resources.yaml'));

let rig: Rig;
let crds: JsonMap[];

/** Where objects like this one are created. */
function collectionOf(object: JsonMap): string {
  if (isCrd(object)) return CRDS;
  const crd = crds.find((each) => textAt(each, 'spec', 'names', 'kind') === object.kind);
  return `/apis/${String(object.apiVersion)}/namespaces/default/${textAt(crd, 'spec', 'names', 'plural')}`;
}

/** What the API server says against the object, or `undefined` if it takes it. */
async function refusal(object: JsonMap, collection = collectionOf(object)): Promise<string | undefined> {
  return rig.api('POST', `${collection}?dryRun=All&fieldValidation=Strict`, object).then(() => undefined, String);
}

beforeAll(async () => {
  rig = await Rig.start({ kubernetes: '1.34', controllers: false });
  const own = [widgetCrd(), ...FIXTURES.filter(isCrd)];
  for (const crd of own) await rig.api('POST', CRDS, crd);
  await rig.installCrds(...SETS);
  crds = [...own, ...read(...(await Promise.all(SETS.map(crdFile))))];
});
afterAll(() => rig.stop());

test('real CRDs raise nothing', () => {
  expect(crds.flatMap(objectValidator({ objects: crds }))).toEqual([]);
});

test('the API server refuses just those cases of the unit tests that keelson does', async () => {
  const disagreements: string[] = [];
  for (const [name, object, blamed] of [...WIDGET_CASES, ...CRD_CASES]) {
    const said = await refusal(object);
    if (!said !== !blamed) disagreements.push(`${name}: ${said ?? 'accepted'}`);
  }
  expect(disagreements).toEqual([]);
});

test('the API server finds the same CEL rules broken', async () => {
  const crd = ruledCrd(RULES.map((rule, index) => ({ rule, message: `<${index}>` })));
  const spec = { ...(crd.spec as JsonMap), group: 'cel.example.com' };
  await rig.api('POST', CRDS, { ...crd, metadata: { name: 'widgets.cel.example.com' }, spec });
  await eventually(() => rig.kubectl('get', 'widgets.cel.example.com'));
  const said = await refusal({ ...RULED_WIDGET, apiVersion: 'cel.example.com/v1' });
  expect(RULES.filter((_, index) => said?.includes(`u003c${index}\\u003e`))).toEqual(BROKEN_RULES);
});
