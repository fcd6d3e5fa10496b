// Each object on its own: what the API server and the webhooks reject, and what is given twice.
import { refKey, refOf } from '../../conditions/objects';
import { ownKey } from '../../operator/stored';
import { OPERATOR_API } from '../../operator/types';
import { manifestProblems, ownKind, type ManifestProblem } from '../../operator/validate';
import { formatPath, getPath, isMap, type JsonMap } from '../../values/json';
import { claimProblems } from './claims';
import { error, warning, type CheckFinding } from './finding';

const NAME = /^[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;
const LABEL_VALUE = /^([a-z\d]([-\w.]{0,61}[a-z\d])?)?$/i;

export function checkObjects(objects: readonly JsonMap[]): CheckFinding[] {
  return [...objects.filter(({ apiVersion }) => apiVersion === OPERATOR_API).flatMap(invalid), ...duplicates(objects)];
}

function invalid(object: JsonMap): CheckFinding[] {
  const problems = [...(ownKind(object) ? manifestProblems(object) : claimProblems(object)), ...misnamed(object)];
  return problems.map(({ path, message }) => {
    const check = message.includes('cannot evaluate it') ? 'label-selector-source' : 'invalid';
    // The last sentence of a problem is its way out.
    const [, cause = message, fix = 'Correct the field.'] = /^(.*\.) ([A-Z].*)$/s.exec(message) ?? [];
    return error(check, { object, path }, cause, fix);
  });
}

function misnamed(object: JsonMap): ManifestProblem[] {
  const problems: ManifestProblem[] = [];
  const refuse = (path: string[], use: string): unknown =>
    problems.push({ path, message: `The API server refuses \`${formatPath(path)}\`. Use ${use}.` });
  const { name } = refOf(object);
  if (name && !NAME.test(name)) refuse(['metadata', 'name'], 'lower-case letters, digits, "-" and "."');
  const labels = getPath(object, 'metadata', 'labels');
  for (const [key, value] of Object.entries(isMap(labels) ? labels : {})) {
    if (typeof value !== 'string' || LABEL_VALUE.test(value)) continue;
    refuse(['metadata', 'labels', key], 'at most 63 letters and digits, with "-", "_" and "." between them');
  }
  return problems;
}

function duplicates(objects: readonly JsonMap[]): CheckFinding[] {
  const first = new Map<string, JsonMap>();
  return objects.flatMap((object) => {
    const ref = refOf(object);
    const key = ownKey(ref) ?? refKey(ref);
    const other = first.get(key);
    if (!other) first.set(key, object);
    if (!other || !ref.name) return [];
    const same = JSON.stringify(other) === JSON.stringify(object);
    return (same || ref.apiVersion !== OPERATOR_API ? warning : error)(
      'duplicate',
      { object, other },
      same ? 'It is given twice.' : 'It is given twice, in different forms, and the one applied last wins.',
      'Remove or rename one, or check one cluster at a time.',
    );
  });
}
