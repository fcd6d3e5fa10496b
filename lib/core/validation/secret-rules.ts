// What the API server would refuse in a Secret, and what it would take for another type than was meant.
import { REQUIRED_SECRET_KEYS } from '../../kubernetes/kinds';
import { isMap } from '../../values/json';
import { nearest } from '../../values/suggest';
import type { Report } from './findings';

const PREFIX = 'kubernetes.io/';
const BASIC_AUTH = 'kubernetes.io/basic-auth';
const TYPES = ['Opaque', BASIC_AUTH, ...REQUIRED_SECRET_KEYS.keys(), 'kubernetes.io/dockercfg'];

/** It looks at the props as they came, so that a key whose value has been refused still counts. */
export function checkSecret(type: string, props: unknown, report: Report): void {
  if (!isMap(props) || !isMap(props.data)) return;
  const [secret, plain] = [keysOf(props.data), keysOf(props.plainData)];
  if (secret.length === 0) {
    const fix = 'Give at least one key a SecretRef. A Secret that the cluster fills in is a plain ApiObject.';
    report({ message: '`data` is empty.', fix });
  }
  for (const key of plain.filter((each) => secret.includes(each)))
    report({ message: `"${key}" is in both \`data\` and \`plainData\`.`, fix: 'Remove one of them.' });

  const keys = [...secret, ...plain];
  const needs = (what: string): void =>
    report({ message: `a Secret of type ${type} needs ${what}.`, fix: 'Add that to `data`.' });
  const missing = (REQUIRED_SECRET_KEYS.get(type) ?? []).filter((key) => !keys.includes(key));
  if (missing.length > 0) needs(missing.join(' and '));
  if (type === BASIC_AUTH && !keys.includes('username') && !keys.includes('password')) needs('username or password');

  const meant = TYPES.includes(type) ? undefined : misspelt(type);
  const message = `\`type\` is "${type}", which Kubernetes does not know.`;
  if (meant) report({ check: 'secret-type', message, fix: `Did you mean "${meant}"?` });
}

function keysOf(data: unknown): string[] {
  return isMap(data) ? Object.keys(data).filter((key) => data[key] !== undefined) : [];
}

/** Outside Kubernetes' own prefix, a type that only resembles one of its own, such as mtls, is its maker's. */
function misspelt(type: string): string | undefined {
  const short = (name: string): string => name.replace(PREFIX, '').toLowerCase();
  const candidates = type.startsWith(PREFIX) ? TYPES : ['Opaque'];
  const match = nearest(short(type), candidates.map(short)) ?? short(type);
  return TYPES.find((name) => short(name) === match);
}
