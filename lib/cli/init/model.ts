// The `platform.ts` of a new project.
import { suggest } from '../../values/suggest';
import { CliError } from '../errors';

const PARTS = ['cilium', 'cert-manager', 'external-secrets', 'gateway', 'bgp', 'longhorn', 'backups'] as const;

export type Part = (typeof PARTS)[number];

/** Reads the value of `--with`. */
export function partsIn(list: string | undefined): Part[] {
  return (list?.split(',') ?? []).flatMap((name) => {
    const parts = PARTS.filter((part) => [part, 'all'].includes(name.trim()));
    if (parts.length > 0) return parts;
    throw new CliError(`--with has ${JSON.stringify(name)}. ${suggest(name, [...PARTS, 'all'])}`);
  });
}

export function modelWith(parts: readonly Part[]): string {
  const when = (text: string, ...any: Part[]): string => (any.some((part) => parts.includes(part)) ? text : '');
  const hasLonghorn: Part[] = ['longhorn', 'backups'];
  const paragraphs = [
    when(
      `// Patch the nodes and install this before anything else: see node_modules/keelson/docs/guides/talos-platform.md.
new Cilium(cluster, 'cilium', { replaceKubeProxy: true });`,
      'cilium',
    ),
    when(`new GatewayApi(cluster, 'gateway-api');`, 'gateway'),
    when(
      `// Create the store's credential yourself:
//   kubectl create secret generic vault --namespace=external-secrets --from-file=token=FILE
const auth = { tokenSecretRef: { name: 'vault', key: 'token' } };
new ExternalSecrets(cluster, 'external-secrets', {
  store: { provider: { vault: { server: 'https://vault.example.com', path: 'secret', auth } } },
});`,
      'external-secrets',
    ),
    when(
      `// For public names, use addAcmeIssuer. A route takes either as \`tls: { issuer }\`.
${when('const issuer = ', ...hasLonghorn)}new CertManager(cluster, 'cert-manager').addCaIssuer('private');`,
      'cert-manager',
    ),
    `// These addresses are reserved for documentation. Replace them with free ones of your network.
const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.10-192.0.2.19'] });
${when(`metallb.addPeer('router', { address: '192.0.2.1', asn: 64512, localAsn: 64513 });\n`, 'bgp')}\
const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.10')${when(', gateway: true', 'gateway')} });`,
    `traefik.addLayer('prod', { priority: 50, values: { deployment: { replicas: 3 } } });`,
    when(
      `const longhorn = new Longhorn(cluster, 'longhorn');
longhorn.exposeDashboard(traefik, {
  host: 'longhorn.example.lan',
  basicAuth: SecretRef.named('longhorn_basic_auth'),
  tls: ${when('{ issuer }', 'cert-manager') || 'true'},
});`,
      ...hasLonghorn,
    ),
    when(`longhorn.backUp({ url: 'nfs://192.0.2.5:/backups', schedule: '0 3 * * *' });`, 'backups'),
  ];
  const body = paragraphs
    .filter(Boolean)
    .join('\n\n')
    .replace(/^(?=.)/gm, '  ');
  const names = new Set(body.match(/(?<=new )\w+(?=\()|SecretRef(?=\.)/g));
  return `import type { Construct } from 'constructs';
import { ${[...names].sort().join(', ')} } from 'keelson';

/** What runs on a cluster. It is the same under every target. */
export function platform(cluster: Construct): void {
${body}
}
`;
}
