import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { unlessEmpty } from '../../values/collections';
import { ensureState } from '../model/construct-state';
import type { Lifecycle } from '../model/units';
import { copyTree } from '../validation/capture';

export interface PlainObjectProps extends Lifecycle {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** Keeps the object in the cluster where Argo CD runs, even if the target's destination is another cluster. */
  readonly hub?: boolean;
  /** The rest of the object, produced at synthesis. */
  readonly body: () => PlainObjectBody;
}

/** The fields of a `PlainObject` other than its API version and kind, such as `spec` or `data`. */
export interface PlainObjectBody {
  /** A name here replaces the one in the props, for an object that is named after its content. */
  readonly metadata?: { readonly name?: string; readonly labels?: object; readonly annotations?: object };
  readonly [field: string]: unknown;
}

/** An `ApiObject` whose content is produced at synthesis. Unlike cdk8s, it keeps nulls and `__proto__` keys. */
export class PlainObject extends ApiObject {
  private readonly body: () => PlainObjectBody;
  private readonly jsonPatches: JsonPatch[] = [];

  constructor(
    scope: Construct,
    id: string,
    { apiVersion, kind, name, namespace, hub, body, ...lifecycle }: PlainObjectProps,
  ) {
    // Outside a chart cdk8s would throw at once, and hide every other finding. Synthesis reports the missing target.
    const parent = scope.node.scopes.some(Chart.isChart) ? scope : new Chart(scope, id);
    super(parent, id, { apiVersion, kind, metadata: { name, namespace } });
    this.body = body;
    Object.assign(ensureState(this), { lifecycle, hub });
  }

  override addJsonPatch(...ops: JsonPatch[]): void {
    this.jsonPatches.push(...ops);
  }

  override toJson(): object {
    const { metadata: own, ...fields } = this.body();
    const added = this.metadata.toJson() as NonNullable<PlainObjectBody['metadata']>;
    const metadata = {
      ...added,
      ...own,
      labels: unlessEmpty({ ...own?.labels, ...added.labels }),
      annotations: unlessEmpty({ ...own?.annotations, ...added.annotations }),
    };
    const object = { apiVersion: this.apiVersion, kind: this.kind, metadata, ...fields };
    // A patch changes its document in place, and the body may be shared with the next synthesis.
    return this.jsonPatches.length > 0 ? (JsonPatch.apply(copyTree(object), ...this.jsonPatches) as object) : object;
  }
}
