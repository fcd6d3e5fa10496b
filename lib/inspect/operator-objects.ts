// Validates the operator's objects as the API server and the operator's webhooks do.
import { criterionProblems } from '../conditions/criteria';
import { pathProblem } from '../conditions/paths';
import { OPERATORS, type ClusterState, type Criterion } from '../conditions/types';
import {
  dictionary,
  flag,
  integer,
  listOf,
  matching,
  oneOf,
  problemsOf,
  record,
  refined,
  required,
  string,
} from '../core/validation/shapes';
import type { Shape } from '../core/validation/shapes';
import { Manifests } from '../operator/manifests';
import { OPERATOR_API, type AddonObject, type PhaseObject } from '../operator/types';
import { catching } from '../values/catch-error';
import { describe } from '../values/describe';
import { formatPath, getKey, getPath, textAt, type JsonMap } from '../values/json';
import { checkTemplate } from '../values/template';
import { TemplateError } from '../values/template/errors';
import type { KeyPath } from '../values/yaml/reader';
import { parseKey } from './explain/keys';

export interface ManifestProblem {
  readonly path: KeyPath;
  /** Names the field, and says what is wrong with it and how to fix it. */
  readonly message: string;
}

function problem(path: KeyPath, what: string): ManifestProblem {
  return { path, message: `\`${formatPath(path)}\` ${what}` };
}

function sized(min: number, max: number): Shape {
  return refined<string>(string, (value, at) => {
    const fix = `It must be ${max === Infinity ? `at least ${min}` : `${min} to ${max}`} characters long.`;
    return (value.length < min || value.length > max) && { message: `\`${at}\` is ${describe(value, at)}.`, fix };
  });
}

const given = required(string);
const strings = listOf(string);
const stringMap = dictionary(string);
const type = { apiVersion: given, kind: given };
const selector = record({ name: given, matchLabels: required(stringMap), priority: integer(0, 100) });

const criteria = listOf(
  record({
    jsonPath: given,
    operator: required(oneOf(...OPERATORS)),
    source: record({ ...type, name: string, namespace: string, labelSelector: record({}, 'open') }),
    value: matching('anything', () => true),
    keep: flag,
  }),
);

const valuesSource = record({
  name: given,
  sourceRef: required(record({ ...type, name: given, namespace: string })),
  extract: required(listOf(record({ jsonPath: given, as: given, decode: oneOf('base64') }))),
});

const backend = record({
  namespace: given,
  type: oneOf('argocd'),
  project: string,
  syncPolicy: record({
    automated: record({ prune: flag, selfHeal: flag, allowEmpty: flag }),
    syncOptions: strings,
    managedNamespaceMetadata: record({ labels: stringMap, annotations: stringMap }),
  }),
  ignoreDifferences: listOf(
    record({
      ...{ kind: given, group: string, name: string, namespace: string },
      ...{ jsonPointers: strings, jqPathExpressions: strings, managedFieldsManagers: strings },
    }),
  ),
  finalizer: flag,
});

const repoURL = matching(
  'an address of at most 2048 characters that starts with http://, https:// or oci://',
  (value) => typeof value === 'string' && value.length <= 2048 && /^(https?|oci):\/\//.test(value),
);

const addonSpec = record({
  repoURL: required(repoURL),
  version: required(sized(1, 64)),
  targetCluster: required(sized(1, 253)),
  targetNamespace: required(sized(1, 63)),
  backend: required(backend),
  chart: sized(0, 253),
  path: sized(0, 253),
  pluginName: sized(0, 253),
  releaseName: sized(0, 253),
  variables: stringMap,
  valuesSelectors: listOf(selector),
  valuesSources: listOf(valuesSource),
  initDependencies: listOf(record({ name: given, criteria: required(criteria) })),
});

const name = required(sized(1, 253));
const reference = required(record({ name }));

const claimSpec = record({
  addon: reference,
  templateRef: reference,
  credentialRef: reference,
  variables: record({}, 'open'),
  values: record({}, 'open'),
  valuesString: string,
  valueLabels: sized(0, 63),
  version: string,
});

function resource(spec: Shape, status: Record<string, Shape> = {}): Shape {
  const metadata = required(record({ name, labels: stringMap, annotations: stringMap }, 'open'));
  return record({ ...type, metadata, spec: required(spec), status: record(status, 'open') });
}

const conditions = listOf(record({ type: given }, 'open'));
const ruleStatuses = listOf(record({ name: given, matched: flag, latched: flag, deployed: flag }, 'open'));
const rules = required(listOf(record({ name, selector: required(selector), criteria })));

const SHAPES: Readonly<Record<string, Shape>> = {
  Addon: resource(addonSpec, { conditions, deployed: flag, phaseValuesSelector: listOf(selector) }),
  AddonPhase: resource(record({ rules }), { conditions, ruleStatuses }),
  AddonValue: resource(record({ values: given })),
  AddonTemplate: resource(record({ template: required(sized(1, Infinity)) })),
  AddonClaim: resource(claimSpec),
};

/** Indexes a set of manifests for the operator's logic. */
export function indexManifests(objects: readonly JsonMap[], outside?: ClusterState): Manifests {
  return new Manifests(objects, schemaProblems, outside);
}

/** Fields that are missing, unknown, of the wrong type or out of range. With none, the object is safe to evaluate. */
export function schemaProblems(object: JsonMap): ManifestProblem[] {
  const shape = object.apiVersion === OPERATOR_API ? getKey(SHAPES, String(object.kind)) : undefined;
  return (shape ? problemsOf(shape, object) : []).map(({ at = '', message, fix }) => {
    const path = parseKey(at) ?? [];
    return { path, message: `${message.replace(at, () => formatPath(path))} ${fix}` };
  });
}

/** All that a cluster rejects in the object, and the criteria and paths that it accepts but can never evaluate. */
export function manifestProblems(object: JsonMap): ManifestProblem[] {
  const malformed = schemaProblems(object);
  if (object.kind === 'AddonClaim') return [...malformed, ...claimProblems(object)];
  if (malformed.length > 0) return malformed;
  if (object.kind === 'Addon') return addonProblems(object as unknown as AddonObject);
  if (object.kind === 'AddonPhase') return phaseProblems(object as unknown as PhaseObject);
  return object.kind === 'AddonTemplate' ? templateProblems(textAt(object, 'spec', 'template')) : [];
}

function templateProblems(template: string): ManifestProblem[] {
  const fault = catching(TemplateError)(() => checkTemplate(template));
  const what = fault && `does not parse at its line ${fault.line}: ${fault.message}. Correct the template.`;
  return what ? [problem(['spec', 'template'], what)] : [];
}

function claimProblems(claim: JsonMap): ManifestProblem[] {
  const problems: ManifestProblem[] = [];
  const statusType = ['metadata', 'annotations', 'external-status/type'];
  if (getPath(claim, 'spec', 'values') && getPath(claim, 'spec', 'valuesString'))
    problems.push(problem(['spec', 'valuesString'], 'is given beside `spec.values`. Keep one of them.'));
  if ((getPath(claim, ...statusType) ?? 'controlplane') !== 'controlplane')
    problems.push(problem(statusType, 'is not a type that the operator knows. Use "controlplane", or remove it.'));
  return problems;
}

function addonProblems({ metadata, spec }: AddonObject): ManifestProblem[] {
  const problems = repeatedNames(spec.valuesSelectors ?? [], ['spec', 'valuesSelectors']);
  if (metadata.name.length > 63) {
    problems.push(problem(['metadata', 'name'], 'becomes a label value. Shorten it to 63 characters.'));
  }
  if (!spec.chart === !spec.path) problems.push(problem(['spec'], 'must have exactly one of `chart` and `path`.'));
  spec.initDependencies?.forEach(({ criteria }, index) => {
    const path = ['spec', 'initDependencies', index, 'criteria'];
    problems.push(...ifEmpty(criteria, path), ...criteriaProblems(criteria, path));
  });
  spec.valuesSources?.forEach(({ extract }, index) => {
    const path = ['spec', 'valuesSources', index, 'extract'];
    problems.push(...ifEmpty(extract, path));
    extract.forEach(({ jsonPath }, at) => {
      const why = pathProblem(jsonPath, 'source');
      if (why) problems.push(problem([...path, at, 'jsonPath'], `is not valid. ${why}`));
    });
  });
  return problems;
}

function phaseProblems({ spec: { rules } }: PhaseObject): ManifestProblem[] {
  const path = ['spec', 'rules'];
  return [
    ...ifEmpty(rules, path),
    ...repeatedNames(rules, path),
    ...rules.flatMap(({ criteria }, index) => criteriaProblems(criteria ?? [], [...path, index, 'criteria'])),
  ];
}

function criteriaProblems(list: readonly Criterion[], path: KeyPath): ManifestProblem[] {
  return list.flatMap((criterion, index) =>
    criterionProblems(criterion).map((why) => problem([...path, index], `is not valid. ${why}`)),
  );
}

function ifEmpty(list: readonly unknown[], path: KeyPath): ManifestProblem[] {
  return list.length > 0 ? [] : [problem(path, 'is empty. It needs at least one item.')];
}

function repeatedNames(list: readonly { readonly name: string }[], path: KeyPath): ManifestProblem[] {
  const last = new Map(list.map(({ name }, index) => [name, index]));
  return list.flatMap(({ name }, index) =>
    last.get(name) === index ? [] : [problem([...path, index, 'name'], `is "${name}", like a later one. Rename one.`)],
  );
}
