import type { Construct } from 'constructs';
import {
  addRule,
  anyMap,
  CHART_VERSION,
  chartSourceRequirements,
  checkChartSource,
  checkOneOf,
  Component,
  Deferred,
  filePath,
  integer,
  labelName,
  object,
  oneOf,
  PlainObject,
  readProps,
  readValues,
  REPO_URL,
  reporter,
  textOrToken,
  unsupported,
} from '../../extend';
import type { Values } from '../../extend';
import { escapeGoTemplate } from '../../values/go-text';
import type { TreeMap } from '../../values/json';
import { byPriority, mergeAll } from '../../values/merge';
import { toYaml } from '../../values/yaml/writer';
import { CNI_CHARTS, type CniType } from './cni-charts';
import { valueProblems, versionProblem } from './cni-rules';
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
  version: textOrToken(CHART_VERSION),
  repoUrl: textOrToken(REPO_URL),
  values: anyMap,
});

const LAYER = object<CniLayerProps & { when?: never }>({
  priority: integer(0, 100),
  values: anyMap,
  file: filePath,
  when: unsupported(
    ' has conditions, but Cluster API installs the CNI, and it cannot evaluate them',
    'Remove `when`, or turn the CNI off and install it with an AddonClaim.',
  ),
});

/** A cluster's network plugin, installed by the Helm add-on provider of Cluster API. */
export class Cni extends Component {
  /** @internal */
  readonly _proxy: PlainObject;
  private readonly layers: { readonly name: string; readonly priority: number; readonly tree: TreeMap }[] = [];

  /** @internal */
  constructor(scope: Construct, id: string, cluster: ClusterFacts, props: CniProps = {}) {
    super(scope, id);
    const { type = 'cilium', values, ...given } = props;
    const { chart: chartName, repoUrl, version, namespace, values: defaults } = { ...CNI_CHARTS[type], ...given };
    checkChartSource({ chart: chartName, repoUrl, version }, (problem) => {
      // The usual advice speaks of charts in Git, which Cluster API cannot install.
      const fix = problem.check === 'chart-version' ? `Give one such as ${CNI_CHARTS[type].version}.` : problem.fix;
      reporter(this)({ ...problem, fix });
    });
    this.layers.push({ name: 'default', priority: 0, tree: defaults(cluster.podCidr) });
    if (values) this.addLayer('values', { priority: 1, values });

    this._proxy = new PlainObject(this, 'chart', {
      apiVersion: 'addons.cluster.x-k8s.io/v1alpha1',
      kind: 'HelmChartProxy',
      name: `${cluster.name}-cni`,
      namespace: cluster.namespace,
      // Removing the HelmChartProxy uninstalls the CNI, which disconnects every pod.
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
    addRule(this, (context) => {
      context.report(this, versionProblem(type, version));
      context.require(this, chartSourceRequirements({ version, repoUrl }));
      context.report(this, valueProblems(type, this.mergedValues(), cluster.podCidr, cluster.fewestNodes()));
    });
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  addLayer(name: string, props: CniLayerProps): void {
    const label = `layer "${readProps(this, labelName, name, 'layer name')}"`;
    const { priority = 50, ...source } = readProps(this, LAYER, props, label.replaceAll('"', ''));
    checkOneOf(props, ['values', 'file'], label, reporter(this));
    const { tree, placeholders } = readValues(name, source, reporter(this));
    for (const [path, value] of placeholders) {
      reporter(this)({
        message: !(value instanceof Deferred)
          ? `${label}: ${path} is a ValueRef, but Cluster API installs the CNI, and it cannot resolve one.`
          : `${label}: ${path} is a Terraform token, whose value could not be kept from being read as a Go template.`,
        fix: 'Give a value that is known at synthesis.',
      });
    }
    if (this.layers.some((other) => other.name === name)) {
      reporter(this)({ message: `it already has a ${label}.`, fix: 'Give the new layer another name.' });
    } else if (placeholders.length === 0) {
      this.layers.push({ name, priority, tree });
    }
  }

  private mergedValues(): TreeMap {
    return mergeAll(byPriority(this.layers).map(({ tree }) => tree));
  }
}
