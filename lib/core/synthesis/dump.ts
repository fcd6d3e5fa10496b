import type { IConstruct } from 'constructs';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { renderSettings } from '../../charts/settings';
import { settingsIn } from '../../charts/settings/overrides';
import { refKey, refOf } from '../../conditions/objects';
import { isKind } from '../../kubernetes/kinds';
import { distinctBy, remember } from '../../values/collections';
import { getPath, type JsonMap } from '../../values/json';
import { mergePatch } from '../../values/merge';
import { lazy } from '../../values/lazy';
import { UNKNOWN } from '../../values/unknown';
import type { Plan } from '../fleet/plan';
import { stateFileOf } from '../fleet/recorded-state';
import { toValueObject } from '../fleet/value-document';
import { isSkipped, skippedChecksOf } from '../model/construct-state';
import type { Draft } from '../model/draft';
import { DUMP_VERSION, type Dump, type ReleaseDump, type TargetDump } from '../model/dump-format';
import { skipsCrds } from '../model/installer-settings';
import { LOCAL_FOLDER } from '../model/release-shapes';
import type { AddonObject } from '../../operator/types';
import { Deferred, isDeferred, splitTokens } from '../tokens/deferred';
import type { Finding } from '../validation/findings';
import { apiVersionsOf } from './cluster-apis';

const install = lazy(() => require('./install') as typeof import('./install'));

// One process may hold several apps, such as a Terraform bootstrap and the GitOps folder that it points at.
const dumped = new Map<IConstruct, Omit<Dump, 'version'>>();

export function writeDump(file: string, root: IConstruct, plans: ReadonlyMap<Draft, Plan>, findings: Finding[]): void {
  dumped.set(root, {
    targets: Array.from(plans, ([draft, plan]) => dumpTarget(draft, plan)),
    findings: findings.filter(({ pending }) => !pending),
    pending: findings.filter(({ pending }) => pending),
  });
  const parts = [...dumped.values()];
  const dump: Dump = {
    version: DUMP_VERSION,
    targets: parts.flatMap((part) => part.targets),
    findings: parts.flatMap((part) => part.findings),
    pending: parts.flatMap((part) => part.pending),
  };
  writeFileSync(file, JSON.stringify(dump, withoutTokens));
}

/** One target, as the CLI would read it from the dump. */
export function dumpOf(draft: Draft, plan: Plan): TargetDump {
  return JSON.parse(JSON.stringify(dumpTarget(draft, plan), withoutTokens)) as TargetDump;
}

function withoutTokens(key: string, value: unknown): unknown {
  // The operator's schema wants a scheme.
  if (key === 'repoURL' && isDeferred(value)) return `https://${UNKNOWN}`;
  if (value instanceof Deferred) return UNKNOWN;
  if (typeof value !== 'string') return value;
  return splitTokens(value)
    .map((piece, index) => (index % 2 === 0 ? piece : UNKNOWN))
    .join('');
}

/** The operator's schema, which `check` holds every target's addons to, has no local folders. */
function withScheme(addon: AddonObject): AddonObject {
  const { repoURL } = addon.spec;
  return LOCAL_FOLDER.test(repoURL) ? { ...addon, spec: { ...addon.spec, repoURL: `https://${repoURL}` } } : addon;
}

function dumpTarget(draft: Draft, plan: Plan): TargetDump {
  const [{ target, cliData }, { fleet, units }] = [draft, plan];
  const { releases } = fleet;
  const skippedChecks: Record<string, string[]> = {};
  const from = <T extends object>(construct: IConstruct, object: T): T => {
    const skipped = [construct, target].flatMap(skippedChecksOf);
    if (skipped.length > 0) skippedChecks[refKey(refOf(object as JsonMap))] = skipped;
    return object;
  };
  const objects = units.flatMap((unit) => {
    if (unit.type === 'release') return [];
    const { data, stringData, ...withoutData } = unit.object;
    return from(unit.construct, isKind(unit.object, '', 'Secret') ? withoutData : unit.object);
  });
  const reads = releases.flatMap((unit) => fleet.reads(unit));
  const selects = releases.flatMap(({ release }) => release.layers.flatMap(({ select }) => (select ? [select] : [])));
  return {
    name: target._name,
    profile: target._profile,
    addons: releases.map((unit) => from(unit.construct, withScheme(fleet.addon(unit)))),
    values: fleet.documents().map((document) => from(document.construct, toValueObject(document))),
    phases: releases.flatMap((unit) => [fleet.phase(unit) ?? []].flat().map((phase) => from(unit.construct, phase))),
    releases: dumpReleases(draft, plan),
    folderBuilds: draft.folderBuilds.map((build) => ({
      ...{ name: build.path, destination: target._destination, isLocked: true, isBuilt: true, ...build },
      ...{ releaseName: 'folder', namespace: 'default', values: {}, installer: 'argocd', apiVersions: [] },
    })),
    skippedChecks,
    origins: Object.fromEntries(
      fleet.documents().flatMap(({ name, content }) => (content.origin ? [[name, content.origin]] : [])),
    ),
    objects: objects as unknown as JsonMap[],
    deployed: install().deployedOf(draft, plan),
    order: install().stagesOf(draft, plan),
    stateFile: resolve(stateFileOf(target)),
    allowsLiteralSecrets: isSkipped(target, 'literal-secret'),
    reads: distinctBy(reads, JSON.stringify),
    selects: distinctBy(selects, JSON.stringify),
    cliData: Object.fromEntries(cliData),
  };
}

function dumpReleases({ target }: Draft, plan: Plan): ReleaseDump[] {
  const apiVersions = new Map<string, string[]>();
  return plan.units.flatMap((unit) => {
    if (unit.type !== 'release') return [];
    const { construct, destination, release } = unit;
    const { name, releaseName, namespace, repoUrl, chart, path, version, mirror, plugin, locked } = release;
    const patch = JSON.parse(JSON.stringify((release.patches ?? []).reduce(mergePatch, {}), withoutTokens)) as JsonMap;
    const settings = { ...settingsIn(patch), pluginName: plugin ?? null };
    const cluster = {
      kubernetesVersion: target._settings.kubernetesVersion,
      apiVersions: remember(apiVersions, destination, () => apiVersionsOf(plan.units, destination)),
    };
    const recurse = getPath(settings, 'directory', 'recurse');
    return {
      name,
      path: construct.node.path,
      destination,
      isLocked: locked !== undefined,
      plugin,
      chart: { repoUrl, chart, path, version },
      mirror: path === undefined && !isDeferred(mirror) ? mirror : undefined,
      releaseName: release.folder ? 'folder' : release.unnamed ? plan.fleet.nameOf(unit) : releaseName,
      namespace,
      values: plan.valuesOf(unit) as JsonMap,
      installer: target._profile.installer,
      skipCrds: skipsCrds(release),
      folder: release.folder && { ...release.folder, ...(typeof recurse === 'boolean' && { recurse }) },
      patches: release.objectPatches,
      ...renderSettings(settings, cluster, release.objectPatches),
    };
  });
}
