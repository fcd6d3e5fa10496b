// What is given to `helm template`, and what comes out.
import type { JsonMap, KeyPath } from '../values/json';
import type { FolderOptions } from './folder-build';
import type { ChartRef } from './lock-file';
import type { ObjectPatch } from './object-patches';

/** One release, with all that its installer tells the chart. */
export interface Installation {
  /** As the addon names it, with the locked version if there is one. */
  readonly chart: ChartRef;
  /** The repository to pull from in place of the chart's own. */
  readonly mirror?: string;
  readonly releaseName: string;
  readonly namespace: string;
  /** The final values. They may hold text for which `isUnknown` holds. */
  readonly values: JsonMap;
  readonly installer: 'argocd' | 'helm';
  readonly kubernetesVersion?: string;
  /** What the cluster is known to serve beside the built-in kinds, as GROUP/VERSION and GROUP/VERSION/KIND. */
  readonly apiVersions: readonly string[];
  /** More flags for `helm template`, from settings of the installer, such as `--set=a=b`. */
  readonly flags?: readonly string[];
  /** Set for a folder that holds no chart. */
  readonly folder?: FolderOptions;
  /** They are applied to what the chart renders. */
  readonly patches?: readonly ObjectPatch[];
  /** Further fields of the kustomization that applies the patches. Its `patches` and `images` replace any others. */
  readonly kustomization?: JsonMap;
  /** The installer's settings that a rendering cannot follow. */
  readonly ignored?: readonly string[];
  /** Set if the installer leaves out the chart's `crds/`. */
  readonly skipCrds?: boolean;
}

/** One YAML document of Helm's output. */
export interface RenderedDocument {
  readonly source: string;
  /** As Helm printed it, without the separator and the comment that names the source. */
  readonly text: string;
}

export interface RenderedObject {
  /** Equal documents of many renderings share one object, so it must not be changed. */
  readonly object: JsonMap;
  /** The text of its document. Comparing texts is much faster than reading `object`, which may have to parse it. */
  readonly text?: string;
  /** The file that it comes from, such as `traefik/templates/service.yaml` or `traefik/crds/a.yaml`. */
  readonly source: string;
  /** The fields that differ between two renderings. It is set only if they were asked for, and there are some. */
  readonly unstable?: readonly KeyPath[];
  /** With `unstable`, the object as it came out the second time. */
  readonly again?: JsonMap;
}

export interface UnmatchedPatch extends Pick<ObjectPatch, 'target'> {
  /** Whether it selects a hook or a file of `crds/`, which Helm gives to no post-renderer. */
  readonly isBypassed: boolean;
}

/** It has either `failure`, `unknowable` or objects. */
export interface Rendering {
  /** Everything that the installer applies, with hooks and CRDs. */
  readonly objects: readonly RenderedObject[];
  /** The same as text, in which a List is one document. */
  readonly documents?: readonly RenderedDocument[];
  /** Helm's message. */
  readonly failure?: string;
  /** Set if it cannot be rendered before Terraform knows a value. It is a clause, and no fault of the release. */
  readonly unknowable?: string;
  /** Set if the chart renders only where the cluster serves these API versions, which the model does not define. */
  readonly assumes?: readonly string[];
  readonly unmatched?: readonly UnmatchedPatch[];
  /** The templates that call `lookup`. */
  readonly lookups: readonly string[];
}
