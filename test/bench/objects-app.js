// Plain objects that name each other, in a process of its own:
//   node objects-app.js keelson|cdk8s CLUSTERS SERVICES OUTDIR [KIND...]
// With kinds, each service has only its objects of those kinds.
const { ApiObject, App, Chart } = require('cdk8s');

const RBAC = 'rbac.authorization.k8s.io';

const NAMESPACE = {
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'shop', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
};

const QUEUE_SPEC = {
  type: 'object',
  required: ['service'],
  properties: {
    service: { type: 'string', maxLength: 63 },
    minWorkers: { type: 'integer', minimum: 0, default: 1 },
    maxWorkers: { type: 'integer', default: 1 },
    delivery: { type: 'string', enum: ['AtLeastOnce', 'AtMostOnce'] },
  },
  'x-kubernetes-validations': [{ rule: 'self.minWorkers <= self.maxWorkers' }],
};

const CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'queues.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Queue', plural: 'queues' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { spec: QUEUE_SPEC } } },
      },
    ],
  },
};

function podSpec(name, cluster) {
  const container = {
    name: 'web',
    image: `registry.example.com/${name}:1.${cluster}.0`,
    ports: [{ name: 'http', containerPort: 8080 }],
    env: [{ name: 'LOG_LEVEL', value: 'info' }],
    envFrom: [{ configMapRef: { name } }],
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '256Mi' } },
    readinessProbe: { httpGet: { path: '/ready', port: 'http' } },
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
  return {
    serviceAccountName: name,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [container],
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: name } }],
  };
}

/** The ten objects of one service. */
function service(name, cluster) {
  const labels = { 'app.kubernetes.io/name': name };
  const object = (apiVersion, kind, body) => ({
    apiVersion,
    kind,
    metadata: { name, namespace: 'shop', labels },
    ...body,
  });
  const host = `${name}.c${cluster}.example.com`;
  const backend = { service: { name, port: { name: 'http' } } };
  return [
    object('v1', 'ServiceAccount'),
    object(`${RBAC}/v1`, 'Role', { rules: [{ apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'watch'] }] }),
    object(`${RBAC}/v1`, 'RoleBinding', {
      roleRef: { apiGroup: RBAC, kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: 'shop' }],
    }),
    object('v1', 'ConfigMap', { data: { PUBLIC_HOST: host, CLUSTER: `c${cluster}`, WORKERS: '4' } }),
    object('v1', 'PersistentVolumeClaim', {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    }),
    object('apps/v1', 'Deployment', {
      spec: {
        replicas: 1,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: podSpec(name, cluster) },
      },
    }),
    object('v1', 'Service', { spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 'http' }] } }),
    object('networking.k8s.io/v1', 'Ingress', {
      spec: {
        ingressClassName: 'traefik',
        tls: [{ hosts: [host], secretName: `${name}-tls` }],
        rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
      },
    }),
    object('cert-manager.io/v1', 'Certificate', {
      spec: { secretName: `${name}-tls`, dnsNames: [host], issuerRef: { kind: 'ClusterIssuer', name: 'letsencrypt' } },
    }),
    object('example.com/v1', 'Queue', { spec: { service: name, maxWorkers: 4, delivery: 'AtLeastOnce' } }),
  ];
}

const [tool, clusters, services, outdir, ...kinds] = process.argv.slice(2);
const gitops = tool === 'keelson' && require('keelson/gitops');
const app = gitops ? new gitops.GitOpsApp({ outdir }) : new App({ outdir });
for (let cluster = 0; cluster < Number(clusters); cluster++) {
  const id = `c${cluster}`;
  const scope = gitops ? new gitops.ArgoCdTarget(app, id) : new Chart(app, id);
  const add = (object) => {
    if (kinds.length === 0 || kinds.includes(object.kind))
      new ApiObject(scope, `${object.kind}-${object.metadata.name}`, object);
  };
  [NAMESPACE, CRD].forEach(add);
  for (let index = 0; index < Number(services); index++) service(`service-${index}`, cluster).forEach(add);
}
app.synth();
