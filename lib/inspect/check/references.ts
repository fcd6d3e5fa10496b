// Checks hand-written manifests for near misses of names, and for sync waves that cannot finish.
import { describeDeadlock, findDeadlocks } from '../../kubernetes/readiness/play';
import { describeViolation } from '../../kubernetes/violation';
import { mapAt, type JsonMap } from '../../values/json';
import { manifestInstall } from '../manifest-install';
import { finding, type CheckFinding } from './finding';

export function checkReferences(objects: readonly JsonMap[], folderOf: (object: JsonMap) => string): CheckFinding[] {
  const { items, slips } = manifestInstall(objects, folderOf);
  const objectOf = new Map(Array.from(items, ([object, item]) => [item, object]));
  // Helm's hooks alone do not show that Argo CD is the installer, and Helm runs only some of them at a first install.
  const isForArgoCd = objects.some((object) =>
    Object.keys(mapAt(object, 'metadata', 'annotations')).some((key) => key.startsWith('argocd.argoproj.io/')),
  );
  return [
    ...slips.map((slip) =>
      finding('reference', { object: slip.from.owner, path: slip.path }, describeViolation(slip), slip.fix),
    ),
    ...findDeadlocks([...items.values()]).map((deadlock) => {
      const { severity, message, fix } = describeDeadlock(deadlock);
      const place = { object: objectOf.get(deadlock.item) as JsonMap };
      return finding('deadlock', place, `Under Argo CD, ${message}`, fix, isForArgoCd ? severity : 'warning');
    }),
  ];
}
