// Checks the credentials of tke-auth-controller, and the objects for it that were written without ClusterAccess.
import { splitSecretRefs, type Problem, type RuleContext } from '../../extend';
import { isKind, RBAC_GROUP, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { getPath, type JsonMap } from '../../values/json';
import { isAuthConfigMap } from '../binding-rules';
import { mixesTypes } from '../subjects';
import { readUsers } from './users-yaml';

const MANAGED_BY = 'tke-auth/managed-by';

export function credentialProblems(secretId: string, secretKey: string): Problem[] {
  const uses = splitSecretRefs(secretId + secretKey).filter((piece) => typeof piece !== 'string');
  if (uses.some(({ base64 }) => base64)) {
    const message = '`credentials` are encoded as base64, and the controller would not decode them.';
    return [{ message, fix: 'Remove `.base64()`.' }];
  }
  if (secretId !== secretKey) return [];
  const message = '`credentials.secretId` and `credentials.secretKey` are the same secret.';
  return [{ message, fix: 'Give each a SecretRef of its own.' }];
}

export function checkControllerInput({ objects, report }: RuleContext): void {
  for (const { construct, manifest } of objects)
    report(construct, isAuthConfigMap(manifest) ? configMapProblems(manifest) : bindingProblems(manifest));
}

/** The controller has a bug: its lookups share a loop variable, so it resolves only one type of user. */
export const MIXED_TYPES = {
  message:
    'has users of both types, subAccountId and email. tke-auth-controller resolves only one type in a ConfigMap, ' +
    'and binds the text of the other as user names.',
  fix: 'Give each type a ConfigMap and a `bindingName` of its own, as a grant of ClusterAccess does.',
};

export function hasMixedTypes(object: KubeObject | JsonMap): boolean {
  const users = getPath(object, 'data', 'users');
  return typeof users === 'string' && isAuthConfigMap(object) && mixesTypes(readUsers('users', () => users).subjects);
}

export function checkUserTypes({ objects, report }: RuleContext): void {
  const { message, fix } = MIXED_TYPES;
  for (const { construct, manifest } of objects.filter((object) => hasMixedTypes(object.manifest)))
    report(construct, { check: 'tke-controller', message: `${titleOf(manifest)} ${message}`, fix });
}

function configMapProblems(configMap: KubeObject): Problem[] {
  const problems = ['bindingName', 'roleName', 'users']
    .filter((key) => !getPath(configMap, 'data', key))
    .map((key): Problem => ({ message: `it has no \`${key}\`.`, fix: 'Add that key, or use ClusterAccess.' }));
  const users = getPath(configMap, 'data', 'users');
  if (typeof users === 'string' && users !== '') problems.push(...readUsers('users', () => users).problems);
  return problems.map(({ message, fix }) => ({
    check: 'tke-controller',
    message: `${titleOf(configMap)} is malformed, which can stop tke-auth-controller from syncing any binding: ${message}`,
    fix,
  }));
}

function bindingProblems(object: KubeObject): Problem[] {
  if (!isKind(object, RBAC_GROUP, 'ClusterRoleBinding') || !object.metadata.annotations?.[MANAGED_BY]) return [];
  const message = `${titleOf(object)} has the annotation ${MANAGED_BY}, so tke-auth-controller would delete it.`;
  return [{ check: 'tke-controller', message, fix: 'Remove the annotation.' }];
}
