// How Terraform comes to manage an object that is in the cluster already.
import type { KubeObject } from '../../kubernetes/kinds';
import { interpolate, quote } from '../hcl/syntax';
import { carrierNamespace, carrierReleaseName } from './addresses';
import type { ClusterReader } from './cluster-reader';

/** Imports a declared namespace if it exists already, which is common because Helm creates it for an addon. */
export function adoptNamespace(name: string, address: string, reader: ClusterReader): void {
  if (!reader.readsDuringPlan) return;
  const existing = `${reader.read('kubernetes_all_namespaces', 'namespaces', '')}.namespaces`;
  reader.blocks.add(['import', address], {
    for_each: interpolate(`setintersection(${existing}, [${quote(name)}])`),
    to: address,
    id: '${each.value}',
  });
}

function shellWord(text: string): string {
  return /^[\w.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** The shell commands that let the carrier chart's release take over an existing object. */
export function adoptionByHelm(object: KubeObject): string {
  const namespace = carrierNamespace(object);
  const subject = `--overwrite -n ${namespace} ${object.kind.toLowerCase()} ${shellWord(object.metadata.name)}`;
  const release = `meta.helm.sh/release-name=${carrierReleaseName(object)} meta.helm.sh/release-namespace=${namespace}`;
  return `kubectl label ${subject} app.kubernetes.io/managed-by=Helm && kubectl annotate ${subject} ${release}`;
}

/** The shell commands that give a carried object to a typed resource, and drop its release without uninstalling it. */
export function adoptionByImport(object: KubeObject, address: string): string {
  const { name, namespace } = object.metadata;
  const release = carrierReleaseName(object);
  return [
    `terraform import ${address} ${shellWord(namespace ? `${namespace}/${name}` : name)}`,
    `kubectl delete -n ${carrierNamespace(object)} secret -l owner=helm,name=${release}`,
    `kubectl delete -n ${carrierNamespace(object)} configmap ${release} --ignore-not-found`,
  ].join(' && ');
}
