// What keeps Terraform from deleting something when a construct is removed or renamed.
import type { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef } from 'keelson';
import { CHART, terraform, type Loose } from '../support';
import { addObject } from '../support/objects';

const GUARD = 'terraform_data.holds-data';
const RBAC = 'rbac.authorization.k8s.io/v1';

const guarded = (stack: Loose) => Object.keys(stack.resource.terraform_data['holds-data'].for_each);
const forgotten = ({ removed = [] }: Loose): string[] => removed.map(({ from }: Loose) => from);
const moves = ({ moved = [] }: Loose): Record<string, string> =>
  Object.fromEntries(moved.map(({ from, to }: Loose) => [from, to]));

/** The resources that record an address in state, by their own address. */
function records({ resource }: Loose): Record<string, Loose> {
  const all = Object.entries<Loose>(resource.terraform_data).filter(([name]) => name.includes('address_'));
  return Object.fromEntries(all.map(([name, body]) => [`terraform_data.${name}`, body]));
}

const accepting = (...addresses: string[]) => `\${contains(["${addresses.join('", "')}"], self.input.address)}`;

describe('removing a construct', () => {
  const model = (cluster: Construct) => {
    new Addon(cluster, 'db', { ...CHART, holdsData: true, namespaceLabels: { team: 'shop' } });
    new Addon(cluster, 'web', CHART);
    addObject(cluster, 'v1', 'ConfigMap', 'settings');
  };

  test('is refused for a namespace and for an addon that holds data, and for nothing else', () => {
    const stack = terraform(model);
    const { helm_release, kubernetes_namespace, kubernetes_config_map_v1, terraform_data } = stack.resource;
    expect(guarded(stack)).toEqual(['helm_release.db', 'kubernetes_namespace.apps']);
    for (const { lifecycle } of [terraform_data['holds-data'], helm_release.db, kubernetes_namespace.apps])
      expect(lifecycle).toEqual({ prevent_destroy: true });
    expect([helm_release.web.lifecycle, kubernetes_config_map_v1.default_settings.lifecycle]).toEqual([
      undefined,
      undefined,
    ]);
    expect(Object.keys(moves(stack)).filter((from) => from.startsWith(GUARD))).toEqual([]);
  });

  test('is allowed for a namespace with `allowNamespaceDeletion`, which releases it from the guard', () => {
    const stack = terraform(model, { allowNamespaceDeletion: true });
    expect(guarded(stack)).toEqual(['helm_release.db']);
    expect(stack.resource.kubernetes_namespace.apps.lifecycle).toBeUndefined();
    expect(moves(stack)[`${GUARD}["kubernetes_namespace.apps"]`]).toBe(
      `${GUARD}-released["kubernetes_namespace.apps"]`,
    );
    expect(forgotten(stack)).toEqual([]);
  });

  test('is allowed for an addon with `holdsData: false`, which releases it from the guard', () => {
    const stack = terraform((cluster) => new Addon(cluster, 'db', { ...CHART, holdsData: false }));
    expect(guarded(stack)).toEqual([]);
    expect(moves(stack)[`${GUARD}["helm_release.db"]`]).toBe(`${GUARD}-released["helm_release.db"]`);
  });

  test("forgets the platform's namespaces in place of a guard, but only while they are not declared", () => {
    const stack = terraform((cluster) => addObject(cluster, 'v1', 'Namespace', 'traefik'));
    expect(guarded(stack)).toEqual([]);
    expect(stack.removed).toEqual(
      ['longhorn-system', 'metallb-system'].map((name) => ({
        from: `kubernetes_namespace.${name}`,
        lifecycle: { destroy: false },
      })),
    );
  });

  test('never deletes a namespace that is still in use, also with `allowNamespaceDeletion`', () => {
    const inUse = (cluster: Construct) => {
      addObject(cluster, 'v1', 'ConfigMap', 'settings', { metadata: { namespace: 'shop' } });
      new Addon(cluster, 'web', CHART);
      new Addon(cluster, 'dns', { ...CHART, namespace: 'kube-system' });
    };
    expect(forgotten(terraform(inUse, { allowNamespaceDeletion: true }))).toEqual([
      'kubernetes_namespace.apps',
      'kubernetes_namespace.shop',
    ]);
  });

  test('`leaveInCluster` neither forgets nor releases what is still in the model', () => {
    const stack = terraform(model, { leaveInCluster: { addons: ['db'], namespaces: ['apps'] } });
    expect(forgotten(stack)).toEqual(forgotten(terraform(model)));
    expect(moves(stack)).toEqual(moves(terraform(model)));
  });
});

describe('a change of address', () => {
  test('stops the plan, because state keeps the first address and a postcondition compares it', () => {
    const stack = terraform((cluster) => new Addon(cluster, 'web', CHART));
    const [at] = Object.keys(records(stack));
    expect(Object.values(records(stack))).toEqual([
      {
        input: { address: 'helm_release.web', guard: GUARD },
        depends_on: ['helm_release.web'],
        lifecycle: {
          ignore_changes: ['input'],
          postcondition: [
            {
              condition: accepting('helm_release.web'),
              error_message: expect.stringContaining('would delete the release apps/web'),
            },
          ],
        },
      },
    ]);
    // An addon that was renamed earlier and has its own name again.
    expect(moves(stack)[at!.replace('__address', '__renamed_address')]).toBe(at);
  });

  /** The commands that the postcondition gives, with RECORD for the record's own address. */
  function commands(build: (cluster: Construct) => unknown): string {
    const [{ lifecycle }] = Object.values(records(terraform(build)));
    const [, steps] = lifecycle.postcondition[0].error_message.split('deploy again: ');
    return steps.replace(/terraform_data\.keelson__\w+/g, 'RECORD').replaceAll('${self.input.address}', 'OLD');
  }

  test('is explained with the commands that move the resource and drop its records', () => {
    const data = { key: SecretRef.named('key') };
    expect(commands((cluster) => new ManagedSecret(cluster, 'login', { namespace: 'default', data }))).toBe(
      'terraform state mv OLD kubernetes_secret_v1.default_login && terraform state rm RECORD',
    );
    expect(commands((cluster) => new Addon(cluster, 'web', CHART))).toBe(
      'terraform state mv OLD helm_release.web && terraform state rm RECORD RECORD RECORD',
    );
    expect(commands((cluster) => new Addon(cluster, 'db', { ...CHART, holdsData: true }))).toBe(
      `terraform state mv OLD helm_release.db && terraform state rm RECORD RECORD RECORD '\${self.input.guard}["OLD"]'`,
    );
  });

  test('between a typed resource and Helm is explained with the commands that adopt the object', () => {
    expect(commands((cluster) => addObject(cluster, 'v1', 'ConfigMap', 'a'))).toMatch(
      /^%\{ if startswith\(self.input.address, "kubernetes_config_map_v1."\) \}terraform state mv .*%\{ else \}terraform state rm OLD RECORD && terraform import kubernetes_config_map_v1.default_a default\/a /,
    );
    // Without rules, a Role has no typed resource.
    expect(commands((cluster) => addObject(cluster, RBAC, 'Role', 'a'))).toContain(
      '%{ else }terraform state rm OLD RECORD && kubectl label ',
    );
  });

  test('is not recorded for the release that only creates a namespace, and an object has no renamed record', () => {
    const stack = terraform((cluster) =>
      addObject(cluster, 'v1', 'ConfigMap', 'a', { metadata: { namespace: 'shop' } }),
    );
    expect(Object.values(records(stack)).map(({ input }) => input.address)).toEqual([
      'kubernetes_config_map_v1.shop_a',
    ]);
    expect(Object.keys(moves(stack))).toEqual([`${GUARD}["kubernetes_namespace.shop"]`]);
  });
});

describe('an addon that is renamed and keeps its `releaseName`', () => {
  const renamed = (cluster: Construct, props = {}) =>
    new Addon(cluster, 'store', { ...CHART, releaseName: 'shop', ...props });

  test('is moved, with its place in the guard if it holds data', () => {
    const [plain, withData] = [{}, { holdsData: true }].map((props) =>
      moves(terraform((cluster) => renamed(cluster, props))),
    );
    expect(plain!['helm_release.shop']).toBe('helm_release.store');
    expect(withData).toEqual({ ...plain, [`${GUARD}["helm_release.shop"]`]: `${GUARD}["helm_release.store"]` });
    expect(plain![`${GUARD}["helm_release.shop"]`]).toBeUndefined();
  });

  test('has an old record that accepts this move, and a new one that refuses the next', () => {
    const before = Object.keys(records(terraform((cluster) => new Addon(cluster, 'shop', CHART))))[0]!;
    const stack = terraform((cluster) => renamed(cluster));
    const former = moves(stack)[before]!;
    const conditions = Object.entries(records(stack)).map(([at, { lifecycle }]) => [
      at,
      lifecycle.postcondition[0].condition,
    ]);
    expect(conditions).toEqual([
      [former, accepting('helm_release.shop', 'helm_release.store')],
      [before.replace('__address', '__renamed_address'), accepting('helm_release.store')],
    ]);
  });

  test.each<[string, (cluster: Construct) => unknown, object]>([
    [
      'another addon has its former name',
      (cluster) => new Addon(cluster, 'shop', { ...CHART, releaseName: 'other' }),
      {},
    ],
    [
      'another addon has that release name too',
      (cluster) => new Addon(cluster, 'twin', { ...CHART, namespace: 'other', releaseName: 'shop' }),
      {},
    ],
    ['its former name is in `leaveInCluster`', () => undefined, { leaveInCluster: { addons: ['shop'] } }],
  ])('is not moved if %s', (_, build, props) => {
    const stack = terraform((cluster) => [renamed(cluster), build(cluster)], props);
    expect(Object.values(moves(stack))).not.toContain('helm_release.store');
    const own = Object.values(records(stack)).filter(({ input }) => input.address === 'helm_release.store');
    expect(own.map(({ lifecycle }) => lifecycle.postcondition[0].condition)).toEqual([accepting('helm_release.store')]);
  });
});
