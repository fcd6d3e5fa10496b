// Imports tke-auth-controller's ConfigMaps as grants.
import { text } from '../../core/validation/shapes';
import { isKind, RBAC_GROUP } from '../../kubernetes/kinds';
import { PATH_SEGMENT, slug } from '../../kubernetes/names';
import { BINDING_ANNOTATION, isAuthConfigMap } from '../../rbac/binding-rules';
import { isBuiltInRole, mixupProblems, roleProblems, type Lookup } from '../../rbac/name-rules';
import { isEveryone, isTke, mixesTypes, type TkeSubject } from '../../rbac/subjects';
import { hasMixedTypes, MIXED_TYPES } from '../../rbac/tke/controller-rules';
import { readUsers } from '../../rbac/tke/users-yaml';
import { append } from '../../values/collections';
import { getPath, same } from '../../values/json';
import { call, Code, comment, statement } from './code';
import { demandPlain, type Item } from './objects';
import { Names, type Program } from './program';
import { demand, demandOnly, refuse } from './refusal';

export interface Grant {
  readonly item: Item;
  readonly role: string;
  readonly bindingName: string;
  readonly subjects: readonly TkeSubject[];
}

/** Whether two objects define one binding. An app with a ClusterAccess refuses that even for plain objects. */
export function bindingsClash(items: readonly Item[]): boolean {
  const served = items
    .filter(({ object }) => isAuthConfigMap(object))
    .map(({ object }) => getPath(object, 'data', 'bindingName'));
  const names = new Set<unknown>(served);
  const taken = items.some(
    ({ object }) => isKind(object, RBAC_GROUP, 'ClusterRoleBinding') && names.has(object.metadata.name),
  );
  return taken || names.size < served.length;
}

export function readGrant(item: Item): Grant {
  const { object } = item;
  demandPlain(object);
  demandOnly(object, ['apiVersion', 'kind', 'metadata', 'data'], 'ConfigMap');
  demandOnly(object.data, ['bindingName', 'roleName', 'users'], 'data');
  const field = (key: string, shape = text(PATH_SEGMENT)): string =>
    demand(shape, getPath(object, 'data', key) ?? null, key) as string;
  const users = field('users', text());
  const { subjects, problems } = readUsers('users', () => users);
  if (problems[0]) refuse(problems[0].message);
  if (subjects.length === 0) refuse('a grant to nobody makes no ConfigMap');
  if (subjects.some(({ name }) => isEveryone(name))) refuse('it names everyone as a user');
  return { item, role: field('roleName'), bindingName: field('bindingName'), subjects: subjects.filter(isTke) };
}

/** @param others The plain objects of the same target. */
export function skipFailingNameChecks(program: Program, grants: readonly Grant[], others: readonly Item[]): void {
  const named: Lookup = (group, kind, name) =>
    others.flatMap(({ object }) => (isKind(object, group, kind) && object.metadata.name === name ? object : []));
  for (const { role, subjects } of grants) {
    if (!isBuiltInRole(role)) roleProblems(role, named).forEach(program.tolerate);
    subjects.flatMap(mixupProblems).forEach(program.tolerate);
  }
  const granted = new Set(grants.map(({ item }) => item));
  for (const { given } of others.filter((item) => !granted.has(item) && hasMixedTypes(item.object))) {
    program.note(given, `${MIXED_TYPES.message} ${MIXED_TYPES.fix}`);
    if (grants.length > 0) program.skipChecks.add('tke-controller');
  }
}

export function writeGrants(program: Program, grants: readonly Grant[]): string[] {
  const byNamespace = new Map<string, Grant[]>();
  for (const grant of grants) append(byNamespace, grant.item.object.metadata.namespace ?? 'default', grant);
  return [...byNamespace].flatMap(([namespace, list]) => {
    const cluster = new Code('cluster');
    const id = program.ids.take('access', `access-${namespace}`);
    const access = program.constant(id, 'access');
    const controller = program.use('TkeAuthController.existing', cluster, program.ids.take('tke-auth'), { namespace });
    const names = new Names('-');
    return [
      statement(program.use('new ClusterAccess', cluster, id, { controller }), access),
      ...list.map((grant) => writeGrant(program, access, names, grant)),
    ];
  });
}

function writeGrant(program: Program, access: string, names: Names, given: Grant): string {
  const { item, role, bindingName, subjects } = given;
  const { metadata } = item.object;
  const name = names.take(slug(metadata.name.replace(/^tke-auth-/, ''), 55));
  const split = 'Its grant makes a second ConfigMap and binding, for the type email.';
  if (mixesTypes(subjects)) program.note(item.given, `${MIXED_TYPES.message} ${split}`);
  const to = subjects.map(({ type, name }) =>
    program.use(type === 'email' ? 'Principal.tkeUser' : 'Principal.tkeSubAccount', name),
  );
  const isDefaultName = bindingName === `${name}-${role}`;
  const props = { role, bindingName: isDefaultName ? undefined : bindingName, to };
  const grant = statement(call(`${access}.grant`, name, props));
  const derived = {
    name: `tke-auth-${name}`,
    namespace: metadata.namespace,
    annotations: { [BINDING_ANNOTATION]: 'true' },
  };
  if (Object.entries(metadata).every(([key, value]) => same(value, getPath(derived, key)))) return grant;
  const configMap = program.constant(`${name}-config-map`, 'grant');
  // The name is a slug, so it is safe in code.
  const found = new Code(`${access}.node.findChild('${name}').node.findChild('users')`);
  return [
    grant,
    comment('The ConfigMap keeps the name and the metadata that it had.'),
    statement(program.use('ApiObject.of', found), configMap),
    statement(call(`${configMap}.addJsonPatch`, program.use('JsonPatch.replace', '/metadata', metadata))),
  ].join('\n');
}
