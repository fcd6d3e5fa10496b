// Values and objects with which Traefik installs, and then does not do what was meant.
import type { IConstruct } from 'constructs';
import { Deferred } from '../core/deferred';
import type { Draft } from '../core/draft';
import type { Problem } from '../core/findings';
import { groupOf, isKind, titleOf, type KubeObject } from '../core/kinds';
import { getPath, isMap, type TreeMap } from '../values/json';
import type { Reservation } from './reservation';
import type { RouteService } from './route';

const HELM_ACTION = /\.(Values|Release|Chart|Capabilities|Files|Template)\b|\{\{-?\s*(["`]|include\b|template\b)/;
const ADDRESS_KEYS = ['metallb.io/loadBalancerIPs', 'metallb.universe.tf/loadBalancerIPs'];

function listAt(root: unknown, ...path: string[]): unknown[] {
  const list = getPath(root, ...path);
  return Array.isArray(list) ? list : [];
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isMap(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** For a Service, or the values that become one. */
export function twoAddressesProblem(annotations: unknown, spec: unknown): Problem[] {
  const key = ADDRESS_KEYS.find((each) => getPath(annotations, each));
  if (!key || !getPath(spec, 'loadBalancerIP')) return [];
  const message = `the Service has both spec.loadBalancerIP and the annotation ${key}, so MetalLB gives it no address.`;
  return [{ message, fix: 'Remove loadBalancerIP.' }];
}

export function serviceProblems({ service }: TreeMap, address: Reservation | undefined): Problem[] {
  if (service instanceof Deferred) return [];
  const annotations = getPath(service, 'annotations');
  const problems = twoAddressesProblem(annotations, getPath(service, 'spec'));
  if (!address?.address || annotations instanceof Deferred) return problems;
  const lost = (how: string, severity?: 'warning'): number =>
    problems.push({
      severity,
      message: `a layer ${how}, so Traefik would not get its reserved address.`,
      fix: 'Remove that from the layer, or remove `address`.',
    });
  for (const key of Object.keys(address.annotations)) {
    const value = getPath(annotations, key);
    if (!(value instanceof Deferred) && value !== address.address) lost(`replaces the Service's annotation ${key}`);
  }
  const type = getPath(service, 'spec', 'type') ?? getPath(service, 'type');
  if (typeof type === 'string' && type !== 'LoadBalancer') lost(`makes the Service a ${type}`, 'warning');
  if (getPath(service, 'enabled') === false) lost('switches the Service off', 'warning');
  return problems;
}

export function extraObjectProblems(values: TreeMap): Problem[] {
  return listAt(values, 'extraObjects').flatMap((object, index) => {
    const problems: Problem[] = [];
    if (textsIn(object).some((text) => text.includes('{{') && !HELM_ACTION.test(text))) {
      problems.push({
        check: 'extra-objects',
        message: `extraObjects[${index}] holds "{{", which the chart evaluates as a Helm template.`,
        fix: 'Make it a cdk8s object under the target, where text stays text.',
      });
    }
    if (getPath(object, 'kind') === 'Secret' && (getPath(object, 'data') ?? getPath(object, 'stringData'))) {
      problems.push({
        check: 'literal-secret',
        message: `extraObjects[${index}] is a Secret, and Helm values are shown in plans, state and Git.`,
        fix: 'Use a ManagedSecret with a SecretRef for each key.',
      });
    }
    return problems;
  });
}

interface Controller {
  readonly construct: IConstruct;
  readonly values: TreeMap;
}

const CONTROLLERS = new WeakMap<Draft, Controller[]>();

/** Has the target's ingress classes and Traefik objects checked, once all of its Traefiks are known. */
export function checkWithOthers(draft: Draft, controller: Controller): void {
  CONTROLLERS.set(draft, [...(CONTROLLERS.get(draft) ?? []), controller]);
  draft.checks.add(checkTarget);
}

function checkTarget(draft: Draft): void {
  const controllers = CONTROLLERS.get(draft) ?? [];
  const defaults = controllers
    .filter(({ values }) => ['enabled', 'isDefaultClass'].every((key) => getPath(values, 'ingressClass', key) === true))
    .map(({ construct }) => construct);
  const crossing = controllers.some(({ values }) =>
    getPath(values, 'providers', 'kubernetesCRD', 'allowCrossNamespace'),
  );
  for (const unit of draft.units) {
    if (unit.type !== 'object') continue;
    const { object, construct } = unit;
    const isDefault = object.metadata.annotations?.['ingressclass.kubernetes.io/is-default-class'] === 'true';
    if (isDefault && isKind(object, 'networking.k8s.io', 'IngressClass')) defaults.push(construct);
    for (const problem of objectProblems(object, crossing)) draft.report(construct, problem);
  }
  for (const construct of defaults.slice(1)) {
    draft.report(construct, {
      message: `it is the default ingress class, and so is ${defaults[0]?.node.path}.`,
      fix: "Keep one default: set ingressClass.isDefaultClass to false in the other's values.",
    });
  }
}

function objectProblems(object: KubeObject, mayCrossNamespaces: boolean): Problem[] {
  const title = titleOf(object);
  if (groupOf(object) === 'traefik.containo.us') {
    return [
      { message: `${title} is in traefik.containo.us, which Traefik 3 ignores.`, fix: 'Use traefik.io/v1alpha1.' },
    ];
  }
  const chain = object.metadata.annotations?.['traefik.ingress.kubernetes.io/router.middlewares'];
  if (typeof chain === 'string' && chain.split(',').some((name) => !/^[^/]+@\w+\s*$/.test(name))) {
    const message = `${title} names the middlewares "${chain}", which Traefik would not find.`;
    return [{ message, fix: 'Write each as NAMESPACE-NAME@kubernetescrd.' }];
  }
  if (mayCrossNamespaces || groupOf(object) !== 'traefik.io') return [];
  return listAt(object, 'spec', 'routes')
    .flatMap((route) => [...listAt(route, 'services'), ...listAt(route, 'middlewares')])
    .flatMap((ref) => {
      const [name, namespace] = [getPath(ref, 'name'), getPath(ref, 'namespace')];
      if (typeof namespace !== 'string' || namespace === (object.metadata.namespace ?? namespace)) return [];
      return {
        message: `${title} refers to ${namespace}/${String(name)}, and Traefik refuses references to another namespace.`,
        fix: "Put them in one namespace, or set providers.kubernetesCRD.allowCrossNamespace in Traefik's values.",
      };
    });
}

/** A route's Service or Secret may come from anywhere. But if the target has it, it has to fit. */
export function backendProblems(draft: Draft, service: RouteService, secretName: string | undefined): Problem[] {
  const { namespace, port } = service;
  const problems: Problem[] = [];
  const find = (kind: string, name: string | undefined): KubeObject | undefined => {
    const named = draft.units.flatMap((unit) =>
      unit.type !== 'release' && isKind(unit.object, '', kind) && unit.object.metadata.name === name ? unit.object : [],
    );
    const here = named.find(({ metadata }) => metadata.namespace === namespace);
    if (named[0] && !here) {
      problems.push({
        check: 'route-namespace',
        message: `the route is in namespace "${namespace}", and cannot use ${titleOf(named[0])} from another namespace.`,
        fix: 'Put the Service and its certificate in the namespace that `service.namespace` names.',
      });
    }
    return here;
  };
  find('Secret', secretName);
  const field = typeof port === 'number' ? 'port' : 'name';
  const ports = listAt(find('Service', service.name), 'spec', 'ports').map((each) => getPath(each, field));
  if (ports.length > 0 && !ports.some((each) => each === port || each instanceof Deferred)) {
    problems.push({
      message: `Service ${namespace}/${service.name} has no port ${port}.`,
      fix: "Give the number or the name of one of the Service's own ports, not of the container's.",
    });
  }
  return problems;
}
