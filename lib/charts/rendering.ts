// What is given to `helm template`, and what comes out.
import type { JsonMap, KeyPath } from '../values/json';
import type { ChartRef } from './lock-file';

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
}

export interface RenderedObject {
  readonly object: JsonMap;
  /** The file that it comes from, such as `traefik/templates/service.yaml` or `traefik/crds/a.yaml`. */
  readonly source: string;
  /** The fields that differ between two renderings. It is set only if they were asked for, and there are some. */
  readonly unstable?: readonly KeyPath[];
}

/** It has either `failure` or objects. */
export interface Rendering {
  /** Everything that the installer applies, with hooks and CRDs. */
  readonly objects: readonly RenderedObject[];
  /** Helm's message. */
  readonly failure?: string;
  /** Set if the chart renders only where the cluster serves these API versions, which the model does not define. */
  readonly assumes?: readonly string[];
  /** The templates that call `lookup`. */
  readonly lookups: readonly string[];
}
