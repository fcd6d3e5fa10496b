import type { Construct, IConstruct } from 'constructs';
import type { ObjectSelector } from '../../charts/object-patches';
import type { TreeMap } from '../../values/json';
import { byPriority, mergeAll } from '../../values/merge';
import { suggest } from '../../values/suggest';
import { INSTALLER_FIELDS, type InstallerSettings } from '../model/installer-settings';
import type { Delivery, Layer, Metadata, Values } from '../model/release';
import {
  CHART_VERSION,
  DELIVERY_FIELDS,
  METADATA_FIELDS,
  RELEASE_NAME,
  repoUrlOrFolder,
} from '../model/release-shapes';
import {
  anyMap,
  asShape,
  flag,
  labelName,
  object,
  textOrToken,
  withoutFallback,
  type Fields,
  type Shape,
} from '../validation/shapes';
import { Addon, type AddonProps } from './addon';
import { Component, constructs, dependsOn, readProps } from './component';
import type { LayerProps } from './layer';
import type { PartialValues } from './layer-content';
import { targetOf } from './target';

/** The types of one chart version's values, which also allow other versions' keys at each level. */
export type OpenValues<V> = V extends readonly (infer Item)[]
  ? OpenValues<Item>[]
  : V extends object
    ? { [K in keyof V]: OpenValues<V[K]> } & { [key: string]: unknown }
    : V;

/** The props of every construct that installs a chart. */
export interface ChartProps<V = Values>
  extends Omit<Delivery, 'destination'>, InstallerSettings, Pick<AddonProps, 'upgradeCrds'> {
  /**
   * The addon's name.
   * @default the construct's id
   */
  readonly name?: string;
  /** @default the addon's name */
  readonly releaseName?: string;
  /** @default the version that this release of keelson is tested with */
  readonly version?: string;
  /** @default the chart's own repository */
  readonly repoUrl?: string;
  /** @default the namespace that the chart's makers use */
  readonly namespace?: string;
  /** The labels and annotations of the Application, or of the operator's Addon. */
  readonly metadata?: Metadata;
  /** The layer "values", at priority 1: just above the built-in layer "default". */
  readonly values?: PartialValues<V>;
  /** Deploys everything in this construct after these constructs and everything in them. */
  readonly dependsOn?: readonly IConstruct[];
}

// The construct's plain objects go to the target's destination, so its chart cannot go to another.
const { destination, ...CHART_DELIVERY } = DELIVERY_FIELDS;

/** The shapes of `ChartProps`, to spread into those of a subclass. */
export const CHART_FIELDS: Fields<ChartProps> = {
  name: labelName,
  releaseName: RELEASE_NAME,
  version: textOrToken(CHART_VERSION),
  repoUrl: withoutFallback(repoUrlOrFolder),
  namespace: labelName,
  values: anyMap,
  dependsOn: constructs,
  metadata: object<Metadata>(METADATA_FIELDS),
  ...CHART_DELIVERY,
  ...INSTALLER_FIELDS,
  upgradeCrds: flag,
};

/** A component's props once they are checked, with the chart's defaults filled in. */
export type CheckedProps<Props> = Props & Required<Pick<ChartProps, 'name' | 'releaseName' | 'version' | 'namespace'>>;

/** What a subclass knows about its chart. */
export interface ChartDefinition<Props> extends Pick<
  AddonProps,
  'chart' | 'path' | 'repoUrl' | 'version' | 'namespace'
> {
  /** @default `object(CHART_FIELDS)` */
  readonly props?: Shape;
  /** Returns the addon's other props. Its `values` become the layer "default". */
  configure?(
    props: CheckedProps<Props>,
  ): Pick<AddonProps, 'values' | 'namespaceLabels' | 'apiGroups' | 'holdsData' | 'ignoreDifferences' | 'upgradeCrds'>;
}

const DEFINITION_KEYS = ['chart', 'path', 'repoUrl', 'version', 'namespace', 'props', 'configure'];

/** A construct that installs one chart, and may put plain objects beside it. */
export abstract class ChartComponent<V = Values, Props extends ChartProps<V> = ChartProps<V>> extends Component {
  readonly addon: Addon<V>;
  readonly namespace: string;
  readonly version: string;
  /** The props once they are checked, with the chart's defaults filled in. */
  protected readonly checkedProps: CheckedProps<Props>;

  protected constructor(scope: Construct, id: string, props: Props | undefined, definition: ChartDefinition<Props>) {
    super(scope, id);
    const unknown = Object.keys(definition).find((key) => !DEFINITION_KEYS.includes(key));
    if (unknown)
      throw new Error(
        `${this.node.path}: a chart's definition has no \`${unknown}\`. ${suggest(unknown, DEFINITION_KEYS)}`,
      );
    const given = readProps(this, asShape(definition.props ?? object(CHART_FIELDS)), props as Props);
    const name = given.name ?? readProps(this, labelName, id, 'id');
    const releaseName = given.releaseName ?? (name && readProps(this, RELEASE_NAME, name, 'releaseName'));
    const { version = definition.version, namespace = definition.namespace } = given;
    this.checkedProps = { ...given, name, releaseName, version, namespace };
    this.version = version;
    this.namespace = namespace;

    const builtIn = definition.configure?.(this.checkedProps) ?? {};
    const ignored = [...(builtIn.ignoreDifferences ?? []), ...(given.ignoreDifferences ?? [])];
    this.addon = new Addon<V>(this, 'chart', {
      ...(builtIn as Partial<AddonProps<V>>),
      name,
      releaseName,
      version,
      namespace,
      chart: definition.chart,
      path: definition.path,
      repoUrl: given.repoUrl ?? definition.repoUrl,
      project: given.project,
      syncPolicy: given.syncPolicy,
      finalizer: given.finalizer,
      metadata: given.metadata,
      skipCrds: given.skipCrds,
      helm: given.helm,
      overrides: given.overrides,
      upgradeCrds: given.upgradeCrds ?? builtIn.upgradeCrds,
      ignoreDifferences: ignored.length > 0 ? ignored : undefined,
    });
    this.addon._knowsChart = true;
    this.addon._givenProps = given;
    if (given.values) this.addLayer('values', { priority: 1, values: given.values });
    dependsOn(this, ...(given.dependsOn ?? []));
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  addLayer(name: string, props: LayerProps<V>): void {
    this.addon.addLayer(name, props);
  }

  /** Changes the objects that the chart renders and the selector finds, as `Addon.patch` does. */
  patch(selector: ObjectSelector, patch: string | object): void {
    this.addon.patch(selector, patch);
  }
}

/** One layer of an addon. */
export interface ChartLayer {
  readonly name: string;
  /** Not set for a template or for values that someone else supplies, which are read later. */
  readonly values?: TreeMap;
}

/** An addon's layers, as far as they are known without a cluster. */
export interface ChartValues {
  /** The layers that apply under the addon's target, lowest priority first. */
  readonly layers: readonly ChartLayer[];
  /** The values of the layers that are always on. */
  readonly merged: TreeMap;
  /** `merged`, and then the same with each conditional layer switched on. */
  readonly possible: readonly TreeMap[];
}

/** Returns an addon's layers and merged values. Call it at synthesis, when all layers have been added. */
export function chartValues<V>(addon: Addon<V>): ChartValues {
  if (!(addon instanceof Addon)) throw new Error('chartValues takes an Addon: chartValues(service.addon).');
  const layers = byPriority(addon._layersUnder(targetOf(addon)?._profile));
  const mergedWith = (also?: Layer): TreeMap =>
    mergeAll(layers.filter((layer) => !layer.when || layer === also).map(({ content }) => content.tree));
  const merged = mergedWith();
  return {
    layers: layers.map(({ name, content, select }) =>
      content.template === undefined && !select ? { name, values: content.tree } : { name },
    ),
    merged,
    possible: [merged, ...layers.filter(({ when }) => when).map(mergedWith)],
  };
}
