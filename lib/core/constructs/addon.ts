import type { Construct, IConstruct } from 'constructs';
import type { FolderOptions } from '../../charts/folder-build';
import type { ObjectPatch, ObjectSelector } from '../../charts/object-patches';
import type { Labels } from '../../operator/types';
import { compact, extend, unlessEmpty } from '../../values/collections';
import { getPath, type TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { AddonRef, Test } from '../model/conditions';
import { contribute, inputReporter, isAdopted, reporter } from '../model/construct-state';
import type { Draft } from '../model/draft';
import { INSTALLER_FIELDS, type InstallerSettings } from '../model/installer-settings';
import type { TargetProfile } from '../model/profile';
import type { Delivery, Layer, Metadata, Release, Values } from '../model/release';
import {
  CHART_VERSION,
  DELIVERY_FIELDS,
  LOCAL_FOLDER,
  RELEASE_FIELDS,
  RELEASE_NAME,
  repoUrlOrFolder,
  SOURCE_NAME,
} from '../model/release-shapes';
import type { PlannedTarget } from '../model/target';
import type { ReleaseUnit } from '../model/units';
import { isDeferred } from '../tokens/deferred';
import { isField, ValueRef, type FieldUse } from '../tokens/value-ref';
import { capture } from '../validation/capture';
import type { Problem } from '../validation/findings';
import { checkReference } from '../validation/references';
import {
  anyMap,
  filePath,
  checkOneOf,
  flag,
  labelName,
  labels,
  listOf,
  mapOf,
  matching,
  object,
  objectName,
  required,
  textOrToken,
} from '../validation/shapes';
import { addRule, Component, constructs, dependsOn, readProps } from './component';
import { ADDON, CONDITION_SHAPE, type Condition } from './condition';
import { checkDelivery, ignoredProps } from './delivery-rules';
import { ExistingAddon, type ExistingAddonProps } from './existing';
import { readLayer, type LayerProps } from './layer';
import type { PartialValues } from './layer-content';
import type { AddonValues } from './locked-values';
import { chartSourceRequirements, checkChartSource, checkDottedKeys, declareTokens } from './release-rules';

const patchShapes = lazy(() => require('./patch-shapes') as typeof import('./patch-shapes'));

export interface AddonProps<V = Values> extends Delivery, InstallerSettings {
  /** @default the construct's id */
  readonly name?: string;
  /** The chart's name in a Helm repository or an OCI registry. Give this or `path`. */
  readonly chart?: string;
  /** The chart's folder in a Git repository. Terraform cannot install from there. */
  readonly path?: string;
  /**
   * A Helm repository, a Git repository, or `oci://` and the registry's path without the chart's name. It can
   * also be a folder of charts, such as `./charts`.
   */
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
  /** The metadata of the Application, the HelmRelease or the operator's Addon. `name` gets no prefix for the destination. */
  readonly metadata?: Metadata & { readonly name?: string };
  /** The metadata of the AddonPhase object. */
  readonly phaseMetadata?: Metadata;
  /**
   * The namespace of its HelmRelease.
   * @default `namespace`, or Flux's own for another `destination`
   */
  readonly fluxNamespace?: string;
  /** YAML files of values, from the folder in which the app runs. They are layers at priority 0, below `values`. */
  readonly valueFiles?: readonly string[];
  /** The layer "default", at priority 0. */
  readonly values?: PartialValues<V>;
  /** Deploys the addon after these constructs and everything in them. */
  readonly dependsOn?: readonly IConstruct[];
  /**
   * Under Argo CD, makes the chart a further source of that addon's Application. An object that names no namespace
   * then goes to that addon's.
   */
  readonly syncsWith?: AddonRef;
  /** Delays the first install until all of these conditions hold. */
  readonly waitFor?: readonly Condition[];
  /** Text that `ValueRef.variable` reads, and that templates see as `.Variables`. */
  readonly variables?: Labels;
  /** Fields of cluster objects, by their name under `.Values` in templates. Only templates need them. */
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
   * Whether the CRDs in the chart's `crds/` are upgraded before the chart. Argo CD always does that.
   * @default true under Flux, and under Terraform from the first change of `version` on
   */
  readonly upgradeCrds?: boolean;
}

const FIELD_REF = matching('a ValueRef.field(...)', (value) => value instanceof ValueRef && value._uses.every(isField));

const PROPS = object<AddonProps>({
  ...DELIVERY_FIELDS,
  ...RELEASE_FIELDS,
  ...INSTALLER_FIELDS,
  name: labelName,
  waitFor: listOf(CONDITION_SHAPE),
  sources: mapOf(SOURCE_NAME, FIELD_REF),
  repoUrl: required(repoUrlOrFolder),
  version: required(textOrToken(CHART_VERSION)),
  namespace: required(labelName),
  namespaceLabels: labels,
  fluxNamespace: labelName,
  values: anyMap,
  valueFiles: listOf(filePath),
  dependsOn: constructs,
  syncsWith: matching('an Addon', (value) => value instanceof Addon),
  apiGroups: listOf(objectName),
  holdsData: flag,
  upgradeCrds: flag,
});

/** The props that are kept, once they are checked. */
type Settings = Omit<AddonProps, 'values' | 'valueFiles' | 'dependsOn' | 'waitFor' | 'sources'> &
  Pick<Release, 'waitFor' | 'sources'>;

/**
 * A Helm release whose values are merged from named layers. Once `keelson lock` has run, the values have the types of
 * the chart that the props name. To use other types, give them as `V`; with `Values`, any values will do.
 */
export class Addon<
  V = Values,
  Name extends string = string,
  Version extends string = string,
  Url extends string = string,
>
  extends Component
  implements AddonRef
{
  /** Refers to an addon that someone else installed, for conditions and dependencies. Nothing is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingAddonProps): AddonRef {
    return new ExistingAddon(scope, id, props);
  }

  readonly name: string;
  readonly namespace: string;
  readonly releaseName: string;
  /** Set by a `ChartComponent`, which knows that its chart has no keys with dots. @internal */
  _knowsChart = false;
  /** Set by a `ChartComponent`: the props that its user gave, without its own defaults. @internal */
  _givenProps?: object;
  /** Set by `Manifests`, whose folder holds no chart. @internal */
  _folder?: FolderOptions;
  private readonly props: Settings;
  private objectPatches?: ObjectPatch[];
  private dottedKeys?: { readonly problem: Problem; readonly key: string }[];
  /** @internal */
  readonly _layers: Layer[] = [];
  /** Never set. Without it, TypeScript would give a list of addons the values of its first chart. */
  declare protected readonly lockedAs?: { [K in '' | `${Name} ${Version}`]?: never };

  constructor(
    scope: Construct,
    id: string,
    // The index keeps `V` from being inferred. With `NoInfer`, TypeScript 5.4 would miss a misspelt prop here.
    props: AddonProps<[AddonValues<V, Name, Version, Url>][[Name] extends [never] ? 0 : 0]> & {
      // A template infers only literal text, and no type parameter, which would leave the values' type undecided. The
      // second member takes all other text. If it were `string`, it would absorb the template.
      readonly chart?: `${Name}` | { length: number };
      readonly path?: `${Name}` | { length: number };
      readonly version: `${Version}` | { length: number };
      readonly repoUrl: `${Url}` | { length: number };
    },
  ) {
    super(scope, id);
    (this as Record<symbol, unknown>)[ADDON] = true;
    const { values, valueFiles, dependsOn: dependencies, ...rest } = readProps(this, PROPS, props);
    checkOneOf(props, ['chart', 'path'], 'it', inputReporter(this));
    this.props = this.checkSettings(rest);
    this.name = rest.name ?? readProps(this, labelName, id, 'id');
    this.namespace = rest.namespace;
    this.releaseName = this.nameRelease();
    valueFiles?.forEach((file, index) => this.addLayer(`file-${index + 1}`, { priority: 0, file }));
    if (values) this.addLayer('default', { priority: 0, values });
    if (dependencies) dependsOn(this, ...dependencies);
    contribute(this, (draft) => this.addTo(draft));
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  // TypeScript compares two addons with `Unused` as `any`. So the chart makes no difference, and one addon can be assigned
  // to another.
  addLayer<Unused = never>(
    name: string,
    props: LayerProps<unknown extends Unused ? V : AddonValues<V, Name, Version, Url>>,
  ): void {
    const report = inputReporter(this);
    const layer = readLayer(name, props, report);
    if (!layer) return;
    if (this._layers.some((other) => other.name === name)) {
      report({ message: `it already has a layer "${name}".`, fix: 'Give the new layer another name.' });
    } else if (layer.rule !== undefined && this._layers.some((other) => other.rule === layer.rule)) {
      report({ message: `it already has a rule "${layer.rule}".`, fix: 'Give the new layer another `rule`.' });
    } else {
      this._layers.push(layer);
      if (this._knowsChart) checkDottedKeys(layer, 'error', (problem) => report(problem));
      else checkDottedKeys(layer, 'warning', (problem, key) => (this.dottedKeys ??= []).push({ problem, key }));
    }
  }

  /**
   * Changes the objects that the chart renders and the selector finds, for what the chart has no value for.
   * @param patch A strategic merge patch or a list of JSON Patch operations, as data or as YAML.
   */
  patch(selector: ObjectSelector, patch: string | object): void {
    const report = inputReporter(this);
    const { readPatch, SELECTOR } = patchShapes();
    const target = SELECTOR.read(selector, 'selector', report) as ObjectSelector | undefined;
    const read = target && readPatch(target, patch, 'patch', report);
    if (read) (this.objectPatches ??= []).push(read);
  }

  private checkSettings(props: Omit<AddonProps, 'values' | 'dependsOn'>): Settings {
    checkChartSource(props, reporter(this));
    if (isDeferred(props.version) || isDeferred(props.repoUrl))
      addRule(this, ({ require }) => require(this, chartSourceRequirements(props)));
    checkDelivery(props, reporter(this));
    const { waitFor, sources } = props;
    return Object.assign(props, {
      waitFor: waitFor as Test[] | undefined,
      sources: sources && this.readSources(sources),
    });
  }

  private nameRelease(): string {
    const { releaseName, metadata } = this.props;
    if (releaseName === null) return metadata?.name ?? this.name;
    return releaseName ?? (this.name && readProps(this, RELEASE_NAME, this.name, 'releaseName'));
  }

  private readSources(sources: Readonly<Record<string, ValueRef>>): Map<string, FieldUse> {
    const names = Object.keys(sources);
    for (const name of names.filter((outer) => names.some((inner) => inner.startsWith(`${outer}.`)))) {
      reporter(this)({ message: `\`sources\` has "${name}", and also a name below it.`, fix: 'Rename one of them.' });
    }
    const usable = Object.entries(sources).filter(([name, ref]) =>
      checkReference(ref, `sources.${name}`, reporter(this)),
    );
    return new Map(usable.map(([name, ref]) => [name, ref._uses[0] as FieldUse]));
  }

  private addTo(draft: Draft): void {
    const { release, destination } = this.addUnit(draft);
    declareTokens(draft, this, release);
    this.reportUnused(draft, release);
    if (this.props.namespaceLabels) this.declareNamespace(draft, destination, this.props.namespaceLabels);
  }

  private addUnit({ target, units }: Draft): ReleaseUnit {
    const { destination = target._destination } = this.props;
    const unit: ReleaseUnit = {
      type: 'release',
      construct: this,
      destination,
      after: [],
      release: this.releaseUnder(target),
    };
    units.push(unit);
    return unit;
  }

  /** Reports the keys that the chart would not read, and the props that the target would not. */
  private reportUnused(draft: Draft, release: Release): void {
    // Hooks run once the lock is read. A chart may well have such a key, as Grafana has `grafana.ini`.
    this.dottedKeys?.forEach(({ problem, key }) =>
      draft.hooks.add(() => void (getPath(release.locked?.values?.shape.keys, key) ?? draft.report(this, problem))),
    );
    const given = this._givenProps ?? this.props;
    const ignored = ignoredProps(this.objectPatches ? { ...given, patch: true } : given, draft.target._profile);
    ignored.forEach((problem) => draft.report(this, problem));
  }

  private declareNamespace(draft: Draft, destination: string, labels: Labels): void {
    const { tree, placeholders } = capture(labels, 'namespaceLabels', (problem) => draft.report(this, problem));
    for (const [path] of placeholders) draft.useToken(this, `namespaceLabels: ${path}`);
    draft.namespaces.push({ construct: this, destination, name: this.namespace, labels: tree });
  }

  /** The addon whose Application holds this one's chart. */
  private host(): IConstruct {
    return (this.props.syncsWith as Addon | undefined)?.host() ?? this;
  }

  private releaseUnder(target: PlannedTarget): Release {
    const { name, releaseName, props } = this;
    const syncsWith = props.syncsWith && !('syncsWith' in target._profile.ignoredProps) ? this.host() : undefined;
    const { overridesKey: key, ignoredProps: ignored, helmDefaults } = target._profile;
    const patches =
      key &&
      (target._settings.overrides ?? props.overrides) &&
      compact([target._settings.overrides?.[key], props.overrides?.[key]]);
    return extend(props, {
      name,
      releaseName,
      unnamed: props.releaseName === null && !syncsWith,
      syncsWith,
      mirror: LOCAL_FOLDER.test(props.repoUrl) ? undefined : target._settings.chartMirror,
      apiGroups: props.apiGroups ?? [],
      layers: this._layersUnder(target._profile),
      skipCrds: 'skipCrds' in ignored ? undefined : props.skipCrds,
      helm: helmDefaults ? { ...helmDefaults, ...props.helm } : props.helm,
      adopt: target._profile.installsReleases && isAdopted(this),
      folder: this._folder,
      patches: unlessEmpty(patches as TreeMap[] | undefined),
      objectPatches: 'patch' in ignored ? undefined : this.objectPatches,
      // Adding the field only later would give the object another hidden class, and so slow all code that reads it.
      locked: undefined,
    });
  }

  /** @internal */
  _layersUnder({ installer, evaluatesConditions }: Partial<TargetProfile> = {}): Layer[] {
    if (!this._layers.some(dependsOnTarget)) return this._layers.slice();
    const layers = this._layers.filter((layer) => (layer.installer ?? installer) === installer);
    // Without the operator there is no AddonPhase, and a rule is found by its layer's name.
    return evaluatesConditions ? layers : layers.map((layer) => (layer.when ? { ...layer, rule: layer.name } : layer));
  }
}

function dependsOnTarget({ installer, when }: Layer): boolean {
  return installer !== undefined || when !== undefined;
}
