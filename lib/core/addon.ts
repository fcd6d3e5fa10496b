import type { Construct, IConstruct } from 'constructs';
import { capture } from './capture';
import { formatted } from './constraints';
import { isDeferred } from './deferred';
import type { Draft } from './draft';
import { constructs, dependsOn, Member } from './member';
import { dnsLabel, labelName, labels, objectName } from './names';
import { DELIVERY_FIELDS, REPO_URL, repoUrl, VERSION, type Delivery, type Installer, type Layer } from './release';
import { anyMap, flag, integer, listOf, object, oneOf, required, text, textOrToken } from './shapes';

/** Any Helm values. */
export type Values = Readonly<Record<string, unknown>>;

/** Part of a chart's values. `null` deletes the chart's default, and `undefined` leaves a key unset. */
export type PartialValues<V> = V extends readonly (infer Item)[]
  ? readonly LayerValue<Item>[]
  : V extends object
    ? { readonly [K in keyof V]?: LayerValue<V[K]> }
    : V;

type LayerValue<V> = unknown extends V ? unknown : PartialValues<V> | null | Token;

/** A Terraform token of a type that TypeScript cannot disguise, such as a boolean. */
interface Token {
  readonly creationStack: string[];
}

export interface LayerProps<V = Values> {
  /**
   * From 0 to 100. The higher layer wins; among equals, the later one.
   * @default 50
   */
  readonly priority?: number;
  readonly values: PartialValues<V>;
  /** Applies the layer only where the chart is installed by Argo CD, or only where it is installed by Helm. */
  readonly installer?: Installer;
}

export interface AddonProps<V = Values> extends Delivery {
  /** @default the construct's id */
  readonly name?: string;
  readonly chart: string;
  readonly repoUrl: string;
  readonly version: string;
  readonly namespace: string;
  /** Makes the target declare the namespace, with these labels. Without it, the installer creates the namespace. */
  readonly namespaceLabels?: Readonly<Record<string, string>>;
  /** @default the addon's name */
  readonly releaseName?: string;
  /** The layer "default", at priority 0. */
  readonly values?: PartialValues<V>;
  /** Deploys the addon after all of each. */
  readonly dependsOn?: readonly IConstruct[];
  /** The API groups whose CRDs the chart installs. Objects in them are deployed after the addon. */
  readonly apiGroups?: readonly string[];
  /**
   * Protects the release from pruning and from `destroy`.
   * @default false
   */
  readonly holdsData?: boolean;
}

const RELEASE_NAME = text(dnsLabel(53));

const PROPS = object<AddonProps>({
  ...DELIVERY_FIELDS,
  name: labelName,
  chart: required(
    text({ pattern: /^\w[\w.-]*$/, maxLength: 253, expected: 'the name of a chart, without its repository' }),
  ),
  repoUrl: required(repoUrl),
  version: required(textOrToken(VERSION)),
  namespace: required(labelName),
  namespaceLabels: labels,
  releaseName: RELEASE_NAME,
  values: anyMap,
  dependsOn: constructs,
  apiGroups: listOf(objectName),
  holdsData: flag,
});

const LAYER = object<LayerProps>({
  priority: integer(0, 100),
  values: required(anyMap),
  installer: oneOf('argocd', 'helm'),
});

/** A Helm release whose values are merged from named layers. */
export class Addon<V = Values> extends Member {
  readonly name: string;
  readonly namespace: string;
  readonly releaseName: string;
  /** @internal */
  readonly _layers: Layer[] = [];
  private readonly props: Omit<AddonProps<V>, 'values' | 'dependsOn'>;

  constructor(scope: Construct, id: string, props: AddonProps<V>) {
    super(scope, id);
    const { values, dependsOn: dependencies = [], ...rest } = this._read(PROPS, props);
    this.props = rest;
    this.name = rest.name ?? this._read(labelName, id, 'id');
    this.namespace = rest.namespace;
    this.releaseName = rest.releaseName ?? this._read(RELEASE_NAME, this.name, 'releaseName');
    if (values) this.addLayer('default', { priority: 0, values });
    dependsOn(this, ...dependencies);
    this._atSynthesis((draft) => this.contribute(draft));
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  addLayer(name: string, props: LayerProps<V>): void {
    const checked = this._read(labelName, name, 'layer name');
    const { priority = 50, values, installer } = this._read(LAYER, props, `layer ${checked}`);
    if (this._layers.some((layer) => layer.name === name)) {
      return this._report({ message: `it already has a layer "${name}".`, fix: 'Give the new layer another name.' });
    }
    this._layers.push({
      name: checked,
      priority,
      installer,
      content: capture(values as object, `layer "${checked}"`, this._report),
    });
  }

  private contribute(draft: Draft): void {
    const { _settings: defaults, _installer: installer } = draft.target;
    const { version, namespaceLabels, apiGroups = [], holdsData = false } = this.props;
    const destination = this.props.destination ?? draft.target._destination;
    const mirror = defaults.chartMirror;
    if (isDeferred(mirror)) draft.useToken(draft.target, '`chartMirror`');
    for (const [label, value, format] of [
      ['`version`', version, VERSION],
      ['`repoUrl`', this.props.repoUrl, REPO_URL],
    ] as const) {
      if (!isDeferred(value)) continue;
      draft.useToken(this, label);
      draft.require(this, formatted(label, value, format));
    }

    const layers = this._layers.filter((layer) => (layer.installer ?? installer) === installer);
    for (const { name, content } of layers) {
      for (const [path] of content.placeholders) draft.useToken(this, `layer "${name}": ${path}`);
    }
    if (namespaceLabels) {
      const { tree, placeholders } = capture(namespaceLabels, 'namespaceLabels', (problem) =>
        draft.report(this, problem),
      );
      for (const [path] of placeholders) draft.useToken(this, `namespaceLabels: ${path}`);
      draft.namespaces.push({ construct: this, destination, name: this.namespace, labels: tree });
    }
    const { name, releaseName } = this;
    const release = { ...this.props, name, releaseName, mirror, apiGroups, holdsData, layers };
    draft.units.push({ type: 'release', construct: this, destination, after: [], release });
  }
}
