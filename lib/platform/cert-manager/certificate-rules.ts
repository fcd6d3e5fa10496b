// Certificates that cert-manager accepts and never issues. These rules read objects, so a team's own count too.
import { Deferred, formatted, type PlannedObject, type RuleContext } from '../../extend';
import { titleOf, type KubeObject } from '../../kubernetes/kinds';
import { getPath, listAt } from '../../values/json';
import { selectorsIn } from '../secret-selectors';
import { literalAt, objectsOf } from '../value-lookup';
import { CERT_MANAGER_GROUP } from './issuers';

const NO_WILDCARD = { pattern: /^[^*]*$/, expected: 'a name without a wildcard' };
/** The endings that are reserved for private use, or are in common private use. */
const PRIVATE_NAME = /^[^.]*$|\.(lan|local|localdomain|localhost|internal|home|home\.arpa|corp|test|invalid|svc)$/;

interface Request extends PlannedObject {
  readonly hosts: readonly unknown[];
  readonly issuer: { readonly kind: unknown; readonly name: unknown };
}

function requestsIn(context: RuleContext): Request[] {
  const certificates = objectsOf(context, CERT_MANAGER_GROUP, 'Certificate').map((each): Request => {
    const ref = (key: string): unknown => getPath(each.manifest.spec, 'issuerRef', key);
    return {
      ...each,
      hosts: listAt(each.manifest.spec, 'dnsNames'),
      issuer: { kind: ref('kind') ?? 'Issuer', name: ref('name') },
    };
  });
  const ingresses = objectsOf(context, 'networking.k8s.io', 'Ingress').map((each): Request => {
    const { spec, metadata } = each.manifest;
    const [own, shared] = ['issuer', 'cluster-issuer'].map((key) =>
      getPath(metadata.annotations, `cert-manager.io/${key}`),
    );
    const hosts = listAt(spec, 'tls').flatMap((entry) => listAt(entry, 'hosts'));
    return { ...each, hosts, issuer: { kind: shared ? 'ClusterIssuer' : 'Issuer', name: shared ?? own } };
  });
  return [...certificates, ...ingresses];
}

function issuerOf(context: RuleContext, { issuer, manifest }: Request): KubeObject | undefined {
  return objectsOf(context, CERT_MANAGER_GROUP, String(issuer.kind)).find(
    ({ manifest: { kind, metadata } }) =>
      metadata.name === issuer.name && (kind === 'ClusterIssuer' || metadata.namespace === manifest.metadata.namespace),
  )?.manifest;
}

export function checkCertificates(context: RuleContext): void {
  for (const request of requestsIn(context)) {
    const title = titleOf(request.manifest);
    const group = literalAt(request.manifest.spec, 'issuerRef', 'group');
    if (group?.includes('/')) {
      const message = `${title} has the API version "${group}" as its issuer's group, so no issuer would answer.`;
      context.report(request, { check: 'certificate', message, fix: `Give "${group.split('/')[0]}".` });
    }
    const issuer = issuerOf(context, request);
    const acme = getPath(issuer?.spec, 'acme');
    if (!issuer || !acme) continue;
    const solvers = listAt(acme, 'solvers');
    for (const host of request.hosts.map((each) => String(each instanceof Deferred ? each.token : each))) {
      if (solvers.length > 0 && solvers.every((solver) => getPath(solver, 'http01'))) {
        context.require(request, {
          ...formatted('the host', host, NO_WILDCARD),
          check: 'certificate',
          message: `${title} asks for the wildcard ${host}, which ${titleOf(issuer)} cannot prove over HTTP-01.`,
          fix: 'Give the issuer `dns01`, or list each host.',
        });
      }
      if (
        !literalAt(acme, 'server')?.includes('.letsencrypt.org/') ||
        !/^[-*\w.]+$/.test(host) ||
        !PRIVATE_NAME.test(host)
      )
        continue;
      context.report(request, {
        check: 'certificate',
        message: `${title} asks for ${host}, and Let's Encrypt certifies only public names.`,
        fix: 'Use a name in a domain that you own, or an issuer from `addCaIssuer`.',
      });
    }
  }
}

/** @param namespace The one from which cert-manager reads the Secrets of ClusterIssuers. */
export function checkIssuerSecrets(context: RuleContext, namespace: string): void {
  const places = [
    ...objectsOf(context, '', 'Secret').map(({ manifest }) => manifest.metadata),
    ...objectsOf(context, CERT_MANAGER_GROUP, 'Certificate').map(({ manifest: { metadata, spec } }) => ({
      ...metadata,
      name: getPath(spec, 'secretName'),
    })),
  ];
  for (const issuer of objectsOf(context, CERT_MANAGER_GROUP, 'ClusterIssuer')) {
    const { spec } = issuer.manifest;
    for (const name of new Set([getPath(spec, 'ca', 'secretName'), ...selectorsIn(spec).map((each) => each.name)])) {
      const found = places.filter((place) => place.name === name).map((place) => place.namespace);
      if (found.length === 0 || found.includes(namespace)) continue;
      context.report(issuer, {
        check: 'certificate',
        // The cluster may have another Secret of that name.
        severity: 'warning',
        message: `${titleOf(issuer.manifest)} reads the Secret ${String(name)} from "${namespace}", and the model has it in "${found[0]}".`,
        fix: `Move it there. cert-manager's value clusterResourceNamespace names that namespace.`,
      });
    }
  }
}
