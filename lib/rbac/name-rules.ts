// The API server accepts a binding of any role to any name, so a wrong one silently grants nothing.
import type { IConstruct } from 'constructs';
import type { Problem } from '../core/findings';
import { isKind, RBAC_GROUP } from '../core/kinds';
import { atSynthesis, reporter } from '../core/notes';
import { nearest } from '../values/suggest';
import type { Grant } from './grant';
import { titleOfSubject, type Subject } from './subjects';

export function checkNames(scope: IConstruct, { role, subjects }: Grant): void {
  subjects.flatMap(subjectProblems).forEach(reporter(scope));
  const problem = role.kind === 'ClusterRole' && !role.definition ? roleProblem(role.name) : undefined;
  if (!problem) return;
  atSynthesis(scope, (draft) =>
    draft.checks.add(({ units }) => {
      const objects = units.flatMap((unit) => (unit.type === 'object' ? [unit.object] : []));
      const defined = objects.some(
        (each) => isKind(each, RBAC_GROUP, 'ClusterRole') && each.metadata.name === role.name,
      );
      if (!defined) draft.report(scope, problem);
    }),
  );
}

function roleProblem(name: string): Problem | undefined {
  const word = name.replace(/^cluster[-_ .]?/i, '');
  const near = nearest(word, word === name ? ['admin', 'edit', 'view'] : ['admin']);
  const meant = word === name ? near : near && `cluster-${near}`;
  if (!meant || meant === name) return undefined;
  return {
    check: 'role-name',
    // Many clusters do have a "viewer" or an "editor" of their own.
    severity: name.length > meant.length + 1 ? 'warning' : 'error',
    message: `the ClusterRole "${name}" is neither built in nor defined under this target.`,
    fix: `Did you mean "${meant}"?`,
  };
}

function subjectProblems(subject: Subject): Problem[] {
  const { kind, name } = subject;
  const found = (what: string, fix: string, severity?: 'warning'): Problem[] => [
    { check: 'principal-name', severity, message: `${titleOfSubject(subject)} ${what}.`, fix },
  ];
  const byName = kind === 'User' || (subject.kind === 'Tke' && subject.type === 'email');
  if (!byName) return [];
  if (/^\d{12}$/.test(name)) return found('looks like the id of a TKE sub-account', 'Use Principal.tkeSubAccount.');
  if (/^\d{12}-\d{10}$/.test(name)) {
    const fix = 'Give the digits before the "-" to Principal.tkeSubAccount, and the lock file keeps the name current.';
    return found('looks like the CommonName of a TKE certificate', fix, kind === 'User' ? 'warning' : undefined);
  }
  if (/^system:(masters|nodes|(un)?authenticated|serviceaccounts(:.*)?)$/.test(name)) {
    return found('is the name of a group', 'Use Principal.group.');
  }
  return /^[^=]*@[^=]*[,; ][^=]*@/.test(name)
    ? found('holds several addresses', 'Give each a Principal of its own.')
    : [];
}
