// Argo CD 3.3 and later run a chart's pre-delete hook when its Application is deleted, with or without a finalizer, and
// have no setting against that. Longhorn's is its uninstaller. But of two objects with one name, Argo CD keeps the later.
import type { Problem, TreeMap, Values } from '../../extend';
import { getPath, listAt } from '../../values/json';

const JOB = 'longhorn-uninstall';

/** Values that replace the uninstaller with a Job that Argo CD skips. */
export function withoutUninstaller(namespace: string): Values {
  const metadata = { name: JOB, namespace, annotations: { 'argocd.argoproj.io/hook': 'Skip', 'helm.sh/hook': 'test' } };
  // Helm prints hooks last, and among them the kinds that it does not know, such as List.
  const list = { apiVersion: 'v1', kind: 'List', metadata: { name: JOB, annotations: { 'helm.sh/hook': 'test' } } };
  return { extraObjects: [{ ...list, items: [{ apiVersion: 'batch/v1', kind: 'Job', metadata }] }] };
}

export function lostGuardProblem(values: TreeMap): Problem | [] {
  if (listAt(values, 'extraObjects').some((each) => getPath(each, 'metadata', 'name') === JOB)) return [];
  return {
    check: 'service-value',
    severity: 'warning',
    message:
      'a layer replaces extraObjects, which keeps Argo CD from starting the uninstaller when the Application is deleted.',
    fix: 'Make those objects plain cdk8s objects of the target.',
  };
}
