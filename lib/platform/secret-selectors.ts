// cert-manager and External Secrets take each credential as a selector, which names a Secret and one of its keys.
import { anyMap, holdsSecretRef, refined, SecretRef, type Shape } from '../extend';
import { mapValues } from '../values/collections';
import { isMap } from '../values/json';
import { leavesOf } from './value-lookup';

/** The settings of one provider, as its controller's CRD has them, such as `{ cloudflare: { ... } }`. */
export type ProviderSettings = Readonly<Record<string, unknown>>;

export const PROVIDER: Shape = refined<object>(anyMap, (settings, at) => {
  if (!Object.values(settings).some(isMap)) {
    const fix = "Give the provider's settings under its name, such as { cloudflare: { ... } } or { vault: { ... } }.";
    return { message: `\`${at}\` names no provider.`, fix };
  }
  const literal = literalSelectorIn(settings);
  if (literal)
    return { message: `\`${at}\` has text in ${literal}, where it would be written out.`, fix: 'Give a SecretRef.' };
  return (
    leavesOf(settings).some((leaf) => typeof leaf === 'string' && holdsSecretRef(leaf)) && {
      message: `\`${at}\` has a SecretRef inside text.`,
      fix: 'Give the SecretRef itself, in place of a selector with `name` and `key`.',
    }
  );
});

function literalSelectorIn(value: unknown): string | undefined {
  if (!Array.isArray(value) && !isMap(value)) return undefined;
  return Object.entries(value)
    .map(([key, item]) =>
      /secretRef$/i.test(key) && typeof item === 'string' && !holdsSecretRef(item) ? key : literalSelectorIn(item),
    )
    .find(Boolean);
}

/** Replaces each SecretRef with a selector of the given Secret. `data` is what that Secret has to hold. */
export function withSelectors(
  settings: ProviderSettings,
  secret: { readonly name: string; readonly namespace?: string },
): { settings: object; data: Record<string, SecretRef> } {
  const data: Record<string, SecretRef> = {};
  const replace = (value: unknown): unknown => {
    if (!SecretRef._isSecretRef(value))
      return Array.isArray(value) ? value.map(replace) : isMap(value) ? mapValues(value, replace) : value;
    // Two references of one name may stand for different entries of a store.
    let key = value.name;
    for (let count = 2; String(data[key] ?? value) !== String(value); count++) key = `${value.name}-${count}`;
    data[key] = value;
    return { ...secret, key };
  };
  return { settings: replace(settings) as object, data };
}

/** Every map with a `name` and a `key`, at any depth. */
export function selectorsIn(value: unknown): Readonly<Record<string, unknown>>[] {
  if (isMap(value) && 'name' in value && 'key' in value) return [value];
  return Array.isArray(value) || isMap(value) ? Object.values(value).flatMap(selectorsIn) : [];
}
