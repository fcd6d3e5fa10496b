// Argo CD can read a local chart, or patch what a chart renders, only from a folder in Git. So the output has one.
import { posix } from 'node:path';
import { repositoryOf } from '../../core/fleet/hub';
import type { Plan } from '../../core/fleet/plan';
import { skipsCrds } from '../../core/model/installer-settings';
import type { Release } from '../../core/model/release';
import { LOCAL_FOLDER } from '../../core/model/release-shapes';
import type { ReleaseUnit } from '../../core/model/units';
import { isDeferred } from '../../core/tokens/deferred';
import type { Report } from '../../core/validation/findings';
import { shortHash } from '../../kubernetes/names';
import type { AddonSpec } from '../../operator/types';
import { getPath } from '../../values/json';
import { lazy } from '../../values/lazy';
import { toYaml } from '../../values/yaml/writer';
import { chartsFolder, type ChartFolder } from '../output/files';
import type { GitRepository } from '../repository';

const chartCopy = lazy(() => require('../output/chart-copy') as typeof import('../output/chart-copy'));

export interface ChartInGit extends ChartFolder {
  /** The fields that take the place of the addon's own. They lead to its kustomization, or else to its chart. */
  readonly source: Pick<AddonSpec, 'repoURL' | 'chart' | 'path' | 'version'>;
}

export function needsChartFolder(release: Release): boolean {
  return isKustomized(release) || LOCAL_FOLDER.test(release.repoUrl);
}

/** Whether kustomize renders the chart. Argo CD refuses a source with both `helm` and `kustomize`. */
export function isKustomized({ objectPatches, patches, folder }: Release): boolean {
  if (objectPatches) return true;
  return !folder && patches?.some((patch) => getPath(patch, 'spec', 'source', 'kustomize')) === true;
}

/** Returns `undefined` after reporting an error. */
export function chartInGit(
  unit: ReleaseUnit,
  plan: Plan,
  hubFolder: string,
  repository: GitRepository | undefined,
): ChartInGit | undefined {
  const { release, construct, destination } = unit;
  const report: Report = (problem) => plan.report(construct, problem);
  const isLocal = LOCAL_FOLDER.test(release.repoUrl);
  if (!repository || isDeferred(repository.url) || isDeferred(repository.revision)) {
    return void report({
      message: `Argo CD can ${isLocal ? 'read a local chart' : 'patch a chart'} only from a folder of the output in Git.`,
      fix: 'Give the target `repository: { url, path }`, as plain text: where the output folder is committed.',
    });
  }
  const local = isLocal ? chartCopy().copyOfChart(release, report) : undefined;
  if (isLocal && !local) return undefined;
  const isKustomization = isKustomized(release);
  if (isKustomization) checkPatchable(release, plan, report);
  const own = isKustomization ? kustomizationFiles(unit, plan) : [];
  const chart = `charts/${release.chart}`;
  // The name changes with the content, and so does the Application. That way an edit waits for its sync wave.
  const hash = shortHash(JSON.stringify([own, local?.digest]), 8);
  const path = `${chartsFolder(hubFolder)}/${isKustomization ? plan.fleet.nameOf(unit) : release.chart}-${hash}`;
  const { url: repoURL, revision: version = 'HEAD' } = repository;
  const source = {
    repoURL,
    chart: undefined,
    path: posix.join(repository.path, path, isKustomization ? '' : chart),
    version,
  };
  return { path, destination, files: new Map<string, string | Buffer>([...own, ...(local?.files ?? [])]), source };
}

function kustomizationFiles(unit: ReleaseUnit, plan: Plan): [string, string][] {
  const { release } = unit;
  const chart = {
    name: release.chart,
    ...(!LOCAL_FOLDER.test(release.repoUrl) && { repo: repositoryOf(release), version: release.version }),
    releaseName: release.unnamed ? plan.fleet.nameOf(unit) : release.releaseName,
    namespace: release.namespace,
    includeCRDs: !skipsCrds(release),
    // Not `valuesInline`: kustomize drops its nulls, and Helm needs them to delete a default.
    valuesFile: 'values.yaml',
  };
  const type = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' };
  return [
    ['kustomization.yaml', toYaml({ ...type, helmCharts: [chart], patches: release.objectPatches })],
    ['values.yaml', toYaml(plan.valuesOf(unit))],
  ];
}

function checkPatchable(release: Release, { logins }: Plan, report: Report): void {
  const refuse = (why: string, fix: string): void =>
    report({ message: `Argo CD patches a chart through kustomize, which ${why}.`, fix });
  const copyIt = 'Put the chart in a folder of your project, and give that as `repoUrl`.';
  if (release.plugin) refuse('runs no `plugin`', 'Let the plugin make the change.');
  else if (release.path !== undefined) refuse('cannot take a chart from a `path`', copyIt);
  else if (logins.some(({ url }) => `${repositoryOf(release)}/`.startsWith(`${url}/`)))
    refuse("does not get the login of the chart's repository", copyIt);
  if (release.patches?.some((patch) => getPath(patch, 'spec', 'source', 'helm')))
    refuse('takes no `spec.source.helm` from `overrides`', "Use the addon's props and values for those settings.");
}
