import { ApiObject, type App } from 'cdk8s';
import { Addon, ClusterAccess, dependsOn, Principal } from 'keelson';
import { ArgoCdTarget, RootApplication, type GitOpsTargetProps } from 'keelson/gitops';

export interface Shop extends Pick<GitOpsTargetProps, 'chartMirror' | 'repository' | 'retireBatches'> {
  readonly target?: string;
  readonly addon?: string;
  /** Whether the settings wait for the addon, as the claim does. */
  readonly ordered?: boolean;
  /** Whether the claim and the grant have been removed. */
  readonly closed?: boolean;
}

/** A hub, and a remote cluster with an addon and plain objects before and after it. */
export function shop(app: App, { target = 'edge', addon = 'operator', ordered, closed, ...props }: Shop): void {
  const repository = { url: props.repository!.url, path: `clusters/${target}` };
  new RootApplication(new ArgoCdTarget(app, 'hub'), target, { repository });

  const cluster = new ArgoCdTarget(app, target, { destination: 'edge', ...props });
  const chart = { chart: 'echo', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: 'shop' };
  const operator = new Addon(cluster, addon, chart);
  const object = (kind: string, name: string, content: object) =>
    new ApiObject(cluster, name, { apiVersion: 'v1', kind, metadata: { name, namespace: 'shop' }, ...content });
  const settings = object('ConfigMap', 'settings', { data: { currency: 'EUR' } });
  if (ordered) dependsOn(settings, operator);
  if (closed) return;

  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  dependsOn(object('PersistentVolumeClaim', 'database', { spec }), operator);
  const to = [Principal.group('staff')];
  new ClusterAccess(cluster, 'access').grant('staff', { role: 'view', namespaces: ['shop'], to });
}
