import type { Construct, IConstruct } from 'constructs';
import { changesObjects, PLAIN_FOLDER, type FolderOptions } from '../../charts/folder-build';
import type { ImageChange } from '../../charts/image-changes';
import type { ObjectSelector } from '../../charts/object-patches';
import { isClusterScoped, isCrd, qualifiedKind, type KubeObject } from '../../kubernetes/kinds';
import { getPath, mapAt, without, type JsonMap } from '../../values/json';
import { contribute, isComplete, reporter } from '../model/construct-state';
import { OVERRIDES, type Overrides } from '../model/installer-settings';
import type { Delivery } from '../model/release';
import { CHART_VERSION, DELIVERY_FIELDS, RELEASE_FIELDS, SOURCE_URL } from '../model/release-shapes';
import { either, filePath, flag, labelName, object, required, text } from '../validation/shapes';
import { Addon, type AddonProps } from './addon';
import { Component, constructs, dependsOn, readProps } from './component';
import { ignoredProps } from './delivery-rules';
import { folderObjects } from './folder-objects';
import { FOLDER_FIELDS } from './patch-shapes';
import { PlainObject } from './plain-object';
import { targetOf } from './target';

export interface ManifestPatch {
  /** @default the object whose kind and name the patch has */
  readonly target?: ObjectSelector;
  /** A strategic merge patch or a list of JSON Patch operations, as data or as YAML. */
  readonly patch: string | object;
}

export interface ManifestsProps extends Delivery, Pick<AddonProps, 'metadata'> {
  /**
   * The name of its Application.
   * @default the construct's id
   */
  readonly name?: string;
  /** A Git repository. Without it, `path` is a folder of your project. */
  readonly repoUrl?: string;
  /** A branch, a tag or a commit of that repository. */
  readonly version?: string;
  /** The folder, which holds plain YAML or a kustomization. In the project, it can also be one file. */
  readonly path: string;
  /**
   * The namespace of the objects that name none.
   * @default 'default'
   */
  readonly namespace?: string;
  /**
   * Whether the plain YAML in the folders below is read too.
   * @default false
   */
  readonly recurse?: boolean;
  /** Changes to the images of containers, as in a kustomization. */
  readonly images?: readonly ImageChange[];
  /** Changes to objects, as in a kustomization. */
  readonly patches?: readonly ManifestPatch[];
  /**
   * Protects it from a prune and from `destroy`: its Application, or else its CRDs, claims and volumes.
   * @default false
   */
  readonly holdsData?: boolean;
  /** Deploys the objects after these constructs and everything in them. */
  readonly dependsOn?: readonly IConstruct[];
  /** A patch on its Application. */
  readonly overrides?: Pick<Overrides, 'argoCd'>;
}

const COMMON = {
  ...DELIVERY_FIELDS,
  ...FOLDER_FIELDS,
  name: labelName,
  namespace: labelName,
  metadata: RELEASE_FIELDS.metadata,
  holdsData: flag,
  dependsOn: constructs,
  overrides: OVERRIDES,
};

const PROPS = either(
  (props) => (getPath(props, 'repoUrl') ?? getPath(props, 'version')) !== undefined,
  object<ManifestsProps>({
    ...COMMON,
    repoUrl: required(text(SOURCE_URL)),
    version: required(text(CHART_VERSION)),
    path: required(RELEASE_FIELDS.path),
  }),
  object<Omit<ManifestsProps, 'repoUrl' | 'version'>>({ ...COMMON, path: required(filePath) }),
);

const DATA_KINDS = ['CustomResourceDefinition', 'PersistentVolume', 'PersistentVolumeClaim'];

const WITHOUT_APPLICATION = Object.fromEntries(
  [...Object.keys(DELIVERY_FIELDS), 'metadata', 'overrides'].map((prop) => [
    prop,
    'its objects are deployed one by one, and not by an Application of their own',
  ]),
);

/**
 * A folder of plain YAML or a kustomization. A folder in Git becomes an Application or a Flux Kustomization. A local folder, and
 * any folder under Terraform, becomes plain objects of the target.
 */
export class Manifests extends Component {
  constructor(scope: Construct, id: string, props: ManifestsProps) {
    super(scope, id);
    const checked = readProps(this, PROPS, props);
    const { name, repoUrl, version = '', path, namespace = 'default', recurse, images, patches, ...rest } = checked;
    const { dependsOn: dependencies = [], ...delivery } = rest;
    const options = { recurse, images, patches } as FolderOptions;
    const target = targetOf(this);
    dependsOn(this, ...dependencies);
    if (!target || !isComplete(this)) return;

    if (repoUrl !== undefined && target._profile.writesManifests) {
      const named = name ?? readProps(this, labelName, id, 'id');
      const addon = new Addon(this, 'application', {
        ...delivery,
        name: named,
        releaseName: null,
        repoUrl,
        version,
        path,
        namespace,
      });
      addon._folder = options;
      if (target._profile.installer !== 'argocd') return;
      contribute(this, (draft) =>
        draft.hooks.add(() => {
          const unit = draft.units.find(({ construct }) => construct === addon);
          if (unit?.type !== 'release' || unit.release.locked?.values?.name !== PLAIN_FOLDER) return;
          const isOverridden = unit.release.patches?.some((patch) => getPath(patch, 'spec', 'source', 'kustomize'));
          if (!isOverridden && !changesObjects(options)) return;
          const refused = isOverridden ? 'an override of `kustomize`' : '`images` and `patches`';
          draft.report(this, {
            message: `${path} has no kustomization, and without one Argo CD refuses ${refused}.`,
            fix: 'Write a local kustomization that lists those files by URL, and give its folder as `path`.',
          });
        }),
      );
      return;
    }
    const { destination, holdsData = false, ...ignored } = delivery;
    if (destination !== undefined)
      reporter(this)({
        message: 'its objects go to the cluster of its target, and not to its `destination`.',
        fix: 'Put it in a target for that cluster.',
      });
    ignoredProps(ignored, { ignoredProps: WITHOUT_APPLICATION }).forEach(reporter(this));
    const { objects, build } = folderObjects({ repoUrl, version, path }, options, reporter(this));
    if (build)
      contribute(this, (draft) => draft.folderBuilds.push({ path: this.node.path, chart: build, folder: options }));
    this.addObjects(objects, namespace, holdsData);
  }

  private addObjects(objects: readonly JsonMap[], fallback: string, holdsData: boolean): void {
    const clusterKinds = new Set(
      (objects as unknown as KubeObject[])
        .filter((each) => isCrd(each) && getPath(each.spec, 'scope') === 'Cluster')
        .map(({ spec }) => `${getPath(spec, 'names', 'kind')}.${getPath(spec, 'group')}`),
    );
    for (const given of objects) {
      const { apiVersion, kind, metadata } = given as unknown as KubeObject;
      const isGlobal = isClusterScoped({ apiVersion, kind }) || clusterKinds.has(qualifiedKind({ apiVersion, kind }));
      const namespace = isGlobal ? undefined : (metadata?.namespace ?? fallback);
      const stem = [kind, namespace, metadata?.name].filter(Boolean).join('-');
      let id = stem;
      for (let count = 2; this.node.tryFindChild(id); count++) id = `${stem}-${count}`;
      const body = {
        ...without(given, 'apiVersion', 'kind', 'status'),
        metadata: without(mapAt(given, 'metadata'), 'namespace', 'creationTimestamp'),
      };
      const keep = holdsData && DATA_KINDS.includes(kind);
      new PlainObject(this, id, { apiVersion, kind, name: metadata?.name ?? '', namespace, keep, body: () => body });
    }
  }
}
