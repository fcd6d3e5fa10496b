import { JsonPatch, type ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { YandexCluster, type WorkerPoolProps, type YandexClusterProps } from '../../lib';
import { synth, terraform, type Loose } from '../support';

const BASE = {
  folderId: 'b1gexample',
  networkId: 'enpexample',
  imageId: 'fd8example',
  version: 'v1.31.4',
  subnet: { id: 'e9bexample', zone: 'ru-central1-a' },
};

function model(props: Partial<YandexClusterProps> = {}, pool: WorkerPoolProps = {}) {
  return (scope: Construct) => new YandexCluster(scope, 'shop', { ...BASE, ...props }).addWorkerPool('general', pool);
}

function templateNames(build: (scope: Construct) => void): Record<string, string> {
  const { find } = synth(build);
  const workers = find('MachineDeployment', 'shop-general').spec.template.spec;
  const nameOf = (ref: Loose): string => find(ref.kind, ref.name).metadata.name;
  return {
    controlPlane: nameOf(find('KubeadmControlPlane', 'shop-control-plane').spec.machineTemplate.infrastructureRef),
    machine: nameOf(workers.infrastructureRef),
    bootstrap: nameOf(workers.bootstrap.configRef),
  };
}

function renamed(build: (scope: Construct) => void, from = model()): string[] {
  const [before, after] = [templateNames(from), templateNames(build)];
  return Object.keys(before).filter((key) => before[key] !== after[key]);
}

test.each<[Partial<YandexClusterProps>, WorkerPoolProps, string[]]>([
  [{ imageId: 'fd8next' }, {}, ['controlPlane', 'machine']],
  [{ controlPlane: { machine: { cores: 4 } } }, {}, ['controlPlane']],
  [{}, { machine: { memory: '8Gi' } }, ['machine']],
  [{}, { kubeadm: { postCommands: ['true'] } }, ['bootstrap']],
  [{ controlPlane: { replicas: 5 } }, { replicas: 9 }, []],
  [{}, { autoscaling: { min: 1, max: 3 }, machine: { cores: 2 }, taints: [] }, []],
])('%j with the pool %j renames %j', (props, pool, expected) => {
  expect(renamed(model(props, pool))).toEqual(expected);
});

test('the order of keys renames nothing', () => {
  const pool = (map: Record<string, string>) => model({}, { nodeLabels: map, kubeadm: { kubeletArgs: map } });
  expect(renamed(pool({ a: '1', b: '2' }), pool({ b: '2', a: '1' }))).toEqual([]);
});

test('a JSON patch on a template renames it', () => {
  const patched = (scope: Construct) =>
    (model()(scope).node.findChild('bootstrap') as ApiObject).addJsonPatch(
      JsonPatch.add('/spec/template/spec/verbosity', 5),
    );
  expect(renamed(patched)).toEqual(['bootstrap']);
});

test("names stay as they are between releases, since a new one replaces users' machines", () => {
  expect(templateNames(model())).toEqual({
    controlPlane: 'shop-control-plane-a53d327f',
    machine: 'shop-general-a53d327f',
    bootstrap: 'shop-general-ea9f2e05',
  });
});

test('Argo CD prunes nothing, and with allowDeletion all but the templates', () => {
  const kinds = (props: Partial<YandexClusterProps>, kept: boolean): string[] =>
    synth(model(props, { healthCheck: true }))
      .objects.filter(
        ({ metadata }) =>
          /Prune=false,Delete=false/.test(metadata.annotations['argocd.argoproj.io/sync-options']) === kept,
      )
      .map(({ kind }) => kind)
      .sort();
  expect(kinds({}, false)).toEqual([]);
  expect(kinds({ allowDeletion: true }, true)).toEqual([
    'KubeadmConfigTemplate',
    'YandexMachineTemplate',
    'YandexMachineTemplate',
  ]);
});

test('Terraform may drop a template but leaves it in the cluster, and destroys the cluster only when allowed', () => {
  const guards = (props: Partial<YandexClusterProps>, prefix: string) => {
    const releases = Object.entries<Loose>(terraform(model(props)).resource.helm_release);
    const [, release] = releases.find(([name]) => name.startsWith(prefix))!;
    return {
      stops: release.lifecycle?.prevent_destroy === true,
      stays: release.values[0].includes('helm.sh/resource-policy'),
    };
  };
  expect(guards({}, 'yandexmachinetemplate_')).toEqual({ stops: false, stays: true });
  expect(guards({}, 'cluster_')).toEqual({ stops: true, stays: true });
  expect(guards({ allowDeletion: true }, 'cluster_')).toEqual({ stops: false, stays: false });
});
