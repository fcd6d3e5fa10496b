// A small GitOps repository as a team writes one by hand.
const CLUSTER = 'https://kubernetes.default.svc';

export const configMap = (name: string, data: object = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});

export function application(name: string, spec: object) {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, namespace: 'argocd', finalizers: ['resources-finalizer.argocd.argoproj.io'] },
    spec: {
      project: 'default',
      destination: { server: CLUSTER, namespace: 'default' },
      syncPolicy: { automated: { prune: true } },
      ...spec,
    },
  };
}

export function applicationSet(name: string, generators: object[], appName: string, spec: object, more: object = {}) {
  const template = { metadata: { name: appName }, spec: application('', spec).spec };
  const metadata = { name, namespace: 'argocd' };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata,
    spec: { generators, template, ...more },
  };
}

/** Its root Application syncs `apps/`. The chart "workload" makes one Deployment, which is named after the release. */
export function handWritten(git: string, charts: string): Record<string, object> {
  const chart = { repoURL: charts, chart: 'workload', targetRevision: '1.0.0' };
  const own = { repoURL: git, targetRevision: 'main' };
  const helm = {
    releaseName: 'front',
    valueFiles: ['$values/values/common.yaml', '$values/values/web.yaml'],
    parameters: [{ name: 'replicas', value: '3' }],
  };
  return {
    'root.yaml': application('old-root', { source: { ...own, path: 'apps' } }),
    'apps/web.yaml': application('web', {
      sources: [
        { ...chart, helm },
        { ...own, ref: 'values' },
        { ...own, path: 'web' },
      ],
      revisionHistoryLimit: 2,
    }),
    'apps/notes.yaml': application('notes', { source: { ...own, path: 'notes', kustomize: { images: ['a=b:1'] } } }),
    'apps/own-chart.yaml': application('own', {
      source: { ...own, path: 'chart', helm: { valueFiles: ['prod.yaml'] } },
    }),
    'values/common.yaml': { image: 'example.com/common:1', replicas: 1 },
    'values/web.yaml': { image: 'example.com/web:2' },
    'web/extra.yaml': configMap('extra'),
    'notes/kustomization.yaml': { resources: ['notes.yaml'], namePrefix: 'my-' },
    'notes/notes.yaml': configMap('notes'),
    'chart/Chart.yaml': { apiVersion: 'v2', name: 'own', version: '1.0.0' },
    'chart/values.yaml': { says: 'default' },
    'chart/prod.yaml': { says: 'prod' },
    'chart/templates/a.yaml': configMap('own', { says: '{{ .Values.says }}' }),
  };
}
