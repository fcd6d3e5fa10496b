import type { Construct } from 'constructs';
import {
  addRule,
  CHART_FIELDS,
  ChartComponent,
  chartValues,
  ExistingComponent,
  flag,
  isComplete,
  formatted,
  isDeferred,
  labelName,
  leaveNamespace,
  refuseChange,
  matching,
  object,
  onSynthesis,
  readProps,
  reporter,
  required,
  text,
} from '../../extend';
import type { ChartDefinition, ChartProps, RuleContext, SecretRef, SynthesisContext, Values } from '../../extend';
import { unlessEmpty } from '../../values/collections';
import { unknownKeyProblems } from '../chart-keys';
import { GATEWAY_GROUP } from '../gateway-api/gateway-api';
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
import { checkTalosVersions } from '../talos/version-rules';
import { ExistingTraefik } from '../traefik/existing-traefik';
import { ROUTE_FIELDS, ROUTE_NAME, type RouteProps } from '../traefik/route';
import { Traefik } from '../traefik/traefik';
import { objectsOf } from '../value-lookup';
import { addCredentials, BACKUP, BACKUP_URL, type BackupProps } from './backups';
import { DASHBOARD_SERVICE, dashboardRouteProblems, openDashboardProblems } from './dashboard-rules';
import { checkBackups, checkVolumeObjects, storageObjects } from './storage-objects';
import { lostGuardProblem, withoutUninstaller } from './uninstall-guard';
import {
  argoCdHookProblem,
  hasBackupStore,
  settingProblems,
  CHART_DATA_PATH,
  dataPathOf,
  dataPathProblem,
  LONGHORN_KEYS,
  longhornValueProblems,
  talosProblems,
} from './value-rules';
import { Volumes, type RecurringJobProps, type StorageClassProps } from './volumes';

export interface LonghornProps extends ChartProps {
  /**
   * Lets a prune or a `destroy` uninstall Longhorn, which destroys every volume.
   * @default false
   */
  readonly allowDeletion?: boolean;
  /**
   * The version of Talos for which the machine configuration was generated. It decides the data path and the patch.
   * @default 1.10 to 1.13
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
const ONE_INSTALL = singleInstall('Longhorn', 'Keep one.', (other) => other instanceof Longhorn);
const EXISTING = object<ExistingLonghornProps>({ namespace: labelName });
const TRAEFIK = matching(
  'a Traefik construct',
  (value) => value instanceof Traefik || value instanceof ExistingTraefik,
);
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
    diskSelector: DISK_SELECTOR,
  }),
  configure: ({ allowDeletion = false, talosVersion }) => ({
    namespaceLabels: PRIVILEGED,
    apiGroups: ['longhorn.io'],
    // The chart has its CRDs among its templates, so Helm upgrades them.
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

  private readonly volumes = new Volumes(this, this.namespace, [this.addon]);

  constructor(scope: Construct, id: string, props?: LonghornProps) {
    super(scope, id, props, CHART);
    // Argo CD runs the pre-upgrade hook on a first install too, where it never ends.
    const guard = this.checkedProps.allowDeletion ? {} : withoutUninstaller(this.namespace);
    const values = { preUpgradeChecker: { jobEnabled: false }, ...guard };
    this.addLayer('argocd', { priority: 0, installer: 'argocd', values });
    talosProblems(this.checkedProps).forEach(reporter(this));
    onSynthesis(this, (context) => this.addTalosFiles(context));
    onSynthesis(this, ({ addChartObjects }) =>
      addChartObjects(this.addon, storageObjects(chartValues(this.addon).merged)),
    );
    addRule(this, (context) => this.check(context));
    addRule(this, (context) => checkVolumeObjects(context, chartValues(this.addon).merged));
    addRule(this, (context) => checkBackups(context, chartValues(this.addon).merged));
    addRule(this, checkTalosVersions);
    addRule(this, ONE_INSTALL);
    addRule(this, checkDashboards);
  }

  /** Serves the dashboard through Traefik, behind a login. Returns the route, for others to depend on. */
  exposeDashboard(traefik: Traefik | ExistingTraefik, props: DashboardProps): Construct {
    return exposeDashboard(this, traefik, props);
  }

  /** Sets the backup target, and adds the recurring job "backup" that backs up the volumes of its `groups`. */
  backUp(props: BackupProps): void {
    const { url, credentials = {}, ...schedule } = readProps(this, BACKUP, props, 'backup');
    if (!isComplete(this)) return;
    const isRepeated = this.node.tryFindChild('job-backup') !== undefined;
    this.volumes.addJob('backup', { ...schedule, task: 'backup' });
    if (isRepeated) return;
    const name = `${this.checkedProps.name}-backup`;
    const secret = unlessEmpty(credentials) && addCredentials(this, { name, namespace: this.namespace }, credentials);
    const target = { backupTarget: url, backupTargetCredentialSecret: secret ? name : '' };
    this.addLayer('backup', {
      priority: 0,
      values: { [hasBackupStore(this.version) ? 'defaultBackupStore' : 'defaultSettings']: target },
    });
    if (isDeferred(url)) addRule(this, ({ require }) => require(this, formatted('`backup.url`', url, BACKUP_URL)));
  }

  /** Adds a job that runs on each volume by a schedule. By default it takes snapshots. */
  addRecurringJob(name: string, props: RecurringJobProps): void {
    this.volumes.addJob(name, props);
  }

  /** Adds a storage class beside the chart's own, "longhorn". */
  addStorageClass(name: string, props?: StorageClassProps): void {
    const hasLayer = chartValues(this.addon).layers.some((layer) => layer.name === 'default-class');
    if (this.volumes.addStorageClass(name, props) && !hasLayer)
      this.addLayer('default-class', { priority: 0, values: { persistence: { defaultClass: false } } });
  }

  /** @internal */
  get _talos(): { version?: string } {
    return { version: this.checkedProps.talosVersion };
  }

  private check({ profile, report }: RuleContext): void {
    const { layers, merged, possible } = chartValues(this.addon);
    report(this, unknownKeyProblems(layers, LONGHORN_KEYS));
    report(this, dataPathProblem(possible, this.checkedProps));
    for (const values of possible) report(this, longhornValueProblems(values, this.checkedProps));
    report(this, possible.flatMap(openDashboardProblems));
    for (const values of possible) report(this, settingProblems(values, this.version));
    if (profile.installer !== 'argocd') return;
    report(this, argoCdHookProblem(merged));
    if (!this.checkedProps.allowDeletion) report(this, lostGuardProblem(merged));
  }

  private addTalosFiles({ addTalosFile }: SynthesisContext): void {
    const { name, talosVersion, diskSelector = '!system_disk' } = this.checkedProps;
    const path = dataPathOf(chartValues(this.addon).merged);
    if (path === undefined) return;
    const volume = hasUserVolumes(talosVersion) ? userVolumeAt(path) : undefined;
    const patch = longhornPatch(talosVersion, path, volume ? { name: volume, diskSelector } : undefined);
    if (patch) addTalosFile(`${name}-patch.yaml`, patch);
    addTalosFile(`${name}-schematic.yaml`, longhornSchematic());
  }
}

/** A Longhorn that someone else installed. */
export class ExistingLonghorn extends ExistingComponent {
  readonly namespace: string;
  private readonly volumes: Volumes;

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingLonghornProps = {}) {
    super(scope, id);
    this.namespace = readProps(this, EXISTING, props).namespace ?? NAMESPACE;
    this.volumes = new Volumes(this, this.namespace, []);
    leaveNamespace(this, this.namespace);
    addRule(this, checkDashboards);
  }

  /** @internal */
  backUp(): void {
    refuseChange(this, 'backUp');
  }

  /** Adds a job that runs on each volume by a schedule. By default it takes snapshots. */
  addRecurringJob(name: string, props: RecurringJobProps): void {
    this.volumes.addJob(name, props);
  }

  /** Adds a storage class. */
  addStorageClass(name: string, props?: StorageClassProps): void {
    this.volumes.addStorageClass(name, props);
  }

  /** Serves the dashboard through Traefik, behind a login. Returns the route, for others to depend on. */
  exposeDashboard(traefik: Traefik | ExistingTraefik, props: DashboardProps): Construct {
    return exposeDashboard(this, traefik, props);
  }
}

function checkDashboards(context: RuleContext): void {
  const namespaces = context.components.flatMap((each) =>
    each instanceof Longhorn || each instanceof ExistingLonghorn ? each.namespace : [],
  );
  const routes = [
    ...objectsOf(context, 'networking.k8s.io', 'Ingress'),
    ...objectsOf(context, GATEWAY_GROUP, 'HTTPRoute'),
  ];
  for (const route of routes) context.report(route, dashboardRouteProblems(route.manifest, namespaces));
}

function exposeDashboard(
  longhorn: Longhorn | ExistingLonghorn,
  traefik: Traefik | ExistingTraefik,
  props: DashboardProps,
): Construct {
  const { name = 'longhorn', dependsOn = [], ...route } = readProps(longhorn, DASHBOARD, props, 'dashboard');
  if (!readProps(longhorn, TRAEFIK, traefik, 'traefik') || !isComplete(longhorn)) return longhorn;
  const service = { ...DASHBOARD_SERVICE, namespace: longhorn.namespace };
  return traefik.expose(name, { ...route, service, dependsOn: [longhorn, ...dependsOn] });
}
