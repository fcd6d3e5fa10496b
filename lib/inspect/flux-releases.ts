// Reads a HelmRelease as Flux does: with its defaults, and with the chart that its source gives.
import type { ChartRef } from '../charts/lock-file';
import { isFlux } from '../kubernetes/flux';
import { mapAt, textAt, type JsonMap } from '../values/json';

export interface FluxRelease {
  readonly namespace: string;
  readonly releaseName: string;
  readonly storageNamespace: string;
  readonly sourceKey: string;
  /** Not set if the source is not among the objects, or is of a kind that holds no address. */
  readonly source?: JsonMap;
  /** Without a source, its `repoUrl` is empty. */
  readonly chart: ChartRef;
}

export function fluxKey(kind: string, namespace: string, name: string): string {
  return `${kind} ${namespace}/${name}`;
}

export function keyOfObject(object: JsonMap): string {
  return fluxKey(textAt(object, 'kind'), textAt(object, 'metadata', 'namespace'), textAt(object, 'metadata', 'name'));
}

/** The key of what a reference in `holder` names. */
export function keyOfRef(holder: JsonMap, ref: JsonMap, kind = textAt(ref, 'kind')): string {
  return fluxKey(kind, textAt(ref, 'namespace') || textAt(holder, 'metadata', 'namespace'), textAt(ref, 'name'));
}

export function isSource(object: JsonMap): boolean {
  return isFlux(object, 'GitRepository', 'HelmRepository', 'OCIRepository');
}

export function readRelease(object: JsonMap, byKey: ReadonlyMap<string, JsonMap>): FluxRelease {
  const spec = mapAt(object, 'spec');
  const [name, own] = [textAt(object, 'metadata', 'name'), textAt(object, 'metadata', 'namespace')];
  const target = textAt(spec, 'targetNamespace');
  const template = mapAt(spec, 'chart', 'spec');
  const sourceKey = keyOfRef(object, mapAt(spec.chartRef ?? template.sourceRef));
  const found = byKey.get(sourceKey);
  const source = found && isSource(found) ? found : undefined;
  return {
    namespace: target || own,
    releaseName: textAt(spec, 'releaseName') || (target ? `${target}-${name}` : name),
    storageNamespace: textAt(spec, 'storageNamespace') || own,
    sourceKey,
    source,
    chart: chartOf(template, source),
  };
}

function chartOf(template: JsonMap, source: JsonMap | undefined): ChartRef {
  const repoUrl = textAt(source, 'spec', 'url').replace(/\/+$/, '');
  const first = (...keys: string[]): string | undefined =>
    keys.map((key) => textAt(source, 'spec', 'ref', key)).find(Boolean);
  const chart = textAt(template, 'chart');
  if (source?.kind === 'OCIRepository') {
    const cut = repoUrl.lastIndexOf('/');
    const version = first('semver', 'tag', 'digest') ?? 'latest';
    return { repoUrl: repoUrl.slice(0, cut), chart: repoUrl.slice(cut + 1), version: version.replace('_', '+') };
  }
  if (source?.kind !== 'GitRepository') return { repoUrl, chart, version: textAt(template, 'version') || '*' };
  const version = first('commit', 'name', 'semver', 'tag', 'branch') ?? 'master';
  return { repoUrl, path: chart.replace(/^\.?\//, '') || '.', version };
}
