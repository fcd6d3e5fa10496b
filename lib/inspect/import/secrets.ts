// Imports Secrets as ManagedSecrets. Their data must not enter the code.
import { checkSecret } from '../../core/validation/secret-rules';
import { text } from '../../core/validation/shapes';
import { REQUIRED_SECRET_KEYS, type KubeObject } from '../../kubernetes/kinds';
import { DATA_KEY, fits } from '../../kubernetes/names';
import { dataFields, isMeantAsSecret } from '../../kubernetes/secret-fields';
import { asDecrypted, holdsPlainValue, isEncrypted } from '../../kubernetes/sops';
import { formatPath, getPath, isMap, without, type TreeMap } from '../../values/json';
import { UNKNOWN } from '../../values/unknown';
import { Code, statement } from './code';
import { demandIdentity, demandValid, labelsAndAnnotations, PLAIN_METADATA, type Item } from './objects';
import type { Program } from './program';
import { demand, demandLiteral, refuse, refuseProblem } from './refusal';

/** A Secret in which SOPS has encrypted every value holds none. */
export function holdsSecretData(object: KubeObject): boolean {
  if (!isMeantAsSecret(object)) return false;
  const decrypted = asDecrypted(object as unknown as TreeMap);
  return dataFields(decrypted).some((path) => !isEncrypted(object) || holdsPlainValue(getPath(decrypted, ...path)));
}

export function managedSecret(program: Program, { given, object }: Item): string {
  demandIdentity(object);
  const { name, namespace = 'default' } = object.metadata;
  const type = demand(text(), (object.type ?? 'Opaque') as string, 'type');
  const found = [object.data, object.stringData].flatMap((data) => (isMap(data) ? Object.keys(data) : []));
  if (found.length === 0) {
    const places = dataFields(object).map((path) => `\`${formatPath(path)}\``);
    refuse(`its data is in ${places.join(' and ')}, and must be a map in \`data\` or \`stringData\``);
  }
  const keys = [...new Set([...found, ...(REQUIRED_SECRET_KEYS.get(type) ?? [])])];
  if (!keys.every((key) => fits(key, DATA_KEY))) refuse('one of its keys is not valid');
  const stringData = Object.fromEntries(keys.map((key) => [key, UNKNOWN]));
  checkSecret(type, { data: stringData }, refuseProblem);
  const metadata = labelsAndAnnotations(object);
  demandValid({ apiVersion: 'v1', kind: 'Secret', metadata: { name, ...metadata }, type, stringData });
  demandLiteral(metadata);
  const refs = keys.map((key) => {
    const ref = `${namespace}_${name}_${key}`.replace(/\W/g, '_').replace(/^\d/, '_$&');
    return [key, program.use('SecretRef.named', program.secretNames.take(ref))] as const;
  });
  const id = program.ids.take(name, `${name}-secret`);
  const props = { name: id === name ? undefined : name, namespace, type: type === 'Opaque' ? undefined : type };
  const lost = [
    ...Object.keys(without(object, 'apiVersion', 'kind', 'metadata', 'type', 'data', 'stringData')),
    ...Object.keys(without(object.metadata, ...PLAIN_METADATA)),
  ];
  const rest = lost.length > 0 ? ` It loses ${lost.join(', ')}.` : '';
  program.note(
    given,
    `became a ManagedSecret, without its data. Put that in a secret store, and give the target \`secretStore\`.${rest}`,
  );
  const data = Object.fromEntries(refs);
  return statement(program.use('new ManagedSecret', new Code('cluster'), id, { ...props, ...metadata, data }));
}
