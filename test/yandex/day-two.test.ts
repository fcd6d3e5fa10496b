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

test('Argo CD prunes nothing, and with allowDeletion leaves to Cluster API what the Cluster owns', () => {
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
    'KubeadmControlPlane',
    'YandexCluster',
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

test.each([
  ['1.5Ti', '1536Gi'],
  ['100.5Gi', '102912Mi'],
  ['100.0Gi', '100Gi'],
  ['100Ti', '109951162777600'],
  ['100.1Gi', '107481556583'],
  ['2Ti', '2Ti'],
  ['100.5G', '100.5G'],
])('a disk of %s is written as %s, which the provider can read', (size, written) => {
  const { objects } = synth(model({ controlPlane: { machine: { disk: { size } } } }));
  const template = objects.find(({ metadata }) => metadata.name.startsWith('shop-control-plane-'));
  expect(template.spec.template.spec.bootDisk.size).toBe(written);
});

test('so is memory, and the template keeps the name that it has had', () => {
  const { find } = synth(model({}, { machine: { coreFraction: 20, memory: '1.0Gi' } }));
  expect(find('YandexMachineTemplate', 'shop-general-a4928724').spec.template.spec.resources.memory).toBe('1Gi');
});

test('the control plane keeps clusterConfiguration when its last setting goes', () => {
  const { find } = synth(model({ controlPlane: { kubeadm: { certSans: [] } } }));
  expect(find('KubeadmControlPlane', 'shop-control-plane').spec.kubeadmConfigSpec.clusterConfiguration).toEqual({});
});

test.each<[Partial<YandexClusterProps>, WorkerPoolProps, RegExp[]]>([
  [{ version: 'v1.33.4' }, {}, []],
  [{ version: 'v1.36.0' }, {}, [/does not support Kubernetes v1.36.0 in a workload cluster/]],
  [{ version: 'v1.26.0' }, {}, [/does not support Kubernetes v1.26.0/]],
  [{ imageId: 'fd8a3kknu25826s8hbq3' }, {}, []],
  [{ version: 'v1.32.1' }, { imageId: 'fd8a3kknu25826s8hbq3' }, [/pool-general: .*kubelet of v1.31.4/]],
])('%j with the pool %j warns of %s', (props, pool, expected) => {
  const { warnings } = synth(model(props, pool), { secretStore: { name: 'vault' } });
  expect(warnings).toEqual(expected.map((each) => expect.stringMatching(each)));
});

test('one pool of a protected cluster can be deleted, and Terraform waits until it is gone', () => {
  const releases = terraform(model({}, { allowDeletion: true, healthCheck: true })).resource.helm_release;
  const deleted = Object.keys(releases).filter(
    (name) => !/resource-policy|^namespace/.test(name + releases[name].values),
  );
  expect(deleted.map((name) => [name.split('_')[0], releases[name].wait])).toEqual([
    ['machinedeployment', true],
    ['machinehealthcheck', false],
  ]);
});

test('on a remote cluster, the Applications of what owns machines delete it in the background', () => {
  const repository = { url: 'https://git.example.com/fleet.git', path: 'clusters' };
  const { objects } = synth(model({ allowDeletion: true }), { destination: 'edge', repository });
  const inBackground = objects.filter(({ metadata }) => metadata.finalizers?.[0].endsWith('/background'));
  expect(inBackground.map(({ metadata }) => metadata.name.split('.')[1]).sort()).toEqual([
    'cluster',
    'machinedeployment',
  ]);
});
