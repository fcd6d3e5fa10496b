// The API server accepts a binding of any role to any name, so a misspelt name silently grants nothing.
import type { IConstruct } from 'constructs';
import { addRule, reporter, type Problem } from '../extend';
import { BUILT_IN_NAMESPACES, isKind, RBAC_GROUP, titleOf, type KubeObject } from '../kubernetes/kinds';
import { nearest } from '../values/suggest';
import type { Grant } from './grant';
import { isTke, titleOfSubject, type Subject } from './subjects';

const BUILT_IN_ROLES = ['admin', 'edit', 'view'];

/** The target's objects of one kind and name, in any namespace. */
export type Lookup = (group: string, kind: string, name: string) => KubeObject[];

interface Mixup {
  readonly pattern: RegExp;
  /** Completes the subject's title. */
  readonly what: string;
  readonly fix: string;
}

const ANY_NAME: readonly Mixup[] = [
  { pattern: /^\*$/, what: 'is no wildcard, and matches nobody', fix: 'Name the people or their group.' },
  {
    pattern: /^(undefined|null)$/,
    what: 'looks like a value that was not set',
    fix: 'Check where the name comes from.',
  },
];

const COMMON_NAME: Mixup = {
  pattern: /^\d{12}-\d{10}$/,
  what: 'looks like the CommonName of a TKE certificate',
  fix: 'Give the digits before the "-" to Principal.tkeSubAccount, and the lock file keeps the name current.',
};

const AS_USER: readonly Mixup[] = [
  ...ANY_NAME,
  COMMON_NAME,
  { pattern: /^\d{12}$/, what: 'looks like the id of a TKE sub-account', fix: 'Use Principal.tkeSubAccount.' },
  {
    pattern: /^system:(masters|nodes|(un)?authenticated|serviceaccounts(:.*)?)$/,
    what: 'is the name of a group',
    fix: 'Use Principal.group.',
  },
  {
    pattern: /^system:serviceaccount(:[^:]*)?$/,
    what: 'lacks a namespace or a name',
    fix: 'Use Principal.serviceAccount.',
  },
  { pattern: /^[^=]*@[^=]*[,; ][^=]*@/, what: 'holds several addresses', fix: 'Give each a Principal of its own.' },
];

const AS_GROUP: readonly Mixup[] = [
  ...ANY_NAME,
  { pattern: /^system:anonymous$/, what: 'is the name of a user', fix: 'Its group is system:unauthenticated.' },
  {
    pattern: /^system:serviceaccount(s:.*:|:|$)/,
    what: 'is not a group of service accounts',
    fix: 'Use Principal.serviceAccount for one, or the group system:serviceaccounts:NAMESPACE for all in a namespace.',
  },
];

export function checkNames(scope: IConstruct, { role, subjects }: Grant): void {
  subjects.flatMap(mixupProblems).forEach(reporter(scope));
  if (role.kind === 'ClusterRole' && !role.definition) checkRoleName(scope, role.name);
  for (const subject of subjects) {
    if (subject.kind === 'ServiceAccount') checkAgainstObjects(scope, (named) => swapProblem(subject, named));
  }
}

export function checkRoleName(scope: IConstruct, name: string): void {
  if (!isBuiltInRole(name)) checkAgainstObjects(scope, (named) => roleProblems(name, named));
}

export function isBuiltInRole(name: string): boolean {
  return [...BUILT_IN_ROLES, 'cluster-admin'].includes(name);
}

function checkAgainstObjects(scope: IConstruct, rule: (named: Lookup) => Problem | Problem[]): void {
  addRule(scope, ({ objects, report }) => {
    const named: Lookup = (group, kind, name) =>
      objects.flatMap(({ manifest }) =>
        manifest.metadata.name === name && isKind(manifest, group, kind) ? manifest : [],
      );
    report(scope, rule(named));
  });
}

export function roleProblems(name: string, named: Lookup): Problem[] {
  if (named(RBAC_GROUP, 'ClusterRole', name).length > 0) return [];
  const missing = (fix: string, severity?: 'warning'): Problem[] => {
    const message = `the ClusterRole "${name}" is neither built in nor defined under this target.`;
    return [{ check: 'role-name', severity, message, fix }];
  };
  if (name === '*') return missing('It is no wildcard: name each role.');
  const [role] = named(RBAC_GROUP, 'Role', name);
  if (role) return missing(`For ${titleOf(role)}, give the role's construct, or { kind: 'Role', name: '${name}' }.`);
  const meant = nearestBuiltIn(name);
  // Many clusters do have a "viewer" or an "editor" of their own.
  return meant ? missing(`Did you mean "${meant}"?`, name.length > meant.length + 1 ? 'warning' : undefined) : [];
}

/** The prefix is left out of the comparison, or "cluster-reader" would be near "cluster-admin". */
function nearestBuiltIn(name: string): string | undefined {
  const word = name.replace(/^cluster[-_ .]?/i, '');
  return word === name ? nearest(name, BUILT_IN_ROLES) : nearest(word, ['admin']) && 'cluster-admin';
}

export function mixupProblems(subject: Subject): Problem[] {
  const isUser = subject.kind === 'User' || (isTke(subject) && subject.type === 'email');
  const mixups = isUser ? AS_USER : subject.kind === 'Group' ? AS_GROUP : [];
  const mixup = mixups.find(({ pattern }) => pattern.test(subject.name));
  if (!mixup) return [];
  // As a plain user, a CommonName does work.
  const severity = mixup === COMMON_NAME && subject.kind === 'User' ? 'warning' : 'error';
  return [{ check: 'principal-name', severity, message: `${titleOfSubject(subject)} ${mixup.what}.`, fix: mixup.fix }];
}

function swapProblem(account: Extract<Subject, { namespace: string }>, named: Lookup): Problem | [] {
  const { namespace, name } = account;
  const isDefined = (namespace: string, name: string): boolean =>
    named('', 'ServiceAccount', name).some(({ metadata }) => metadata.namespace === namespace);
  // Every namespace has an account named "default".
  if (name === 'default' || isDefined(namespace, name)) return [];
  if (!isDefined(name, namespace) && !BUILT_IN_NAMESPACES.includes(name)) return [];
  return {
    check: 'principal-name',
    message: `${titleOfSubject(account)} seems to have its namespace and its name swapped.`,
    fix: `The namespace comes first: Principal.serviceAccount('${name}', '${namespace}').`,
  };
}
