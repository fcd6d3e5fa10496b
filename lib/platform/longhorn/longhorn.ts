import type { Construct } from 'constructs';
import type { Values } from '../../core/constructs/addon';
import {
  CHART_FIELDS,
  ChartComponent,
  type ChartDefinition,
  type ChartProps,
} from '../../core/constructs/chart-component';
import type { Draft } from '../../core/model/draft';
import { Member } from '../../core/constructs/component';
import { labelName } from '../../kubernetes/names';
import { flag, matching, object, required, text } from '../../core/validation/shapes';
import type { SecretRef } from '../../core/tokens/secret-ref';
import { unknownKeyProblems } from '../chart-keys';
import { DASHBOARD_SERVICE, dashboardNamespaces, openDashboardProblems } from './dashboard-rules';
import { leaveNamespace, refuseChange } from '../../core/constructs/existing';
import {
  argoCdHookProblems,
  CHART_DATA_PATH,
  dataPathOf,
  dataPathProblems,
  LONGHORN_KEYS,
  longhornValueProblems,
  talosProblems,
} from './value-rules';
import { ROUTE_FIELDS, ROUTE_NAME, type RouteProps } from '../traefik/route';
import { singleInstall } from '../single-install';
import {
  DISK_SELECTOR,
  hasUserVolumes,
  longhornPatch,
  longhornSchematic,
  PRIVILEGED,
  TALOS_VERSION,
  userVolumeAt,
} from '../talos/machine-config';
import { Traefik } from '../traefik/traefik';

export interface LonghornProps extends ChartProps {
  /**
   * Lets a prune or a `destroy` uninstall Longhorn, which destroys every volume.
   * @default false
   */
  readonly allowDeletion?: boolean;
  /**
   * The version that the nodes run. It decides the data path and the machine patch.
   * @default 1.10 or later
   */
  readonly talosVersion?: string;
  /**
   * The disk that Talos 1.10 and later give to Longhorn, as a Talos disk selector.
   * @default '!system_disk'
   */
  readonly diskSelector?: string;
}

export interface ExistingLonghornProps {
  /** @default 'longhorn-system' */
  readonly namespace?: string;
}

export interface DashboardProps extends Omit<RouteProps, 'service' | 'basicAuth'> {
  /** Lines as `htpasswd -nB USER` prints them. The dashboard can delete volumes, and has no login of its own. */
  readonly basicAuth: SecretRef | string;
  /**
   * The name of the Ingress, and the start of the other objects' names.
   * @default 'longhorn'
   */
  readonly name?: string;
}

const NAMESPACE = 'longhorn-system';
const INSTALLS = singleInstall('Longhorn', 'Keep one.');
const EXISTING = object<ExistingLonghornProps>({ namespace: labelName });
const TRAEFIK = matching('a Traefik construct', Traefik._isTraefik);
const DASHBOARD = object<DashboardProps>({
  ...ROUTE_FIELDS,
  basicAuth: required(ROUTE_FIELDS.basicAuth),
  name: ROUTE_NAME,
});

const CHART: ChartDefinition<LonghornProps> = {
  chart: 'longhorn',
  repoUrl: 'https://charts.longhorn.io',
  version: '1.12.1',
  namespace: NAMESPACE,
  props: object<LonghornProps>({
    ...CHART_FIELDS,
    allowDeletion: flag,
    talosVersion: text(TALOS_VERSION),
    diskSelector: text(DISK_SELECTOR),
  }),
  configure: ({ allowDeletion = false, talosVersion }) => ({
    namespaceLabels: PRIVILEGED,
    apiGroups: ['longhorn.io'],
    // Its CRDs are among its templates, which Helm upgrades.
    upgradeCrds: false,
    holdsData: !allowDeletion,
    values: {
      defaultSettings: {
        defaultDataPath: hasUserVolumes(talosVersion) ? '/var/mnt/longhorn' : CHART_DATA_PATH,
        // This guard lives in the cluster, so it holds even after the construct has left the model.
        deletingConfirmationFlag: allowDeletion,
      },
    },
  }),
};

/** Longhorn, with the machine patch and image schematic that it needs on Talos. */
export class Longhorn extends ChartComponent<Values, LonghornProps> {
  /** Refers to a Longhorn that someone else installed. Neither it nor its namespace is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingLonghornProps): ExistingLonghorn {
    return new ExistingLonghorn(scope, id, props);
  }

  constructor(scope: Construct, id: string, props?: LonghornProps) {
    super(scope, id, props, CHART);
    // With that hook, a first sync hangs.
    this.addLayer('argocd', { priority: 0, installer: 'argocd', values: { preUpgradeChecker: { jobEnabled: false } } });
    talosProblems(this._props).forEach(this._report);
    this._atSynthesis((draft) => {
      this.addTalosFiles(draft);
      this.check(draft);
    });
  }

  /** Serves the dashboard through Traefik, behind a login. Returns the route, for others to depend on. */
  exposeDashboard(traefik: Traefik, props: DashboardProps): Construct {
    return exposeDashboard(this, traefik, props);
  }

  private check(draft: Draft): void {
    const possibleValues = this._possibleValues();
    const problems = [
      ...unknownKeyProblems(this._activeLayers(), LONGHORN_KEYS),
      ...dataPathProblems(possibleValues, this._props),
      ...possibleValues.flatMap((values) => longhornValueProblems(values, this._props)),
      ...possibleValues.flatMap(openDashboardProblems),
      ...(draft.target._installer === 'argocd' ? argoCdHookProblems(this._mergedValues()) : []),
    ];
    for (const problem of problems) draft.report(this, problem);
    INSTALLS.add(draft, this);
    dashboardNamespaces.add(draft, this.namespace);
  }

  private addTalosFiles(draft: Draft): void {
    const { name, talosVersion, diskSelector = '!system_disk' } = this._props;
    const path = dataPathOf(this._mergedValues());
    if (path === undefined) return;
    const volume = hasUserVolumes(talosVersion) ? userVolumeAt(path) : undefined;
    draft.talosFiles.set(
      `${name}-patch.yaml`,
      longhornPatch(path, volume ? { name: volume, diskSelector } : undefined),
    );
    draft.talosFiles.set(`${name}-schematic.yaml`, longhornSchematic());
  }
}

/** A Longhorn that someone else installed. */
export class ExistingLonghorn extends Member {
  readonly namespace: string;

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingLonghornProps = {}) {
    super(scope, id);
    this.namespace = this._read(EXISTING, props).namespace ?? NAMESPACE;
    leaveNamespace(this, this.namespace);
    this._atSynthesis((draft) => dashboardNamespaces.add(draft, this.namespace));
  }

  /** @internal */
  addLayer(): void {
    refuseChange(this, 'addLayer');
  }

  /** Serves the dashboard through Traefik, behind a login. Returns the route, for others to depend on. */
  exposeDashboard(traefik: Traefik, props: DashboardProps): Construct {
    return exposeDashboard(this, traefik, props);
  }
}

function exposeDashboard(longhorn: Longhorn | ExistingLonghorn, traefik: Traefik, props: DashboardProps): Construct {
  const { name = 'longhorn', dependsOn = [], ...route } = longhorn._read(DASHBOARD, props, 'dashboard');
  if (!longhorn._read(TRAEFIK, traefik, 'traefik')) return longhorn;
  const service = { ...DASHBOARD_SERVICE, namespace: longhorn.namespace };
  return traefik.expose(name, { ...route, service, dependsOn: [longhorn, ...dependsOn] });
}
