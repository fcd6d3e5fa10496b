// Refuses a `SecretRef` in an addon's values where the values are committed to Git.
import type { ValueShape } from '../../charts/facts';
import { formatPath, getKey, type KeyPath } from '../../values/json';
import type { Layer, Release } from '../model/release';
import { secretPathsIn } from '../tokens/secret-value';
import type { Problem } from '../validation/findings';

const NAMES_A_SECRET = /existing.*secret|^secret(Name|Ref)$|envFrom/i;

export function secretValueProblems(
  { locked }: Pick<Release, 'locked'>,
  { name, content }: Pick<Layer, 'name' | 'content'>,
): Problem[] {
  return secretPathsIn(content.tree).map((path) => {
    const key = locked?.values && nearestKey(locked.values.shape, path);
    const otherwise = locked ? '' : ' Once the chart is locked, this message names that key.';
    return {
      message: `layer "${name}": ${formatPath(path)} holds a SecretRef, but Argo CD takes values only from Git.`,
      fix: key
        ? `Put it in a ManagedSecret, and give that Secret's name in \`${formatPath(key)}\`.`
        : `Put it in a ManagedSecret, and give that Secret's name to the chart, if it has a key for one.${otherwise}`,
    };
  });
}

/** The key for an existing Secret in the map that holds the value, or else in the nearest map around or beside it. */
function nearestKey(shape: ValueShape | undefined, [step, ...rest]: KeyPath): KeyPath | undefined {
  const keys = shape?.keys ?? {};
  const inner = typeof step === 'string' && rest.length > 0 && nearestKey(getKey(keys, step), rest);
  if (inner) return [step, ...inner];
  const own = (of: ValueShape | undefined): string | undefined => {
    const names = Object.entries(of?.keys ?? {}).filter(([, { types }]) => types?.join() !== 'boolean');
    const found = names.map(([key]) => key).filter((key) => NAMES_A_SECRET.test(key));
    return found.find((key) => /^existingSecret(Name)?$/.test(key)) ?? found[0];
  };
  // Grafana has `adminPassword` beside `admin.existingSecret`.
  const beside = Object.keys(keys).find((key) => String(step).startsWith(key) && own(keys[key]));
  if (beside) return [beside, own(keys[beside]) as string];
  const key = own(shape);
  return key === undefined ? undefined : [key];
}
