// The recurring jobs and the storage classes of a Longhorn, whether the model installs it or not.
import type { Construct, IConstruct } from 'constructs';
import { anyText, dependsOn, flag, integer, labelName, listOf, mapOf, object, objectName, oneOf } from '../../extend';
import { PlainObject, readProps, refined, required, text, type Fields } from '../../extend';
import { DEFAULT_STORAGE_CLASS } from '../../kubernetes/kinds';
import { dnsLabel } from '../../kubernetes/names';
import { scheduleProblem } from '../../kubernetes/cron';
import { namedChild } from '../named-child';

export interface ScheduleProps {
  /** A cron schedule in UTC, such as `0 3 * * *`. */
  readonly schedule: string;
  /**
   * How many are kept of each volume.
   * @default 7
   */
  readonly retain?: number;
  /**
   * How many volumes are worked on at once.
   * @default 1
   */
  readonly concurrency?: number;
  /**
   * The groups of volumes that it is for. A volume is in "default" unless it has a job or a group of its own.
   * @default ['default']
   */
  readonly groups?: readonly string[];
}

export interface RecurringJobProps extends ScheduleProps {
  /** @default 'snapshot' */
  readonly task?: 'snapshot' | 'snapshot-cleanup' | 'snapshot-delete' | 'backup' | 'filesystem-trim' | 'system-backup';
}

export interface StorageClassProps {
  /**
   * How many nodes hold a copy of each volume.
   * @default 3
   */
  readonly replicas?: number;
  /**
   * With 'Retain', a volume stays when its claim is deleted.
   * @default 'Delete'
   */
  readonly reclaimPolicy?: 'Delete' | 'Retain';
  /**
   * Makes it the cluster's default class, in place of "longhorn".
   * @default false
   */
  readonly isDefault?: boolean;
  /**
   * The groups of recurring jobs that its volumes are in.
   * @default ['default']
   */
  readonly groups?: readonly string[];
  /** Further parameters of Longhorn's driver, such as `dataLocality` or `diskSelector`. */
  readonly parameters?: Readonly<Record<string, string>>;
}

export const DRIVER = 'driver.longhorn.io';

export const SCHEDULE_FIELDS: Fields<ScheduleProps> = {
  schedule: required(
    refined<string>(text(), (schedule, at) => {
      const wrong = scheduleProblem(schedule);
      return wrong && { message: `\`${at}\` ${wrong.problem}.`, fix: wrong.fix };
    }),
  ),
  // Longhorn's setting recurringJobMaxRetention allows 100, and can be raised to this.
  retain: integer(1, 250),
  concurrency: integer(1),
  groups: listOf(labelName, 1),
};

const JOB_NAME = text(dnsLabel(40));
const JOB = object<RecurringJobProps>({
  ...SCHEDULE_FIELDS,
  task: oneOf('snapshot', 'snapshot-cleanup', 'snapshot-delete', 'backup', 'filesystem-trim', 'system-backup'),
});

const STORAGE_CLASS = object<StorageClassProps>({
  replicas: integer(1, 20),
  reclaimPolicy: oneOf('Delete', 'Retain'),
  isDefault: flag,
  groups: listOf(labelName, 1),
  parameters: mapOf({ pattern: /^\S+$/, expected: 'the name of a parameter' }, anyText),
});

export class Volumes {
  constructor(
    private readonly longhorn: Construct,
    private readonly namespace: string,
    private readonly after: readonly IConstruct[],
  ) {}

  addJob(givenName: string, props: RecurringJobProps): void {
    const name = readProps(this.longhorn, JOB_NAME, givenName, 'job name');
    const { task = 'snapshot', schedule: cron, ...job } = readProps(this.longhorn, JOB, props, `job ${name}`);
    // Longhorn's webhook sets `retain` to 0 for the tasks that keep nothing, which would look like drift.
    const retain = task === 'snapshot-cleanup' || task === 'filesystem-trim' ? 0 : (job.retain ?? 7);
    const spec = { name, task, cron, retain, concurrency: job.concurrency ?? 1, groups: job.groups ?? ['default'] };
    const type = { apiVersion: 'longhorn.io/v1beta2', kind: 'RecurringJob', namespace: this.namespace };
    this.add('job', name, type, { spec });
  }

  /** Returns whether it is the default class. */
  addStorageClass(givenName: string, props: StorageClassProps = {}): boolean {
    const name = readProps(this.longhorn, objectName, givenName, 'storage class name');
    const {
      replicas = 3,
      reclaimPolicy,
      isDefault = false,
      groups,
      parameters,
    } = readProps(this.longhorn, STORAGE_CLASS, props, `storage class ${name}`);
    const recurringJobSelector = groups && JSON.stringify(groups.map((group) => ({ name: group, isGroup: true })));
    this.add(
      'storage class',
      name,
      { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass' },
      {
        ...(isDefault && { metadata: { annotations: { [DEFAULT_STORAGE_CLASS]: 'true' } } }),
        ...{ provisioner: DRIVER, allowVolumeExpansion: true, reclaimPolicy },
        parameters: { numberOfReplicas: String(replicas), recurringJobSelector, ...parameters },
      },
    );
    return isDefault;
  }

  private add(
    title: string,
    name: string,
    type: { apiVersion: string; kind: string },
    body: Record<string, unknown>,
  ): void {
    const scope = namedChild(this.longhorn, title, name);
    if (scope) dependsOn(new PlainObject(scope, 'object', { ...type, name, body: () => body }), ...this.after);
  }
}
