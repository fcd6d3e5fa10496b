// Judges pods, and the templates of pods, against the Pod Security labels of their namespace.
import { append, distinctBy } from '../../values/collections';
import { describe } from '../../values/describe';
import { formatPath, getPath, isMap, type TreeMap } from '../../values/json';
import { qualifiedKind, type KubeObject } from '../kinds';
import { POD_TEMPLATES, startsPods } from '../pod-templates';
import type { ObjectViolation } from '../violation';
import { CONTROLS, NEWEST_SERVER, OLDEST_SERVER, type Control } from './controls';
import { type Field } from './fields';
import { labelViolations, policiesOf, PREFIX, type Policy } from './labels';
import { isUndecided } from '../../values/unknown';

const EVERY_SERVER = Array.from({ length: NEWEST_SERVER - OLDEST_SERVER + 1 }, (_, index) => OLDEST_SERVER + index);

/** A field that a policy forbids. */
interface Breach {
  readonly field: Field;
  readonly control: Control;
  readonly policy: Policy;
  /** The versions of Kubernetes that forbid it, of those that the cluster may have. */
  readonly servers: readonly number[];
}

/** @param minor The cluster's version. Without it, only what every current version refuses is an error. */
export function podSecurityValidator(
  objects: readonly TreeMap[],
  minor: number | undefined,
): (object: TreeMap) => ObjectViolation[] {
  const servers = minor === undefined ? EVERY_SERVER : [minor];
  // Hand-written input can define a namespace more than once.
  const definitions = new Map<unknown, Policy[][]>();
  for (const namespace of objects.filter(isNamespace))
    append(definitions, getPath(namespace, 'metadata', 'name'), policiesOf(labelsOf(namespace)));

  return (object) => {
    if (isNamespace(object)) return labelViolations(labelsOf(object));
    const namespace = getPath(object, 'metadata', 'namespace') || 'default';
    const pod = podOf(object);
    if (!pod || typeof namespace !== 'string' || isUndecided(namespace)) return [];
    const verdicts = (definitions.get(namespace) ?? []).map((policies) => {
      const breaches = policies.flatMap((policy) => breachesOf(pod, policy, servers));
      return distinctBy(breaches, ({ field }) => formatPath(field.path)).map((breach) =>
        toViolation(
          breach,
          namespace,
          breach.servers.length === servers.length,
          startsPods(object as unknown as KubeObject) === true,
        ),
      );
    });
    return verdicts.sort((a, b) => errorsIn(a) - errorsIn(b) || a.length - b.length)[0] ?? [];
  };
}

function isNamespace({ apiVersion, kind }: TreeMap): boolean {
  return kind === 'Namespace' && apiVersion === 'v1';
}

function labelsOf(namespace: TreeMap): TreeMap {
  const labels = getPath(namespace, 'metadata', 'labels');
  return isMap(labels) ? labels : {};
}

function podOf(object: TreeMap): Field | undefined {
  const { apiVersion, kind } = object;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  const path = POD_TEMPLATES.get(qualifiedKind({ apiVersion, kind }));
  return path && { path, value: getPath(object, ...path) };
}

function breachesOf(pod: Field, policy: Policy, candidates: readonly number[]): Breach[] {
  const breaches: Breach[] = [];
  for (const control of CONTROLS) {
    if (control.level === 'restricted' && policy.level === 'baseline') continue;
    for (const field of control.fields(pod, control.forbids)) {
      if (isUndecided(field.value)) continue;
      const { since = 0, sinceServer = 0 } = control;
      const until = control.until?.(field.value, pod) ?? Infinity;
      const servers = candidates.filter((server) => {
        // A server applies its own version of the standard in place of a later one.
        const version = Math.min(policy.version, server);
        return server >= sinceServer && version >= since && version < until;
      });
      if (servers.length > 0) breaches.push({ field, control, policy, servers });
    }
  }
  // Of two controls on one field, the one that more versions apply decides.
  return breaches.sort((a, b) => b.servers.length - a.servers.length);
}

function toViolation(breach: Breach, namespace: string, isCertain: boolean, stopsDeploy: boolean): ObjectViolation {
  const { field, control, policy, servers } = breach;
  const { mode, level } = policy;
  const is = control.is ?? (field.value === undefined ? 'is not set' : `is ${describe(field.value)}`);
  const verb = mode === 'enforce' ? 'refuses the pod' : 'warns of the pod';
  const when = isCertain ? '' : ` ${rangeOf(servers)}`;
  const lower = control.level === 'baseline' ? 'privileged' : 'baseline';
  const askVersion = isCertain ? '' : " If the cluster has another version, give the target's `kubernetesVersion`.";
  return {
    check: 'pod-security',
    ...(!(mode === 'enforce' && isCertain && stopsDeploy) && { severity: 'warning' }),
    path: field.path,
    problem: `${is}, so the Pod Security level "${level}" of namespace "${namespace}" ${verb}${when}`,
    fix: `${control.fix}, or label the namespace ${PREFIX}${mode}=${lower}.${askVersion}`,
  };
}

function rangeOf(servers: readonly number[]): string {
  const [first, last] = [servers[0], servers.at(-1)];
  if (first === OLDEST_SERVER) return `up to Kubernetes 1.${last}`;
  return last === NEWEST_SERVER ? `from Kubernetes 1.${first} on` : `in Kubernetes 1.${first} to 1.${last}`;
}

function errorsIn(violations: readonly ObjectViolation[]): number {
  return violations.filter(({ severity }) => severity === undefined).length;
}
