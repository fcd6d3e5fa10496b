import type { Addon } from '../../core/constructs/addon';
import type { Explanation } from './types';

/**
 * An addon's values once the fleet has converged, each with the layer that set it and what it overrode.
 * Throws if the app has errors, or if no layer has the key.
 *
 * @param key Chooses a part of the values, such as `image.tag`, `args[0]` or `labels["a.b"]`.
 */
export function explain<V>(addon: Addon<V> | { readonly addon: Addon<V> }, key?: string): Explanation {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- An app that never explains need not load this.
  return (require('./construct') as typeof import('./construct')).explainConstruct(addon, key);
}
