// Values with which Traefik installs, and then does not do what was meant.
import type { Problem } from '../../extend';
import { compact } from '../../values/collections';
import { getPath, isMap, listAt, Placeholder, type TreeMap } from '../../values/json';
import type { Reservation } from '../metallb/reservation';
import { leavesOf, literalAt } from '../value-lookup';
import { optionsOf } from './settings';

const HELM_ACTION = /\.(Values|Release|Chart|Capabilities|Files|Template)\b|\{\{-?\s*(["`]|include\b|template\b)/;

/** What keeps the chart's Service from being a LoadBalancer, to complete "a layer ...". */
export function whyNoLoadBalancer({ service }: TreeMap): string | undefined {
  if (getPath(service, 'enabled') === false) return 'switches the Service off';
  const type = literalAt(service, 'spec', 'type') ?? literalAt(service, 'type') ?? 'LoadBalancer';
  return type === 'LoadBalancer' ? undefined : `makes the Service a ${type}`;
}

export function lostAddressProblems(values: TreeMap, address: Reservation | undefined): Problem[] {
  const annotations = getPath(values, 'service', 'annotations');
  if (!address?.address || values.service instanceof Placeholder || annotations instanceof Placeholder) return [];
  const lost = (how: string): Problem => ({
    message: `a layer ${how}, so Traefik would not get its reserved address.`,
    fix: 'Remove that from the layer, or remove `address`.',
  });
  const problems = Object.keys(address.annotations).flatMap((key) => {
    const value = getPath(annotations, key);
    if (value instanceof Placeholder || value === address.address) return [];
    return lost(`replaces the Service's annotation ${key}`);
  });
  // This is only a warning, because TalosPlatformStack always reserves an address.
  const why = whyNoLoadBalancer(values);
  return why ? [...problems, { ...lost(why), severity: 'warning' }] : problems;
}

export function extraObjectProblems(values: TreeMap): Problem[] {
  return listAt(values, 'extraObjects').flatMap((object, index) => {
    const problems: Problem[] = [];
    if (leavesOf(object).some((leaf) => typeof leaf === 'string' && leaf.includes('{{') && !HELM_ACTION.test(leaf))) {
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

export function spreadProblems(values: TreeMap, podLabels: Readonly<Record<string, string>>): Problem[] {
  return listAt(values, 'topologySpreadConstraints').flatMap((constraint, index) =>
    Object.entries(podLabels).flatMap(([key, actual]): Problem[] => {
      const selected = literalAt(constraint, 'labelSelector', 'matchLabels', key) ?? actual;
      if (selected === actual) return [];
      const message = `topologySpreadConstraints[${index}] selects ${key}: ${selected}, so it does not spread this release's pods.`;
      return [{ severity: 'warning', message, fix: `Give a constraint that selects "${actual}".` }];
    }),
  );
}

/** The API server allows the policy only on a Service that is reachable from outside. */
export function trafficPolicyProblem({ service }: TreeMap): Problem | [] {
  const type = literalAt(service, 'spec', 'type') ?? literalAt(service, 'type');
  const isInternal =
    type === 'ClusterIP' &&
    [service, getPath(service, 'spec')].every((each) => listAt(each, 'externalIPs').length === 0);
  if (getPath(service, 'enabled') === false || !isInternal || !getPath(service, 'spec', 'externalTrafficPolicy'))
    return [];
  return {
    check: 'service-value',
    message:
      'a layer makes the Service a ClusterIP, which the API server refuses together with its externalTrafficPolicy.',
    fix: 'Set service.spec.externalTrafficPolicy to null in that layer.',
  };
}

/** Traefik's own ACME client keeps its certificates in one file, for one process. */
export function acmeProblems(values: TreeMap): Problem[] {
  const { certificatesResolvers: resolvers, deployment, persistence, podSecurityContext } = values;
  const configured = Object.values(isMap(resolvers) ? resolvers : {}).flatMap((each) => getPath(each, 'acme') ?? []);
  const flags = optionsOf(values)
    .map(String)
    .filter((option) => /certificatesresolvers[._][^.]+[._]acme/i.test(option));
  if (configured.length + flags.length === 0) return [];
  const files = [
    ...configured.map((each) => literalAt(each, 'storage') ?? 'acme.json'),
    ...flags.map((flag) => /\.storage=(.*)/i.exec(flag)?.[1]),
  ];
  const writable = [
    literalAt(persistence, 'path') ?? '/data',
    '/tmp',
    ...listAt(values, 'additionalVolumeMounts').map((mount) => getPath(mount, 'mountPath')),
  ];
  const readOnly = files.find(
    (file) => file && !writable.some((folder) => `${file}/`.startsWith(`${String(folder).replace(/\/$/, '')}/`)),
  );
  const warning = (message: string, fix: string): Problem => ({
    check: 'service-value',
    severity: 'warning',
    message,
    fix,
  });
  return compact<Problem>([
    getPath(deployment, 'kind') !== 'DaemonSet' &&
      Number(getPath(deployment, 'replicas')) > 1 &&
      warning(
        "each replica of Traefik's own ACME has its own certificates, and a challenge may reach the one that did not ask.",
        'Use `CertManager` and `tls: { issuer }`, or set deployment.replicas to 1.',
      ),
    readOnly &&
      getPath(values, 'securityContext', 'readOnlyRootFilesystem') !== false &&
      warning(
        `Traefik cannot write its ACME storage ${readOnly}, and would skip the resolver.`,
        `Put it in ${String(writable[0])}.`,
      ),
    getPath(persistence, 'enabled') === true &&
      Boolean(getPath(podSecurityContext, 'fsGroup')) &&
      getPath(podSecurityContext, 'fsGroupChangePolicy') !== 'OnRootMismatch' &&
      listAt(deployment, 'initContainers').length === 0 &&
      warning(
        'with podSecurityContext.fsGroup, each restart gives the ACME storage mode 660, which Traefik refuses.',
        'Set podSecurityContext.fsGroupChangePolicy to OnRootMismatch.',
      ),
  ]);
}
