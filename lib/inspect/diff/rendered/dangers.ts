// What a reviewer must know of a change to a chart's object. The rules for plain objects apply, and a few more.
import { refOf } from '../../../conditions/objects';
import { isCrd, SYNC_OPTIONS } from '../../../kubernetes/kinds';
import { getPath, mapAt, textAt, type JsonMap } from '../../../values/json';
import { describeNewRights, widenedAccess } from '../access';
import { changeDangers, removalDangers } from '../destructive-changes';
import type { Danger } from '../types';
import type { Comparison, Owned } from './compare';
import { lostVersions } from './crds';
import { hasUnstableName } from './noise';

export interface Graded extends Danger {
  /** Set if nothing is destroyed or refused. */
  readonly isCaution?: boolean;
}

function caution(danger: Danger): Graded {
  return { ...danger, isCaution: true };
}

function annotation({ object }: Owned, key: string): string {
  return textAt(object, 'metadata', 'annotations', key);
}

/** A hook is created for each run, and is no part of the release. */
function isHook(owned: Owned): boolean {
  return ['helm.sh/hook', 'argocd.argoproj.io/hook'].some((key) => annotation(owned, key) !== '');
}

/** @param withAddon Whether its whole addon is removed. */
export function dangersOfRemoval(was: Owned, withAddon: boolean): Graded[] {
  if (isHook(was) || (withAddon && was.release?.addon.protected)) return [];
  const [danger] = removalDangers({ ...was, protected: false });
  if (!danger) return [];
  const keeps = annotation(was, 'helm.sh/resource-policy') === 'keep';
  const options = annotation(was, SYNC_OPTIONS);
  const isDefinition = isCrd(refOf(was.object));
  // Argo CD does not mark a CRD as an Application's own, so it neither prunes nor deletes one.
  const byHelm = was.release?.installation.installer === 'helm';
  const stays = byHelm
    ? keeps || /^[^/]+(\/charts\/[^/]+)*\/crds\//.test(was.rendered?.source ?? '')
    : isDefinition || (withAddon ? keeps || options.includes('Delete=false') : options.includes('Prune=false'));
  if (stays) return [caution({ ...danger, message: 'It is no longer rendered, but stays in the cluster' })];
  if (keeps) {
    const why =
      'Argo CD heeds `helm.sh/resource-policy: keep` only when the whole addon is removed, so a prune deletes it';
    return [{ ...danger, message: `It is removed, and may hold data. ${why}` }];
  }
  return [isDefinition ? { ...danger, message: 'It is removed, which deletes every object of its kind' } : danger];
}

/** @param withAddon Whether its whole addon is new. Installing a chart is expected to bring its roles. */
export function dangersOfAddition(is: Owned, withAddon: boolean): Graded[] {
  const dangers = widenedAccess({}, is.object, new Set(), describeNewRights);
  return withAddon ? dangers.filter(() => is.object.kind !== 'Role').map(caution) : dangers;
}

export function dangersOfChange(was: Owned, is: Owned, { compared: [from, to] }: Comparison): Graded[] {
  const access = widenedAccess(was.object, is.object, new Set(), describeNewRights);
  const isForced =
    is.release?.installation.installer === 'argocd' && annotation(is, SYNC_OPTIONS).includes('Force=true');
  if (isHook(is) || (is.rendered && hasUnstableName(is.rendered))) return access;
  const mayBeGone = getPath(from, 'spec', 'ttlSecondsAfterFinished') !== undefined;
  const grade = (danger: Danger): Graded => {
    if (danger.kind !== 'immutable' || to.kind !== 'Job') return danger;
    if (isForced) return caution({ ...danger, message: 'An immutable field changes, so the Job is replaced' });
    return mayBeGone ? caution({ ...danger, message: `${danger.message} while the old Job exists` }) : danger;
  };
  return [...changeDangers(was, is, from, to).map(grade), ...shrunkClaim(from, to), ...lostApis(from, to), ...access];
}

function shrunkClaim(was: JsonMap, is: JsonMap): Danger[] {
  const [from = '', to = ''] = [was, is].map((claim) =>
    textAt(mapAt(claim, 'spec', 'resources', 'requests'), 'storage'),
  );
  if (is.kind !== 'PersistentVolumeClaim' || !(bytesOf(to) < bytesOf(from))) return [];
  return [{ kind: 'immutable', message: 'The claim shrinks, which the cluster refuses', detail: `${from} -> ${to}` }];
}

function bytesOf(quantity: string): number {
  const [, number, prefix = '', binary] = /^(.+?)(?:([kKMGTPE])(i)?)?$/.exec(quantity) ?? [];
  return Number(number) * (binary ? 1024 : 1000) ** (prefix ? 'KMGTPE'.indexOf(prefix.toUpperCase()) + 1 : 0);
}

function lostApis(was: JsonMap, is: JsonMap): Danger[] {
  const versions = isCrd(refOf(is)) ? lostVersions(was, is) : [];
  const message = 'A version is removed or no longer served, so manifests and clients that use it fail';
  return versions.length > 0 ? [{ kind: 'removed-api', message, detail: versions.join(', ') }] : [];
}
