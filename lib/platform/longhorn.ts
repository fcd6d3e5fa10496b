import type { Construct } from 'constructs';
import type { Values } from '../core/addon';
import { CHART_FIELDS, ChartComponent, type ChartDefinition, type ChartProps } from '../core/chart-component';
import type { Draft } from '../core/draft';
import { Member } from '../core/member';
import { labelName } from '../core/names';
import { flag, matching, object, required, text } from '../core/shapes';
import type { SecretRef } from '../core/secret-ref';
import { getPath } from '../values/json';
import { ROUTE_FIELDS, ROUTE_NAME, type RouteProps } from './route';
import { hasUserVolumes, longhornPatch, longhornSchematic, PRIVILEGED, TALOS_VERSION, userVolumeAt } from './talos';
import { Traefik } from './traefik';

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
const CHART_DATA_PATH = '/var/lib/longhorn';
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
    diskSelector: text(),
  }),
  configure: ({ allowDeletion = false, talosVersion }) => ({
    namespaceLabels: PRIVILEGED,
    apiGroups: ['longhorn.io'],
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
    // Argo CD runs the pre-upgrade hook on a first install too, where it waits for ever.
    this.addLayer('argocd', { priority: 0, installer: 'argocd', values: { preUpgradeChecker: { jobEnabled: false } } });
    const { talosVersion, diskSelector } = this._props;
    if (diskSelector !== undefined && !hasUserVolumes(talosVersion)) {
      this._report({
        message: `\`diskSelector\` needs Talos 1.10 or later, and \`talosVersion\` is ${talosVersion}.`,
        fix: `Remove it, and mount the disk at ${CHART_DATA_PATH} with machine.disks.`,
      });
    }
    this._atSynthesis((draft) => {
      this.addTalosFiles(draft);
      this.checkDashboard(draft);
    });
  }

  /** Serves the dashboard through Traefik, behind a login. Returns the route, for others to depend on. */
  exposeDashboard(traefik: Traefik, props: DashboardProps): Construct {
    return exposeDashboard(this, traefik, props);
  }

  private checkDashboard(draft: Draft): void {
    for (const values of this._possibleValues()) {
      const type = getPath(values, 'service', 'ui', 'type');
      // A login in front of an Ingress is set through its annotations.
      const guarded = /auth|middlewares/.test(Object.keys(getPath(values, 'ingress', 'annotations') ?? {}).join());
      const ways = {
        'ingress.enabled': getPath(values, 'ingress', 'enabled') === true && !guarded,
        'service.ui.type': type === 'LoadBalancer' || type === 'NodePort',
      };
      for (const [key, open] of Object.entries(ways)) {
        if (!open) continue;
        draft.report(this, {
          check: 'open-dashboard',
          message: `${key} serves Longhorn's dashboard without a login, and the dashboard can delete volumes.`,
          fix: 'Remove it, and call `exposeDashboard`.',
        });
      }
    }
  }

  private addTalosFiles(draft: Draft): void {
    const { name, talosVersion, diskSelector = '!system_disk' } = this._props;
    const path = getPath(this._mergedValues(), 'defaultSettings', 'defaultDataPath') ?? CHART_DATA_PATH;
    if (typeof path !== 'string' || !path.startsWith('/')) {
      return draft.report(this, {
        message: 'defaultSettings.defaultDataPath is not an absolute path that is known at synthesis.',
        fix: 'The Talos machine patch has to name it. Give a path such as /var/mnt/longhorn.',
      });
    }
    const volume = hasUserVolumes(talosVersion) ? userVolumeAt(path) : undefined;
    if (!volume && hasUserVolumes(talosVersion) && this._props.diskSelector !== undefined) {
      draft.report(this, {
        message: `the data path ${path} is not on the disk that \`diskSelector\` picks, which Talos mounts at /var/mnt/NAME.`,
        fix: 'Set defaultSettings.defaultDataPath to such a path, or remove `diskSelector`.',
      });
    }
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
    const name = (this.namespace = this._read(EXISTING, props).namespace ?? NAMESPACE);
    this._atSynthesis(({ namespaces, target }) => {
      namespaces.push({ construct: this, destination: target._destination, name, labels: 'existing' });
    });
  }

  /** Serves the dashboard through Traefik, behind a login. Returns the route, for others to depend on. */
  exposeDashboard(traefik: Traefik, props: DashboardProps): Construct {
    return exposeDashboard(this, traefik, props);
  }
}

function exposeDashboard(longhorn: Longhorn | ExistingLonghorn, traefik: Traefik, props: DashboardProps): Construct {
  const { name = 'longhorn', dependsOn = [], ...route } = longhorn._read(DASHBOARD, props, 'dashboard');
  if (!longhorn._read(TRAEFIK, traefik, 'traefik')) return longhorn;
  const service = { name: 'longhorn-frontend', namespace: longhorn.namespace, port: 80 };
  return traefik.expose(name, { ...route, service, dependsOn: [longhorn, ...dependsOn] });
}
