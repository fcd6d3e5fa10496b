// Downloads the pinned upstream CRDs, chart schemas and Terraform arguments: node scripts/upstream.mjs DIR
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, stringify } from 'yaml';

const files = (prefix, names) => names.map((name) => `${prefix}${name}.yaml`);

const APPROVAL = 'api-approved.kubernetes.io';
const METALLB = { repo: 'metallb/metallb', ref: 'v0.16.1' };
const TRAEFIK = { repo: 'traefik/traefik-helm-chart', ref: 'v41.3.0' };

const YANDEX = {
  repo: 'yandex-cloud/terraform-provider-yandex',
  ref: 'v0.222.0',
  resource: [
    ...['vpc_network', 'vpc_subnet', 'vpc_gateway', 'vpc_route_table'],
    ...['vpc_security_group', 'vpc_default_security_group', 'vpc_security_group_rule'],
    ...['iam_service_account', 'resourcemanager_folder_iam_member'],
    ...['compute_image', 'compute_instance', 'kubernetes_cluster', 'kubernetes_node_group'],
  ],
  data: ['vpc_network', 'vpc_subnet', 'compute_image', 'kubernetes_cluster'],
};

/**
 * By file under `crds/`. `only` keeps one API version of each CRD. `wholeGroup` says that the paths hold every kind of
 * their API group. `parts` are the repositories of a project that has several.
 */
export const CRDS = {
  'addons-operator': {
    repo: 'PRO-Robotech/addons-operator',
    ref: 'v0.0.6',
    paths: files('config/crd/bases/addons.in-cloud.io_', [
      'addons',
      'addonvalues',
      'addonphases',
      'addonclaims',
      'addontemplates',
    ]),
    wholeGroup: true,
  },
  'argo-cd': {
    repo: 'argoproj/argo-helm',
    ref: 'argo-cd-10.1.1',
    paths: files('charts/argo-cd/templates/crds/crd-', ['application', 'appproject']),
    helmTemplate: true,
  },
  'cluster-api': {
    repo: 'kubernetes-sigs/cluster-api',
    ref: 'v1.10.10',
    paths: [
      ...files('config/crd/bases/cluster.x-k8s.io_', ['clusters', 'machinedeployments', 'machinehealthchecks']),
      'config/crd/bases/addons.cluster.x-k8s.io_clusterresourcesets.yaml',
      'bootstrap/kubeadm/config/crd/bases/bootstrap.cluster.x-k8s.io_kubeadmconfigtemplates.yaml',
      'controlplane/kubeadm/config/crd/bases/controlplane.cluster.x-k8s.io_kubeadmcontrolplanes.yaml',
    ],
    only: 'v1beta1',
  },
  'cluster-api-addon-helm': {
    repo: 'kubernetes-sigs/cluster-api-addon-provider-helm',
    ref: 'v0.6.4',
    paths: ['config/crd/bases/addons.cluster.x-k8s.io_helmchartproxies.yaml'],
  },
  'cluster-api-yandex': {
    repo: 'yandex-cloud/cluster-api-provider-yandex',
    ref: 'baa245bea230fe0ce8007ae0d84e4a865f024ab0',
    paths: files('config/crd/bases/infrastructure.cluster.x-k8s.io_', ['yandexclusters', 'yandexmachinetemplates']),
  },
  'external-secrets': {
    repo: 'external-secrets/external-secrets',
    ref: 'v2.9.0',
    paths: ['config/crds/bases/external-secrets.io_externalsecrets.yaml'],
    only: 'v1',
  },
  flux: {
    repo: 'fluxcd/flux2',
    ref: 'v2.8.8',
    parts: [
      {
        repo: 'fluxcd/helm-controller',
        ref: 'v1.5.5',
        paths: ['config/crd/bases/helm.toolkit.fluxcd.io_helmreleases.yaml'],
      },
      {
        repo: 'fluxcd/source-controller',
        ref: 'v1.8.5',
        paths: files('config/crd/bases/source.toolkit.fluxcd.io_', [
          'helmrepositories',
          'ocirepositories',
          'gitrepositories',
        ]),
      },
      {
        repo: 'fluxcd/kustomize-controller',
        ref: 'v1.8.5',
        paths: ['config/crd/bases/kustomize.toolkit.fluxcd.io_kustomizations.yaml'],
      },
    ],
  },
  metallb: {
    ...METALLB,
    paths: files('config/crd/bases/metallb.io_', [
      'ipaddresspools',
      'l2advertisements',
      'bgpadvertisements',
      'bgppeers',
    ]),
  },
  traefik: {
    ...TRAEFIK,
    paths: files('traefik/crds/traefik.io_', [
      'ingressroutes',
      'ingressroutetcps',
      'ingressrouteudps',
      'middlewares',
      'middlewaretcps',
      'serverstransports',
      'serverstransporttcps',
      'tlsoptions',
      'tlsstores',
      'traefikservices',
    ]),
    wholeGroup: true,
  },
};

/** Only tests read these. keelson has no bindings for them. */
const TEST_CRDS = {
  'gateway-api': {
    repo: 'kubernetes-sigs/gateway-api',
    ref: 'v1.6.1',
    paths: files(
      'config/crd/standard/gateway.networking.k8s.io_',
      'gatewayclasses gateways httproutes grpcroutes tlsroutes referencegrants backendtlspolicies'.split(' '),
    ),
  },
  'cert-manager': {
    repo: 'cert-manager/cert-manager',
    ref: 'v1.21.1',
    paths: files('deploy/crds/cert-manager.io_', ['certificates', 'issuers', 'clusterissuers']),
  },
  'external-secrets-stores': {
    ...CRDS['external-secrets'],
    paths: files('config/crds/bases/external-secrets.io_', ['secretstores', 'clustersecretstores']),
  },
  longhorn: {
    repo: 'longhorn/longhorn',
    ref: 'v1.12.1',
    paths: ['chart/templates/crds.yaml'],
    helmTemplate: true,
  },
};

export const CHART_SCHEMAS = {
  metallb: { ...METALLB, path: 'charts/metallb/values.schema.json', file: 'charts/metallb-0.16.1.schema.json' },
  traefik: { ...TRAEFIK, path: 'traefik/values.schema.json', file: 'charts/traefik-41.3.0.schema.json' },
};

/** Writes `crds/NAME.yaml` and `charts/NAME-VERSION.schema.json` under `dir`, without upstream's prose. */
export async function downloadUpstream(dir) {
  for (const [name, source] of Object.entries({ ...CRDS, ...TEST_CRDS })) {
    const downloads = (source.parts ?? [source]).flatMap((part) => part.paths.map((path) => download(part, path)));
    const texts = await Promise.all(downloads);
    const crds = texts.flatMap((text) => text.split(/^---\n/m)).filter((text) => /^kind: /m.test(text));
    const documents = crds.map((text) => stringify(reduceCrd(text, source), { version: '1.1' }));
    await write(join(dir, 'crds', `${name}.yaml`), documents.join('---\n'));
  }
  for (const source of Object.values(CHART_SCHEMAS)) {
    const schema = withoutProse(JSON.parse(await download(source, source.path)));
    await write(join(dir, source.file), JSON.stringify(schema));
  }
  const terraform = { resource: {}, data: {} };
  for (const [mode, folder] of Object.entries({ resource: 'resources', data: 'data-sources' })) {
    for (const type of YANDEX[mode])
      terraform[mode][`yandex_${type}`] = argumentsIn(await download(YANDEX, `docs/${folder}/${type}.md`));
  }
  await write(join(dir, 'terraform-yandex.json'), JSON.stringify(terraform));
}

/** Reads the nested list of arguments on a page of a Terraform provider's documentation. */
export function argumentsIn(page) {
  const levels = [{}];
  for (const [, indent, name, marks] of page.matchAll(/^( *)- `(\w+)` ((?:\([^)]*\) ?)*(?:\[Block\])?)/gm)) {
    const depth = indent.length / 2;
    const entry = { required: marks.includes('Required'), readOnly: marks.includes('Read-Only') };
    if (marks === '' || !levels[depth]) continue;
    levels[depth][name] = entry;
    if (marks.includes('[Block]')) entry.block = levels[depth + 1] = {};
  }
  return levels[0];
}

async function download({ repo, ref }, path) {
  const url = `https://raw.githubusercontent.com/${repo}/${ref}/${path}`;
  const response = await fetch(url).catch((cause) => {
    throw new Error(`Cannot download ${url}. Check the network, or use a local copy of the upstream files.`, { cause });
  });
  if (!response.ok) throw new Error(`Cannot download ${url}: HTTP ${response.status}.`);
  return response.text();
}

function reduceCrd(text, { helmTemplate, only }) {
  // Template actions end their lines and touch only metadata, which is dropped below.
  const { apiVersion, kind, metadata, spec } = parse(helmTemplate ? text.replace(/(^\s*| )\{\{.*\}\}$/gm, '') : text);
  const versions = spec.versions.filter(({ name }) => only === undefined || name === only);
  // The API server asks for this annotation on a CRD of a k8s.io group.
  const annotations = spec.group.endsWith('.k8s.io') ? { [APPROVAL]: metadata.annotations[APPROVAL] } : undefined;
  return withoutProse({
    apiVersion,
    kind,
    metadata: { name: metadata.name, annotations },
    spec: { ...spec, versions },
  });
}

// A field that is itself named "description" or "title" holds a schema, not a string, and so stays.
function withoutProse(node) {
  if (Array.isArray(node)) return node.map(withoutProse);
  if (node === null || typeof node !== 'object') return node;
  return Object.fromEntries(
    Object.entries(node)
      .filter(([key, value]) => !(['description', 'title'].includes(key) && typeof value === 'string'))
      .map(([key, value]) => [key, withoutProse(value)]),
  );
}

async function write(file, text) {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv.length === 3) {
    await downloadUpstream(process.argv[2]);
  } else {
    console.error('Usage: node scripts/upstream.mjs DIR');
    process.exitCode = 2;
  }
}
