// Where Flux pulls a chart or a folder from. Each addon has a source of its own, under its own name.
import { posix } from 'node:path';
import { PLAIN_FOLDER } from '../../charts/folder-build';
import { canonicalRef } from '../../charts/lock-file';
import { isCommit, isExact, isVersion } from '../../charts/versions';
import { repositoryOf } from '../../core/fleet/hub';
import type { Plan } from '../../core/fleet/plan';
import { loginName } from '../../core/model/draft';
import type { Release } from '../../core/model/release';
import { LOCAL_FOLDER, SSH_URL } from '../../core/model/release-shapes';
import type { ReleaseUnit } from '../../core/model/units';
import type { Problem, Report } from '../../core/validation/findings';
import type { FluxKind } from '../../kubernetes/flux';
import type { KubeObject } from '../../kubernetes/kinds';
import { shortHash } from '../../kubernetes/names';
import { getPath } from '../../values/json';
import { copyOfChart } from '../output/chart-copy';
import { chartsFolder, type ChartFolder } from '../output/files';
import { fluxObject, nameOf } from './objects';
import { loginFor } from './secrets';
import { fluxNamespaceOf, ownSource, type FluxTargetProps } from './target-props';

export interface Source {
  readonly ref: { readonly kind: string; readonly name: string; readonly namespace?: string };
  /** Not set if `ref` is Flux's own source. */
  readonly object?: KubeObject;
  /** The folder within the source, if it is not a source of charts. */
  readonly path?: string;
  readonly copy?: ChartFolder;
}

const SOURCE_INTERVAL = '1h';
// Without it, Flux unpacks the first layer, and drops files that the chart may need.
const CHART_LAYER = { mediaType: 'application/vnd.cncf.helm.chart.content.v1.tar+gzip', operation: 'copy' };

const NO_KEY: Problem = {
  message: '`repoUrl` is an SSH address, and Flux has no key for it.',
  fix: "Name the key's Secret: `overrides: { fluxSource: { spec: { secretRef: { name } } } }`.",
};

const bare = (url = ''): string => url.replace(/(\.git)?\/*$/, '');

export function sourceOf(unit: ReleaseUnit, plan: Plan, hubFolder: string, settings: FluxTargetProps): Source {
  const { release, construct, destination } = unit;
  const report: Report = (problem) => plan.report(construct, problem);
  const { repository } = settings;
  const own = { ...ownSource(settings), namespace: fluxNamespaceOf(settings) };
  if (LOCAL_FOLDER.test(release.repoUrl)) {
    const { digest = '', files = [] } = copyOfChart(release, report) ?? {};
    const path = `${chartsFolder(hubFolder)}/${release.chart}-${shortHash(digest, 8)}`;
    const copy = { path, destination, files: new Map(files) };
    return { ref: own, copy, path: posix.join(repository.path, path, `charts/${release.chart}`) };
  }
  const { repoUrl: url, chart, path, version } = canonicalRef({ ...release, repoUrl: repositoryOf(release) });
  if (chart === undefined && bare(url) === bare(repository.url) && ['HEAD', repository.revision].includes(version))
    return { ref: own, path };

  const name = nameOf(unit, settings);
  const login = loginFor(release, plan.logins);
  const source = (kind: FluxKind, spec: object): Source => ({
    ref: { kind, name: name.name },
    object: fluxObject(kind, name, {
      interval: SOURCE_INTERVAL,
      url,
      ...spec,
      secretRef: login && { name: loginName(login) },
    }),
    path,
  });
  if (!url.startsWith('oci://')) {
    if (chart !== undefined) return source('HelmRepository', {});
    // Flux reads the folders below a plain folder too. Those of a kustomization have to stay.
    const isFlat = release.locked?.values?.name === PLAIN_FOLDER && !release.folder?.recurse;
    const overrides = [settings.overrides, release.overrides];
    if (SSH_URL.test(url) && !overrides.some((each) => getPath(each, 'fluxSource', 'spec', 'secretRef')))
      report(NO_KEY);
    return source('GitRepository', {
      // Flux does not take Git's short form of an SSH address.
      url: url.replace(/^([^/:]+@[^/:]+):\/?/, 'ssh://$1/'),
      ref: gitRef(release, report),
      ignore: isFlat ? posix.join('/', path ?? '', '*/') : undefined,
    });
  }
  // A registry's tags have "_" for "+".
  const tag = version.replace('+', '_');
  if (release.folder) return { ...source('OCIRepository', { url: release.repoUrl, ref: { tag } }), path: release.path };
  const ref = isExact(version) ? { tag } : { semver: version };
  return source('OCIRepository', { url: `${url}/${chart}`, ref, layerSelector: CHART_LAYER });
}

/** Flux has to be told what sort of revision it is. The lock has only commits and tags. */
function gitRef({ version, locked }: Release, report: Report): object {
  if (isCommit(version)) return { commit: version };
  if (version.startsWith('refs/')) return { name: version };
  if (locked || isVersion(version)) return { tag: version };
  if (/^[<>=~^]|\*|\d\.x\b/.test(version)) return { semver: version };
  if (/^(HEAD|[\da-f]{7,39})$/.test(version)) {
    report({
      message: `\`version\` is "${version}", and Flux takes only a branch, a tag, a range of tags or a whole commit.`,
      fix: 'Give one of those, or run `keelson lock`, which finds the commit.',
    });
  }
  return { branch: version };
}
