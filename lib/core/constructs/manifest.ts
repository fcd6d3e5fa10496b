import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { unlessEmpty } from '../../values/collections';
import { isMap, setKey } from '../../values/json';
import { isDeferred } from '../tokens/deferred';
import { notesOf } from '../model/construct-state';
import type { Lifecycle } from '../model/units';

export interface ManifestProps extends Lifecycle {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** It stays where Argo CD runs, also when the target's destination is another cluster. */
  readonly hub?: boolean;
  /** The rest of the object, produced at synthesis. */
  readonly body: () => ManifestBody;
}

export interface ManifestBody {
  /** A name here replaces the one in the props, for an object that is named after its content. */
  readonly metadata?: { readonly name?: string; readonly labels?: object; readonly annotations?: object };
  readonly [field: string]: unknown;
}

/** An `ApiObject` of keelson's own. It skips cdk8s's rendering, which drops nulls and keys such as `__proto__`. */
export class Manifest extends ApiObject {
  private readonly body: () => ManifestBody;
  private readonly jsonPatches: JsonPatch[] = [];

  constructor(
    scope: Construct,
    id: string,
    { apiVersion, kind, name, namespace, hub, body, ...lifecycle }: ManifestProps,
  ) {
    // Outside a chart cdk8s would throw at once, and hide every other finding. Synthesis reports the missing target.
    const parent = scope.node.scopes.some(Chart.isChart) ? scope : new Chart(scope, id);
    super(parent, id, { apiVersion, kind, metadata: { name, namespace } });
    this.body = body;
    Object.assign(notesOf(this), { lifecycle, hub });
  }

  override addJsonPatch(...ops: JsonPatch[]): void {
    this.jsonPatches.push(...ops);
  }

  override toJson(): object {
    const { metadata: own, ...fields } = this.body();
    const added = this.metadata.toJson() as NonNullable<ManifestBody['metadata']>;
    const metadata = {
      ...added,
      ...own,
      labels: unlessEmpty({ ...own?.labels, ...added.labels }),
      annotations: unlessEmpty({ ...own?.annotations, ...added.annotations }),
    };
    const object = { apiVersion: this.apiVersion, kind: this.kind, metadata, ...fields };
    return this.jsonPatches.length > 0 ? (JsonPatch.apply(clone(object), ...this.jsonPatches) as object) : object;
  }
}

/** A patch changes its document in place, and the body may be shared with the next synthesis. */
function clone(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(clone);
  if (!isMap(value) || isDeferred(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) if (item !== undefined) setKey(copy, key, clone(item));
  return copy;
}
