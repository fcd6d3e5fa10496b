import type { Construct, IConstruct } from 'constructs';
import type { Labels } from '../../operator/types';
import { extend } from '../../values/collections';
import { capture } from '../validation/capture';
import { ADDON, CONDITION_SHAPE, type AddonRef, type Condition, type Test } from './condition';
import { checkDelivery } from './delivery-rules';
import type { Draft } from '../model/draft';
import { ExistingAddon, type ExistingAddonProps } from './existing-addon';
import { readLayer, type LayerProps } from './layer';
import { checkOneOf, type PartialValues, type Values } from './layer-content';
import { constructs, dependsOn, Member } from './component';
import { labelName, labels, objectName } from '../../kubernetes/names';
import { checkReference, isField } from '../validation/references';
import {
  DELIVERY_FIELDS,
  RELEASE_FIELDS,
  RELEASE_NAME,
  repoUrl,
  SOURCE_NAME,
  VERSION,
  type Delivery,
  type Layer,
  type Metadata,
  type Release,
} from '../model/release';
import { checkChartSource, checkDottedKeys, declareTokens } from './release-rules';
import { anyMap, flag, listOf, mapOf, matching, object, required, textOrToken } from '../validation/shapes';
import type { Target } from './target';
import { ValueRef, type FieldUse } from '../tokens/value-ref';

export type { LayerProps, PartialValues, Values };

export interface AddonProps<V = Values> extends Delivery {
  /** @default the construct's id */
  readonly name?: string;
  /** The chart's name in a Helm repository or an OCI registry. Give this or `path`. */
  readonly chart?: string;
  /** The chart's folder in a Git repository. Only Argo CD can install from there. */
  readonly path?: string;
  /** A Helm repository, a Git repository, or `oci://` and the registry's path without the chart's name. */
  readonly repoUrl: string;
  /** The chart's version, or a Git revision. */
  readonly version: string;
  /** Where the release is installed. */
  readonly namespace: string;
  /** Makes the target declare the namespace, with these labels. Without it, the installer creates the namespace. */
  readonly namespaceLabels?: Readonly<Record<string, string>>;
  /**
   * With `null`, Argo CD or its plugin chooses.
   * @default the addon's name
   */
  readonly releaseName?: string | null;
  /** Of its Addon object. `name` is also the Application's, and is taken as it is, without a destination's prefix. */
  readonly metadata?: Metadata & { readonly name?: string };
  /** Of its AddonPhase object. */
  readonly phaseMetadata?: Metadata;
  /** The layer "default", at priority 0. */
  readonly values?: PartialValues<V>;
  /** Deploys the addon after all of each. */
  readonly dependsOn?: readonly IConstruct[];
  /** Holds back the first install until all of these hold. */
  readonly waitFor?: readonly Condition[];
  /** For `ValueRef.variable`, and as `.Variables` in templates. */
  readonly variables?: Labels;
  /** Fields of cluster objects, by their name under `.Values` in templates. A layer with `values` needs none of this. */
  readonly sources?: Readonly<Record<string, ValueRef>>;
  /** An Argo CD plugin that renders the chart. It gets the values in `HELM_VALUES`, as base64. */
  readonly plugin?: string;
  /** The API groups whose CRDs the chart installs. Objects in them are deployed after the addon. */
  readonly apiGroups?: readonly string[];
  /**
   * Protects the release from pruning, from `destroy` and from its own removal. To lift that, set it to false.
   * @default false
   */
  readonly holdsData?: boolean;
  /**
   * Under Terraform, whether the CRDs in the chart's `crds/` are upgraded before the chart. Argo CD always does that.
   * @default from the first change of `version` on
   */
  readonly upgradeCrds?: boolean;
}

const PROPS = object<AddonProps>({
  ...DELIVERY_FIELDS,
  ...RELEASE_FIELDS,
  name: labelName,
  waitFor: listOf(CONDITION_SHAPE),
  sources: mapOf(
    SOURCE_NAME,
    matching('a ValueRef.field(...)', (value) => value instanceof ValueRef && value._uses.every(isField)),
  ),
  repoUrl: required(repoUrl),
  version: required(textOrToken(VERSION)),
  namespace: required(labelName),
  namespaceLabels: labels,
  values: anyMap,
  dependsOn: constructs,
  apiGroups: listOf(objectName),
  holdsData: flag,
  upgradeCrds: flag,
});

/** The props that are kept, once they are checked. */
type Settings = Omit<AddonProps, 'values' | 'dependsOn' | 'waitFor' | 'sources'> & Pick<Release, 'waitFor' | 'sources'>;

/** A Helm release whose values are merged from named layers. */
export class Addon<V = Values> extends Member implements AddonRef {
  /** Refers to an addon that someone else installed, for conditions and dependencies. Nothing is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingAddonProps): AddonRef {
    return new ExistingAddon(scope, id, props);
  }

  readonly name: string;
  readonly namespace: string;
  readonly releaseName: string;
  /** @internal */
  readonly _layers: Layer[] = [];
  /** Set by a construct that owns the chart. @internal */
  _knowsChart = false;
  private readonly props: Settings;

  constructor(scope: Construct, id: string, props: NoInfer<AddonProps<V>>) {
    super(scope, id);
    (this as Record<symbol, unknown>)[ADDON] = true;
    const { values, dependsOn: dependencies, ...rest } = this._read(PROPS, props);
    checkOneOf(props, ['chart', 'path'], 'it', this._report);
    this.props = this.settle(rest);
    this.name = rest.name ?? this._read(labelName, id, 'id');
    this.namespace = rest.namespace;
    this.releaseName = this.nameRelease();
    if (values) this.addLayer('default', { priority: 0, values });
    if (dependencies) dependsOn(this, ...dependencies);
    this._atSynthesis((draft) => this.contribute(draft));
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  addLayer(name: string, props: LayerProps<V>): void {
    const layer = readLayer(name, props, this._report);
    if (this._layers.some((other) => other.name === name)) {
      this._report({ message: `it already has a layer "${name}".`, fix: 'Give the new layer another name.' });
    } else if (layer.rule !== undefined && this._layers.some((other) => other.rule === layer.rule)) {
      this._report({ message: `it already has a rule "${layer.rule}".`, fix: 'Give the new layer another `rule`.' });
    } else {
      this._layers.push(layer);
      checkDottedKeys(layer, this._knowsChart ? 'error' : 'warning', this._report);
    }
  }

  private settle(props: Omit<AddonProps, 'values' | 'dependsOn'>): Settings {
    checkChartSource(props, this._report);
    checkDelivery(props, this._report);
    const { waitFor, sources } = props;
    return extend(props, { waitFor: waitFor as Test[] | undefined, sources: sources && this.readSources(sources) });
  }

  private nameRelease(): string {
    const { releaseName, metadata } = this.props;
    if (releaseName === null) return metadata?.name ?? this.name;
    return releaseName ?? this._read(RELEASE_NAME, this.name, 'releaseName');
  }

  private readSources(sources: Readonly<Record<string, ValueRef>>): Map<string, FieldUse> {
    const names = Object.keys(sources);
    for (const name of names.filter((outer) => names.some((inner) => inner.startsWith(`${outer}.`)))) {
      this._report({ message: `\`sources\` has "${name}", and also a name below it.`, fix: 'Rename one of them.' });
    }
    const sound = Object.entries(sources).filter(([name, ref]) => checkReference(ref, `sources.${name}`, this._report));
    return new Map(sound.map(([name, ref]) => [name, ref._uses[0] as FieldUse]));
  }

  private contribute(draft: Draft): void {
    const { destination = draft.target._destination, namespaceLabels } = this.props;
    const release = this.releaseUnder(draft.target);
    draft.units.push({ type: 'release', construct: this, destination, after: [], release });
    declareTokens(draft, this, release);
    if (namespaceLabels) this.requestNamespace(draft, destination, namespaceLabels);
  }

  private releaseUnder(target: Target): Release {
    const { name, releaseName, props } = this;
    return extend(props, {
      name,
      releaseName,
      unnamed: props.releaseName === null,
      mirror: target._settings.chartMirror,
      apiGroups: props.apiGroups ?? [],
      layers: this.layersUnder(target),
    });
  }

  private layersUnder({ _installer: installer, _kind: kind }: Target): Layer[] {
    const layers = this._layers.filter((layer) => (layer.installer ?? installer) === installer);
    // Without the operator there is no AddonPhase, and a rule is found by its layer's name.
    return kind === 'operator' ? layers : layers.map((layer) => (layer.when ? { ...layer, rule: layer.name } : layer));
  }

  private requestNamespace(draft: Draft, destination: string, wanted: Labels): void {
    const { tree, placeholders } = capture(wanted, 'namespaceLabels', (problem) => draft.report(this, problem));
    for (const [path] of placeholders) draft.useToken(this, `namespaceLabels: ${path}`);
    draft.namespaces.push({ construct: this, destination, name: this.namespace, labels: tree });
  }
}
