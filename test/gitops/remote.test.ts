import { posix } from 'node:path';
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { parse } from 'yaml';
import {
  Addon,
  ClusterAccess,
  Condition,
  dependsOn,
  ManagedSecret,
  MetalLb,
  Principal,
  SecretRef,
  ValueLayer,
} from '../../lib';
import {
  AddonOperatorTarget,
  ArgoCdTarget,
  GitOpsApp,
  RootApplication,
  type GitOpsTargetProps,
} from '../../lib/gitops';
import { CHART, messages, outputOf, readTree, tempDir, type Loose } from '../support';
import { completed } from '../support/objects';

const repository = { url: 'https://git.example.com/fleet.git', path: 'clusters', revision: 'main' };
const waveOf = (object: Loose) => Number(object.metadata.annotations['argocd.argoproj.io/sync-wave']);
const configMap = (scope: Construct, name: string, namespace = 'default') =>
  new ApiObject(scope, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } });

describe.each([
  ['Application', ArgoCdTarget],
  ['Addon', AddonOperatorTarget],
])('with an %s for each addon', (kind, Kind) => {
  let app: GitOpsApp;
  beforeEach(() => void (app = new GitOpsApp({ outdir: tempDir() })));
  const target = (id: string, props: GitOpsTargetProps = { destination: id }) =>
    new Kind(app, id, { repository, secretStore: { name: 'vault' }, ...props });

  function written(): { folder: string; object: Loose }[] {
    app.synth();
    const files = Object.entries(readTree(app.outdir));
    return files.map(([path, text]) => ({ folder: posix.dirname(path), object: parse(text) }));
  }

  /** When a remote object arrives: its Application's wave on the hub. */
  function arrival(objectKind: string, name: string): number {
    const files = written();
    const { folder } = files.find(({ object }) => object.kind === objectKind && object.metadata.name === name)!;
    return waveOf(files.find(({ object }) => object.spec?.source?.path === `clusters/${folder}`)!.object);
  }

  test('no two names on the hub are equal, each is valid, and releases keep their own', () => {
    const long = 'x'.repeat(50);
    const clusters = [
      'a',
      'a-b',
      'a.b',
      'A',
      '../..',
      'https://a.example:6443',
      'https://a.example:6444',
      `${long}1`,
      `${long}2`,
    ];
    const addons = ['c', 'b-c', 'objects', 'objects-after-c', `${long}1`, `${long}2`];
    const base = new ValueLayer(app, 'base', { values: { a: 1 } });
    clusters.forEach((destination, index) => {
      const cluster = target(`t${index}`, { destination });
      const first = configMap(cluster, 'first');
      for (const name of addons) {
        const addon = new Addon(cluster, name, { ...CHART, values: { b: 1 }, dependsOn: [first] });
        addon.addLayer('base', { layer: base });
        addon.addLayer('late', { when: [Condition.addonReady(addon)], values: { c: 1 } });
        dependsOn(configMap(cluster, `after-${name}`), addon);
      }
    });
    const files = written();
    expect(files.filter(({ folder }) => !/^t\d(\.remote\/[-\w]+\/[-\w]+)?$/.test(folder))).toEqual([]);
    const hub = files.filter(({ folder }) => !folder.includes('.remote')).map(({ object }) => object);
    // The operator names an Application after its Addon.
    for (const kinds of [['Application', 'Addon'], ['AddonValue'], ['AddonPhase']]) {
      const names = hub.filter((object) => kinds.includes(object.kind)).map(({ metadata }) => metadata.name as string);
      expect(new Set(names).size).toBe(names.length);
      for (const name of names)
        expect(name).toMatch(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)+$/);
      if (!kinds.includes('AddonValue')) expect(names.filter((name) => name.length > 63)).toEqual([]);
    }
    const releases = hub.flatMap(({ spec }) => spec.releaseName ?? spec.source?.helm?.releaseName ?? []);
    expect(releases.sort()).toEqual(clusters.flatMap(() => addons).sort());
    const labels = hub.filter((object) => object.kind === 'AddonValue').map(({ metadata }) => metadata.labels);
    expect(new Set(labels.map((each) => JSON.stringify(each))).size).toBe(labels.length);
  });

  test("a pool, a binding and an ExternalSecret reach the remote folder in order, and never the hub's", () => {
    const edge = target('edge', { destination: 'https://192.0.2.1:6443' });
    new MetalLb(edge, 'metallb', { addresses: ['192.0.2.0/28'] });
    new ManagedSecret(edge, 'login', { namespace: 'apps', data: { key: SecretRef.named('key') } });
    new Addon(edge, 'secrets', { ...CHART, apiGroups: ['external-secrets.io'] });
    new ClusterAccess(edge, 'access').grant('dev', {
      role: 'edit',
      namespaces: ['apps'],
      to: [Principal.group('dev')],
    });
    const files = written();
    const kindsIn = (remote: boolean) =>
      new Set(files.filter(({ folder }) => (folder !== 'edge') === remote).map(({ object }) => object.kind));
    expect(kindsIn(true)).toEqual(
      new Set(['Namespace', 'IPAddressPool', 'L2Advertisement', 'RoleBinding', 'ExternalSecret']),
    );
    expect([...kindsIn(false)].filter((each) => !/^(Application|Addon)/.test(each))).toEqual([]);
    for (const { object } of files.filter((file) => file.object.kind === 'Application'))
      expect(object.spec.destination.server).toBe('https://192.0.2.1:6443');

    const install = (name: string) =>
      waveOf(files.find(({ object }) => object.kind === kind && object.metadata.name.endsWith(`.${name}`))!.object);
    expect(arrival('Namespace', 'metallb-system')).toBeLessThan(install('metallb'));
    expect(install('metallb')).toBeLessThan(arrival('IPAddressPool', 'default'));
    expect(arrival('Namespace', 'apps')).toBeLessThan(install('secrets'));
    expect(install('secrets')).toBeLessThan(arrival('ExternalSecret', 'login'));
  });

  test('order holds across two addons of one name, and across an object on the hub', () => {
    const edge = target('edge');
    const chain = [
      new Addon(edge, 'on-hub', { ...CHART, name: 'db', destination: 'in-cluster' }),
      configMap(edge, 'one'),
      new Addon(edge, 'db', CHART),
      configMap(edge, 'two'),
      new RootApplication(edge, 'more', { repository }),
      configMap(edge, 'three'),
    ];
    chain.slice(1).forEach((later, index) => dependsOn(later, chain[index]!));
    const { wave } = outputOf(edge);
    const [one, two, three] = ['one', 'two', 'three'].map((name) => arrival('ConfigMap', name));
    expect([wave(kind, 'db'), one, wave(kind, 'edge.db'), two, wave('Application', 'more'), three]).toEqual([
      0, 1, 2, 3, 4, 5,
    ]);
  });

  test('duplicates and namespaces are judged for each destination', () => {
    const hub = target('hub', {});
    for (const destination of ['in-cluster', 'a', 'b'])
      new Addon(hub, destination, { ...CHART, name: 'web', destination, namespaceLabels: { site: destination } });
    const namespaces = written().filter(({ object }) => object.kind === 'Namespace');
    expect(Object.fromEntries(namespaces.map(({ folder, object }) => [object.metadata.labels.site, folder]))).toEqual({
      'in-cluster': 'hub',
      a: 'hub.remote/a/namespace-apps-80859608',
      b: 'hub.remote/b/namespace-apps-80859608',
    });
    new Addon(hub, 'again', { ...CHART, name: 'web', destination: 'a' });
    expect(messages(hub, 'error')[0]).toContain('hub/again: duplicate addon "web": hub/a defines it too');
  });

  test('the hub by its URL is still the hub', () => {
    const hub = target('hub', {});
    new Addon(hub, 'web', CHART);
    new Addon(hub, 'again', { ...CHART, name: 'web', destination: 'https://kubernetes.default.svc/' });
    expect(messages(hub, 'error')).toEqual([expect.stringContaining('duplicate addon "web"')]);
  });

  test.each<[string, (scope: Construct) => unknown]>([
    ['addon "web"', (scope) => new Addon(scope, 'web', CHART)],
    ['Helm release apps/web', (scope) => new Addon(scope, scope.node.id, { ...CHART, releaseName: 'web' })],
    ['ConfigMap default/same', (scope) => configMap(scope, 'same')],
    ['Namespace shop', (scope) => configMap(scope, scope.node.id, 'shop')],
    ['Application argocd/root', (scope) => new RootApplication(scope, 'root', { repository })],
  ])('two targets for one remote cluster cannot both have %s', (title, build) => {
    const first = target('first', { destination: 'edge' });
    build(first);
    build(target('second', { destination: 'edge' }));
    expect(messages(first, 'error')).toEqual([expect.stringMatching(`^second.*: duplicate ${title} .*: first`)]);
    app.node.tryRemoveChild('second');
    build(target('elsewhere', { destination: 'edge', skipChecks: ['shared-hub'] }));
    expect(messages(first, 'error')).toEqual([]);
  });

  test('two targets may share a remote cluster, each with Applications of its own', () => {
    for (const id of ['platform', 'team']) configMap(target(id, { destination: 'edge' }), id);
    const applications = written().filter(({ object }) => object.kind === 'Application');
    expect(applications.map(({ object }) => object.metadata.name)).toEqual([
      'edge.configmap.platform-819d7e19',
      'edge.platform.objects',
      'edge.configmap.team-ec75cc71',
      'edge.team.objects',
    ]);
  });

  test("a root Application cannot have the name of an addon's", () => {
    const hub = target('hub', {});
    new Addon(hub, 'edge', CHART);
    new RootApplication(hub, 'root', { repository, name: 'edge' });
    expect(messages(hub, 'error')).toEqual([expect.stringContaining('duplicate Application argocd/edge')]);
  });

  test('a plain object for a remote cluster needs a repository', () => {
    const edge = target('edge', { destination: 'edge', repository: undefined });
    configMap(edge, 'settings');
    expect(messages(edge, 'error')).toEqual([expect.stringContaining('Give the target `repository')]);
  });
});

describe('a remote object', () => {
  const claim = completed({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name: 'data', namespace: 'default' },
  });
  const edge = (props?: GitOpsTargetProps, id = 'edge') =>
    new ArgoCdTarget(new GitOpsApp(), id, { destination: 'edge', repository, ...props });
  // Clusters store this name. Under another, Argo CD would delete the claim.
  const NAME = 'edge.persistentvolumeclaim.data-32d91b32';

  test('has an Application whose name depends on nothing but the object and its cluster', () => {
    const target = edge({ finalizer: false }, 'renamed');
    dependsOn(new ApiObject(target, 'any', claim), new Addon(target, 'db', CHART));
    const { metadata, spec } = outputOf(target).find('Application', NAME);
    expect(metadata.finalizers).toEqual(['resources-finalizer.argocd.argoproj.io']);
    expect(spec.syncPolicy).toMatchObject({ automated: { prune: true }, retry: { limit: -1, refresh: true } });
  });

  test('is not deleted where the target does not prune', () => {
    const target = edge({ syncPolicy: { automated: { selfHeal: true } } });
    new ApiObject(target, 'claim', claim);
    const { annotations } = outputOf(target).find('Application', NAME).metadata;
    expect(annotations['argocd.argoproj.io/sync-options']).toContain('Prune=false');
  });

  test('keeps each batch that it may have been in, with nothing to sync or to delete', () => {
    const retired = (retireBatches?: boolean) => {
      const target = edge({ retireBatches });
      const db = new Addon(target, 'db', { ...CHART, dependsOn: [new Addon(target, 'storage', CHART)] });
      dependsOn(new ApiObject(target, 'claim', claim), db, new Addon(target, 'cache', CHART));
      return outputOf(target).objects.filter(({ metadata }) => metadata.name.startsWith('edge.edge.'));
    };
    expect(retired().map(({ metadata, spec }) => [metadata.name, metadata.finalizers, spec.syncPolicy])).toEqual(
      ['objects-after-cache', 'objects-after-db', 'objects'].map((name) => [`edge.edge.${name}`, undefined, undefined]),
    );
    expect(retired(false)).toEqual([]);
  });

  test('that is a hook and belongs to no other object gets a warning', () => {
    const target = edge();
    const metadata = { name: 'migrate', annotations: { 'argocd.argoproj.io/hook': 'PreSync' } };
    new ApiObject(target, 'migrate', completed({ apiVersion: 'batch/v1', kind: 'Job', metadata }));
    expect(messages(target, 'warning')).toEqual([expect.stringContaining('so it would never run')]);
  });
});
