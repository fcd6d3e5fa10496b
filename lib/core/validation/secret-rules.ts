// Finds what the API server would refuse in a Secret, and types of Secret that look misspelt.
import { REQUIRED_SECRET_KEYS } from '../../kubernetes/kinds';
import { isMap } from '../../values/json';
import { nearest } from '../../values/suggest';
import type { Report } from './findings';

const PREFIX = 'kubernetes.io/';
const BASIC_AUTH = 'kubernetes.io/basic-auth';
const TYPES = ['Opaque', BASIC_AUTH, ...REQUIRED_SECRET_KEYS.keys(), 'kubernetes.io/dockercfg'];

/** Takes the unchecked props, so that a key whose value has been refused still counts as given. */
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

/** The built-in type that was probably meant. Without the prefix, a similar type such as mtls is a custom one. */
function misspelt(type: string): string | undefined {
  const short = (name: string): string => name.replace(PREFIX, '').toLowerCase();
  const candidates = type.startsWith(PREFIX) ? TYPES : ['Opaque'];
  const match = nearest(short(type), candidates.map(short)) ?? short(type);
  return TYPES.find((name) => short(name) === match);
}
