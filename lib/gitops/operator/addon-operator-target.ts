import type { Construct } from 'constructs';
import { retryIsIgnored } from '../../core/constructs/delivery-rules';
import { CHART_RETRY, ociSource } from '../../core/fleet/hub';
import type { Plan } from '../../core/fleet/plan';
import { usesIn } from '../../core/fleet/sources';
import { toValueObject } from '../../core/fleet/value-document';
import type { TargetProfile } from '../../core/model/profile';
import { REPO_URL, SSH_URL } from '../../core/model/release-shapes';
import { LOCAL, type ObjectUnit, type ReleaseUnit, type Unit } from '../../core/model/units';
import { OPERATOR_WRITER } from '../../core/model/unwritable-values';
import { isField } from '../../core/tokens/value-ref';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Member } from '../../kubernetes/references/types';
import { OPERATOR_API, OPERATOR_GROUP, type AddonObject } from '../../operator/types';
import { same } from '../../values/json';
import type { ChartInGit } from '../argo-cd/chart-folder';
import { folderApplication } from '../argo-cd/folder-source';
import { ARGO_CD_PROFILE, GitOpsTarget } from '../argo-cd/gitops-target';
import type { GitOpsTargetProps } from '../argo-cd/target-props';

/** Writes Addon, AddonValue and AddonPhase objects, and leaves conditions and references to the running operator. */
export class AddonOperatorTarget extends GitOpsTarget {
  /** @internal */
  readonly _profile: TargetProfile = {
    ...ARGO_CD_PROFILE,
    evaluatesConditions: true,
    servedGroups: ['argoproj.io', OPERATOR_GROUP],
    valuesWriter: OPERATOR_WRITER,
    overridesKey: undefined,
    ignoredProps: {
      helm: ARGO_CD_PROFILE.ignoredProps.helm as string,
      skipCrds: 'the addon operator cannot pass it on to Argo CD',
      patch: 'the addon operator writes the Application, and gives it a chart',
      syncsWith: 'the addon operator writes an Application for each addon',
      'overrides.argoCd': 'the addon operator writes the Application',
    },
  };

  constructor(scope: Construct, id: string, props?: GitOpsTargetProps) {
    super(scope, id, props);
  }

  /** @internal */
  _install(unit: ReleaseUnit, { fleet, report }: Plan, chart?: ChartInGit): KubeObject[] {
    // The operator installs only charts.
    const { folder } = unit.release;
    if (folder) return [folderApplication(fleet.nameOf(unit), fleet.baseSpec(unit), folder)];
    const { retry = CHART_RETRY } = fleet.baseSpec(unit).backend.syncPolicy ?? {};
    const owner = unit.release.syncPolicy ? unit.construct : this;
    if (!same(retry, CHART_RETRY)) report(owner, retryIsIgnored('syncPolicy'));
    const values = fleet.ownDocuments(unit).map(toValueObject);
    if (chart && !REPO_URL.pattern.test(chart.source.repoURL)) {
      const message =
        "the addon operator takes only an https:// repository, and the chart is in the target's `repository`.";
      report(unit.construct, { message, fix: 'Give `repository.url` in that form.' });
    } else if (SSH_URL.test(unit.release.repoUrl)) {
      const message = '`repoUrl` is an SSH address, and the addon operator takes none.';
      report(unit.construct, { message, fix: "Give the repository's https:// URL." });
    }
    const addon = fleet.addon(unit);
    return [
      chart ? { ...addon, spec: { ...addon.spec, ...chart.source } } : withOciPath(addon),
      fleet.phase(unit) ?? [],
      values,
    ]
      .flat()
      .map((each) => ({ ...each }));
  }

  /** @internal */
  override _outlines(units: readonly Unit[]): Member<Unit>[] {
    return [...super._outlines(units), ...units.flatMap((unit) => (unit.type === 'release' ? readsOf(unit) : []))];
  }

  /** @internal */
  override _shared({ fleet }: Plan): ObjectUnit[] {
    const kept = new Set(
      fleet.releases.flatMap(({ release }) => (release.holdsData ? release.layers.map(({ shared }) => shared) : [])),
    );
    return fleet.sharedLayers().map((layer) => ({
      type: 'object',
      construct: layer,
      destination: LOCAL,
      after: [],
      object: { ...toValueObject(fleet.sharedDocument(layer)) },
      keep: kept.has(layer),
    }));
  }
}

/** An outline of the Addon, with the objects that the operator has to read before it installs anything. */
function readsOf(owner: ReleaseUnit): Member<Unit>[] {
  const { name, waitFor = [], sources, layers } = owner.release;
  const criteria = waitFor.flatMap(({ on }) => ('object' in on ? { source: on.object } : []));
  const fields = [...(sources?.values() ?? []), ...layers.flatMap(({ content }) => usesIn(content).filter(isField))];
  if (criteria.length + fields.length === 0) return [];
  const spec = { initDependencies: [{ criteria }], valuesSources: fields.map(({ object }) => ({ sourceRef: object })) };
  return [
    {
      owner,
      cluster: LOCAL,
      object: { apiVersion: OPERATOR_API, kind: 'Addon', metadata: { name }, spec },
      outline: true,
    },
  ];
}

function withOciPath(addon: AddonObject): AddonObject {
  const { chart, repoURL, ...spec } = addon.spec;
  return chart && repoURL.startsWith('oci://') ? { ...addon, spec: { ...ociSource(repoURL, chart), ...spec } } : addon;
}
