// Who a grant is for, as checked data.
import { labelName, objectName, text, type Report, type Shape } from '../extend';
import { RBAC_GROUP } from '../kubernetes/kinds';
import { compareText } from '../values/json';
import { IDENTITY_NAME, SUB_ACCOUNT_ID } from './tke/lock-file';

export type KubeSubject =
  | { readonly kind: 'User' | 'Group'; readonly name: string }
  | { readonly kind: 'ServiceAccount'; readonly name: string; readonly namespace: string };

/** The types are named as in tke-auth-controller, where `email` is a CAM user name. */
export interface TkeSubject {
  readonly kind: 'Tke';
  readonly type: 'subAccountId' | 'email';
  readonly name: string;
}

export type Subject = KubeSubject | TkeSubject;

/** A subject before it is checked. */
export interface GivenSubject {
  readonly kind: Subject['kind'];
  readonly type?: TkeSubject['type'];
  readonly name: unknown;
  readonly namespace?: unknown;
}

const NAME = text(IDENTITY_NAME);

const ID = text({
  ...SUB_ACCOUNT_ID,
  expected: `a sub-account id: ${SUB_ACCOUNT_ID.expected}. For a user name or an e-mail address, use Principal.tkeUser`,
});

export function isEveryone(name: string): boolean {
  return ['system:anonymous', 'system:unauthenticated', 'system:authenticated'].includes(name);
}

export function isTke(subject: Subject): subject is TkeSubject {
  return subject.kind === 'Tke';
}

export function mixesTypes(subjects: readonly Subject[]): boolean {
  return new Set(subjects.filter(isTke).map(({ type }) => type)).size > 1;
}

/** Returns the checked subject, or reports a problem and returns `undefined`. */
export function readSubject(given: GivenSubject, at: string, report: Report): Subject | undefined {
  const check = (shape: Shape, value: unknown, where = at): string | undefined =>
    shape.read(value, where, report) as string | undefined;
  const { kind, type } = given;
  if (kind === 'ServiceAccount') {
    if (given.name === undefined) {
      return void report({
        message: `\`${at}\` is a service account without both a namespace and a name.`,
        fix: "Give both, the namespace first: Principal.serviceAccount('ci', 'deployer').",
      });
    }
    const name = check(objectName, given.name, `${at}.name`);
    const namespace = check(labelName, given.namespace, `${at}.namespace`);
    return name && namespace ? { kind, name, namespace } : undefined;
  }
  // A number beyond the safe integers has lost digits, and could be someone else's id.
  const name =
    type === 'subAccountId'
      ? check(ID, Number.isSafeInteger(given.name) ? String(given.name) : given.name)
      : check(NAME, given.name);
  if (name === undefined) return undefined;
  return kind === 'Tke' ? { kind, type: type ?? 'email', name } : { kind, name };
}

export function titleOfSubject(subject: Subject): string {
  if (subject.kind === 'ServiceAccount') return `ServiceAccount ${subject.namespace}/${subject.name}`;
  if (!isTke(subject)) return `${subject.kind} ${subject.name}`;
  return `TKE ${subject.type === 'email' ? 'user' : 'sub-account'} ${subject.name}`;
}

/** Sorted and without duplicates, so that a review shows only real changes. */
export function normalize<T extends Subject>(subjects: readonly T[]): T[] {
  const byTitle = new Map(subjects.map((subject) => [titleOfSubject(subject), subject]));
  return [...byTitle].sort(([a], [b]) => compareText(a, b)).map(([, subject]) => subject);
}

export function toBindingSubject(subject: KubeSubject): object {
  return subject.kind === 'ServiceAccount' ? subject : { apiGroup: RBAC_GROUP, ...subject };
}
