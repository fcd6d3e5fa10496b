import type { Problem, RuleContext } from '../../extend';
import { DEFAULT_STORAGE_CLASS, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { unlessThrows } from '../../values/catch-error';
import { getPath, listAt, type TreeMap } from '../../values/json';
import { literalAt, objectsOf } from '../value-lookup';
import { DRIVER } from './volumes';

const apiVersion = 'storage.k8s.io/v1';

/** The driver and the storage class that Longhorn creates, which claims and other classes name. */
export function storageObjects(values: TreeMap): KubeObject[] {
  const setting = (key: string): unknown => getPath(values, 'persistence', key);
  const driver = { apiVersion, kind: 'CSIDriver', metadata: { name: DRIVER } };
  if (setting('createStorageClass') === false) return [driver];
  const annotations = { [DEFAULT_STORAGE_CLASS]: String(setting('defaultClass') ?? true) };
  const volumeBindingMode = setting('volumeBindingMode');
  return [driver, { apiVersion, kind: 'StorageClass', metadata: { name: 'longhorn', annotations }, volumeBindingMode }];
}

/** Finds the storage classes and the recurring jobs that do not go with Longhorn's values. */
export function checkVolumeObjects(context: RuleContext, values: TreeMap): void {
  const problem = (message: string, fix: string): Problem => ({ check: 'service-value', message, fix });
  const isDefault = ({ metadata }: KubeObject): boolean => metadata.annotations?.[DEFAULT_STORAGE_CLASS] === 'true';
  const own = storageObjects(values).find(({ kind }) => kind === 'StorageClass');
  let first = own && isDefault(own) ? own : undefined;
  for (const { construct, manifest } of objectsOf(context, 'storage.k8s.io', 'StorageClass')) {
    if (own && manifest.metadata.name === own.metadata.name) {
      const fix = 'Give it another name, or set `persistence` in the values.';
      context.report(construct, problem(`Longhorn makes ${titleOf(own)} itself, and would replace this one.`, fix));
    } else if (isDefault(manifest) && first) {
      const message = `it is the default storage class, and so is ${first.metadata.name}. A claim gets the newer one.`;
      const fix = "Keep one default. The value persistence.defaultClass decides it for Longhorn's own class.";
      context.report(construct, { ...problem(message, fix), severity: 'warning' });
    } else if (isDefault(manifest)) first = manifest;
  }
  const limit = Number(getPath(values, 'defaultSettings', 'recurringJobMaxRetention') ?? 100);
  for (const job of objectsOf(context, 'longhorn.io', 'RecurringJob')) {
    if (!(Number(getPath(job.manifest.spec, 'retain')) > limit)) continue;
    const fix = 'Lower `retain`, or raise defaultSettings.recurringJobMaxRetention.';
    context.report(job, problem(`${titleOf(job.manifest)} keeps more than the ${limit} that Longhorn allows.`, fix));
  }
}

/** Finds the backups that would silently not be made. */
export function checkBackups(context: RuleContext, values: TreeMap): void {
  const warning = (message: string, fix: string): Problem => ({
    check: 'service-value',
    severity: 'warning',
    message,
    fix,
  });
  const jobs = objectsOf(context, 'longhorn.io', 'RecurringJob').filter(({ manifest }) =>
    /^backup/.test(String(getPath(manifest.spec, 'task'))),
  );
  if (!jobs[0]) return;
  if (!['defaultBackupStore', 'defaultSettings'].some((key) => getPath(values, key, 'backupTarget')))
    context.report(jobs[0], warning(`${titleOf(jobs[0].manifest)} has no backup target.`, 'Call `backUp`.'));
  const covered = jobs.flatMap(({ manifest }) => [manifest.metadata.name, ...listAt(manifest.spec, 'groups')]);
  for (const each of objectsOf(context, 'storage.k8s.io', 'StorageClass')) {
    // A volume is in the group "default" only while it has no job or group of its own.
    const selector = literalAt(each.manifest, 'parameters', 'recurringJobSelector') ?? '';
    const names = listAt(unlessThrows((): unknown => JSON.parse(selector))).map((entry) => getPath(entry, 'name'));
    if (names.length === 0 || !covered.includes('default') || names.some((name) => covered.includes(name))) continue;
    const message = `the groups of ${titleOf(each.manifest)} take its volumes out of "default", and so out of the backups.`;
    context.report(each, warning(message, 'Add "default" to its `groups`, or one of them to those of `backUp`.'));
  }
}
