// The Helm releases that addons and objects become.
import { TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, YandexCluster, type AddonProps } from 'keelson';
import { TerraformTarget, type ClusterStackProps } from 'keelson/terraform';
import { parse } from 'yaml';
import { SHOP } from '../mistakes/yandex';
import { CHART, messages, terraform, type Loose } from '../support';
import { addObject } from '../support/objects';

/** Without the reads that find drift and upgrade CRDs. */
const NO_READS = { readCluster: false };

describe('an addon', () => {
  const release = (props: Partial<AddonProps>, stackProps?: Partial<ClusterStackProps>): Loose =>
    terraform((cluster) => new Addon(cluster, 'web', { ...CHART, ...props }), { ...NO_READS, ...stackProps }).resource
      .helm_release.web;

  test('is an atomic release, so that a failed first install can be retried', () => {
    expect(release({ values: { replicas: 2 } })).toEqual({
      name: 'web',
      namespace: 'apps',
      repository: 'https://charts.example.com',
      chart: 'echo',
      version: '1.0.0',
      create_namespace: true,
      atomic: true,
      values: ['replicas: 2\n'],
    });
  });

  test('that holds data is never rolled back or uninstalled by Helm, and is not waited for', () => {
    const { atomic, wait, lifecycle } = release({ holdsData: true });
    expect({ atomic, wait, lifecycle }).toEqual({
      atomic: undefined,
      wait: false,
      lifecycle: { prevent_destroy: true },
    });
  });

  test('does not create a namespace that the target declares or that exists', () => {
    expect(release({ namespaceLabels: { team: 'shop' } }).create_namespace).toBeUndefined();
    expect(release({}, { existingNamespaces: ['apps'] }).create_namespace).toBeUndefined();
  });

  test.each(['oci://registry.example.com/charts/echo', 'oci://registry.example.com/charts/echo/'])(
    'from %s with the path "." is split into a repository and a chart',
    (repoUrl) =>
      expect(release({ repoUrl, chart: undefined, path: '.' })).toMatchObject({
        repository: 'oci://registry.example.com/charts',
        chart: 'echo',
      }),
  );

  test.each<[Partial<AddonProps>, string]>([
    [{ destination: 'edge' }, 'Terraform deploys only to the cluster of its providers'],
    [{ chart: undefined, path: '.', repoUrl: 'https://git.example.com/charts/echo' }, 'from a Git `path`'],
    [{ chart: undefined, path: 'echo', repoUrl: 'oci://registry.example.com/charts/all' }, 'from a Git `path`'],
    [{ plugin: 'secrets' }, 'through a `plugin`'],
  ])('with %j is refused', (props, message) => expect(() => release(props)).toThrow(message));

  test('comes from the mirror, and from its own repository if the mirror is an empty variable', () => {
    expect(release({}, { chartMirror: 'https://mirror.example.com' }).repository).toBe('https://mirror.example.com');
    const { resource } = terraform((_, stack) => {
      const chartMirror = new TerraformVariable(stack, 'mirror', {}).stringValue;
      new Addon(new TerraformTarget(stack, 'mirrored', { chartMirror }), 'web', CHART);
    });
    expect(resource.helm_release.web.repository).toBe('${coalesce(var.mirror, "https://charts.example.com")}');
  });
});

describe('an object without a typed resource', () => {
  type Build = (cluster: Construct) => Construct;
  const object =
    (apiVersion: string, kind: string, content?: object): Build =>
    (cluster) =>
      addObject(cluster, apiVersion, kind, 'a', content);
  const service = (type?: string) =>
    object('v1', 'Service', { spec: { type, ...(type === 'ExternalName' && { externalName: 'example.com' }) } });
  const followed =
    (build: Build): Build =>
    (cluster) =>
      new Addon(cluster, 'web', { ...CHART, dependsOn: [build(cluster)] });
  const releaseOf = (build: Build, props: object = NO_READS): Loose =>
    Object.values<Loose>(terraform(build, props).resource.helm_release).find(({ values }) =>
      values?.[0].startsWith('manifest'),
    );
  const manifestOf = ({ values }: Loose): Loose => parse(parse(values[0]).manifest);

  /** The settings that decide what Helm waits for, and what it does after a failure. */
  function behaviour(release: Loose): object {
    const { wait, wait_for_jobs, atomic, replace, take_ownership } = release;
    return { wait, wait_for_jobs, atomic, replace, take_ownership };
  }

  test('is carried unchanged by a release of the local chart', () => {
    const release = releaseOf(
      object('example.com/v1', 'Widget', { metadata: { namespace: 'default' }, spec: { size: 1 } }),
    );
    expect(release).toMatchObject({ chart: './keelson-object', namespace: 'default' });
    expect(release.lifecycle).toBeUndefined();
    expect(manifestOf(release)).toEqual({
      apiVersion: 'example.com/v1',
      kind: 'Widget',
      metadata: { name: 'a', namespace: 'default' },
      spec: { size: 1 },
    });
  });

  test.each([
    ['apps/v1', 'Deployment'],
    ['apps/v1', 'StatefulSet'],
    ['apps/v1', 'DaemonSet'],
    ['apps/v1', 'ReplicaSet'],
    ['v1', 'ReplicationController'],
  ])('a %s %s is waited for only if something follows it', (apiVersion, kind) => {
    expect(behaviour(releaseOf(object(apiVersion, kind)))).toEqual({ wait: false, replace: true });
    expect(behaviour(releaseOf(followed(object(apiVersion, kind))))).toEqual({ wait: true, atomic: true });
  });

  test.each<[string, Build]>([
    ['a LoadBalancer Service', service('LoadBalancer')],
    ['a claim', object('v1', 'PersistentVolumeClaim')],
    ['a Pod', object('v1', 'Pod')],
  ])('%s is never waited for, and so is not atomic', (_, build) =>
    expect(behaviour(releaseOf(followed(build)))).toEqual({ wait: false, replace: true }),
  );

  test.each([undefined, 'ClusterIP', 'NodePort', 'ExternalName'])(
    'a Service of type %s is ready at once, and so is atomic',
    (type) => expect(behaviour(releaseOf(followed(service(type))))).toEqual({ wait: false, atomic: true }),
  );

  test('a CRD is always waited for', () => {
    const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', {
      metadata: { name: 'widgets.example.com' },
    });
    expect(behaviour(releaseOf(crd))).toEqual({ wait: true, atomic: true });
  });

  test('a Job that is waited for is not atomic, so that a failed one stays', () => {
    const job = object('batch/v1', 'Job');
    expect(behaviour(releaseOf(followed(job)))).toEqual({ wait: true, wait_for_jobs: true, replace: true });
    expect(behaviour(releaseOf(job))).toEqual({ wait: false, atomic: true });
  });

  test('a Helm hook is adopted, and so is not atomic', () => {
    const hook = object('v1', 'Service', { metadata: { annotations: { 'helm.sh/hook': 'post-install' } } });
    expect(behaviour(releaseOf(hook))).toEqual({ wait: false, replace: true, take_ownership: true });
  });

  test('a repair of drift is forced, and is not rolled back', () => {
    const { set, atomic, force_update } = releaseOf(service(), {});
    expect(set).toEqual([
      { name: 'stamp', type: 'string', value: expect.stringMatching(/^\$\{local\.keelson__stamps\.\w+\}$/) },
    ]);
    const repaired = `strcontains(${set[0].value.slice(2, -1)}, "repaired")`;
    expect({ atomic, force_update }).toEqual({ atomic: `\${!${repaired}}`, force_update: `\${${repaired}}` });
  });

  test('a protected object, and a template that a rollout still needs, outlive their releases', () => {
    const protection = (allowDeletion: boolean, kind: string) => {
      const { resource } = terraform(
        (cluster) => new YandexCluster(cluster, 'shop', { ...SHOP, allowDeletion }),
        NO_READS,
      );
      const release = Object.values<Loose>(resource.helm_release).find((each) => manifestOf(each).kind === kind);
      return [
        manifestOf(release).metadata.annotations?.['helm.sh/resource-policy'],
        release.lifecycle?.prevent_destroy,
      ];
    };
    expect(protection(false, 'Cluster')).toEqual(['keep', true]);
    expect(protection(true, 'Cluster')).toEqual([undefined, undefined]);
    expect(protection(true, 'YandexMachineTemplate')).toEqual(['keep', undefined]);
  });

  test('gets its namespace from an empty release that stacks can share', () => {
    const { resource } = terraform(object('v1', 'Service', { metadata: { namespace: 'shop' } }), NO_READS);
    expect(resource.helm_release.namespace_shop).toMatchObject({
      namespace: 'shop',
      create_namespace: true,
      upgrade_install: true,
    });
    expect(resource.helm_release.service_shop_a.depends_on).toEqual(['helm_release.namespace_shop']);
  });

  test.each([
    ['Deployment', { strategy: { rollingUpdate: { maxUnavailable: 1 } } }, 1],
    ['Deployment', { replicas: 2, minReadySeconds: 0, strategy: { rollingUpdate: { maxUnavailable: 1 } } }, 0],
    ['DaemonSet', { updateStrategy: { rollingUpdate: { maxUnavailable: 1 } } }, 0],
    ['StatefulSet', { updateStrategy: { rollingUpdate: { maxUnavailable: '100%' } } }, 0],
  ])("a %s with %j gets %d warnings about Helm's wait", (kind, spec, count) => {
    terraform((cluster, stack) => {
      followed(object('apps/v1', kind, { spec }))(cluster);
      expect(messages(stack.target, 'warning')).toHaveLength(count);
    });
  });
});
