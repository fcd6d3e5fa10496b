// Finds the parts of a plain object that would write a Secret's data to the output. No message quotes a value.
import { titleOf, type KubeObject } from '../../kubernetes/kinds';
import { leakingMetadata } from '../../kubernetes/last-applied-copies';
import { DATA_KEY, fits } from '../../kubernetes/names';
import {
  DATA_FIELDS,
  dataFields,
  isEmbeddedSecret,
  isFilled,
  isMeantAsSecret,
  misplacedFields,
} from '../../kubernetes/secret-fields';
import { asDecrypted, holdsPlainValue, isEncrypted } from '../../kubernetes/sops';
import { formatPath, getPath, isMap, Placeholder, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import { isReference } from '../../values/secret-heuristics';
import { exposedSecret, type Report } from './findings';

const USE_MANAGED = 'Use a ManagedSecret with a SecretRef for each key.';

export function checkLiteralSecrets(object: KubeObject, report: Report): void {
  const tree = asDecrypted(object as unknown as TreeMap);
  checkLeakingMetadata(object, report);
  if (isMeantAsSecret(tree)) return checkSecretFields(tree, titleOf(object), isEncrypted(object), report);
  for (const path of embeddedSecrets(tree))
    report(
      exposedSecret(`${titleOf(object)} holds a Secret with literal data at \`${formatPath(path)}\``, USE_MANAGED),
    );
}

export function checkLeakingMetadata(object: KubeObject, report: Report): void {
  const fix = 'Remove it. A tool that keeps a copy of an object there writes the copy again by itself.';
  for (const path of leakingMetadata(asDecrypted(object as unknown as TreeMap)))
    report(exposedSecret(`${titleOf(object)}: \`${formatPath(path)}\` holds a Secret's data`, fix));
}

function checkSecretFields(secret: TreeMap, title: string, encrypted: boolean, report: Report): void {
  // The schema of a Secret finds the unknown fields of `metadata`, and those that belong there.
  const exempt = ['metadata', 'name', 'namespace', 'labels', 'annotations'];
  for (const path of misplacedFields(secret).filter(([field = '']) => !exempt.includes(field))) {
    report({
      message: `${title}: a Secret cannot hold data in \`${formatPath(path)}\`. It would be written to the output, and not reach the cluster.`,
      fix: `${USE_MANAGED} A plain Secret has \`data\` and \`stringData\` beside \`metadata\`.`,
    });
  }
  const isLiteral = (value: unknown): boolean => (encrypted ? holdsPlainValue(value) : !(value instanceof Placeholder));
  const keys = DATA_FIELDS.flatMap((field) => {
    const data = secret[field];
    if (isMap(data)) return Object.keys(data).filter((key) => isLiteral(data[key]));
    if (isFilled(data) && !(data instanceof Placeholder)) {
      report({ message: `${title}: \`${field}\` is not a map of keys.`, fix: USE_MANAGED });
    }
    return [];
  });
  if (keys.length === 0) return;
  const names = keys.map((key) => (fits(key, DATA_KEY) ? key : 'a key that is not valid'));
  report(exposedSecret(`${title} holds literal data (${names.join(', ')})`, USE_MANAGED));
}

/** Whether the value holds anything other than tokens and the variables of another tool's template. */
export function holdsLiteral(value: Tree | undefined): boolean {
  if (isMap(value) || Array.isArray(value)) return Object.values(value).some(holdsLiteral);
  return typeof value === 'string' ? value !== '' && !isReference(value) : typeof value === 'number';
}

/** The paths of Secrets with literal data inside another object, such as a List or another controller's resource. */
function embeddedSecrets(value: unknown, path: (string | number)[] = [], found: KeyPath[] = []): KeyPath[] {
  if (isEmbeddedSecret(value)) {
    if (dataFields(value).some((field) => holdsLiteral(getPath(value, ...field)))) found.push([...path]);
  } else if (isMap(value) || Array.isArray(value)) {
    for (const key in value) {
      const item: unknown = (value as Record<string, unknown>)[key];
      if (typeof item !== 'object') continue;
      path.push(Array.isArray(value) ? Number(key) : key);
      embeddedSecrets(item, path, found);
      path.pop();
    }
  }
  return found;
}
