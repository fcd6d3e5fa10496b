// Checks each object for what the API server and the webhooks reject, for what Argo CD ignores, and for duplicates.
import { refOf } from '../../conditions/objects';
import { groupOf } from '../../kubernetes/kinds';
import { metadataViolations } from '../../kubernetes/schemas/metadata';
import { ownKey } from '../../operator/stored';
import { OPERATOR_API, OPERATOR_GROUP, OPERATOR_KINDS, type AddonObject } from '../../operator/types';
import { hasMixedTypes, MIXED_TYPES } from '../../rbac/tke/controller-rules';
import { remember } from '../../values/collections';
import { formatPath, same, type JsonMap } from '../../values/json';
import { suggest } from '../../values/suggest';
import { identityKey } from '../identity';
import { manifestProblems } from '../operator-objects';
import { finding, type CheckFinding } from './finding';

export function checkObjects(objects: readonly JsonMap[]): CheckFinding[] {
  const ours = objects.filter((object) => groupOf(refOf(object)) === OPERATOR_GROUP);
  return [
    ...ours.flatMap((object) => unknownType(object) ?? invalid(object)),
    ...duplicates(objects),
    ...objects.filter(hasMixedTypes).map(mixedTypes),
  ];
}

function mixedTypes(object: JsonMap): CheckFinding {
  return finding('tke-user-types', { object, path: ['data', 'users'] }, `It ${MIXED_TYPES.message}`, MIXED_TYPES.fix);
}

function unknownType(object: JsonMap): CheckFinding | undefined {
  const { apiVersion, kind } = refOf(object);
  const refuse = (key: string, written: string, fix: string): CheckFinding =>
    finding('invalid', { object, path: [key] }, `The operator has no ${key} "${written}".`, fix);
  if (apiVersion !== OPERATOR_API) return refuse('apiVersion', apiVersion, `Write ${OPERATOR_API}.`);
  return OPERATOR_KINDS.includes(kind) ? undefined : refuse('kind', kind, suggest(kind, OPERATOR_KINDS));
}

function invalid(object: JsonMap): CheckFinding[] {
  return [
    ...manifestProblems(object).map(({ path, message }) => {
      const check = message.includes('cannot evaluate it') ? 'label-selector-source' : 'invalid';
      // The last sentence of a problem's message is the fix.
      const [, cause = message, fix = 'Correct the field.'] = /^(.*\.) ([A-Z].*)$/s.exec(message) ?? [];
      return finding(check, { object, path }, cause, fix);
    }),
    ...metadataViolations(object).map(({ path, problem, fix }) =>
      finding('invalid', { object, path }, `\`${formatPath(path)}\` ${problem}.`, fix),
    ),
  ];
}

function duplicates(objects: readonly JsonMap[]): CheckFinding[] {
  const first = new Map<string, JsonMap>();
  return objects.flatMap((object) => {
    const ref = refOf(object);
    const other = remember(first, ownKey(ref) ?? identityKey(object), () => object);
    if (other === object || !ref.name) return [];
    const alike = same(other, object);
    const severity = alike || ref.apiVersion !== OPERATOR_API ? 'warning' : 'error';
    const message = `It is given twice${alike ? '' : ', in different forms, and the one applied last wins'}.`;
    const fix = 'Remove or rename one, or check one cluster at a time.';
    return finding('duplicate', { object, other }, message, fix, severity);
  });
}

export function ignoredChart(object: AddonObject): CheckFinding[] {
  if (!object.spec.chart || !object.spec.repoURL.startsWith('oci://')) return [];
  const fix = "End `repoURL` with the chart's name, and write `path: .` in place of `chart`.";
  return [finding('oci-chart', { object, path: ['spec', 'chart'] }, 'Argo CD ignores `chart` beside oci://.', fix)];
}
