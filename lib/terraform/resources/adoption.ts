// How Terraform comes to manage an object that is in the cluster already.
import type { ObjectUnit, SecretUnit } from '../../core/model/units';
import type { Problem } from '../../core/validation/findings';
import { identityOf, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { escapeTemplate, interpolate, quote } from '../hcl/syntax';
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

/** Imports the object of a typed resource if it exists already. Returns a problem if it cannot. */
export function adoptObject(
  { object }: ObjectUnit | SecretUnit,
  address: string,
  reader: ClusterReader | undefined,
): Problem | undefined {
  const { apiVersion, kind, metadata } = object;
  const id = [metadata.namespace, metadata.name].filter(Boolean).join('/');
  const cannot = (why: string, fix: string): Problem => ({
    check: 'adoption',
    message: `${titleOf(object)} is not adopted, because ${why}.`,
    fix,
  });
  if (isKind(object, '', 'Secret')) {
    const fix = 'If it exists, delete it just before you deploy. Pods that run keep what they have read.';
    return cannot('an import would leave its data in the state', fix);
  }
  if (!reader?.readsDuringPlan)
    return cannot('the plan does not read the cluster', 'If the cluster exists, give the target `readCluster: true`.');
  const found = reader.read('kubernetes_resources', 'adopted', identityOf(object), {
    ...{ api_version: apiVersion, kind, namespace: metadata.namespace },
    field_selector: escapeTemplate(`metadata.name=${metadata.name.replace(/[\\,=]/g, '\\$&')}`),
  });
  const ids = `toset([for found in ${found}.objects : ${quote(id)}])`;
  return void reader.blocks.add(['import', address], { for_each: interpolate(ids), to: address, id: '${each.value}' });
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
