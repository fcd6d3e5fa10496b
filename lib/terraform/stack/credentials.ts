// How the providers reach a cluster without a kubeconfig file.
import { isDeferred } from '../../core/tokens/deferred';
import {
  anyText,
  listOf,
  mapOf,
  object,
  required,
  secret,
  text,
  textOrToken,
  type Shape,
} from '../../core/validation/shapes';
import { mapValues } from '../../values/collections';
import { escapeTemplate } from '../hcl/syntax';

/** Each text can be a token: an attribute of a resource, a variable, or an output of another stack. */
export interface ClusterCredentials {
  /** The URL of the API server. */
  readonly host: string;
  /** In PEM. */
  readonly clusterCaCertificate?: string;
  /** A bearer token. It must be a Terraform token, since literal text would be written to cdk.tf.json. */
  readonly token?: string;
  /** In PEM. */
  readonly clientCertificate?: string;
  /** In PEM. It must be a Terraform token too. */
  readonly clientKey?: string;
  /** A program that prints a credential, as in a kubeconfig. */
  readonly exec?: CredentialCommand;
}

export interface CredentialCommand {
  /** @default 'client.authentication.k8s.io/v1beta1' */
  readonly apiVersion?: string;
  readonly command: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

const NEVER_LITERAL: Shape = {
  expected: 'a Terraform token',
  secret: true,
  read: (value, at, report) =>
    typeof value === 'string' && isDeferred(value)
      ? value
      : void report({
          message: `\`${at}\` is not a Terraform token, and a literal credential would be written to cdk.tf.json.`,
          fix: "Give a sensitive variable's `stringValue`, or an attribute or an output of the stack that makes the cluster.",
        }),
};

export const CREDENTIALS = object<ClusterCredentials>({
  host: required(textOrToken({ pattern: /^https?:\/\/\S+$/, expected: 'a URL such as https://192.0.2.1:6443' })),
  clusterCaCertificate: secret(
    textOrToken({ pattern: /-----BEGIN CERTIFICATE-----/, expected: 'a certificate in PEM' }),
  ),
  token: NEVER_LITERAL,
  clientCertificate: secret(
    textOrToken({
      pattern: /^(?![^]*PRIVATE KEY)[^]*-----BEGIN CERTIFICATE-----/,
      expected: 'a certificate in PEM, without its key',
    }),
  ),
  clientKey: NEVER_LITERAL,
  exec: object<CredentialCommand>({
    apiVersion: text(),
    command: required(textOrToken()),
    args: listOf(anyText),
    env: mapOf({ pattern: /^\w+$/, expected: 'the name of a variable' }, anyText),
  }),
});

/** The settings that both providers have in common, and the command, which each takes in a form of its own. */
export function credentialSettings({ exec, ...texts }: ClusterCredentials): {
  common: Record<string, string>;
  exec?: { apiVersion: string; command: string; args?: string[]; env?: Record<string, string> };
} {
  const written = (value: string): string => (isDeferred(value) ? value : escapeTemplate(value));
  return {
    common: mapValues(texts as Record<string, string>, written),
    exec: exec && {
      apiVersion: exec.apiVersion ?? 'client.authentication.k8s.io/v1beta1',
      command: written(exec.command),
      args: exec.args?.map(written),
      env: exec.env && mapValues(exec.env, written),
    },
  };
}
