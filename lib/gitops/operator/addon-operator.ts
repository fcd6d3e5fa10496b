import type { Construct, IConstruct } from 'constructs';
import { CHART_FIELDS, ChartComponent } from '../../core/constructs/chart-component';
import type { ChartDefinition, ChartProps } from '../../core/constructs/chart-component';
import { addRule, construct, dependsOn } from '../../core/constructs/component';
import { PlainObject } from '../../core/constructs/plain-object';
import { targetOf } from '../../core/constructs/target';
import { DEFAULT_POLICY, hubName, hubNamespace } from '../../core/fleet/hub';
import { reporter } from '../../core/model/construct-state';
import type { Values } from '../../core/model/release';
import type { HubSettings } from '../../core/model/target';
import { object, required, text, textOrToken, type Shape } from '../../core/validation/shapes';
import { application, IN_CLUSTER } from '../../operator/application';
import { OPERATOR_GROUP } from '../../operator/types';

export interface OperatorImage {
  /** With its registry, and without a tag. */
  readonly repository: string;
  readonly tag: string;
}

export interface AddonOperatorProps extends ChartProps {
  /** Your own build of the operator: its makers publish none. */
  readonly image: OperatorImage;
  /** The addon that installs cert-manager, or `Addon.existing(...)`. The operator's webhooks need its certificates. */
  readonly certManager: IConstruct;
  /**
   * The chart's name in `repoUrl`, if you package it yourself. Terraform needs that.
   * @default the chart in the operator's Git repository
   */
  readonly chart?: string;
}

const GIT_URL = 'https://github.com/PRO-Robotech/addons-operator.git';

const PROPS = object<AddonOperatorProps>({
  ...CHART_FIELDS,
  image: required(
    object<OperatorImage>({
      repository: required(
        textOrToken({
          pattern: /^([\w.-]+(:\d+)?\/)?[a-z0-9][\w./-]*$/,
          expected: 'an image without its tag, such as registry.example.com/addon-operator',
        }),
      ),
      tag: required(textOrToken({ pattern: /^\w[\w.-]*(@sha256:[0-9a-f]{64})?$/, expected: "an image's tag" })),
    }),
  ),
  certManager: required(construct),
  chart: text(),
});

// The CRDs in the Git chart are older than the operator: they refuse every AddonValue, and lack `keep`, `finalizer`
// and `releaseName`. Two of them cannot be switched off. So an Application of its own delivers the current ones, and
// the chart's Application leaves their content and their owner alone.
const STALE_CRDS = {
  group: 'apiextensions.k8s.io',
  kind: 'CustomResourceDefinition',
  jsonPointers: ['/spec', '/metadata/annotations', '/metadata/labels'],
};

/** Adds `RespectIgnoreDifferences=true` to the sync policy, so that a sync does not overwrite ignored fields. */
function respectingIgnored(hub: HubSettings): Shape {
  return {
    ...PROPS,
    read(value, at, report) {
      const props = PROPS.read(value, at, report) as AddonOperatorProps | undefined;
      const policy = props?.syncPolicy ?? hub.syncPolicy ?? DEFAULT_POLICY;
      const others = (policy.syncOptions ?? []).filter((option) => !option.startsWith('RespectIgnoreDifferences='));
      const syncOptions = [...others, 'RespectIgnoreDifferences=true'];
      return props && { ...props, syncPolicy: { ...policy, syncOptions } };
    },
  };
}

function define(chart: unknown, hub: HubSettings): ChartDefinition<AddonOperatorProps> {
  const packaged = typeof chart === 'string';
  return {
    ...(packaged ? { chart, version: '0.2.0' } : { path: 'dist/chart', version: 'v0.0.6' }),
    // A packaged chart has no default repository. The constructor reports a missing `repoUrl`.
    repoUrl: packaged ? 'https://invalid' : GIT_URL,
    namespace: 'addon-operator-system',
    props: packaged ? PROPS : respectingIgnored(hub),
    configure: ({ image }) => ({
      apiGroups: [OPERATOR_GROUP],
      values: { manager: { image } },
      ignoreDifferences: packaged ? undefined : [STALE_CRDS],
    }),
  };
}

function hubOf(scope: Construct | undefined): HubSettings {
  return (scope?.node && targetOf(scope)?._settings) ?? {};
}

/** The addon operator, which turns what an `AddonOperatorTarget` writes into Applications. */
export class AddonOperator extends ChartComponent<Values, AddonOperatorProps> {
  constructor(scope: Construct, id: string, props: AddonOperatorProps) {
    super(scope, id, props, define(props?.chart, hubOf(scope)));
    const { chart, repoUrl, certManager } = this.checkedProps;
    if (certManager) dependsOn(this, certManager);
    if (chart === undefined) this.deliverCrds();
    else if (repoUrl === undefined) {
      reporter(this)({
        message: 'it has `chart` and no `repoUrl`.',
        fix: 'Give the repository that holds your package.',
      });
    }
    addRule(this, ({ profile, report }) => {
      if (!profile.evaluatesConditions || (hubOf(this).destination ?? IN_CLUSTER) !== IN_CLUSTER) return;
      report(this, {
        message: 'the operator would have to be running already to install itself.',
        fix: 'Put it under an ArgoCdTarget or a TerraformTarget.',
      });
    });
  }

  private deliverCrds(): void {
    const { name: addonName, repoUrl = GIT_URL, project, syncPolicy } = this.checkedProps;
    const hub = hubOf(this);
    const destination = hub.destination ?? IN_CLUSTER;
    const [name, namespace] = [hubName(destination, `${addonName}-crds`), hubNamespace(hub)];
    const { apiVersion, kind, ...body } = application({
      name,
      source: { repoURL: repoUrl, path: 'config/crd/bases', targetRevision: this.version },
      destination,
      // This Application never prunes and has no finalizer, because deleting a CRD deletes all of its objects.
      backend: {
        namespace,
        project: project ?? hub.project,
        syncPolicy: {
          ...DEFAULT_POLICY,
          automated: syncPolicy?.automated && { enabled: syncPolicy.automated.enabled, selfHeal: true },
        },
      },
    });
    const crds = new PlainObject(this, 'crds', { apiVersion, kind, name, namespace, hub: true, body: () => body });
    dependsOn(this.addon, crds);
  }
}
