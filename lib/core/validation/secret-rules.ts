// Finds mistakes in the props of a ManagedSecret. What the API server refuses is found as in any other Secret.
import { REQUIRED_SECRET_KEYS } from '../../kubernetes/kinds';
import { isMap } from '../../values/json';
import { nearest } from '../../values/suggest';
import type { Report } from './findings';

const PREFIX = 'kubernetes.io/';
const TYPES = ['Opaque', 'kubernetes.io/basic-auth', ...REQUIRED_SECRET_KEYS.keys()];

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
