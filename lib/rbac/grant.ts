// A grant's props, and the rules that need no construct tree.
import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { flag, labelName, listOf, matching, object, read, required, text, type Report, type Shape } from '../extend';
import { PATH_SEGMENT } from '../kubernetes/names';
import { compareText } from '../values/json';
import { principal, type Principal, type SubjectLike } from './principal';
import { isEveryone, isTke, mixesTypes, normalize, titleOfSubject, type Subject, type TkeSubject } from './subjects';

/** A cdk8s-plus `Role` or `ClusterRole`, defined in the model or imported by name. */
export interface RoleLike {
  readonly kind: string;
  readonly name: string;
}

export interface GrantProps {
  /** The name of a ClusterRole, or a cdk8s-plus role. */
  readonly role: string | RoleLike;
  /** Who gets the role. If the list is empty, no binding is created. */
  readonly to: readonly (Principal | SubjectLike)[];
  /** @default the whole cluster for a ClusterRole, and its own namespace for a Role */
  readonly namespaces?: readonly string[];
  /**
   * Pins the name, to take over a binding that exists. A binding's role cannot change, so change this with the role.
   * @default `<grant>-<role>`, or `<grant>-role-<role>` for a Role
   */
  readonly bindingName?: string;
  /** Allows `system:anonymous`, `system:unauthenticated` and `system:authenticated` in `to`. @default false */
  readonly allowEveryone?: boolean;
}

export interface Role {
  readonly kind: 'Role' | 'ClusterRole';
  readonly name: string;
  /** The role's object, if the app defines it. */
  readonly definition?: ApiObject;
}

export interface Grant {
  readonly name: string;
  readonly bindingName: string;
  readonly role: Role;
  readonly subjects: readonly Subject[];
  readonly namespaces?: readonly string[];
}

const RBAC_NAME = text(PATH_SEGMENT);

const ROLE_LIKE = matching('the name of a ClusterRole, or a cdk8s-plus Role or ClusterRole', (value) =>
  ['Role', 'ClusterRole'].includes((value as Partial<RoleLike> | null)?.kind ?? ''),
);

const ROLE: Shape = {
  expected: ROLE_LIKE.expected,
  read(value, at, report) {
    const role = typeof value === 'string' ? { kind: 'ClusterRole', name: value } : ROLE_LIKE.read(value, at, report);
    if (!role) return undefined;
    const { kind, name } = role as RoleLike;
    const candidates = Construct.isConstruct(role) ? [role, role.node.defaultChild] : [];
    const definition = candidates.find((candidate) => ApiObject.isApiObject(candidate));
    return RBAC_NAME.read(name, at, report) === undefined ? undefined : { kind, name, definition };
  },
};

const PROPS = object<GrantProps>({
  role: required(ROLE),
  to: required(listOf(principal)),
  namespaces: listOf(labelName, 1),
  bindingName: RBAC_NAME,
  allowEveryone: flag,
});

type Checked = Omit<GrantProps, 'role' | 'to'> & { readonly role: Role; readonly to: Subject[] };

/** Checks a grant's props. Returns `undefined` if they name no valid role. */
export function readGrant(name: string, props: unknown, report: Report): Grant | undefined {
  const { role, to, namespaces, bindingName, allowEveryone } = read<unknown>(PROPS, props ?? {}, '', report) as Checked;
  if (!role) return undefined;
  const subjects = normalize(to);
  for (const subject of allowEveryone ? [] : subjects.filter(({ name }) => isEveryone(name))) {
    report({
      message: `${titleOfSubject(subject)} stands for everyone who can reach the cluster, or log in to it.`,
      fix: 'Name the people or their group. If everyone is meant, set `allowEveryone: true`.',
    });
  }
  const binding = bindingName ?? (role.kind === 'Role' ? `${name}-role-${role.name}` : `${name}-${role.name}`);
  const sorted = namespaces && [...new Set(namespaces)].sort(compareText);
  const grant = { name, bindingName: binding, role, subjects, namespaces: namespacesOf(role, sorted, report) };
  checkBindingName(grant, report);
  return grant;
}

function checkBindingName({ bindingName, role, namespaces }: Grant, report: Report): void {
  if (bindingName.length > 253) {
    report({ message: 'the name of its binding would be longer than 253 characters.', fix: 'Set `bindingName`.' });
  }
  if (bindingName === 'cluster-admin' && role.name !== bindingName && !namespaces) {
    report({
      message: 'its binding would be named "cluster-admin", like a built-in one whose role cannot change.',
      fix: 'Give the grant another name, or another `bindingName`.',
    });
  }
}

function namespacesOf(role: Role, namespaces: string[] | undefined, report: Report): string[] | undefined {
  if (role.kind === 'ClusterRole') return namespaces;
  if (!role.definition) {
    if (!namespaces) report({ message: `Role ${role.name} is in a namespace.`, fix: 'Name it in `namespaces`.' });
    return namespaces;
  }
  const own = role.definition.metadata.namespace ?? 'default';
  const others = namespaces?.filter((namespace) => namespace !== own) ?? [];
  if (others.length > 0) {
    report({
      message: `Role ${role.name} is in the namespace "${own}", so it cannot be granted in ${others.join(', ')}.`,
      fix: 'Leave `namespaces` out, or grant a ClusterRole.',
    });
  }
  return [own];
}

/** The part of a grant that one of the controller's ConfigMaps holds. */
export interface ControllerShare {
  /** The suffix of the names of the ConfigMap and its binding. A grant's name has no dot, so it cannot clash. */
  readonly suffix: '' | '.email';
  readonly accounts: readonly TkeSubject[];
}

/** The controller resolves only one type of user in a ConfigMap, so a grant with both types needs two. */
export function controllerShares(subjects: readonly Subject[]): ControllerShare[] {
  const accounts = subjects.filter(isTke);
  if (!mixesTypes(accounts)) return [{ suffix: '', accounts }];
  return [
    { suffix: '', accounts: accounts.filter(({ type }) => type === 'subAccountId') },
    { suffix: '.email', accounts: accounts.filter(({ type }) => type === 'email') },
  ];
}

/** The controller makes only ClusterRoleBindings, and only for Tencent Cloud accounts. */
export function checkForController({ role, namespaces, subjects }: Grant, report: Report): void {
  const refuse = (what: string): void =>
    report({
      message: `tke-auth-controller cannot ${what}.`,
      fix: 'Put that in a ClusterAccess without `controller`. For TKE accounts, give that one `identities`.',
    });
  if (role.kind === 'Role') refuse(`bind the namespaced Role ${role.name}`);
  else if (namespaces) refuse('limit a grant to `namespaces`');
  const others = subjects.filter((subject) => !isTke(subject));
  if (others.length > 0) refuse(`bind ${others.map(titleOfSubject).join(', ')}`);
}
