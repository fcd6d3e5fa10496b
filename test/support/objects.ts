import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Loose } from '.';

const matchLabels = { app: 'web' };
const pod = { containers: [{ name: 'web', image: 'web' }] };
const template = { metadata: { labels: matchLabels }, spec: pod };
const workload = { selector: { matchLabels }, template };

const SMALLEST_SPECS: Loose = {
  CustomResourceDefinition: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Widget', plural: 'widgets' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
  },
  DaemonSet: workload,
  Deployment: workload,
  Ingress: { rules: [{ host: 'web.example.com' }] },
  Job: { template: { spec: { ...pod, restartPolicy: 'Never' } } },
  PersistentVolumeClaim: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  Pod: pod,
  ReplicaSet: workload,
  ReplicationController: { template },
  Service: { ports: [{ port: 80 }] },
  StatefulSet: workload,
};

/** Adds what the API server requires in the `spec` of a built-in kind, for a test that is about something else. */
export function completed<T extends Loose>(object: T): T {
  const { kind, spec } = object as Loose;
  return kind in SMALLEST_SPECS ? { ...object, spec: { ...SMALLEST_SPECS[kind], ...spec } } : object;
}

/** A valid plain object, whose construct has its name for an id. */
export function addObject(
  scope: Construct,
  apiVersion: string,
  kind: string,
  name: string,
  { metadata, ...content }: Loose = {},
): ApiObject {
  return new ApiObject(scope, name, completed({ apiVersion, kind, metadata: { name, ...metadata }, ...content }));
}
