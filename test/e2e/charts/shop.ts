// A kustomization with a base, and a folder of plain YAML.
const configMap = (name: string, content: object) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  ...content,
});

export const SHOP = {
  'base/kustomization.yaml': { resources: ['web.yaml'] },
  'base/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "web:1" }] }`,
  'overlay/kustomization.yaml': { resources: ['../base'], namePrefix: 'prod-' },
  'plain/_notice.yaml': configMap('notice', { data: { says: '{{ a }} ${b}' } }),
  'plain/values.yaml': { replicas: 1 },
  'plain/below/misspelt.yaml': configMap('misspelt', { datta: {} }),
};

export const PATCHED = {
  images: [{ name: 'web', newTag: '2' }],
  patches: [{ target: { kind: 'Deployment' }, patch: [{ op: 'add', path: '/spec/replicas', value: 3 }] }],
};

/** Beside `PATCHED`, whose image stays and whose patch it replaces. */
export const OVERRIDDEN = {
  argoCd: {
    spec: {
      source: {
        kustomize: {
          commonAnnotations: { team: 'shop' },
          patches: [{ target: { kind: 'Deployment' }, patch: '- { op: add, path: /spec/minReadySeconds, value: 7 }' }],
        },
      },
    },
  },
};
