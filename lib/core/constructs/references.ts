import type { IConstruct } from 'constructs';
import { FIELD_PATH } from '../../kubernetes/references/fields';
import type { Reference } from '../../kubernetes/references/types';
import { inputReporter } from '../model/construct-state';
import { checkOneOf, either, listOf, matching, object, oneOf, problemsOf, required, text } from '../validation/shapes';
import { stateOfArgument } from './component';

/** The kinds that have no API group. */
const CORE_KINDS = 'ConfigMap|Endpoints|Namespace|Node|PersistentVolume(Claim)?|Pod|Secret|Service(Account)?';

const KIND = text({
  pattern: new RegExp(`^(${CORE_KINDS}|[A-Z][A-Za-z0-9]*(\\.[a-z0-9][-a-z0-9]*)+)$`),
  expected: 'a kind with its API group, such as Secret or StorageClass.storage.k8s.io',
});

const ROW = object<Reference>({
  kind: required(KIND),
  field: required(text({ pattern: FIELD_PATH, expected: 'a path such as spec.users[].secretRef.name' })),
  names: either(Array.isArray, listOf(KIND, 1), KIND),
  makes: KIND,
  ifMissing: oneOf('harmless', 'pending', 'degraded', 'refused'),
  when: matching('a function', (value) => typeof value === 'function'),
});

/**
 * Adds rows to the table of references, for each target below the scope or for the target that the scope is in. An
 * object is then deployed after what it names in these fields, and a near miss of a name is a warning. Given twice, a row
 * still counts once.
 */
export function addReferences(scope: IConstruct, ...rows: Reference[]): void {
  const state = stateOfArgument(
    scope,
    'addReferences takes a scope and rows: addReferences(app, { kind, field, names }).',
  );
  for (const [index, row] of rows.entries()) {
    const at = `references[${index}]`;
    const problems = problemsOf(ROW, row, at);
    if (problems.length === 0) checkOneOf(row, ['names', 'makes'], `\`${at}\``, (problem) => problems.push(problem));
    problems.forEach(inputReporter(scope));
    if (problems.length === 0) (state.references ??= []).push(row);
  }
}
