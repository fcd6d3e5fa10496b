// An addon as a HelmRelease.
import { helmWaitsFor, isAtomic } from '../../core/model/installer-settings';
import type { Release } from '../../core/model/release';
import { LOCAL, type ReleaseUnit } from '../../core/model/units';
import { withoutSecrets } from '../../core/tokens/secret-value';
import type { Problem } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import type { IgnoredDifference } from '../../operator/types';
import { unlessEmpty } from '../../values/collections';
import type { TreeMap } from '../../values/json';
import { fluxObject, INTERVAL, kubeConfigFor, nameOf, RETRY_INTERVAL } from './objects';
import { secretValuesFrom } from './secrets';
import type { Source } from './sources';
import type { FluxTargetProps } from './target-props';

// Flux's other strategy for an install uninstalls between attempts, and with that deletes what the release took over.
const RETRY = { strategy: { name: 'RetryOnFailure', retryInterval: RETRY_INTERVAL } };
const ROLL_BACK = { remediation: { retries: 3 } };

/** The fields that say how Flux installs, and not what. */
export function behaviourOf(release: Partial<Release>, ignored: readonly IgnoredDifference[] = []): object {
  const { helm = {}, skipCrds, upgradeCrds = true } = release;
  const crds = (isWanted: boolean): string => (isWanted ? 'CreateReplace' : 'Skip');
  const waiting = !helmWaitsFor(release) && { disableWait: true };
  const ignore = ignored.flatMap(({ jsonPointers: paths = [], group, kind, name, namespace }) => {
    // Flux takes patterns.
    const target = { group: group === '*' ? undefined : group, kind: kind === '*' ? undefined : kind, name, namespace };
    return paths.length > 0 ? { paths, target } : [];
  });
  return {
    interval: INTERVAL,
    timeout: helm.timeout && `${helm.timeout}s`,
    maxHistory: helm.maxHistory,
    install: { crds: crds(!skipCrds), ...RETRY, ...waiting },
    upgrade: { crds: crds(!skipCrds && upgradeCrds), ...(isAtomic(release) ? ROLL_BACK : RETRY), ...waiting },
    driftDetection: { mode: 'enabled', ignore: unlessEmpty(ignore) },
  };
}

export function ignoredDifferenceProblems(ignored: readonly IgnoredDifference[] = []): Problem[] {
  return (['jqPathExpressions', 'managedFieldsManagers'] as const)
    .filter((key) => ignored.some((entry) => entry[key]?.length))
    .map((key) => ({
      check: 'ignored-prop',
      message: `\`${key}\` in \`ignoreDifferences\` has no effect here, because Flux takes only JSON pointers.`,
      fix: 'Give `jsonPointers`.',
    }));
}

/** @param earlier The addons that have to be ready first. */
export function helmRelease(
  unit: ReleaseUnit,
  values: TreeMap,
  { ref, path }: Source,
  earlier: readonly ReleaseUnit[],
  settings: FluxTargetProps,
): KubeObject {
  const { release, destination } = unit;
  const own = nameOf(unit, settings);
  const { releaseName, namespace, chart, version, objectPatches: patches } = release;
  const isElsewhere = destination !== LOCAL || own.namespace !== namespace;
  // A chart in Git can change without a new version in its Chart.yaml.
  const fromSource = path === undefined ? { chart, version } : { chart: `./${path}`, reconcileStrategy: 'Revision' };
  return fluxObject(
    'HelmRelease',
    { ...release.metadata, ...own },
    {
      releaseName,
      ...(isElsewhere && { targetNamespace: namespace, storageNamespace: namespace }),
      kubeConfig: kubeConfigFor(destination),
      ...(ref.kind === 'OCIRepository' && path === undefined
        ? { chartRef: ref }
        : { chart: { spec: { ...fromSource, sourceRef: ref } } }),
      dependsOn: unlessEmpty(earlier.map((other) => nameOf(other, settings))),
      ...behaviourOf(release, [...(settings.ignoreDifferences ?? []), ...(release.ignoreDifferences ?? [])]),
      postRenderers: patches && [{ kustomize: { patches } }],
      valuesFrom: unlessEmpty(secretValuesFrom(values, own)),
      values: unlessEmpty(withoutSecrets(values)),
    },
  );
}
