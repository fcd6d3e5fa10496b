import type { Construct } from 'constructs';
import { Addon, Condition, dependsOn, Longhorn, ManagedSecret, SecretRef, skipChecks, Traefik } from '../../lib';
import { addReferences, onSynthesis, type Reference } from '../../lib/extend';
import { ArgoCd } from '../../lib/gitops';
import { CHART, errors, outputOf, synth, terraform, underOperator, type Loose } from '../support';
import * as m from '../support/manifests';
import { failuresOf } from '../support/sweep';

const RBAC = 'rbac.authorization.k8s.io';
const secret = m.manifest('v1', 'Secret', 'shop/login');
const configMap = m.manifest('v1', 'ConfigMap', 'shop/login');
const account = m.manifest('v1', 'ServiceAccount', 'shop/login');
const middleware = m.manifest('traefik.io/v1alpha1', 'Middleware', 'shop/login', { spec: { compress: {} } });
const web = (pod: object) => m.deployment('shop/web', pod);
const env = (valueFrom: object) => web({ container: { env: [{ name: 'A', valueFrom }] } });
const binding = (kind: string, name: string, subjects: object[] = []) =>
  m.manifest(`${RBAC}/v1`, 'RoleBinding', 'shop/web', { roleRef: { apiGroup: RBAC, kind, name }, subjects });
const route = (spec: object) => m.manifest('gateway.networking.k8s.io/v1', 'HTTPRoute', 'shop/web', { spec });
const grant = (namespace: string) =>
  m.manifest('gateway.networking.k8s.io/v1beta1', 'ReferenceGrant', 'api/routes', {
    spec: {
      from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace }],
      to: [{ group: '', kind: 'Service' }],
    },
  });
const managed = (scope: Construct, name = 'login') =>
  new ManagedSecret(scope, name, { namespace: 'shop', data: { password: SecretRef.named('password') } });
const waveOf = (output: ReturnType<typeof synth>, { kind, metadata }: Loose) => output.wave(kind, metadata.name);

/** An object, what it names, and by how many waves it follows that. */
const PAIRS: [Loose, Loose, number][] = [
  [web(m.mounting(m.ofSecret('login'))), secret, 0],
  [web(m.mounting({ projected: { sources: [{ configMap: { name: 'login' } }] } })), configMap, 0],
  [env({ secretKeyRef: { name: 'login', key: 'a', optional: true } }), secret, 0],
  [web({ container: { envFrom: [{ configMapRef: { name: 'login' } }] } }), configMap, 0],
  [web({ serviceAccountName: 'login' }), account, 0],
  [web({ imagePullSecrets: [{ name: 'login' }] }), secret, 0],
  [web({ priorityClassName: 'high' }), m.manifest('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 1 }), 0],
  [m.cronJob('shop/web', m.mounting(m.ofSecret('login'))), secret, 0],
  [web(m.mounting(m.ofSecret('login'))), m.certificate('shop/login', 'theirs'), 0],
  [web(m.mounting(m.ofSecret('login'))), m.externalSecret('shop/login', 'theirs'), 0],
  [web(m.mounting(m.ofSecret('login'))), m.externalSecret('shop/other', 'theirs', { name: 'login' }), 0],
  [web(m.mounting(m.ofClaim('data'))), m.claim('shop/data'), 0],
  [web({}), m.manifest('v1', 'ServiceAccount', 'shop/default'), 0],
  [m.manifest('example.com/v1', 'Database', 'shop/db', { spec: { superuserSecret: { name: 'login' } } }), secret, 0],
  [m.externalSecret('shop/login', 'theirs', { creationPolicy: 'Merge' }), secret, 0],
  [
    web(m.mounting(m.ofSecret('login'))),
    m.manifest('external-secrets.io/v1', 'ClusterExternalSecret', 'login', { spec: { externalSecretSpec: {} } }),
    0,
  ],
  [
    m.manifest('apps/v1', 'StatefulSet', 'shop/db', {
      spec: { ...web({}).spec, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: m.claim('data').spec }] },
    }),
    m.claim('shop/data-db-0'),
    0,
  ],
  [m.claim('shop/data', 'fast'), m.storageClass('fast'), 0],
  [
    m.claim('shop/data'),
    m.annotate(m.storageClass('fast'), { 'storageclass.kubernetes.io/is-default-class': 'true' }),
    0,
  ],
  [binding('Role', 'reader'), m.manifest(`${RBAC}/v1`, 'Role', 'shop/reader'), 0],
  [binding('ClusterRole', 'reader'), m.manifest(`${RBAC}/v1`, 'ClusterRole', 'reader'), 0],
  [m.ingress('shop/web'), m.service('shop/web'), 0],
  [m.ingress('shop/web', { ingressClassName: 'public' }), m.ingressClass('public'), 0],
  [
    m.annotate(m.ingress('shop/web'), {
      'traefik.ingress.kubernetes.io/router.middlewares': 'other@file, shop-login@kubernetescrd',
    }),
    middleware,
    0,
  ],
  [m.service('shop/web', { type: 'LoadBalancer' }), m.pool('metallb-system/lan'), 0],
  [m.externalSecret('shop/login', 'vault'), m.store('shop/vault'), 1],
  [m.store('shop/vault', 'login'), secret, 1],
  [m.certificate('shop/web', 'ca', 'ClusterIssuer'), m.issuer('ca'), 1],
  [m.issuer('ca', { ca: { secretName: 'root' } }), m.certificate('cert-manager/root', 'theirs'), 1],
  [route({ rules: [{ backendRefs: [{ name: 'api', namespace: 'api', port: 80 }] }] }), m.service('api/api'), 1],
  [route({ rules: [{ backendRefs: [{ name: 'api', namespace: 'api', port: 80 }] }] }), grant('shop'), 1],
  [
    m.manifest('autoscaling/v2', 'HorizontalPodAutoscaler', 'shop/web', {
      spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
    }),
    web({}),
    1,
  ],
];

test('an object follows what it names, and by a wave only if it would fail beside it', () => {
  const titleOf = ([from, to]: Loose[]) => `${from.kind} and ${to.kind}`;
  const failures = failuresOf(PAIRS, titleOf, ([from, to, gap]) => {
    const output = synth((cluster) => [m.add(cluster, from), m.add(cluster, m.inWave(5, to))]);
    expect([waveOf(output, from), output.warnings]).toEqual([5 + gap, []]);
  });
  expect(failures).toEqual([]);
});

test('what only looks like the named object orders nothing, and is no finding', () => {
  const user = web(m.mounting(m.ofSecret('login')));
  const pairs = [
    [user, m.manifest('v1', 'Secret', 'other/login')],
    [user, configMap],
    [route({ rules: [{ backendRefs: [{ name: 'api', namespace: 'api', port: 80 }] }] }), grant('shops')],
    [user, m.externalSecret('shop/login', 'theirs', { creationPolicy: 'Merge' })],
    [
      m.claim('shop/data', ''),
      m.annotate(m.storageClass('a'), { 'storageclass.kubernetes.io/is-default-class': 'true' }),
    ],
    [m.manifest('example.com/v1', 'Database', 'shop/db', { spec: { owner: 'login', secret: 'logins' } }), secret],
    [m.service('shop/web'), m.pool('metallb-system/lan')],
    [m.certificate('shop/web', 'ca', 'AWSPCAIssuer'), m.issuer('shop/ca')],
    [binding('ClusterRole', 'view', [{ kind: 'ServiceAccount', name: 'login', namespace: 'shop' }]), account],
    [binding('ClusterRole', 'admin'), m.manifest(`${RBAC}/v1`, 'Role', 'shop/admin')],
  ];
  const failures = failuresOf(pairs, JSON.stringify, ([from, to]) => {
    const output = synth((cluster) => [m.add(cluster, from), m.add(cluster, m.inWave(5, to))]);
    expect([waveOf(output, from), output.warnings]).toEqual([0, []]);
  });
  expect(failures).toEqual([]);
});

describe('a ManagedSecret', () => {
  const model = (cluster: Construct) => {
    m.add(cluster, web(m.mounting(m.ofSecret(managed(cluster).name))));
    m.add(cluster, m.store('vault'));
    new Addon(cluster, 'external-secrets', { ...CHART, apiGroups: ['external-secrets.io'] });
  };

  test('follows its store under Argo CD, and its user follows it', () => {
    const { wave } = synth(model, { secretStore: { name: 'vault' } });
    const waves = [wave('ClusterSecretStore', 'vault'), wave('ExternalSecret', 'login'), wave('Deployment', 'web')];
    expect(waves).toEqual([1, 2, 2]);
  });

  test('follows no store under Terraform, where it is the Secret itself', () => {
    const { resource } = terraform(model);
    expect(resource.kubernetes_secret_v1.shop_login.depends_on).toEqual([expect.stringContaining('namespace')]);
    expect(resource.helm_release.deployment_shop_web.depends_on).toContain('kubernetes_secret_v1.shop_login');
  });
});

test('under Terraform, a workload that is only named is not waited for', () => {
  const [scaler, target] = PAIRS.at(-1)!;
  const { helm_release: releases } = terraform((cluster) => [m.add(cluster, scaler), m.add(cluster, target)]).resource;
  expect(releases.horizontalpodautoscaler_shop_web.depends_on).toContain('helm_release.deployment_shop_web');
  expect(releases.deployment_shop_web.wait).toBe(false);
});

test('an addon follows its project, which waits for no addon', () => {
  const model = (cluster: Construct) => {
    new ArgoCd(cluster, 'argocd');
    new Addon(cluster, 'web', { ...CHART, project: 'shop' });
    m.add(cluster, m.project('shop'));
  };
  const { wave } = synth(model);
  expect([wave('Application', 'argocd'), wave('AppProject', 'shop'), wave('Application', 'web')]).toEqual([0, 0, 1]);
  expect(outputOf(underOperator(model)).wave('Addon', 'web')).toBe(1);
});

test('an APIService follows the workload behind its Service', () => {
  const spec = { group: 'a.example.com', version: 'v1', groupPriorityMinimum: 1, versionPriority: 1 };
  const { wave } = synth((cluster) => {
    const service = { name: 'api', namespace: 'shop' };
    m.add(
      cluster,
      m.manifest('apiregistration.k8s.io/v1', 'APIService', 'v1.a.example.com', { spec: { ...spec, service } }),
    );
    m.add(cluster, m.service('shop/api', { selector: { app: 'web' } }));
    m.add(cluster, m.inWave(3, web({})));
    m.add(cluster, m.inWave(7, m.deployment('shop/other')));
  });
  expect(wave('APIService', 'v1.a.example.com')).toBe(3);
});

test('claims and Ingresses follow the built-in services that create their classes', () => {
  const { wave } = synth((cluster) => {
    const base = new Addon(cluster, 'base', CHART);
    new Longhorn(cluster, 'longhorn', { dependsOn: [base] });
    new Traefik(cluster, 'traefik', { dependsOn: [base] });
    const objects = [m.claim('shop/plain'), m.claim('shop/own', 'own'), m.claim('shop/theirs', 'nfs')];
    objects.push(m.storageClass('own', 'Immediate', 'driver.longhorn.io'));
    objects.push(m.ingress('shop/plain'), m.ingress('shop/theirs', { ingressClassName: 'nginx' }));
    for (const object of objects) m.add(cluster, object);
  });
  expect(['plain', 'own', 'theirs'].map((name) => wave('PersistentVolumeClaim', name))).toEqual([1, 1, 0]);
  expect(['plain', 'theirs'].map((name) => wave('Ingress', name))).toEqual([1, 0]);
});

test('a declared dependency wins over a reference', () => {
  const { wave } = synth((cluster) =>
    dependsOn(m.add(cluster, m.service('shop/web')), m.add(cluster, m.ingress('shop/web'))),
  );
  expect([wave('Ingress', 'web'), wave('Service', 'web')]).toEqual([0, 1]);
});

test('an addon is not before what its values name, and under the operator it does not wait for that', () => {
  const model = (cluster: Construct) => {
    dependsOn(m.add(cluster, secret), new Addon(cluster, 'base', CHART));
    new Addon(cluster, 'db', { ...CHART, namespace: 'shop', values: { auth: { existingSecret: 'login' } } });
    new Addon(cluster, 'other', { ...CHART, namespace: 'shop', values: { path: 'login' } });
  };
  expect(['db', 'other'].map((name) => synth(model).wave('Application', name))).toEqual([1, 0]);
  expect(terraform(model).resource.helm_release.db.depends_on).toContain('kubernetes_secret_v1.shop_login');
  expect(outputOf(underOperator(model)).find('Addon', 'db').spec.initDependencies).toBeUndefined();
});

test('under the operator, an addon follows the objects that it waits for', () => {
  const waitFor = [Condition.objectExists({ apiVersion: 'v1', kind: 'ConfigMap', name: 'login', namespace: 'shop' })];
  const target = underOperator((cluster) => [
    new Addon(cluster, 'db', { ...CHART, waitFor }),
    m.add(cluster, configMap),
  ]);
  expect(outputOf(target).wave('Addon', 'db')).toBe(1);
});

test('a store follows the server behind its URL, even if that has an optional secret from the store', () => {
  const vault = m.store('shop/vault');
  vault.spec.provider.vault.server = 'https://vault.shop.svc:8200';
  const { wave } = synth((cluster) => {
    m.add(cluster, m.deployment('shop/vault', m.mounting({ secret: { secretName: 'mail', optional: true } })));
    for (const object of [m.service('shop/vault', { selector: { app: 'vault' } }), vault]) m.add(cluster, object);
    m.add(cluster, m.externalSecret('shop/mail', 'vault'));
  });
  expect([wave('Deployment', 'vault'), wave('SecretStore', 'vault'), wave('ExternalSecret', 'mail')]).toEqual([
    0, 0, 1,
  ]);
});

test('a wave that is set by hand gives way to a need, and no addon moves before it', () => {
  const { wave } = synth((cluster) => {
    dependsOn(m.add(cluster, secret), new Addon(cluster, 'base', CHART));
    m.add(cluster, m.inWave(0, web(m.mounting(m.ofSecret('login')))));
    m.add(cluster, m.inWave(0, m.cronJob('shop/report', m.mounting(m.ofSecret('login')))));
  });
  expect([wave('Application', 'base'), wave('Deployment', 'web'), wave('CronJob', 'report')]).toEqual([0, 1, 0]);
});

test('a wave that is set by hand stays before the next such wave, and what the object names moves before it', () => {
  const { wave } = synth((cluster) => {
    m.add(cluster, m.inWave(0, web(m.mounting(m.ofSecret('login')))));
    m.add(cluster, m.externalSecret('shop/login', 'vault'));
    m.add(cluster, m.store('shop/vault'));
    m.add(cluster, m.inWave(1, configMap));
  });
  const waves = [wave('Namespace', 'shop'), wave('SecretStore', 'vault'), wave('ExternalSecret', 'login')];
  expect([...waves, wave('Deployment', 'web')]).toEqual([-2, -1, 0, 0]);
});

describe('a near miss', () => {
  const warningsFor = (written: string, defined: string) =>
    synth((cluster) => {
      m.add(cluster, web(m.mounting(m.ofSecret(written))));
      m.add(cluster, m.manifest('v1', 'Secret', `shop/${defined}`));
    }).warnings;

  test('is a warning that names the field', () => {
    expect(warningsFor('databse', 'database')).toEqual([
      expect.stringContaining(
        'Deployment shop/web: `spec.template.spec.volumes[0].secret.secretName` names the Secret "databse", which is not defined here.\n  Did you mean "database"?',
      ),
    ]);
  });

  test('is one slip away, and names that differ on purpose are none', () => {
    const slips = [
      'web-tsl web-tls',
      'db-credential db-credentials',
      'dbcreds db-creds',
      'postgras postgres',
      'wbe web',
    ];
    const others = [
      'db-1 db-2',
      'db-12 db-21',
      'app-1-10 app-11-0',
      'mysql mssql',
      'db db1',
      'redis-a redis-b',
      'api app',
      'web-tls web-mtls',
      'web-tls api-tls',
    ];
    const flagged = [...slips, ...others].filter(
      (pair) => warningsFor(...(pair.split(' ') as [string, string])).length > 0,
    );
    expect(flagged).toEqual(slips);
  });

  test('is none where the object uses both names', () => {
    const both = web(m.mounting(m.ofSecret('login'), m.ofSecret('logins')));
    expect(synth((cluster) => [m.add(cluster, both), m.add(cluster, secret)]).warnings).toEqual([]);
  });

  test('may be in the kind', () => {
    const { warnings } = synth((cluster) => [
      m.add(cluster, m.certificate('shop/web', 'ca')),
      m.add(cluster, m.issuer('ca')),
    ]);
    expect(warnings).toEqual([expect.stringContaining('Then set `kind: ClusterIssuer`.')]);
  });

  test('may be the name of what makes the Secret', () => {
    const maker = m.externalSecret('shop/login', 'theirs', { name: 'credentials' });
    const { warnings } = synth((cluster) => [
      m.add(cluster, web(m.mounting(m.ofSecret('login')))),
      m.add(cluster, maker),
    ]);
    expect(warnings).toEqual([
      expect.stringContaining('Did you mean "credentials", which the ExternalSecret "login" makes?'),
    ]);
  });

  test('may be in the key', () => {
    const withKey = (key: string) =>
      synth((cluster) => [m.add(cluster, env({ secretKeyRef: { name: managed(cluster).name, key } }))], {
        secretStore: { name: 'vault' },
      }).warnings;
    expect(withKey('pasword')).toEqual([expect.stringMatching(/has no such key\.\n {2}Did you mean "password"/)]);
    expect(withKey('password')).toEqual([]);
  });

  test("in the target's own settings is reported once", () => {
    const { warnings } = synth(
      (cluster) => [managed(cluster, 'a'), managed(cluster, 'b'), m.add(cluster, m.store('vault'))],
      {
        secretStore: { name: 'valut' },
      },
    );
    expect(warnings).toEqual([
      expect.stringContaining('prod/a: its ExternalSecret names the ClusterSecretStore "valut"'),
    ]);
  });

  test('can be switched off', () => {
    const { warnings } = synth((cluster) => {
      skipChecks(m.add(cluster, web(m.mounting(m.ofSecret('logins')))), 'reference');
      m.add(cluster, secret);
    });
    expect(warnings).toEqual([]);
  });
});

describe("a team's own rows", () => {
  const kind = 'Database.example.com';
  const database = m.manifest('example.com/v1', 'Database', 'shop/db', {
    spec: { users: [{ password: { name: 'login' } }], connection: 'db-url' },
  });

  test('order what a kind names and what it makes', () => {
    const { wave } = synth((cluster) => {
      addReferences(
        cluster.node.root,
        { kind, field: 'spec.users[].password.name', names: 'Secret', ifMissing: 'degraded' },
        { kind, field: 'spec.connection', makes: 'Secret' },
      );
      for (const object of [web(m.mounting(m.ofSecret('db-url'))), database, m.inWave(2, secret)])
        m.add(cluster, object);
    });
    expect([wave('Database', 'db'), wave('Deployment', 'web')]).toEqual([3, 3]);
  });

  test('may outline what a chart creates', () => {
    const { wave } = synth((cluster) => {
      const addon = new Addon(cluster, 'db', { ...CHART, dependsOn: [new Addon(cluster, 'base', CHART)] });
      onSynthesis(addon, ({ addChartObjects }) => addChartObjects(addon, [secret]));
      m.add(cluster, web(m.mounting(m.ofSecret('login'))));
    });
    expect(wave('Deployment', 'web')).toBe(1);
  });

  test.each<[object, string]>([
    [{ kind: 'database', field: 'spec.a', names: 'Secret' }, '`references[0].kind`'],
    [{ kind, field: 'spec.users[0].a', names: 'Secret' }, 'a path such as spec.users[].secretRef.name'],
    [{ kind, field: 'spec.a' }, 'Give exactly one of `names`, `makes`'],
    [{ kind, field: 'spec.a', name: 'Secret' }, 'Did you mean "names"?'],
  ])('are checked: %j', (row, message) => {
    expect(errors((cluster) => addReferences(cluster, row as Reference))).toEqual([expect.stringContaining(message)]);
  });
});
