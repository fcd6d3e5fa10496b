import { DEFAULT_STORAGE_CLASS, type KubeObject } from '../../kubernetes/kinds';
import { getPath, type TreeMap } from '../../values/json';

const apiVersion = 'storage.k8s.io/v1';

/** The driver and the storage class that Longhorn creates, which claims and other classes name. */
export function storageObjects(values: TreeMap): KubeObject[] {
  const setting = (key: string): unknown => getPath(values, 'persistence', key);
  const driver = { apiVersion, kind: 'CSIDriver', metadata: { name: 'driver.longhorn.io' } };
  if (setting('createStorageClass') === false) return [driver];
  const annotations = { [DEFAULT_STORAGE_CLASS]: String(setting('defaultClass') ?? true) };
  const volumeBindingMode = setting('volumeBindingMode');
  return [driver, { apiVersion, kind: 'StorageClass', metadata: { name: 'longhorn', annotations }, volumeBindingMode }];
}
