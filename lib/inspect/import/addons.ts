// Reads an Addon object and its AddonPhase, and refuses what the Addon construct cannot express.
import type { ObjectPatch } from '../../charts/object-patches';
import type { Criterion, ObjectRef } from '../../conditions/types';
import type { Delivery, Metadata } from '../../core/model/release';
import {
  ADDON_NAME,
  CHART_VERSION,
  DELIVERY_FIELDS,
  RELEASE_FIELDS,
  SELECTOR_LABELS,
  SOURCE_NAME,
  SOURCE_URL,
} from '../../core/model/release-shapes';
import { OBJECT_REF } from '../../core/validation/references';
import { labelName, object as objectShape, text } from '../../core/validation/shapes';
import { DNS_LABEL, fits, slug } from '../../kubernetes/names';
import { IN_CLUSTER } from '../../operator/application';
import { omitEmpty } from '../../operator/stored';
import { OPERATOR_API } from '../../operator/types';
import type { AddonObject, AddonSpec, PhaseObject, Rule, Selector } from '../../operator/types';
import { repeats, unlessEmpty } from '../../values/collections';
import type { JsonMap } from '../../values/json';
import { manifestProblems } from '../operator-objects';
import { labelsAndAnnotations, type Item } from './objects';
import { demand, demandLiteral, demandOnly, refuse } from './refusal';

export interface Release {
  readonly item: Item;
  /** The name of the Addon or Application object. */
  readonly name: string;
  readonly spec: AddonSpec;
  /** The props that do not refer to another construct. */
  readonly props: Delivery & { readonly name: string; readonly releaseName?: string | null };
  /** Only for an Application: its Helm values, and its Helm parameters converted to values. */
  readonly values?: JsonMap;
  readonly parameters?: JsonMap;
  /** Set for an Application that syncs a folder: the props that say how. */
  readonly folder?: object;
  readonly patches?: readonly ObjectPatch[];
  readonly valueFiles?: readonly string[];
  /** The further charts of its Application. */
  readonly guests?: readonly Release[];
  /** The props for Argo CD alone. */
  readonly more?: object;
  phase?: Phase;
}

export interface Phase {
  readonly item: Item;
  readonly rules: readonly Rule[];
  readonly metadata?: Metadata;
}

const MAX_RELEASE_NAME = 53;

const PROPS = objectShape<Record<string, unknown>>({
  ...DELIVERY_FIELDS,
  ...RELEASE_FIELDS,
  name: labelName,
  repoUrl: text(SOURCE_URL),
  version: text(CHART_VERSION),
  namespace: labelName,
});

export function readRelease(item: Item, spec: AddonSpec): Release {
  const name = demand(ADDON_NAME, item.object.metadata.name ?? null, 'metadata.name');
  const { backend, targetCluster, pluginName } = spec;
  const ownName = slug(name);
  const local = targetCluster === IN_CLUSTER;
  const props = {
    name: ownName,
    chart: spec.chart,
    path: spec.path,
    repoUrl: spec.repoURL,
    version: spec.version,
    namespace: spec.targetNamespace,
    releaseName: releaseNameProp(name, spec),
    plugin: pluginName,
    destination: local ? undefined : targetCluster,
    metadata: unlessEmpty({ ...(!(local && ownName === name) && { name }), ...labelsAndAnnotations(item.object) }),
    project: backend.project ?? 'default',
    syncPolicy: backend.syncPolicy ?? {},
    ignoreDifferences: backend.ignoreDifferences,
    finalizer: backend.finalizer ?? false,
    variables: spec.variables,
  };
  demand(PROPS, props, '');
  demand(labelName, backend.namespace ?? null, 'the namespace of Argo CD');
  demandLiteral(props);
  return { item, name, spec, props };
}

/** Returns `undefined` if the construct's default gives the same name, and `null` if no release name must be set. */
function releaseNameProp(name: string, { releaseName, pluginName }: AddonSpec): string | null | undefined {
  const fallback = name.length <= MAX_RELEASE_NAME ? slug(name) : undefined;
  if (releaseName !== undefined) return releaseName === fallback ? undefined : releaseName;
  // Helm names the release after the Application anyway, but a plugin can see whether a name was given.
  return !pluginName && fallback === name ? undefined : null;
}

function stored<T>({ object }: Item): T {
  const [problem] = manifestProblems(object);
  if (problem) refuse(problem.message);
  demandOnly(object.metadata, ['name', 'labels', 'annotations'], 'metadata');
  demandLiteral(object);
  return omitEmpty(object) as T;
}

export function readAddon(item: Item): Release {
  const { spec } = stored<AddonObject>(item);
  if (spec.chart && spec.repoURL.startsWith('oci://')) {
    refuse('keelson would move `chart` into the OCI address, which changes what Argo CD fetches');
  }
  demandSelectors(spec.valuesSelectors ?? []);
  const names = (spec.valuesSources ?? []).flatMap(({ sourceRef, extract }) => {
    demandRef(sourceRef);
    return extract.map(({ as }) => demand(text(SOURCE_NAME), as ?? '', 'as'));
  });
  const nested = names.some((outer) => names.some((inner) => inner.startsWith(`${outer}.`)));
  if (nested || new Set(names).size < names.length) refuse('two of its sources write to one name');
  for (const { name, criteria } of spec.initDependencies ?? []) {
    demand(ADDON_NAME, name ?? '', 'the name of a dependency');
    criteria.forEach(demandCriterion);
    if (criteria.some(({ operator }) => operator === 'NotExists')) {
      refuse('the operator never finds a NotExists dependency met');
    }
  }
  return readRelease(item, spec);
}

export function readPhase(item: Item, { spec }: Release): Phase {
  const { rules } = stored<PhaseObject>(item).spec;
  demandSelectors([...(spec.valuesSelectors ?? []), ...rules.map(({ selector }) => selector)]);
  for (const { criteria = [] } of rules) criteria.forEach(demandCriterion);
  return { item, rules, metadata: unlessEmpty(labelsAndAnnotations(item.object)) };
}

function demandSelectors(selectors: readonly Selector[]): void {
  for (const { name = '', matchLabels } of selectors) {
    if (!fits(name, DNS_LABEL)) refuse(`the selector name "${name}" cannot be the name of a layer`);
    demand(SELECTOR_LABELS, matchLabels, `${name}.matchLabels`);
  }
  for (const [{ name }] of repeats(selectors, (selector) => selector.name)) {
    refuse(`two selectors of the addon are named "${name}", and layers need names of their own`);
  }
}

function demandCriterion({ source }: Criterion): void {
  if (source) demandRef(source as ObjectRef);
  const addon = addonIn(source);
  if (addon !== undefined) demand(ADDON_NAME, addon, 'source.name');
}

function demandRef(ref: ObjectRef): void {
  if (demand(OBJECT_REF, ref, 'source').namespace !== ref.namespace && ref.apiVersion !== OPERATOR_API) {
    refuse(`it gives a namespace for ${ref.kind} ${ref.name}, which has none`);
  }
}

/** The name of the Addon that a criterion reads, if its source is an Addon. */
export function addonIn(source: Criterion['source']): string | undefined {
  return source?.apiVersion === OPERATOR_API && source.kind === 'Addon' ? source.name : undefined;
}
