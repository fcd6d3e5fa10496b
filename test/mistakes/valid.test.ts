// Working configurations that resemble a mistake.
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { ApiObject } from 'cdk8s';
import { App, conditional, TerraformStack, TerraformVariable, Testing, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { Longhorn, MetalLb, Traefik, YandexCluster, type TraefikProps } from '../../lib';
import type { CheckName } from '../../lib/core/validation/checks';
import { TerraformTarget } from '../../lib/terraform';
import { errors, synth, tempDir, terraform, type Loose } from '../support';
import { addObject, untyped } from './mistake';
import { ENV, SHOP } from './yandex';

const CLASS = 'example.com/metallb';
const SHARING = 'metallb.io/allow-shared-ip';

function metallb(cluster: Construct, loadBalancerClass?: string): MetalLb {
  return new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'], values: { loadBalancerClass } });
}

function addService(cluster: Construct, name: string, annotations: Record<string, string>, spec?: object): void {
  const metadata = { name, namespace: 'default', annotations };
  new ApiObject(cluster, name, {
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { type: 'LoadBalancer', ports: [{ port: 53 }], ...spec },
  });
}

function traefik(cluster: Construct, values: object, props?: TraefikProps): Traefik {
  return new Traefik(cluster, 'traefik', { ...props, values: untyped(values) });
}

function addRoute(to: Traefik, tls: true | { certResolver: string } = true): void {
  to.expose('web', { service: { name: 'web', namespace: 'shop', port: 80 }, host: 'shop.example.com', tls });
}

function addCrossingRoute(cluster: Construct): void {
  addObject(cluster, {
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'IngressRoute',
    metadata: { name: 'web', namespace: 'shop' },
    spec: { routes: [{ match: 'Path(`/`)', middlewares: [{ name: 'headers', namespace: 'traefik' }] }] },
  });
}

test.each<[string, (cluster: Construct) => unknown]>([
  [
    "Longhorn's nameOverride, which its values.yaml does not list",
    (cluster) => new Longhorn(cluster, 'longhorn', { values: { nameOverride: 'storage' } }),
  ],
  [
    'a loadBalancerClass beside `spec` before chart 40',
    (cluster) => {
      const address = metallb(cluster, CLASS).reserve('192.0.2.3');
      traefik(cluster, { service: { loadBalancerClass: CLASS } }, { version: '34.5.0', address });
    },
  ],
  [
    "another balancer's address before chart 40",
    (cluster) => {
      metallb(cluster);
      const service = { loadBalancerClass: 'example.com/other', spec: { loadBalancerIP: '198.51.100.1' } };
      traefik(cluster, { service }, { version: '34.5.0' });
    },
  ],
  [
    'an address shared through annotationsTCP',
    (cluster) => {
      const address = metallb(cluster).reserve('192.0.2.3');
      traefik(cluster, { service: { annotationsTCP: { [SHARING]: 'edge' } } }, { address });
      addService(cluster, 'dns', { ...address.annotations, [SHARING]: 'edge' });
    },
  ],
  [
    'references across namespaces that a flag allows',
    (cluster) => {
      traefik(cluster, { additionalArguments: ['--providers.kubernetescrd.allowCrossNamespace=true'] });
      addCrossingRoute(cluster);
    },
  ],
  [
    'an entry point that a variable defines',
    (cluster) => {
      const env = [{ name: 'TRAEFIK_ENTRYPOINTS_WEBSECURE_ADDRESS', value: ':8443' }];
      addRoute(traefik(cluster, { ports: { websecure: null }, env }));
    },
  ],
])('%s is no mistake', (_, build) => expect(synth(build).warnings).toEqual([]));

test.each(['helmPreUpgradeCheckerJob', 'fullnameOverride'])(
  "Longhorn's key %s is a warning, not a misspelling",
  (key) => {
    const { warnings } = synth((cluster) => new Longhorn(cluster, 'longhorn', { values: { [key]: {} } }));
    expect(warnings).toEqual([expect.stringContaining(key)]);
  },
);

test.each<[string, CheckName, (cluster: Construct) => unknown]>([
  [
    'a resolver from a mounted file',
    'route-namespace',
    (cluster) => {
      const volumes = [{ name: 'static', mountPath: '/etc/traefik', type: 'configMap' }];
      addRoute(traefik(cluster, { volumes }), { certResolver: 'acme' });
    },
  ],
  [
    'a namespace that is not watched yet',
    'route-namespace',
    (cluster) => addRoute(traefik(cluster, { providers: { kubernetesIngress: { namespaces: ['traefik'] } } })),
  ],
  [
    'a reference across namespaces',
    'route-namespace',
    (cluster) => {
      traefik(cluster, { additionalArguments: ['--providers.kubernetescrd.allowCrossNamespace=false'] });
      addCrossingRoute(cluster);
    },
  ],
  [
    'a CNI with a range of its own',
    'pool-use',
    (cluster) => {
      const values = { ipam: { operator: { clusterPoolIPv4PodCIDRList: ['100.64.0.0/16'] } } };
      new YandexCluster(cluster, 'shop', { ...SHOP, cni: { values } });
    },
  ],
  [
    "a range beyond kubeadm's limits",
    'version-support',
    (cluster) => new YandexCluster(cluster, 'shop', { ...SHOP, serviceCidr: '10.0.0.0/11' }),
  ],
  [
    "another provider's clusterctl variable",
    'similar-names',
    (cluster) => YandexCluster.fromClusterctlEnv(cluster, 'shop', { ...ENV, SERVICE_CIDR: '10.96.0.0/12' }),
  ],
])('%s is taken once %s is skipped', (_, check, build) => {
  expect(errors(build)).toEqual([expect.stringContaining(`'${check}'`)]);
  expect(errors(build, { skipChecks: [check] })).toEqual([]);
});

describe('under Terraform', () => {
  /** The model gets one variable, whose token is a new one at each use. */
  function withVariable(build: (cluster: Construct, variable: TerraformVariable) => unknown): Loose {
    return terraform((cluster, stack) => build(cluster, new TerraformVariable(stack, 'given', {})));
  }

  test.each<[string, (cluster: Construct, variable: TerraformVariable) => unknown]>([
    [
      'a loadBalancerClass',
      (cluster, variable) => {
        const { annotations } = metallb(cluster, variable.stringValue).reserve('192.0.2.3');
        addService(cluster, 'dns', annotations, { loadBalancerClass: variable.stringValue });
      },
    ],
    [
      'the key of a shared address',
      (cluster, variable) => {
        const { annotations } = metallb(cluster).reserve('192.0.2.3');
        for (const name of ['tcp', 'udp'])
          addService(cluster, name, { ...annotations, [SHARING]: variable.stringValue });
      },
    ],
    [
      "the annotations of Longhorn's Ingress",
      (cluster, { value }) =>
        new Longhorn(cluster, 'longhorn', { values: { ingress: { enabled: true, annotations: untyped(value) } } }),
    ],
  ])('%s may be a variable', (_, build) => {
    expect(JSON.stringify(withVariable(build).resource)).toContain('var.given');
  });

  test.each([
    ['globalArguments', '(34|35|36|37|38)'],
    ['podSecurityPolicy', '(34|35|36|37|38|39)'],
  ])("Terraform decides whether a variable's chart takes %s", (key, majors) => {
    const { variable } = withVariable((cluster, { stringValue }) =>
      traefik(cluster, { [key]: {} }, { version: stringValue }),
    );
    expect(variable.given.validation).toContainEqual({
      condition: expect.stringContaining(majors),
      error_message: expect.stringContaining(key),
    });
  });

  test('a conditional is compared with null as a whole', () => {
    const { variable } = withVariable((cluster, { booleanValue }) =>
      traefik(cluster, {}, { version: Token.asString(conditional(booleanValue, '41.3.0', '40.0.0')) }),
    );
    expect(variable.given.validation).toContainEqual(
      expect.objectContaining({ condition: expect.stringContaining('try((var.given ? "41.3.0" : "40.0.0") == null') }),
    );
  });

  test.each<[string | undefined, CheckName[]]>([
    [undefined, []],
    ['edge', ['destination']],
  ])('providers may name one cluster in two ways, with the alias %s and skipping %j', (alias, skipChecks) => {
    const stack = new TerraformStack(new App({ outdir: tempDir() }), 'prod');
    new KubernetesProvider(stack, 'kubernetes', { configPaths: ['/kubeconfig'] });
    const helmProvider = new HelmProvider(stack, 'helm', { alias, kubernetes: { configPath: '/kubeconfig' } });
    traefik(new TerraformTarget(stack, 'cluster', { helmProvider, skipChecks }), {});
    expect(JSON.parse(Testing.synth(stack))).toHaveProperty('resource.helm_release.traefik');
  });
});
