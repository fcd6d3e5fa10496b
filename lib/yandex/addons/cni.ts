import type { Construct } from 'constructs';
import { formatted } from '../../core/tokens/constraints';
import { isDeferred } from '../../core/tokens/deferred';
import { checkOneOf, CONTENT_FIELDS, readContent, type Values } from '../../core/constructs/layer-content';
import { Manifest } from '../../core/constructs/manifest';
import { Member } from '../../core/constructs/component';
import { labelName } from '../../kubernetes/names';
import { REPO_URL, VERSION } from '../../core/model/release';
import { checkChartSource, checkDottedKeys } from '../../core/constructs/release-rules';
import { anyMap, integer, object, oneOf, textOrToken, type Shape } from '../../core/validation/shapes';
import { ValueRef } from '../../core/tokens/value-ref';
import { escapeGoTemplate } from '../../values/go-text';
import type { TreeMap } from '../../values/json';
import { byPriority, mergeAll } from '../../values/merge';
import { toYaml } from '../../values/yaml/writer';
import { CNI_CHARTS, type CniType } from './cni-charts';
import { valueProblems, versionProblems } from './cni-rules';
import type { ClusterFacts } from './workload-cluster';

export interface CniProps {
  /** @default 'cilium' */
  readonly type?: CniType;
  /** @default '1.18.2' for Cilium, 'v3.30.4' for Calico */
  readonly version?: string;
  /**
   * A Helm repository, or `oci://` and the registry's path without the chart's name.
   * @default the project's own repository
   */
  readonly repoUrl?: string;
  /** The layer "values", at priority 1: just above the built-in layer "default". */
  readonly values?: Values;
}

/** Give one of `values` and `file`. Any `{{` in them stays text. */
export interface CniLayerProps {
  /**
   * From 0 to 100. The higher layer wins, and among equals the later one.
   * @default 50
   */
  readonly priority?: number;
  /** Helm values of the CNI's chart. */
  readonly values?: Values;
  /** A YAML file of values, from the folder in which the app runs. */
  readonly file?: string;
}

export const CNI = object<CniProps>({
  type: oneOf(...Object.keys(CNI_CHARTS)),
  version: textOrToken(VERSION),
  repoUrl: textOrToken(REPO_URL),
  values: anyMap,
});

const NO_CONDITIONS: Shape = {
  expected: 'left out',
  fallback: undefined,
  read: (_value, at, report) =>
    void report({
      message: `\`${at}\` has conditions, but Cluster API installs the CNI, and it cannot evaluate them.`,
      fix: 'Remove `when`, or turn the CNI off and install it with an AddonClaim.',
    }),
};

const LAYER = object<CniLayerProps & { when?: never }>({
  priority: integer(0, 100),
  values: CONTENT_FIELDS.values,
  file: CONTENT_FIELDS.file,
  when: NO_CONDITIONS,
});

/** A cluster's network plugin, installed by the Helm add-on provider of Cluster API. */
export class Cni extends Member {
  /** @internal */
  readonly _proxy: Manifest;
  private readonly layers: { readonly name: string; readonly priority: number; readonly tree: TreeMap }[] = [];

  /** @internal */
  constructor(scope: Construct, id: string, cluster: ClusterFacts, props: CniProps = {}) {
    super(scope, id);
    const { type = 'cilium', values, ...given } = props;
    const { chartName, repoUrl, version, namespace, values: defaults } = { ...CNI_CHARTS[type], ...given };
    checkChartSource({ chart: chartName, repoUrl, version }, (problem) =>
      // Its own advice speaks of charts in Git, which Cluster API cannot install.
      this._report(
        problem.check === 'chart-version'
          ? { ...problem, fix: `Give one such as ${CNI_CHARTS[type].version}.` }
          : problem,
      ),
    );
    versionProblems(type, version).forEach(this._report);
    this.layers.push({ name: 'default', priority: 0, tree: defaults(cluster.podCidr) });
    if (values) this.addLayer('values', { priority: 1, values });

    this._proxy = new Manifest(this, 'chart', {
      apiVersion: 'addons.cluster.x-k8s.io/v1alpha1',
      kind: 'HelmChartProxy',
      name: `${cluster.name}-cni`,
      namespace: cluster.namespace,
      // Removing it uninstalls the release, and so cuts off every pod.
      keep: cluster.keep,
      body: () => ({
        spec: {
          chartName,
          version,
          namespace,
          repoURL: repoUrl,
          // Without a name the provider makes one up.
          releaseName: type,
          clusterSelector: { matchLabels: cluster.selector },
          options: { install: { createNamespace: true } },
          valuesTemplate: escapeGoTemplate(toYaml(this.mergedValues())),
        },
      }),
    });
    this._atSynthesis((draft) => {
      if (isDeferred(version)) draft.require(this, formatted('`version`', version, VERSION));
      if (isDeferred(repoUrl)) draft.require(this, formatted('`repoUrl`', repoUrl, REPO_URL));
      for (const problem of valueProblems(type, this.mergedValues(), cluster.podCidr, cluster.fewestNodes())) {
        draft.report(this, problem);
      }
    });
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  addLayer(name: string, props: CniLayerProps): void {
    const label = `layer "${this._read(labelName, name, 'layer name')}"`;
    const { priority = 50, ...source } = this._read(LAYER, props, label.replaceAll('"', ''));
    checkOneOf(props, ['values', 'file'], label, this._report);
    const content = readContent(source, label, this._report);
    const { tree, placeholders } = content;
    checkDottedKeys({ name, priority, content }, 'error', this._report);
    for (const [path, value] of placeholders) {
      this._report({
        message:
          value instanceof ValueRef
            ? `${label}: ${path} is a ValueRef, but Cluster API installs the CNI, and it cannot resolve one.`
            : `${label}: ${path} is a Terraform token, whose value could not be kept from being read as a Go template.`,
        fix: 'Give a value that is known at synthesis.',
      });
    }
    if (this.layers.some((other) => other.name === name)) {
      this._report({ message: `it already has a ${label}.`, fix: 'Give the new layer another name.' });
    } else if (placeholders.length === 0) {
      this.layers.push({ name, priority, tree });
    }
  }

  private mergedValues(): TreeMap {
    return mergeAll(byPriority(this.layers).map(({ tree }) => tree));
  }
}
