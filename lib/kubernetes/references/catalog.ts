// The members of a model, by the kinds and names under which references find them.
import { append, remember } from '../../values/collections';
import { getPath, isMap } from '../../values/json';
import { isClusterScoped, qualifiedKind } from '../kinds';
import { POD_TEMPLATES } from '../pod-templates';
import { nearMisses } from './near-miss';
import { REFERENCES } from './table';
import { ANY_NAMESPACE, type Member } from './types';

/** Where a name is looked up. */
export interface Scope {
  readonly cluster: string;
  readonly kind: string;
  /** The first of them that has the name counts. */
  readonly namespaces: readonly string[];
}

/** The objects of one kind in one namespace. */
interface Shelf<Owner> {
  readonly byName: Map<string, Member<Owner>[]>;
  /** What is made under another name than its maker's, by the maker's name. */
  made?: Map<string, { readonly maker: string; readonly name: string }>;
  search?: (name: string) => string[];
}

const LOOKED_UP_EVERYWHERE = new Set(
  REFERENCES.flatMap(({ names = [], namespaces }) => (namespaces?.('').includes(ANY_NAMESPACE) ? names : [])),
);

export class Catalog<Owner> {
  /** By kind, and then by cluster and namespace. What has no namespace is under '', which every lookup tries last. */
  private readonly shelves = new Map<string, Map<string, Shelf<Owner>>>();

  /** Records that a member is, or makes, the object of this kind and name. */
  add(member: Member<Owner>, kind: string, name: string): void {
    append(this.shelfFor(member, kind).byName, name, member);
    if (LOOKED_UP_EVERYWHERE.has(kind)) append(this.shelfFor(member, kind, ANY_NAMESPACE).byName, name, member);
  }

  addMade(member: Member<Owner>, kind: string, name: string): void {
    this.add(member, kind, name);
    const { object } = member;
    if (kind === qualifiedKind(object) || name === object.metadata.name) return;
    (this.shelfFor(member, kind).made ??= new Map()).set(object.metadata.name, { maker: object.kind, name });
  }

  hasKind(kind: string): boolean {
    return this.shelves.has(kind);
  }

  find(scope: Scope, name: string): readonly Member<Owner>[] | undefined {
    return this.shelvesIn(scope)
      .find(({ byName }) => byName.has(name))
      ?.byName.get(name);
  }

  /** What the object of this name makes under another name. */
  madeBy(scope: Scope, name: string): { readonly maker: string; readonly name: string } | undefined {
    return this.shelvesIn(scope)
      .find(({ made }) => made?.has(name))
      ?.made?.get(name);
  }

  /** The names in the scope that are one slip away. */
  similar(scope: Scope, name: string): string[] {
    return this.shelvesIn(scope).flatMap((shelf) => (shelf.search ??= nearMisses(shelf.byName.keys()))(name));
  }

  /** The workloads whose pods a Service selects. */
  behind({ cluster, object: service }: Member<Owner>): Member<Owner>[] {
    const selector = getPath(service, 'spec', 'selector');
    const wanted = isMap(selector) ? Object.entries(selector) : [];
    const namespaces = [service.metadata.namespace ?? ''];
    return [...(wanted.length > 0 ? POD_TEMPLATES : [])].flatMap(([kind, path]) =>
      [...(this.shelvesIn({ cluster, kind, namespaces })[0]?.byName.values() ?? [])]
        .flat()
        .filter(({ object }) =>
          wanted.every(([key, value]) => getPath(object, ...path, 'metadata', 'labels', key) === value),
        ),
    );
  }

  private shelfFor({ cluster, object }: Member<Owner>, kind: string, namespace?: string): Shelf<Owner> {
    const place = `${cluster}\n${namespace ?? (isClusterScoped(object) ? '' : (object.metadata.namespace ?? ''))}`;
    const ofKind = remember(this.shelves, kind, () => new Map<string, Shelf<Owner>>());
    return remember(ofKind, place, () => ({ byName: new Map() }));
  }

  private shelvesIn({ cluster, kind, namespaces }: Scope): Shelf<Owner>[] {
    const ofKind = this.shelves.get(kind);
    if (!ofKind) return [];
    const shelves = namespaces.concat('').map((namespace) => ofKind.get(`${cluster}\n${namespace}`));
    return shelves.filter((shelf) => shelf !== undefined);
  }
}
