import type { IConstruct } from 'constructs';
import type { Criterion, ObjectRef } from '../../conditions/types';
import { slug } from '../../kubernetes/names';
import { labelKey } from '../../operator/selectors';
import { LABEL_PREFIX, OPERATOR_API } from '../../operator/types';
import type { AddonObject, AddonSpec, Dependency, Labels, PhaseObject, Selector } from '../../operator/types';
import { append, extend, remember, unlessEmpty } from '../../values/collections';
import { components } from '../../values/graph';
import { compareText } from '../../values/json';
import { lazy } from '../../values/lazy';
import { isAddonReadyTest, READY, type AddonRef, type Test } from '../model/conditions';
import type { Draft } from '../model/draft';
import type { ClusterRead } from '../model/dump-format';
import type { Layer, SharedLayer } from '../model/release';
import { isUnit, startsAfter, stepsBefore, type ReleaseUnit, type Step, type Unit } from '../model/units';
import { isField, type FieldUse } from '../tokens/value-ref';
import { backendOf, hubName, operatorPolicy, repositoryOf } from './hub';
import { fieldKey, toSources, usesIn } from './sources';
import type { NamedContent, ValueDocument } from './value-document';

/**
 * A target's addons as the operator's objects. The operator target writes them, and the other targets simulate their
 * rollout. Labels and selectors both come from `labelsOf`, so they cannot disagree. Everything is computed on demand,
 * because a large fleet without conditions needs almost none of it.
 */
export class FleetModel {
  readonly releases: readonly ReleaseUnit[];
  private readonly prerequisites = new Map<Step, ReadonlySet<string>>();

  private readonly byConstruct = lazy(
    () => new Map<IConstruct, ReleaseUnit>(this.releases.map((unit) => [unit.construct, unit])),
  );

  private readonly names = lazy(() => new Set(this.releases.map((unit) => this.nameOf(unit))));

  /** The target's ValueLayers, and those from outside it that its addons use. */
  readonly sharedLayers = lazy(() => [
    ...new Set([
      ...this.draft.valueLayers,
      ...this.releases.flatMap(({ release }) => release.layers.flatMap(({ shared }) => shared ?? [])),
    ]),
  ]);

  readonly documents = lazy(() => [
    ...this.sharedLayers().map((layer) => this.sharedDocument(layer)),
    ...this.releases.flatMap((unit) => this.ownDocuments(unit)),
  ]);

  private readonly byLabels = lazy(() => {
    const index = new Map<string, ValueDocument[]>();
    for (const document of this.documents().toSorted((a, b) => compareText(a.name, b.name)))
      append(index, labelKey(document.labels), document);
    return index;
  });

  /** Whether any layer sets its own labels or selector. If so, a selector may match the values of another layer. */
  readonly hasFreeLabels = lazy(
    () =>
      this.sharedLayers().some((layer) => layer._labels) ||
      this.releases.some(({ release }) => release.layers.some(({ select }) => select)),
  );

  constructor(
    private readonly draft: Draft,
    units: readonly Unit[],
    private readonly leavesNamespaceTo: (unit: ReleaseUnit) => boolean,
  ) {
    this.releases = units.filter((unit) => unit.type === 'release');
  }

  nameOf({ destination, release }: ReleaseUnit): string {
    return release.metadata?.name ?? hubName(destination, release.name);
  }

  unitOf(addon: AddonRef): ReleaseUnit | undefined {
    return this.byConstruct().get(addon);
  }

  /** Where an addon's chart comes from and where it goes. */
  baseSpec(unit: ReleaseUnit): AddonSpec {
    const { chart, path, version, namespace, releaseName, unnamed, plugin } = unit.release;
    return {
      chart,
      path,
      repoURL: repositoryOf(unit.release),
      version,
      targetCluster: unit.destination,
      targetNamespace: namespace,
      releaseName: unnamed ? undefined : releaseName,
      pluginName: plugin,
      backend: backendOf(unit, this.leavesNamespaceTo(unit), this.draft.target._settings),
    };
  }

  addon(unit: ReleaseUnit): AddonObject {
    const { layers, variables } = unit.release;
    const base = this.baseSpec(unit);
    const spec = extend(base, {
      backend: extend(base.backend, { syncPolicy: operatorPolicy(base.backend.syncPolicy) }),
      variables: unlessEmpty(variables),
      valuesSelectors: unlessEmpty(layers.filter(({ when }) => !when).map((layer) => this.selector(unit, layer))),
      valuesSources: unlessEmpty(toSources(this.fieldsOf(unit))),
      initDependencies: unlessEmpty(this.dependencies(unit)),
    });
    const metadata = { name: this.nameOf(unit), ...unit.release.metadata };
    // Criteria read this object, and must not find a key whose value is undefined.
    return JSON.parse(JSON.stringify({ apiVersion: OPERATOR_API, kind: 'Addon', metadata, spec })) as AddonObject;
  }

  phase(unit: ReleaseUnit): PhaseObject | undefined {
    const rules = unit.release.layers.flatMap((layer) => {
      if (!layer.when) return [];
      const criteria = unlessEmpty(layer.when.map((test) => this.criterion(test)));
      return { name: layer.rule ?? layer.name, ...(criteria && { criteria }), selector: this.selector(unit, layer) };
    });
    if (rules.length === 0) return undefined;
    const metadata = { name: this.nameOf(unit), ...unit.release.phaseMetadata };
    return { apiVersion: OPERATOR_API, kind: 'AddonPhase', metadata, spec: { rules } };
  }

  ownDocuments(unit: ReleaseUnit): ValueDocument[] {
    return unit.release.layers
      .filter(({ shared, select }) => !shared && !select)
      .map((layer) => ({
        construct: unit.construct,
        name: `${this.nameOf(unit)}.${layer.name}`,
        labels: this.labelsOf(unit, layer),
        content: layer.content,
      }));
  }

  sharedDocument(layer: SharedLayer): ValueDocument {
    const name = hubName(this.draft.target._destination, layer.name);
    const labels = layer._labels ?? { [`${LABEL_PREFIX}layer`]: name.length > 63 ? slug(name) : name };
    return { construct: layer, name, labels, annotations: layer._annotations, content: layer._content };
  }

  /** The model's values that a layer selects, in the order in which they merge. */
  matches(unit: ReleaseUnit, layer: Layer): readonly NamedContent[] {
    return this.hasFreeLabels() ? (this.byLabels().get(labelKey(this.labelsOf(unit, layer))) ?? []) : [layer];
  }

  /** The cluster fields that an addon reads, by their key under `.Values`. */
  fieldsOf(unit: ReleaseUnit): Map<string, FieldUse> {
    const contents = unit.release.layers.flatMap((layer) => this.matches(unit, layer));
    const used = contents.flatMap(({ content }) => usesIn(content).filter(isField));
    return new Map([...(unit.release.sources ?? []), ...used.map((use) => [fieldKey(use), use] as const)]);
  }

  /** The fields of cluster objects outside the model that an addon's conditions and references read. */
  reads(unit: ReleaseUnit): ClusterRead[] {
    const criteria = [
      ...(this.phase(unit)?.spec.rules ?? []).flatMap((rule) => rule.criteria ?? []),
      ...this.dependencies(unit).flatMap(({ name, criteria }) =>
        criteria.map((criterion) => ({ source: addonRef(name), ...criterion })),
      ),
    ];
    return [
      ...criteria.flatMap(({ source, jsonPath }) =>
        source && !this.isOwn(source as ObjectRef) ? { ref: source as ObjectRef, path: jsonPath } : [],
      ),
      ...Array.from(this.fieldsOf(unit).values(), ({ object, path }) => ({ ref: object, path })),
    ];
  }

  private isOwn({ apiVersion, kind, name }: ObjectRef): boolean {
    return apiVersion === OPERATOR_API && (kind === 'Addon' || kind === 'AddonPhase') && this.names().has(name);
  }

  private labelsOf(unit: ReleaseUnit, { name, shared, select }: Layer): Labels {
    if (shared) return this.sharedDocument(shared).labels;
    return select ?? { [`${LABEL_PREFIX}addon`]: this.nameOf(unit), [`${LABEL_PREFIX}values`]: name };
  }

  private selector(unit: ReleaseUnit, layer: Layer): Selector {
    return { name: layer.name, priority: layer.priority, matchLabels: this.labelsOf(unit, layer) };
  }

  private addonName(addon: AddonRef): string {
    const unit = this.unitOf(addon);
    return unit ? this.nameOf(unit) : addon.name;
  }

  private criterion({ on, ...criterion }: Test): Criterion {
    if ('self' in on) return criterion;
    return { source: 'addon' in on ? addonRef(this.addonName(on.addon)) : on.object, ...criterion };
  }

  private dependencies(unit: ReleaseUnit): Dependency[] {
    const byName = new Map<string, Criterion[]>();
    for (const test of unit.release.waitFor ?? []) {
      const { on, ...criterion } = test;
      // A dependency has to name an Addon that exists. For a criterion about anything else, the addon names itself.
      if ('addon' in on) append(byName, this.addonName(on.addon), criterion);
      else append(byName, this.nameOf(unit), this.criterion(test));
    }
    for (const name of this.prerequisitesOf(unit)) {
      if (!byName.get(name)?.some(isAddonReadyTest)) append(byName, name, READY);
    }
    return [...byName].sort(([a], [b]) => compareText(a, b)).map(([name, criteria]) => ({ name, criteria }));
  }

  /** The nearest addons that a unit is deployed after, looking through plain objects. */
  private prerequisitesOf(unit: Unit): ReadonlySet<string> {
    // The steps are visited in deployment order, to avoid recursion. This runs once, before conditions add their edges.
    for (const each of this.prerequisites.size === 0 ? components(this.releases, stepsBefore).flat() : []) {
      // Without the operator there is no Addon object to wait for, so an existing addon is assumed to be ready.
      const existing =
        this.draft.target._profile.evaluatesConditions && isUnit(each) ? (this.draft.awaited.get(each) ?? []) : [];
      const names = stepsBefore(each)
        .filter((other) => startsAfter(each, other) && (each.type !== 'release' || !each.gates?.has(other)))
        .flatMap((other) =>
          other.type === 'release' && !other.release.folder
            ? this.nameOf(other)
            : [...(this.prerequisites.get(other) ?? [])],
        );
      this.prerequisites.set(each, new Set([...existing.map(({ name }) => name), ...names]));
    }
    return remember(this.prerequisites, unit, () => new Set());
  }
}

function addonRef(name: string): ObjectRef {
  return { apiVersion: OPERATOR_API, kind: 'Addon', name };
}
