// A seeded fleet of operator manifests, written the way people write them by hand.
const API = 'addons.in-cloud.io/v1alpha1';
const FEATURES = ['infra', 'monitoring', 'tls', 'policies', 'ingress'];
const READY = `jsonPath: $.status.conditions[?(@.type=='Ready')].status\noperator: Equal\nvalue: "True"`;

function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
}

const indent = (text, width) => text.replace(/^(?=.)/gm, ' '.repeat(width));
const item = (text) => `- ${indent(text, 2).trimStart()}`;
const list = (key, items) => (items.length === 0 ? [] : `${key}:\n${indent(items.map(item).join('\n'), 2)}`);
const lines = (...parts) => parts.flat().join('\n');
const labels = (addon, values) => `addons.in-cloud.io/values: ${values}\naddons.in-cloud.io/addon: ${addon}`;
const source = (kind, name) => `source:\n  apiVersion: ${API}\n  kind: ${kind}\n  name: ${name}`;

function object(kind, name, spec, metadata = []) {
  return lines(
    `apiVersion: ${API}`,
    `kind: ${kind}`,
    'metadata:',
    `  name: ${name}`,
    metadata,
    'spec:',
    indent(spec, 2),
  );
}

function selector(name, priority, addon, values) {
  return `name: ${name}\npriority: ${priority}\nmatchLabels:\n${indent(labels(addon, values), 2)}`;
}

function addon(index, random) {
  const name = `addon-${index}`;
  const earlier = index === 0 ? [] : [...new Set([random(index), random(index)])].slice(0, random(3));
  const criterion = () => (random(3) ? READY : 'jsonPath: $.status.deployed\noperator: Equal\nvalue: true');
  const site = `name: site
sourceRef: { apiVersion: v1, kind: ConfigMap, name: site, namespace: platform }
extract:
  - jsonPath: .data.domain
    as: site.domain`;
  const spec = lines(
    `chart: chart-${index}
repoURL: https://charts.example.com/stable
version: "1.${random(20)}.${random(10)}"
targetCluster: in-cluster
targetNamespace: team-${index}
variables:
  cluster_name: ${index % 2 ? 'client' : 'infra'}
  replicas: "${1 + random(5)}"
  dependency: "${index % 4 ? 'True' : 'False'}"
backend:
  type: argocd
  namespace: argocd
  project: platform
  finalizer: true
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true, ApplyOutOfSyncOnly=true]`,
    list('valuesSources', index % 5 === 0 ? [site] : []),
    list(
      'initDependencies',
      earlier.map((other) => lines(`name: addon-${other}`, list('criteria', [criterion()]))),
    ),
    list('valuesSelectors', [
      selector('default', 0, name, 'default'),
      selector('custom', 90, name, 'custom'),
      selector('immutable', 99, name, 'immutable'),
    ]),
  );
  return object('Addon', name, spec);
}

function phase(name, addons, random) {
  const other = () => `addon-${random(addons)}`;
  const criteria = [
    () => lines(source('Addon', other()), READY),
    () => lines(source('Addon', other()), 'jsonPath: $.status.deployed\noperator: Equal\nvalue: true\nkeep: false'),
    () =>
      lines(
        source('AddonPhase', other()),
        `jsonPath: $.status.ruleStatuses[?(@.name=='infra')].matched\noperator: Equal\nvalue: true`,
      ),
    () =>
      lines(
        source('Addon', other()),
        `jsonPath: $.status.phaseValuesSelector[?(@.name=='infra-values')]\noperator: Exists`,
      ),
    () => lines(source('Addon', other()), 'jsonPath: $.spec.variables.dependency\noperator: Equal\nvalue: "True"'),
  ];
  const rules = FEATURES.slice(0, 2 + random(3)).map((feature, at) =>
    lines(
      `name: ${feature}`,
      list(
        'criteria',
        at === 0
          ? ['jsonPath: $.spec.variables.cluster_name\noperator: In\nvalue: [infra, client]']
          : Array.from({ length: 1 + random(2) }, () => criteria[random(criteria.length)]()),
      ),
      'selector:',
      indent(selector(at === 0 ? 'infra-values' : feature, 10 + 10 * at, name, feature), 2),
    ),
  );
  return object('AddonPhase', name, list('rules', rules));
}

function plainValues(feature, random) {
  return `# Reviewed with the chart's last upgrade.
${feature}:
  enabled: true
  interval: ${10 + random(50)}s
image:
  tag: "1.${random(30)}"
resources:
  requests: { cpu: ${50 + random(400)}m, memory: ${64 + random(512)}Mi }
tolerations:
  - key: node-role.kubernetes.io/control-plane
    operator: Exists
    effect: NoSchedule`;
}

function templateValues(feature, hasSite, random) {
  return lines(
    `clusterName: {{ .Variables.cluster_name }}
${feature}:
  fullname: {{ printf "%s-%s" .Variables.cluster_name "${feature}" }}
{{- if gt (int .Variables.replicas) ${1 + random(3)} }}
  podDisruptionBudget:
    minAvailable: 1
{{- end }}
replicas: {{ if eq .Variables.cluster_name "infra" }}{{ int .Variables.replicas }}{{ else }}1{{ end }}
resources:
  limits:
    memory: {{ printf "%dMi" ${256 + random(512)} }}`,
    hasSite ? `host: ${feature}.{{ .Values.site.domain }}` : [],
  );
}

// Two values share the selector "default", and nothing selects "legacy".
const VALUE_KINDS = ['default', 'immutable', 'infra', 'monitoring', 'default', 'tls', 'legacy'];

function value(index, addons, random) {
  const [owner, round] = [index % addons, Math.floor(index / addons)];
  const feature = VALUE_KINDS[round];
  const text = (owner + round) % 2 ? templateValues(feature, owner % 5 === 0, random) : plainValues(feature, random);
  const name = `addon-${owner}-${feature}${round === 4 ? '-extra' : ''}`;
  return object('AddonValue', name, `values: |\n${indent(text, 2)}`, [
    '  labels:',
    indent(labels(`addon-${owner}`, feature), 4),
  ]);
}

/** 30 addons, 50 phases and 200 values, times `scale`, and the ConfigMap that some of them read. */
function generate(scale = 1) {
  const random = seeded(20240607);
  const addons = 30 * scale;
  const times = (count, make) => Array.from({ length: count * scale }, (_, index) => make(index));
  const documents = [
    ...times(30, (index) => addon(index, random)),
    ...times(50, (index) => phase(index < addons ? `addon-${index}` : `elsewhere-${index}`, addons, random)),
    ...times(200, (index) => value(index, addons, random)),
    'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: site\n  namespace: platform\ndata:\n  domain: example.com',
  ];
  return documents.map((document) => `---\n${document}\n`).join('');
}

module.exports = { generate };
