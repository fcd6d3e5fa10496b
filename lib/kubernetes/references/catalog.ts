// The members of a model, by the kinds and names under which references find them.
import { append, remember } from '../../values/collections';
import { getPath, isMap } from '../../values/json';
import { isClusterScoped, qualifiedKind } from '../kinds';
import { POD_TEMPLATES } from '../pod-templates';
import { nearMisses } from './near-miss';
import type { Member } from './types';

export const ANY_NAMESPACE = '*';

/** Where a name is looked up. */
export interface Scope {
  readonly cluster: string;
  readonly kind: string;
  readonly namespace: string;
}

type Shelf<Owner> = Map<string, Member<Owner>[]>;

export class Catalog<Owner> {
  private readonly shelves = new Map<string, Shelf<Owner>>();
  private readonly searches = new Map<Shelf<Owner>, (name: string) => string[]>();
  private readonly workloads = new Map<string, Member<Owner>[]>();

  /** Records that a member is, or makes, the object of this kind and name. */
  add(member: Member<Owner>, kind: string, name: string): void {
    const { cluster, object } = member;
    const own = isClusterScoped(object) ? '' : (object.metadata.namespace ?? '');
    for (const namespace of [own, ANY_NAMESPACE]) {
      const shelf = remember(this.shelves, keyOf({ cluster, kind, namespace }), (): Shelf<Owner> => new Map());
      append(shelf, name, member);
    }
    if (POD_TEMPLATES.has(kind)) append(this.workloads, `${cluster}\n${own}`, member);
  }

  find(scope: Scope, name: string): readonly Member<Owner>[] | undefined {
    return this.shelf(scope, scope.namespace)?.get(name) ?? this.shelf(scope, '')?.get(name);
  }

  /** The names in the scope that are one slip away. */
  similar(scope: Scope, name: string): string[] {
    return [scope.namespace, ''].flatMap((namespace) => {
      const shelf = this.shelf(scope, namespace);
      return shelf ? remember(this.searches, shelf, () => nearMisses(shelf.keys()))(name) : [];
    });
  }

  /** The workloads whose pods a Service selects. */
  behind({ cluster, object: service }: Member<Owner>): Member<Owner>[] {
    const selector = getPath(service, 'spec', 'selector');
    const wanted = isMap(selector) ? Object.entries(selector) : [];
    if (wanted.length === 0) return [];
    return (this.workloads.get(`${cluster}\n${service.metadata.namespace ?? ''}`) ?? []).filter(({ object }) => {
      const labels = getPath(object, ...(POD_TEMPLATES.get(qualifiedKind(object)) ?? []), 'metadata', 'labels');
      return wanted.every(([key, value]) => getPath(labels, key) === value);
    });
  }

  /** An object without a namespace is on the shelf '', which every lookup falls back to. */
  private shelf({ cluster, kind }: Scope, namespace: string): Shelf<Owner> | undefined {
    return this.shelves.get(keyOf({ cluster, kind, namespace }));
  }
}

function keyOf({ cluster, kind, namespace }: Scope): string {
  return `${cluster}\n${kind}\n${namespace}`;
}
