// What tke-auth-controller would make of its credentials, and of objects that were written without ClusterAccess.
import type { Draft } from '../../core/model/draft';
import type { Problem } from '../../core/validation/findings';
import { isKind, RBAC_GROUP, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { splitSecretRefs } from '../../core/tokens/secret-ref';
import { getPath, type JsonMap } from '../../values/json';
import { isAuthConfigMap } from '../binding-rules';
import { mixesTypes } from '../subjects';
import { readUsers } from './users-yaml';

const MANAGED_BY = 'tke-auth/managed-by';

export function credentialProblems(secretId: string, secretKey: string): Problem[] {
  const uses = splitSecretRefs(secretId + secretKey).filter((piece) => typeof piece !== 'string');
  // That name stands in for what has been reported already.
  if (uses.some(({ name }) => name === 'invalid')) return [];
  if (uses.some(({ base64 }) => base64)) {
    const message = '`credentials` are encoded as base64, and the controller would not decode them.';
    return [{ message, fix: 'Remove `.base64()`.' }];
  }
  if (secretId !== secretKey) return [];
  const message = '`credentials.secretId` and `credentials.secretKey` are the same secret.';
  return [{ message, fix: 'Give each a SecretRef of its own.' }];
}

export function checkControllerInput(draft: Draft): void {
  for (const unit of draft.units) {
    if (unit.type !== 'object') continue;
    const problems = isAuthConfigMap(unit.object) ? configMapProblems(unit.object) : bindingProblems(unit.object);
    for (const problem of problems) draft.report(unit.construct, problem);
  }
}

/** The controller's lookups share a loop variable, so all of them work on the users of one type. */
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

export function checkUserTypes(draft: Draft): void {
  for (const unit of draft.units) {
    if (unit.type !== 'object' || !hasMixedTypes(unit.object)) continue;
    const message = `${titleOf(unit.object)} ${MIXED_TYPES.message}`;
    draft.report(unit.construct, { ...MIXED_TYPES, check: 'tke-controller', message });
  }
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
