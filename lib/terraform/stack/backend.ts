import {
  App,
  ConsulBackend,
  LocalBackend,
  TerraformBackend,
  type ConsulBackendConfig,
  type TerraformStack,
} from 'cdktf';
import { realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Report } from '../../core/validation/findings';
import { either, flag, matching, object, oneOf, screened, text } from '../../core/validation/shapes';
import { getPath, isMap } from '../../values/json';
import { holdsCredentials } from '../../values/url-credentials';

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

interface BackendProps {
  readonly backend?: 'consul' | 'local' | ((stack: TerraformStack) => unknown);
  readonly consul?: ConsulProps;
}

export function addBackend(stack: TerraformStack, { backend, consul = {} }: BackendProps, report: Report): void {
  if (backend === 'local') addLocalBackend(stack);
  else if (typeof backend === 'function') addOwnBackend(stack, backend, report);
  else addConsulBackend(stack, consul, report);
}

/** The path from the stack's folder to the project's. It uses the real path, because `..` follows symbolic links. */
export function projectFolder(stack: TerraformStack): string {
  const { root } = stack.node;
  const outdir = App.isApp(root) ? realpathSync(root.outdir) : 'cdktf.out';
  return relative(join(outdir, 'stacks', stack.node.id), '.').replaceAll(sep, '/');
}

function addConsulBackend(stack: TerraformStack, consul: ConsulProps, report: Report): void {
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
function addLocalBackend(stack: TerraformStack): void {
  new LocalBackend(stack, { path: `${projectFolder(stack)}/terraform.${stack.node.id}.tfstate` });
}

export const BACKEND = either(
  (value) => typeof value === 'string',
  oneOf('consul', 'local'),
  matching(
    "'consul', 'local', or a function that creates a backend in the stack",
    (value) => typeof value === 'function',
  ),
);

/** The settings in which Terraform's backends take a credential. */
const CREDENTIAL =
  /^(.*_)?(password|token|secret|http_auth|secret_key|private_key(_pem)?|encryption_key|customer_key)$/;

function addOwnBackend(stack: TerraformStack, create: (stack: TerraformStack) => unknown, report: Report): void {
  create(stack);
  const [type, settings] = backendOf(stack) ?? [];
  if (!settings) {
    const fix = 'Create it in the stack that the function is given: (stack) => new S3Backend(stack, { ... }).';
    return report({ message: '`backend` has not created a backend in the stack.', fix });
  }
  for (const [name, value] of Object.entries(settings)) {
    if (typeof value !== 'string' || value === '') continue;
    const isKey = (type === 'azurerm' && name === 'access_key') || value.includes('PRIVATE KEY');
    if (!CREDENTIAL.test(name) && !isKey && !holdsCredentials(value)) continue;
    report({
      check: 'literal-secret',
      message: `the \`${name}\` of its backend would write a credential to cdk.tf.json.`,
      fix: 'Remove it, and give it to the backend in the environment in which Terraform runs.',
    });
  }
}

/** The type and the settings of a stack's backend. */
export function backendOf(stack: TerraformStack): [type: string, settings: Record<string, unknown>] | undefined {
  const backend = stack.node.tryFindChild('backend');
  if (!TerraformBackend.isBackend(backend)) return undefined;
  const terraform = getPath(backend.toTerraform(), 'terraform');
  const byType = getPath(terraform, 'backend') ?? terraform;
  const [type, settings] = Object.entries(isMap(byType) ? byType : {})[0] ?? [];
  return type !== undefined && isMap(settings) ? [type, settings] : undefined;
}
