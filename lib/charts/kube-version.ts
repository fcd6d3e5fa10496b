import { unlessThrows } from '../values/catch-error';
import { remember } from '../values/collections';
import { lazy } from '../values/lazy';

const templates = lazy(() => require('../values/template') as typeof import('../values/template'));

const OLDEST_MINOR = 28;
const verdicts = new Map<string, boolean>();

/**
 * Whether a chart's `kubeVersion` rules out every version that the cluster may have: any patch of a version such as
 * '1.31', or any version that keelson supports if none is given.
 */
export function excludesKubernetes(constraint: string, version: string | undefined): boolean {
  // Some later version meets any lower bound.
  if (version === undefined && /^\s*>[^<]*$/.test(constraint)) return false;
  return remember(verdicts, `${constraint}\n${version}`, () => {
    const [, minor, patch] = /^v?1\.(\d+)(?:\.(\d+))?/.exec(version ?? '') ?? [];
    const minors = minor ? [minor] : Array.from({ length: 30 }, (_, index) => OLDEST_MINOR + index);
    const versions = minors.flatMap((each) => (patch ? [patch] : [0, 99]).map((last) => `1.${each}.${last}`));
    return !versions.some((each) => meets(constraint, each));
  });
}

/** Helm matches with the library that is behind this template function. It refuses a malformed constraint. */
function meets(constraint: string, version: string): boolean {
  const { renderTemplate } = templates();
  return (
    unlessThrows(() => renderTemplate('{{ semverCompare .constraint .version }}', { constraint, version })) === 'true'
  );
}
