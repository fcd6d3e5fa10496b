import { editDistance } from '../../../values/suggest';
import { FIRST_MINOR, LAST_MINOR } from './generated/kinds';

/** Consecutive minor versions of Kubernetes, with both ends included. */
export interface Versions {
  readonly first: number;
  readonly last: number;
}

const CURRENT: Versions = { first: FIRST_MINOR, last: LAST_MINOR };

/** The versions that a cluster may have. A violation is an error only if all of them refuse the object. */
export function versionsOf(minor: number | undefined): Versions {
  return minor === undefined ? CURRENT : { first: minor, last: minor };
}

export function overlaps(a: Versions, b: Versions): boolean {
  return a.first <= b.last && b.first <= a.last;
}

/** Whether a name that the tables lack is sure to be wrong. Outside them, it may be newer, or removed since. */
export function isCovered({ first, last }: Versions): boolean {
  return first >= FIRST_MINOR && last <= LAST_MINOR;
}

/** Whether a word is so close to a known one that it is a mistake, and not a name from another version. */
export function isSlipFor(word: string, known: string): boolean {
  return editDistance(word.toLowerCase(), known.toLowerCase()) <= (word.length > 8 ? 2 : 1);
}

export const COVERED = `1.${FIRST_MINOR} to 1.${LAST_MINOR}`;

export const IF_NEWER = `If it is newer than Kubernetes 1.${LAST_MINOR}, set the target's \`kubernetesVersion\`.`;

/** Says why the cluster lacks something that other versions have. It continues a sentence that names the thing. */
export function absence(life: Versions, cluster: Versions): string {
  return life.first > cluster.last
    ? `came with Kubernetes 1.${life.first}, and the cluster has 1.${cluster.last}`
    : `was removed in Kubernetes 1.${life.last + 1}`;
}
