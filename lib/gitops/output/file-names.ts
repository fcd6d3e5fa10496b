import type { Plan } from '../../core/fleet/plan';
import type { Unit } from '../../core/model/units';
import { duplicate } from '../../core/validation/findings';
import { groupOf, identityOf, isCrd, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { shortHash, slug } from '../../kubernetes/names';
import { repeats } from '../../values/collections';
import { compareText } from '../../values/json';
import type { ManifestFile } from './files';

/** A file is named after its object alone, so that it keeps its name whatever else changes. */
export function fileFor(
  object: KubeObject,
  folder: string,
  { destination, construct }: Pick<Unit, 'destination' | 'construct'>,
): ManifestFile {
  return { folder, name: `${stemOf(object)}.yaml`, destination, object, construct };
}

export function sortedFiles(files: ManifestFile[], plan: Plan): ManifestFile[] {
  return withDistinctNames(files, plan).sort(byPath);
}

function pathOf({ folder, name }: ManifestFile): string {
  return `${folder}/${name}`;
}

function byPath(a: ManifestFile, b: ManifestFile): number {
  return compareText(a.folder, b.folder) || compareText(a.name, b.name);
}

/** If two objects differ only in their API group, a hash of the group is added to their file names. */
function withDistinctNames(files: ManifestFile[], plan: Plan): ManifestFile[] {
  const clashing = new Set(repeats(files, pathOf).flat());
  if (clashing.size === 0) return files;
  for (const [file, first] of repeats(files, ({ folder, object }) => `${folder}/${identityOf(object)}`))
    plan.report(file.construct, duplicate(titleOf(file.object), first.construct.node.path));
  return files.map((file) =>
    clashing.has(file) ? { ...file, name: `${stemOf(file.object)}.${shortHash(groupOf(file.object))}.yaml` } : file,
  );
}

/** kubectl applies a folder in the order of its names, so namespaces and CRDs start with digits. */
export function stemOf(object: KubeObject): string {
  const { name, namespace } = object.metadata;
  const rank = isKind(object, '', 'Namespace') ? '00-' : isCrd(object) ? '01-' : '';
  const safeName = /^[a-z0-9][-a-z0-9.]{0,99}$/.test(name) ? name : slug(name);
  return `${rank}${object.kind.toLowerCase()}.${namespace ? `${namespace}.` : ''}${safeName}`;
}
