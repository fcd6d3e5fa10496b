// Reads the Argo CD Applications that install a chart as addons.
import { canonicalRef, type ChartRef } from '../../charts/lock-file';
import { slug } from '../../kubernetes/names';
import { IN_CLUSTER, IN_CLUSTER_SERVER, sourcesOf } from '../../operator/application';
import { getPath, isMap, listAt, mapAt, textAt, without, type Json, type JsonMap } from '../../values/json';
import { withoutCredentials } from '../../values/url-credentials';
import { hideAt } from '../hide-secrets';
import { plain } from './changes';
import { isKept, metadataOf, tryValues } from './objects';
import type { AddonItem, Installer } from './types';

export const ARGO_CD: Installer = {
  name: 'argocd',
  format: 'manifests',
  onProtectedRemoval: 'it stays in the cluster',
};

const LOCAL = ['', IN_CLUSTER, IN_CLUSTER_SERVER];
const OWN_VARIABLES = ['HELM_VALUES', 'RELEASE_NAME'];

/** On the hub, the name of a remote cluster's addon starts with the name of that cluster. */
export function placeOfAddon(hubName: string, cluster: string): Pick<AddonItem, 'name' | 'destination'> {
  if (LOCAL.includes(cluster)) return { name: hubName, destination: '' };
  const prefix = `${slug(cluster, 30)}.`;
  return {
    name: hubName.startsWith(prefix) ? hubName.slice(prefix.length) : hubName,
    destination: slug(withoutCredentials(cluster, 'destination')),
  };
}

/** Gives a chart one form, because each installer writes a chart in an OCI registry differently. */
export function chartAt(url: string, chart: string, path = ''): { repository: string; chart: string } {
  if (chart && url.startsWith('file:')) return { repository: 'a local folder', chart };
  const repository = url.replace(/^oci:\/\/|\/$/g, '');
  if (chart || !url.startsWith('oci://') || path !== '.') return { repository, chart: chart || path };
  const cut = repository.lastIndexOf('/');
  return { repository: repository.slice(0, cut), chart: repository.slice(cut + 1) };
}

/** Argo CD takes a registry without a scheme. */
export function chartRefOf(url: string, chart: string, path: string, version: string): ChartRef {
  const repoUrl = chart && url && !url.includes('://') ? `oci://${url}` : url;
  return canonicalRef({ repoUrl, version, ...(chart ? { chart } : { path }) });
}

/** Values that do not parse are compared as text, so that a change to them is still listed. */
export function valuesFrom(text: string): Pick<AddonItem, 'values' | 'problem'> & { readonly unread: JsonMap } {
  const values = tryValues(text);
  return isMap(values) ? { values: plain(values), unread: {} } : { problem: values, unread: { values: text } };
}

/** One addon for each chart. Those after the first get its name and their own, such as `shop+cache`. */
export function addonsOfApplication(object: JsonMap, target: string): AddonItem[] {
  if (object.kind !== 'Application' || !textAt(object, 'apiVersion').startsWith('argoproj.io/')) return [];
  const spec = mapAt(object, 'spec');
  const sources = sourcesOf(spec);
  const charts = sources.filter((each) => each.chart || each.helm || variable(each, 'HELM_VALUES'));
  const shared = {
    ...without(spec, 'source', 'sources', 'destination'),
    metadata: metadataOf(object),
    otherSources: sources.filter((other) => !charts.includes(other)),
  };
  const taken: string[] = [];
  return charts.map((source, index) => {
    const addon = addonOfSource(object, source, index === 0 ? shared : {}, target);
    if (index === 0) return addon;
    const { releaseName, chart } = addon.release;
    const own = textAt(releaseName === textAt(object, 'metadata', 'name') ? chart : releaseName);
    const name = `${addon.name}+${own}${taken.includes(own) ? `+${index}` : ''}`;
    taken.push(own);
    return { ...addon, name };
  });
}

/** @param shared The settings of the whole Application. */
function addonOfSource(object: JsonMap, source: JsonMap, shared: JsonMap, target: string): AddonItem {
  const spec = mapAt(object, 'spec');
  const hubName = textAt(object, 'metadata', 'name');
  const helm = mapAt(source, 'helm');
  const encoded = textAt(variable(source, 'HELM_VALUES'), 'value');
  // Argo CD does not merge the two: with `valuesObject`, it ignores `values`.
  const { unread, ...values } = isMap(helm.valuesObject)
    ? { values: plain(helm.valuesObject), unread: {} }
    : valuesFrom(textAt(helm, 'values') || Buffer.from(encoded, 'base64').toString());
  const env = listAt(source, 'plugin', 'env').filter((entry) => !OWN_VARIABLES.includes(textAt(entry, 'name')));
  const delivery: JsonMap = {
    ...shared,
    ...without(source, 'repoURL', 'chart', 'path', 'targetRevision'),
    ...unread,
    helm: without(helm, 'values', 'valuesObject', 'releaseName'),
    plugin: { ...mapAt(source, 'plugin'), env },
  };
  return {
    ...placeOfAddon(hubName, textAt(spec, 'destination', 'name') || textAt(spec, 'destination', 'server')),
    ...values,
    target,
    installer: ARGO_CD,
    protected: isKept(object) || listAt(object, 'metadata', 'finalizers').length === 0,
    chart: chartRefOf(
      textAt(source, 'repoURL'),
      textAt(source, 'chart'),
      textAt(source, 'path'),
      textAt(source, 'targetRevision'),
    ),
    release: {
      ...chartAt(textAt(source, 'repoURL'), textAt(source, 'chart'), textAt(source, 'path')),
      version: textAt(source, 'targetRevision'),
      namespace: textAt(spec, 'destination', 'namespace'),
      releaseName: textAt(helm, 'releaseName') || textAt(variable(source, 'RELEASE_NAME'), 'value') || hubName,
    },
    // Values that do not parse are hidden, because the broken line is often a password without quotes.
    delivery: { real: delivery, shown: hideAt(delivery, ['values']) },
  };
}

function variable(source: JsonMap, name: string): Json | undefined {
  return listAt(source, 'plugin', 'env').find((entry) => getPath(entry, 'name') === name);
}
