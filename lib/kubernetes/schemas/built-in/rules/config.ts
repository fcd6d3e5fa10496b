// Namespaces, ConfigMaps, Secrets and service accounts.
import { parseJsonMap } from '../../../../values/json';
import { isUnknown } from '../../../../values/unknown';
import { REQUIRED_SECRET_KEYS } from '../../../kinds';
import { DATA_KEY, fits, LABEL_KEY } from '../../../names';
import type { Field, Rule } from '../field';
import { each, fields, is, keys, refuseRepeats, required, when, type Rules } from './makers';
import { bytesIn, STANDARD_FINALIZER } from './metadata';

const MAX_DATA = 1024 * 1024;

function sizeLimit(textField: string, base64Field: string): Rule {
  return (object) => {
    const size = bytesIn(object.at(textField)) + bytesIn(object.at(base64Field), 'base64');
    if (size > MAX_DATA) object.refuse(`holds ${size} bytes, and the limit is 1 MiB`, 'Split it, or use a volume.');
  };
}

/** A malformed key may be the secret itself, so the path does not name it. */
const secretKeys: Rule = (data) => {
  if (data.items.every(({ key }) => fits(String(key), DATA_KEY) || isUnknown(key))) return;
  data.refuse('has a key that is not valid', `A key must be ${DATA_KEY.expected}.`);
};

function entryOf(secret: Field, key: string): Field | undefined {
  return secret.at('stringData').find(key) ?? secret.at('data').find(key);
}

const keysOfType: Rule = (secret) => {
  const type = secret.at('type');
  const needs = (what: string): void => type.refuse(`is ${type.text}, which needs ${what}`, 'Add that to the data.');
  const missing = (REQUIRED_SECRET_KEYS.get(type.text) ?? []).filter((key) => !entryOf(secret, key));
  if (missing.length > 0) return needs(missing.join(' and '));
  if (type.text === 'kubernetes.io/basic-auth' && !entryOf(secret, 'username') && !entryOf(secret, 'password')) {
    needs('username or password');
  }
};

function content(key: string, test: (text: string) => boolean, problem: string): Rule {
  return (secret) => {
    const entry = entryOf(secret, key);
    if (typeof entry?.value !== 'string') return;
    const text = entry.parent?.key === 'data' ? Buffer.from(entry.text, 'base64').toString() : entry.text;
    if (!test(text)) entry.refuse(problem, "Give what the Secret's type needs.");
  };
}

const holdsJson = (key: string): Rule =>
  content(key, (text) => text === 'null' || parseJsonMap(text) !== undefined, 'must be a JSON object');

/** A type is listed even if it has no rules, so that it does not load those of the other types. */
export const CONFIG_RULES: Rules = {
  Namespace: [],
  NamespaceSpec: [fields({ finalizers: each(LABEL_KEY, STANDARD_FINALIZER) })],
  ServiceAccount: [],
  ConfigMap: [
    fields({ data: keys(DATA_KEY), binaryData: keys(DATA_KEY) }),
    (map) => refuseRepeats([...map.at('data').items, ...map.at('binaryData').items], ({ key }) => String(key)),
    sizeLimit('data', 'binaryData'),
  ],
  Secret: [
    fields({ data: secretKeys, stringData: secretKeys }),
    keysOfType,
    when(is('type', 'kubernetes.io/dockerconfigjson'), holdsJson('.dockerconfigjson')),
    when(is('type', 'kubernetes.io/dockercfg'), holdsJson('.dockercfg')),
    when(is('type', 'kubernetes.io/ssh-auth'), content('ssh-privatekey', Boolean, 'must not be empty')),
    when(is('type', 'kubernetes.io/service-account-token'), (secret) =>
      required('kubernetes.io/service-account.name')(secret.at('metadata', 'annotations')),
    ),
    sizeLimit('stringData', 'data'),
  ],
};
