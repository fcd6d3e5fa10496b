import { keysOf, refKey, refOf, stateOf } from '../conditions/objects';
import type { ClusterState, ObjectRef } from '../conditions/types';
import { catching } from '../values/catch-error';
import { append, remember } from '../values/collections';
import { compareText, isMap, mapAt, same, type JsonMap } from '../values/json';
import { labelKey } from './selectors';
import { asStored, withOwnObjects } from './stored';
import { ownKind } from './types';
import type { AddonObject, Labels, OwnKind, PhaseObject, Selector, ValueObject } from './types';

export type Stage = 'manifest' | 'rules' | 'dependencies' | 'sources' | 'values';

/** Why an addon has no Application. The message does not name the object, so that a caller can add its place. */
export class OperatorError extends Error {
  override readonly name = 'OperatorError';

  constructor(
    readonly stage: Stage,
    /** The object from the input, not a copy, so that a caller can look up its file and line. */
    readonly object: JsonMap,
    message: string,
    /** Another object with the same name and different content. */
    readonly conflicting?: JsonMap,
  ) {
    super(message);
  }
}

export const attempt = catching(OperatorError);

/** What is wrong with the shape of one of the operator's objects. */
type Validate = (object: JsonMap) => readonly { readonly message: string }[];

/** An index of manifests. An object is validated on first use, so a broken one affects only the addons that use it. */
export class Manifests {
  /** Reads a field from these objects, and falls back to the outside state for any other object. */
  readonly state: ClusterState;
  /** The sorted names of all Addons. An Addon without a name is listed as `(unnamed 1)` and so on. */
  readonly addonNames: readonly string[];
  private readonly named = new Map<string, JsonMap[]>();
  private readonly valuesByLabels = new Map<string, Set<string>>();
  private readonly checked = new Map<string, OperatorError | undefined>();
  private readonly present = new Set<string>();

  constructor(
    objects: readonly JsonMap[],
    private readonly validate: Validate,
    outside?: ClusterState,
  ) {
    const maps = objects.filter((object) => isMap(object));
    const addons = new Set<string>();
    let unnamed = 0;
    for (const object of maps) {
      const ref = refOf(object);
      for (const key of keysOf(object)) this.present.add(key);
      const kind = ownKind(object);
      if (!kind) continue;
      const name = ref.name || `(unnamed ${++unnamed})`;
      append(this.named, `${kind}/${name}`, object);
      if (kind === 'Addon') addons.add(name);
      if (kind !== 'AddonValue') continue;
      const key = labelKey(mapAt(object, 'metadata', 'labels') as Labels);
      remember(this.valuesByLabels, key, () => new Set<string>()).add(name);
    }
    this.addonNames = [...addons].sort(compareText);

    const given = stateOf(maps);
    const stored = new Map<string, JsonMap | undefined>();
    const find = (key: string): JsonMap | undefined =>
      remember(stored, key, () => this.named.get(key)?.slice(-1).map(asStored)[0]);
    this.state = withOwnObjects(find, {
      read: (ref, path) => (this.has(ref) ? given : (outside ?? given)).read(ref, path),
    });
  }

  addon(name: string): AddonObject | undefined {
    return this.get<AddonObject>('Addon', name);
  }

  phase(name: string): PhaseObject | undefined {
    return this.get<PhaseObject>('AddonPhase', name);
  }

  /** The values that a selector matches, in the order in which they merge. */
  values(selector: Selector): ValueObject[] {
    const names = [...(this.valuesByLabels.get(labelKey(selector.matchLabels)) ?? [])].sort(compareText);
    return names.flatMap((name) => this.get<ValueObject>('AddonValue', name) ?? []);
  }

  /** Whether the addon's Application is among the objects. */
  created({ metadata: { name }, spec: { backend } }: AddonObject): boolean {
    return this.has({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', name, namespace: backend.namespace });
  }

  private has(ref: ObjectRef): boolean {
    return this.present.has(refKey(ref));
  }

  /** Throws an `OperatorError` if the object is malformed, or is given twice in different forms. */
  private get<T>(kind: OwnKind, name: string): T | undefined {
    const key = `${kind}/${name}`;
    const [object, ...others] = this.named.get(key) ?? [];
    const error = object && remember(this.checked, key, () => check(object, others, this.validate));
    if (error) throw error;
    return object as T | undefined;
  }
}

function check(object: JsonMap, others: readonly JsonMap[], validate: Validate): OperatorError | undefined {
  const conflicting = others.find((other) => !same(other, object));
  if (conflicting) {
    const message = 'It is given twice, in different forms. Rename one, or take one cluster at a time.';
    return new OperatorError('manifest', object, message, conflicting);
  }
  const messages = validate(object).map(({ message }) => message);
  return messages.length > 0 ? new OperatorError('manifest', object, messages.join(' ')) : undefined;
}
