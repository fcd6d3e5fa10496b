// Gives valid objects one slip each, and compares synthesis with the API server's strict dry run.
// docs/contributing.md describes the variables that make a longer run.
import { ApiObject, JsonPatch } from 'cdk8s';
import fc from 'fast-check';
import type { Finding } from 'keelson';
import { ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { textAt, type JsonMap } from '../../lib/values/json';
import { manifestsIn, VALID_OBJECTS } from '../support/valid-objects';
import { eventually } from './support';
import { DryRun } from './support/dry-run';
import { Sandbox } from './support/sandbox';
import { slipsOf, SORTS, type Slip } from './support/slips';
import { installTools } from './support/tools';

const { KEELSON_MANIFESTS, KEELSON_SEED, KEELSON_SLIPS } = process.env;
const SEED = Number(KEELSON_SEED ?? 1);
const SLIPS_OF_EACH_SORT = Number(KEELSON_SLIPS ?? 4);

const OBJECTS = manifestsIn(KEELSON_MANIFESTS ?? VALID_OBJECTS);

const titleOf = (object: JsonMap): string => `${textAt(object, 'kind')} ${textAt(object, 'metadata', 'name')}`;

function crdOf(object: JsonMap): JsonMap | undefined {
  return OBJECTS.find(
    (crd) =>
      crd.kind === 'CustomResourceDefinition' &&
      textAt(crd, 'spec', 'names', 'kind') === object.kind &&
      textAt(object, 'apiVersion').startsWith(`${textAt(crd, 'spec', 'group')}/`),
  );
}

function findingsOf(object: JsonMap, crd: JsonMap | undefined, kubernetesVersion: string | undefined): Finding[] {
  const target = new ArgoCdTarget(new GitOpsApp(), 'prod', { kubernetesVersion, skipChecks: ['literal-secret'] });
  // A patch gets the object past cdk8s as it is, with its nulls and without a generated name.
  for (const [id, manifest] of Object.entries({ object, ...(crd && { crd }) }))
    new ApiObject(target, id, { apiVersion: 'v1', kind: 'Patched' }).addJsonPatch(JsonPatch.replace('', manifest));
  return target.findings();
}

function sampleOf(object: JsonMap, seed: number): Slip[] {
  const slips = slipsOf(object);
  return SORTS.flatMap((sort) => {
    const ofSort = slips.filter((slip) => slip.sort === sort);
    if (ofSort.length <= SLIPS_OF_EACH_SORT) return ofSort;
    const index = fc.noBias(fc.nat(ofSort.length - 1));
    return [...new Set(fc.sample(index, { seed, numRuns: SLIPS_OF_EACH_SORT }))].map((at) => ofSort[at] as Slip);
  });
}

describe.each([
  ['1.31', 'main'],
  ['1.34', 'kubernetes-1.34'],
] as const)('Kubernetes %s', (version, toolset) => {
  let sandbox: Sandbox;
  let server: DryRun;

  beforeAll(async () => {
    sandbox = await Sandbox.create();
    server = await DryRun.start(sandbox, await installTools(toolset));
    const custom = OBJECTS.filter(crdOf);
    for (const crd of new Set(custom.map(crdOf))) await server.installCrd(crd as JsonMap);
    for (const object of custom) {
      await eventually(async () => {
        server.forgetKinds();
        expect(await server.refusal(object)).not.toBe('no such kind');
      });
    }
  });

  afterAll(() => sandbox.dispose());

  test('synthesis finds nothing in a valid object, with or without the version', async () => {
    const problems: string[] = [];
    for (const object of OBJECTS) {
      const refusal = await server.refusal(object);
      // A chart's custom resource may need a CRD that the folder lacks.
      if (refusal && !(KEELSON_MANIFESTS && refusal === 'no such kind')) problems.push(refusal);
      const findings = [version, undefined].flatMap((each) => findingsOf(object, crdOf(object), each));
      const aboutObject = findings.filter(
        ({ severity, check }) => severity === 'error' || /schema|unknown/.test(check ?? ''),
      );
      problems.push(...aboutObject.map(({ message }) => message));
    }
    expect(problems).toEqual([]);
  });

  test('synthesis refuses at least 95% of the slips that the server rejects, and none that it accepts', async () => {
    const [missed, falseAlarms]: [string[], string[]] = [[], []];
    let [tried, rejected] = [0, 0];
    for (const [index, object] of OBJECTS.entries()) {
      if (await server.refusal(object)) continue;
      const crd = crdOf(object);
      for (const { title, apply } of sampleOf(object, SEED * 10_000 + index)) {
        const slipped = apply();
        const refusal = await server.refusal(slipped);
        // Without a version, synthesis must accept what any one version accepts.
        const versions = refusal ? [version] : [version, undefined];
        const error = versions
          .flatMap((each) => findingsOf(slipped, crd, each))
          .find(({ severity }) => severity === 'error');
        tried++;
        if (refusal) rejected++;
        if (refusal && !error) missed.push(`${titleOf(object)}: ${title}: ${refusal.slice(0, 300)}`);
        if (!refusal && error) falseAlarms.push(`${titleOf(object)}: ${title}: ${error.message}`);
      }
    }
    if (KEELSON_SEED) {
      const figures = `${tried} slips, ${rejected} rejected, ${missed.length} missed, ${falseAlarms.length} false alarms`;
      process.stdout.write(`Kubernetes ${version}, seed ${SEED}: ${[figures, ...missed].join('\n  ')}\n`);
    }
    expect(falseAlarms).toEqual([]);
    expect(rejected).toBeGreaterThan(tried / 3);
    expect(missed.length / rejected > 0.05 ? missed : []).toEqual([]);
  });
});
