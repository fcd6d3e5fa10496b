import type { Construct } from 'constructs';
import { PlainObject } from '../../extend';
import type { ClusterFacts } from '../addons/workload-cluster';
import type { NodeGroupProps } from './cluster-props';
import { CLUSTER_API } from './template';

/** The MachineHealthCheck of the machines that have these labels, if one is asked for. */
export function addHealthCheck(
  scope: Construct,
  cluster: ClusterFacts,
  machines: { readonly name: string; readonly labels: object },
  props: NodeGroupProps['healthCheck'],
): PlainObject[] {
  if (!props) return [];
  const { unhealthyMinutes = 5, startupMinutes = 10, maxUnhealthy } = props === true ? {} : props;
  const timeout = duration(unhealthyMinutes);
  const spec = {
    clusterName: cluster.name,
    selector: { matchLabels: machines.labels },
    maxUnhealthy,
    nodeStartupTimeout: duration(startupMinutes),
    unhealthyConditions: ['Unknown', 'False'].map((status) => ({ type: 'Ready', status, timeout })),
  };
  const { namespace, keep } = cluster;
  const type = { apiVersion: CLUSTER_API, kind: 'MachineHealthCheck' };
  return [
    new PlainObject(scope, 'health-check', { ...type, name: machines.name, namespace, keep, body: () => ({ spec }) }),
  ];
}

/** Formats a duration as Go does. The webhook rewrites any other form, which Argo CD would see as drift. */
function duration(minutes: number): string {
  return `${minutes < 60 ? '' : `${Math.floor(minutes / 60)}h`}${minutes % 60}m0s`;
}
