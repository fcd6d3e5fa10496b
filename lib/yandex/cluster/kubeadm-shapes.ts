import {
  either,
  holdsSecretRef,
  isDeferred,
  listOf,
  mapOf,
  matching,
  objectName,
  read,
  required,
  SecretRef,
  text,
  unsupported,
} from '../../extend';
import type { Fields, Shape } from '../../extend';
import { parseAddress } from '../../kubernetes/ip-addresses';
import { DATA_KEY, DNS_SUBDOMAIN, fits } from '../../kubernetes/names';
import type { ControlPlaneKubeadmProps, KubeadmProps, NodeFile } from './cluster-props';
import { explainedObject } from './unsupported-props';

const KNOWN_TEXT = text({ pattern: /^/, expected: 'text' });
const ARGS = mapOf(
  { pattern: /^[A-Za-z0-9][-\w.]*$/, expected: 'the name of a flag, without its leading dashes' },
  KNOWN_TEXT,
);

/** Refuses a SecretRef, which Cluster API cannot resolve. A wrong value becomes empty, so it still counts as given. */
function withoutSecretRef(shape: Shape): Shape {
  const isRef = (value: unknown): boolean =>
    SecretRef._isSecretRef(value) || (typeof value === 'string' && holdsSecretRef(value));
  const fix = "Put it in a ManagedSecret in the cluster's namespace, and give a file `fromSecret: { name, key }`.";
  const checked = either(isRef, unsupported(' holds a SecretRef, which Cluster API cannot resolve', fix), shape);
  return { ...shape, read: (value, at, report) => read(checked, value, at, report) };
}

const FILE = explainedObject<NodeFile>({
  path: required(text({ pattern: /^\/\S*[^\s/]$/, expected: "a file's absolute path, without spaces" })),
  content: withoutSecretRef(KNOWN_TEXT),
  fromSecret: withoutSecretRef(
    explainedObject<NonNullable<NodeFile['fromSecret']>>({ name: required(objectName), key: required(text(DATA_KEY)) }),
  ),
  permissions: text({ pattern: /^[0-7]{3,4}$/, expected: 'octal digits as text, such as "0640"' }),
  owner: text({ pattern: /^\w[-\w.]*(:\w[-\w.]*)?$/, expected: 'a user, or user:group' }),
});

const FIELDS: Fields<KubeadmProps> = {
  kubeletArgs: ARGS,
  files: listOf(FILE),
  preCommands: listOf(withoutSecretRef(text())),
  postCommands: listOf(withoutSecretRef(text())),
};

const CERT_SAN = matching('a DNS name or an IP address, without a scheme or a port', (value) => {
  if (typeof value !== 'string') return false;
  // cloud-init puts a name or an address in place of each variable.
  const name = value.replace(/\{\{[-\w. ]+\}\}/g, 'a').replace(/^\*\./, '');
  return parseAddress(value) !== undefined || fits(name.toLowerCase(), DNS_SUBDOMAIN);
});

export const KUBEADM = explainedObject(FIELDS);

export const CONTROL_PLANE_KUBEADM = explainedObject<ControlPlaneKubeadmProps>({
  ...FIELDS,
  apiServerArgs: ARGS,
  controllerManagerArgs: ARGS,
  schedulerArgs: ARGS,
  certSans: listOf(CERT_SAN),
});

// What is given for `sshKeys` is never quoted back, since it may be the private key.
const SSH_KEY: Shape = {
  expected: 'an SSH public key',
  read(value, at, report) {
    // A .pub file ends in a newline.
    const key = typeof value === 'string' ? value.trim() : '';
    if (!isDeferred(value) && /^(ssh|ecdsa|sk)-\S+ [A-Za-z0-9+/=]+( .*)?$/.test(key)) return key;
    const other = key.includes('PRIVATE KEY') ? 'a private key, not an SSH public key' : 'not an SSH public key';
    report({
      message: `\`${at}\` is ${isDeferred(value) ? 'a Terraform token' : other}.`,
      fix: 'Give the one line of a .pub file, such as "ssh-ed25519 AAAA... name".',
    });
    return undefined;
  },
};

const LONE_SSH_KEY = unsupported(' is text', 'It must be a list of public keys, even of one.');

export const SSH_KEYS = either((value) => typeof value === 'string', LONE_SSH_KEY, listOf(SSH_KEY));
