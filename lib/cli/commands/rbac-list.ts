import { readRbacData, type GrantListing, type SubjectListing } from '../../rbac/cli-data';
import { compareText } from '../../values/json';
import { loadTargets, type AppOptions } from '../app';
import { EXIT, type ExitCode } from '../errors';
import { complain, printJson, printTable, tell } from '../output';
import { describeUser, locksOf } from '../tke-lock-status';

export interface ListOptions extends AppOptions {
  readonly json?: boolean;
}

function isTke({ subAccountId, userName }: SubjectListing): boolean {
  return (subAccountId ?? userName) !== undefined;
}

function isUnresolved(subject: SubjectListing, { viaController }: GrantListing): boolean {
  return isTke(subject) && subject.commonName === undefined && !viaController;
}

function who(subject: SubjectListing): string {
  const { kind, namespace, name } = subject;
  return isTke(subject) ? describeUser(subject) : `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

function commonNameOf(subject: SubjectListing, { viaController }: GrantListing): string {
  if (!isTke(subject)) return '-';
  return subject.commonName ?? (viaController ? '(left to the controller)' : '(unresolved)');
}

export function run(options: ListOptions): ExitCode {
  const targets = loadTargets(options);
  // Throws for a lock file that cannot be used. The dump ignores such a file, so its users would only look unresolved.
  locksOf(targets, targets, {});
  const grants = targets
    .flatMap((target) => readRbacData(target, 'grants').map((grant) => ({ target: target.name, ...grant })))
    .sort((a, b) => compareText(a.target, b.target) || compareText(a.grant, b.grant))
    .map((grant) => ({
      ...grant,
      subjects: grant.subjects.map((each) => ({ ...each, ...(isUnresolved(each, grant) && { unresolved: true }) })),
    }));
  const rows = grants.flatMap((grant) =>
    grant.subjects.map((subject) => [
      grant.target,
      who(subject),
      commonNameOf(subject, grant),
      `${grant.role.kind}/${grant.role.name}`,
      grant.namespaces?.join(',') ?? '(cluster-wide)',
      grant.grant,
    ]),
  );
  if (options.json) printJson({ grants });
  else if (rows.length === 0) tell('The app grants nothing through ClusterAccess.');
  else printTable([['TARGET', 'WHO', 'COMMON NAME', 'ROLE', 'WHERE', 'GRANT'], ...rows]);
  if (grants.some(({ subjects }) => subjects.some(({ unresolved }) => unresolved))) {
    complain('warning', 'Some users are unresolved, so the app does not synthesize.\n  Run `keelson rbac resolve`.');
  }
  return EXIT.fine;
}
