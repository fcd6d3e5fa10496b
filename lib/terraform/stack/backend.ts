import { ConsulBackend, LocalBackend, type ConsulBackendConfig, type TerraformStack } from 'cdktf';
import type { Report } from '../../core/validation/findings';
import { flag, object, oneOf, screened, text } from '../../core/validation/shapes';

/** Where the state lives in Consul. The ACL token comes from `CONSUL_HTTP_TOKEN`, and is never written to a file. */
export interface ConsulProps {
  /** @default `terraform/states/<stack id>` */
  readonly path?: string;
  /** @default `CONSUL_HTTP_ADDR` */
  readonly address?: string;
  /** @default 'http', or 'https' if `CONSUL_HTTP_SSL` is true */
  readonly scheme?: 'http' | 'https';
  /** @default the agent's own */
  readonly datacenter?: string;
  /** Compresses the state. @default false */
  readonly gzip?: boolean;
  /** An absolute path. @default `CONSUL_CACERT` */
  readonly caFile?: string;
  /** An absolute path. @default `CONSUL_CLIENT_CERT` */
  readonly certFile?: string;
  /** An absolute path. @default `CONSUL_CLIENT_KEY` */
  readonly keyFile?: string;
}

const file = text({
  pattern: /^([/\\]|[A-Za-z]:)/,
  expected: "an absolute path, since Terraform runs in the stack's own folder",
});

const FIELDS = object<ConsulProps>({
  path: text({
    pattern: /^(?!.*\$\{)(?!(.*\/)?\.\.?(\/|$))[^\s/]+(\/[^\s/]+)*$/,
    expected:
      'a key such as terraform/states/prod, with no "/" at either end, no "." or ".." between them, and no "${"',
  }),
  address: text({
    pattern: /^(?!\d+$)(https?:\/\/)?(\[[^\s/@]+\]|[^\s/@:]+)(:\d{1,5})?$|^unix:\/\/\S+$/,
    expected: 'a host and port, such as consul.example.com:8501',
  }),
  scheme: oneOf('http', 'https'),
  datacenter: text(),
  gzip: flag,
  caFile: file,
  certFile: file,
  keyFile: file,
});

const USE_TOKEN = 'Set CONSUL_HTTP_TOKEN in the environment in which Terraform runs.';
const USE_LOGIN = 'Set CONSUL_HTTP_AUTH in the environment in which Terraform runs.';

/** If a property holds a credential, returns the advice on where to put it instead. */
function credentialFix(name: string, value: unknown): string | undefined {
  const address = name === 'address' && typeof value === 'string' ? value : '';
  if (typeof value === 'string' && value.includes('PRIVATE KEY')) return 'Give the path of the file as `keyFile`.';
  if (/token/i.test(name) || /token=/i.test(address)) return USE_TOKEN;
  return /^http_?auth$/i.test(name) || /^(?!unix:).*@/s.test(address) ? USE_LOGIN : undefined;
}

/** Credentials are taken out first, since the other checks quote what they refuse. */
export const CONSUL = screened(FIELDS, (name, given, at, report) => {
  const fix = credentialFix(name, given);
  if (fix) report({ message: `\`${at}.${name}\` would write a credential to cdk.tf.json.`, fix: `Remove it. ${fix}` });
  return fix !== undefined;
});

export function addConsulBackend(stack: TerraformStack, consul: ConsulProps, report: Report): void {
  const { path = `terraform/states/${stack.node.id}`, address, scheme } = consul;
  if (scheme && address?.match(/^https?(?=:\/\/)/)?.some((other) => other !== scheme)) {
    report({
      message: `\`consul.scheme\` is ${scheme}, and \`consul.address\` is ${address}.`,
      fix: 'Give the scheme once.',
    });
  }
  // The type demands `accessToken`, which CDKTF would write into cdk.tf.json.
  new ConsulBackend(stack, { ...consul, path, lock: true } as ConsulBackendConfig);
}

/** CDKTF's own path is absolute: once the project had moved, Terraform would look for the state in the old place. */
export function addLocalBackend(stack: TerraformStack, projectFolder: string): void {
  new LocalBackend(stack, { path: `${projectFolder}/terraform.${stack.node.id}.tfstate` });
}
