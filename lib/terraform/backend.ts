import { ConsulBackend, LocalBackend, type ConsulBackendConfig, type TerraformStack } from 'cdktf';
import { flag, object, oneOf, text } from '../core/shapes';

/** Where the state lives in Consul. The ACL token comes from `CONSUL_HTTP_TOKEN`, and is never written to a file. */
export interface ConsulProps {
  /** @default `terraform/states/<stack id>` */
  readonly path?: string;
  /** @default `CONSUL_HTTP_ADDR` */
  readonly address?: string;
  /** @default 'http', or 'https' if `CONSUL_HTTP_SSL` is true */
  readonly scheme?: 'http' | 'https';
  readonly datacenter?: string;
  /** @default false */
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

export const CONSUL = object<ConsulProps>({
  path: text({
    pattern: /^[^\s/]+(\/[^\s/]+)*$/,
    expected: 'a key such as terraform/states/prod, with no "/" at either end',
  }),
  address: text({
    pattern: /^(https?:\/\/)?[^\s/@]+$|^unix:\/\/\S+$/,
    expected: 'a host and port, such as consul.example.com:8501',
  }),
  scheme: oneOf('http', 'https'),
  datacenter: text(),
  gzip: flag,
  caFile: file,
  certFile: file,
  keyFile: file,
});

export function consulPath(stack: TerraformStack, consul: ConsulProps): string {
  return consul.path ?? `terraform/states/${stack.node.id}`;
}

export function addBackend(stack: TerraformStack, consul: ConsulProps | undefined): void {
  if (!consul) return void new LocalBackend(stack, {});
  // The type demands `accessToken`, which CDKTF would write into cdk.tf.json.
  new ConsulBackend(stack, { ...consul, path: consulPath(stack, consul), lock: true } as ConsulBackendConfig);
}
