// Tells which hand-written objects are not whole: patches, and the bases that a patch may complete.
import { SYNC_OPTIONS } from '../../kubernetes/kinds';
import { matches } from '../../kubernetes/schemas/custom/patterns';
import { isOfOneValue, type ObjectViolation } from '../../kubernetes/violation';
import { unlessThrows } from '../../values/catch-error';
import { getPath, isMap, lastKey, textAt, valueAt, type Json, type JsonMap, type KeyPath } from '../../values/json';
import { parseDocuments } from '../../values/yaml/reader';

/** What the kustomization files around a set of manifests do to them. */
export interface Overlays {
  /** The objects from files that a kustomization names, but not as resources. They are not checked. */
  readonly fragments: ReadonlySet<JsonMap>;
  /** The kustomizations' settings, and the documents in the files that those name. */
  readonly changes: readonly Json[];
  /** The kustomizations that take the object, directly or through a base. */
  kustomizationsOver(object: JsonMap): JsonMap[];
}

/** A change to the objects of a kind and a name. Each is a pattern, and an empty one selects all. */
interface Patch {
  readonly kind: string;
  readonly name: string;
  readonly content: Json;
}

/** Flux and Argo CD take kustomize's patches in their own objects. */
const PATCHING_GROUP = /^(kustomize\.toolkit\.fluxcd\.io|argoproj\.io)\//;
/** Argo CD and Flux apply an object that is marked so over one that exists already. */
const PARTIAL = { [SYNC_OPTIONS]: 'Validate=false', 'kustomize.toolkit.fluxcd.io/ssa': 'merge' };

function patchesIn(value: Json | undefined): Patch[] {
  if (typeof value === 'string') {
    const inline = /\bkind"?:/.test(value) ? unlessThrows(() => parseDocuments(value)) : undefined;
    return inline?.flatMap((document) => (isMap(document.value) ? patchesIn(document.value) : [])) ?? [];
  }
  if (Array.isArray(value)) return value.flatMap(patchesIn);
  if (!isMap(value)) return [];
  const target = value.target ?? value.select;
  if (isMap(target)) {
    const patch = { kind: textAt(target, 'kind'), name: textAt(target, 'name'), content: value };
    return [patch, ...patchesIn(value.patch)];
  }
  const [kind, name] = [textAt(value, 'kind'), textAt(value, 'metadata', 'name')];
  if (!kind || !name) return Object.values(value).flatMap(patchesIn);
  // A patch of a Flux Kustomization can give it patches of its own.
  return [{ kind, name, content: value }, ...patchesIn(fieldsNamed('patches', value.spec))];
}

function fieldsNamed(key: string, value: Json | undefined): Json[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, child]) => (name === key ? [child] : fieldsNamed(key, child)));
}

const selects = (pattern: string, text: string): boolean =>
  pattern === '' || matches(`^(?:${pattern})$`, text) !== false;

export class Patches {
  private readonly all: readonly Patch[];
  private readonly fluxSetsNamespace: boolean;

  constructor(
    objects: readonly JsonMap[],
    private readonly overlays: Overlays,
  ) {
    const installers = objects.filter((object) => PATCHING_GROUP.test(textAt(object, 'apiVersion')));
    this.fluxSetsNamespace = installers.some((object) => textAt(object, 'spec', 'targetNamespace') !== '');
    this.all = patchesIn([...overlays.changes, ...installers.flatMap(({ spec }) => fieldsNamed('patches', spec))]);
  }

  private of(object: JsonMap): Patch[] {
    const [kind, name] = [textAt(object, 'kind'), textAt(object, 'metadata', 'name')];
    // A patch may know an object by a name to which a base has added a prefix or a suffix.
    const isRenamed = (other: string): boolean => `-${other}-`.includes(`-${name}-`);
    return this.all.filter(
      (patch) => selects(patch.kind, kind) && (isRenamed(patch.name) || selects(patch.name, name)),
    );
  }

  private isPartial(object: JsonMap): boolean {
    const annotation = (key: string): string => textAt(object, 'metadata', 'annotations', key).toLowerCase();
    // An object with only a status stands for one in the cluster, which a criterion reads.
    const isState = isMap(getPath(object, 'status')) && Object.keys(object).length === 4;
    return isState || Object.entries(PARTIAL).some(([key, mark]) => annotation(key).includes(mark.toLowerCase()));
  }

  /** Whether a kustomization sets the field, with its `namespace` or its labels. */
  private isTransformed(object: JsonMap, path: KeyPath): boolean {
    const sets = (...keys: string[]): boolean =>
      this.overlays.kustomizationsOver(object).some((settings) => keys.some((key) => settings[key]));
    if (path.at(-1) === 'namespace' || (object.kind === 'Namespace' && path.at(-1) === 'name')) {
      return sets('namespace') || this.fluxSetsNamespace;
    }
    return (
      path[0] === 'spec' && (path.includes('selector') || path.includes('labels')) && sets('commonLabels', 'labels')
    );
  }

  /** Whether the cluster gets the object as it is written. */
  isWhole(object: JsonMap): boolean {
    return !this.isPartial(object) && this.of(object).length === 0;
  }

  /** Whether the object has the violation whatever is laid over it or under it. */
  leaves(object: JsonMap, violation: ObjectViolation): boolean {
    const { check, path } = violation;
    const key = lastKey(path);
    // A patch whose kustomization is out of sight shows itself by a directive.
    if (check === 'unknown-field') return !key.startsWith('$');
    if (check === 'unknown-kind' || check === 'no-crd') return true;
    if (this.isTransformed(object, path)) return false;
    const isUnpatched = this.of(object).every(({ content }) => !JSON.stringify(content).includes(key));
    if (isOfOneValue(violation) && valueAt(object, path) !== undefined) return isUnpatched;
    return this.isWhole(object);
  }
}
