// Synthesis plays each install forward. Here real Argo CD carries the same installs out.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Construct } from 'constructs';
import { ArgoCdTarget, GitOpsApp, RootApplication, type GitOpsTargetProps } from 'keelson/gitops';
import { randomModel, type RandomModel } from '../../support/random-model';
import { ChartRepository, type Rig } from '../support';
import { apply, startArgoCd, type Loose } from '../support/argo-cd';
import { startFakeControllers } from '../support/fake-controllers';
import { Fleet } from '../support/fleet';
import { publishWorkload } from './charts';

const FIRST = Number(process.env.KEELSON_SEED ?? 1);
const HAZARDS = [{}, { byHand: true }, { byHand: true }, { circles: true }];
const MODELS = Array.from({ length: 16 }, (_, index) => randomModel(FIRST + index, HAZARDS[index % HAZARDS.length]));

let rig: Rig;

beforeAll(async () => {
  jest.spyOn(console, 'warn').mockImplementation(() => undefined);
  rig = await startArgoCd();
  await startFakeControllers(rig);
});
afterAll(() => rig.stop());

function targetFor(app: Construct, { id, build }: RandomModel, props?: GitOpsTargetProps): ArgoCdTarget {
  const target = new ArgoCdTarget(app, id, props);
  build(target);
  return target;
}

function predicted(model: RandomModel): string {
  const findings = targetFor(new GitOpsApp(), model).findings();
  expect(findings.filter(({ check }) => check !== 'deadlock')).toEqual([]);
  if (findings.length === 0) return 'healthy';
  return findings.some(({ severity }) => severity === 'error') ? 'stuck' : 'applied, and not healthy';
}

function observed({ status }: Loose): string {
  if (status?.operationState?.phase !== 'Succeeded') return 'stuck';
  return status.health.status === 'Healthy' ? 'healthy' : 'applied, and not healthy';
}

test('Argo CD finishes the installs that synthesis accepts, and no other', async () => {
  const expected = Object.fromEntries(MODELS.map((model) => [model.id, predicted(model)]));
  expect(Object.values(expected)).toEqual(expect.arrayContaining(['healthy', 'stuck']));

  if (process.env.KEELSON_SEED) process.stdout.write(`${JSON.stringify(expected)}\n`);

  const charts = await ChartRepository.start(rig);
  await publishWorkload(charts, 'workload', '1.0.0');
  const fleet = await Fleet.create(rig, 'none');
  const props = { chartMirror: charts.url, skipChecks: ['deadlock' as const] };
  await fleet.push((app) => MODELS.forEach((model) => targetFor(app, model, props)));
  const roots = new ArgoCdTarget(new GitOpsApp(), 'bootstrap');
  for (const { id } of MODELS)
    new RootApplication(roots, id, { repository: { url: fleet.git.url, path: `clusters/${id}` } });
  await apply(rig, ...roots.toJson());

  const states = async () => (await fleet.applications()).filter(({ metadata }) => metadata.name in expected);
  const verdicts = async () => Object.fromEntries((await states()).map((root) => [root.metadata.name, observed(root)]));
  await fleet.until(async () => expect(await verdicts()).toEqual(expected));
  // By now each stuck install has had as long as the slowest one took. This gives it time for two more attempts.
  await sleep(20_000);
  expect(await verdicts()).toEqual(expected);

  const withoutHazards = MODELS.filter((_, index) => index % HAZARDS.length === 0).map(({ id }) => id);
  const retries = (await states())
    .filter(({ metadata }) => withoutHazards.includes(metadata.name))
    .map(({ status }) => status.operationState.retryCount ?? 0);
  expect(retries).toEqual(withoutHazards.map(() => 0));
});
