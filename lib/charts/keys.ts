// The keys that a chart knows: from its defaults, its schema and its templates.
import { formatPath, getKey, getPath, isMap, listAt, mapAt, textAt, type Json, type JsonMap } from '../values/json';
import { nearest } from '../values/suggest';
import { ANY_KEY, type Usage } from './template-usage';

/** Keys of maps that charts pass to Kubernetes unchanged, so the chart does not know the keys inside them. */
const FREE_FORM =
  /^(global|env|config|spec|tags)$|(annotations|labels|selector|resources|affinity|securityContext|strategy|probe)$/i;
const MOVE_DEPTH = 2;

export interface UnknownKey {
  readonly path: string[];
  readonly suggestion: string | undefined;
}

/** What a chart knows about one position in its values. */
export class Place {
  private readonly schemas: JsonMap[];

  constructor(
    private readonly root: JsonMap | undefined,
    private readonly defaults: Json | undefined,
    schemas: readonly (Json | undefined)[],
    /** How the templates use this position. It is not set if the templates are not available. */
    private readonly usages: readonly Usage[] | undefined,
  ) {
    const all = new Set(schemas.filter((schema) => isMap(schema)));
    for (const schema of all) {
      const [address, ...pointer] = textAt(schema, '$ref').split('/');
      const branches = ['allOf', 'anyOf', 'oneOf'].flatMap((key) => listAt(schema, key));
      const target = address === '#' ? getPath(root, ...pointer) : undefined;
      for (const part of [...branches, schema.then, schema.else, target]) if (isMap(part)) all.add(part);
    }
    this.schemas = [...all];
  }

  at(key: string): Place {
    return new Place(
      this.root,
      getPath(this.defaults, key),
      this.schemas.map((schema) => getPath(schema, 'properties', key) ?? schema.additionalProperties),
      this.usages?.flatMap(({ keys }) => [keys.get(key) ?? [], keys.get(ANY_KEY) ?? []].flat()),
    );
  }

  /** The key that the user probably meant: a similar spelling, or the same name at a deeper level. */
  suggest(key: string, path: readonly (string | number)[]): string | undefined {
    const match = nearest(key, this.keys());
    const below = match === undefined ? this.find(key, MOVE_DEPTH) : [match];
    return below && formatPath([...path, ...below]);
  }

  unknownKeys(values: JsonMap, path: readonly string[]): UnknownKey[] {
    const keys = this.keys();
    if (this.isFreeForm(keys, path)) return [];
    return Object.entries(values).flatMap(([key, value]) => {
      if (keys.has(key) || this.takesAnyKey()) {
        return isMap(value) && !FREE_FORM.test(key) ? this.at(key).unknownKeys(value, [...path, key]) : [];
      }
      if (value === null || key === 'global') return [];
      const suggestion = this.suggest(key, path);
      // Without templates, a key that resembles no known key may be valid and only missing from the defaults.
      const isLikelyMistake = this.usages !== undefined || path.length === 0 || this.isNearMiss(key, value, suggestion);
      return isLikelyMistake ? [{ path: [...path, key], suggestion }] : [];
    });
  }

  private keys(): Set<string> {
    return new Set([
      ...Object.keys(mapAt(this.defaults)),
      ...this.schemas.flatMap((schema) => Object.keys(mapAt(schema, 'properties'))),
      ...(this.usages ?? []).flatMap(({ keys }) => [...keys.keys()].filter((key) => key !== ANY_KEY)),
    ]);
  }

  private find(key: string, depth: number): string[] | undefined {
    if (depth === 0) return undefined;
    const found = [...this.keys()].flatMap((name) => {
      const place = this.at(name);
      const rest = place.keys().has(key) ? [key] : place.find(key, depth - 1);
      return rest ? [[name, ...rest]] : [];
    });
    // If the name occurs in several places, as `enabled` does, there is no way to tell which one was meant.
    const [best, second] = found.sort((a, b) => a.length - b.length);
    return best?.length === second?.length ? undefined : best;
  }

  private isFreeForm(keys: ReadonlySet<string>, path: readonly string[]): boolean {
    if (keys.size === 0 || this.usages?.some(({ whole }) => whole)) return true;
    if (this.schemas.some((schema) => /^[^#]/.test(textAt(schema, '$ref')))) return true;
    if (path.length === 0) return false;
    const names = Object.keys(mapAt(this.defaults));
    if (names.length === 0 && (this.defaults !== undefined || !this.usages)) return true;
    return !this.usages && names.some((name) => /[./]/.test(name));
  }

  private takesAnyKey(): boolean {
    return (
      this.schemas.some((schema) => isMap(schema.additionalProperties) || isMap(schema.patternProperties)) ||
      (this.usages ?? []).some(({ keys }) => keys.has(ANY_KEY))
    );
  }

  private isNearMiss(key: string, value: Json, suggestion: string | undefined): boolean {
    const defaults = mapAt(this.defaults);
    const match = nearest(key, this.keys());
    if (match === undefined) return suggestion !== undefined;
    if (Math.abs(match.length - key.length) > 2) return false;
    // In a map of named entries, `web2` next to `web` is a new entry and not a misspelling.
    const isEntry = isMap(value) && Object.values(defaults).every((entry) => isMap(entry));
    if (isEntry && (key.startsWith(match) || key.length <= 4)) return false;
    return isMap(value) === isMap(getKey(defaults, match) ?? value);
  }
}
