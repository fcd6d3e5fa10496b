// Finds and renders the charts of a checkout whose templates are Applications.
import { posix } from 'node:path';
import { helmFlags } from '../../../charts/settings/helm-flags';
import { sourcesOf } from '../../../operator/application';
import { listAt, mapAt, textAt, type JsonMap } from '../../../values/json';
import { resolveSources, withFinalValues } from './chart-sources';
import { isBelow, pathIn, type ChartRequest, type Repository, type Surroundings } from './repository';

export const WITH_DEFAULTS: ChartRequest = { releaseName: 'root', namespace: 'argocd', values: {}, flags: [] };

/** The folders of those charts, without their subcharts. */
export function applicationCharts(repository: Repository): string[] {
  const charts = [...repository.folders].filter((folder) => repository.files.has(pathIn(folder, 'Chart.yaml')));
  const makers = [...repository.files].filter((file) => {
    if (posix.basename(file) === 'Chart.yaml') return /name: *["']?argocd-apps\b/.test(repository.read(file));
    const text = /(^|\/)templates\//.test(file) ? repository.read(file) : '';
    return text.includes('argoproj.io/v1alpha1') && /^kind: *["']?Application(Set)?\b/m.test(text);
  });
  return charts.filter(
    (chart) =>
      makers.some((file) => isPartOf(chart, file)) && !charts.some((outer) => isBelow(pathIn(outer, 'charts'), chart)),
  );
}

export function isPartOf(chart: string, file: string): boolean {
  return ['Chart.yaml', 'templates', 'charts'].some((part) => isBelow(pathIn(chart, part), file));
}

/** What Argo CD gives to Helm for a source of the Application, or `undefined` if the checkout does not tell. */
export function requestOf(application: JsonMap, source: JsonMap, around: Surroundings): ChartRequest | undefined {
  const spec = mapAt(application, 'spec');
  const holders = sourcesOf(spec).flatMap(({ ref, repoURL = '', targetRevision = '' }) =>
    ref ? { ref, repoURL, targetRevision } : [],
  );
  const resolved = resolveSources({ ...application, spec: { ...spec, sources: [source, ...holders] } }, around);
  const [final] = sourcesOf(mapAt(withFinalValues(resolved, around.repository), 'spec'));
  const helm = mapAt(final, 'helm');
  const environment = new Map([
    ['NAME', textAt(application, 'metadata', 'name')],
    ['NAMESPACE', textAt(spec, 'destination', 'namespace')],
    ['SOURCE_PATH', textAt(source, 'path')],
    ['SOURCE_REPO_URL', textAt(source, 'repoURL')],
    ['SOURCE_TARGET_REVISION', textAt(source, 'targetRevision')],
  ]);
  const flags = helmFlags({ helm }).map((flag) =>
    flag.replace(/\$\{?ARGOCD_APP_(\w+)\}?/g, (found, name: string) => environment.get(name) ?? found),
  );
  const unread = [...listAt(helm, 'valueFiles'), ...listAt(helm, 'fileParameters')];
  if (resolved.refusal || !helm.valuesObject || unread.length > 0 || flags.some((flag) => flag.includes('$')))
    return undefined;
  return {
    releaseName: textAt(helm, 'releaseName') || textAt(application, 'metadata', 'name'),
    namespace: textAt(spec, 'destination', 'namespace') || WITH_DEFAULTS.namespace,
    values: mapAt(helm, 'valuesObject'),
    flags,
  };
}
