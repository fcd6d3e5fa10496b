// What the API server and the operator's webhooks say about an Addon, an AddonPhase or an AddonValue.
import { quoteText } from '../values/quoting';
import { criterionProblems } from '../conditions/criteria';
import { pathProblem } from '../conditions/paths';
import { OPERATORS, type Criterion } from '../conditions/types';
import { formatPath, getKey, isMap, type Json, type JsonMap } from '../values/json';
import { suggest } from '../values/suggest';
import { OPERATOR_API, type AddonObject, type PhaseObject } from './types';

type Path = readonly (string | number)[];

export interface ManifestProblem {
  readonly path: Path;
  /** Names the field, what is wrong with it, and the way out. */
  readonly message: string;
}

type Check = (value: Json, path: Path, problems: ManifestProblem[]) => void;

function problem(path: Path, what: string): ManifestProblem {
  return { path, message: `\`${formatPath(path)}\` ${what}` };
}

function wrong(value: Json, path: Path, expected: string): ManifestProblem {
  const actual = Array.isArray(value)
    ? 'a list'
    : isMap(value)
      ? 'a map'
      : typeof value === 'string'
        ? quoteText(value, formatPath(path))
        : String(value);
  return problem(path, `is ${actual}. It must be ${expected}.`);
}

function leaf(expected: string, test: (value: Json) => boolean): Check {
  return (value, path, problems) => {
    if (!test(value)) problems.push(wrong(value, path, expected));
  };
}

const anything: Check = () => undefined;
const flag = leaf('true or false', (value) => typeof value === 'boolean');
const text = leaf('text (in YAML, put it in quotes)', (value) => typeof value === 'string');

function sized(min: number, max: number): Check {
  const length = leaf(`${min} to ${max} characters long`, (v) => String(v).length >= min && String(v).length <= max);
  return (value, ...rest) => (typeof value === 'string' ? length : text)(value, ...rest);
}

function oneOf(...choices: readonly string[]): Check {
  return leaf(`one of: ${choices.join(', ')}`, (value) => choices.includes(value as string));
}

function listOf(item: Check): Check {
  return (value, path, problems) => {
    if (Array.isArray(value)) value.forEach((each, index) => item(each, [...path, index], problems));
    else problems.push(wrong(value, path, 'a list'));
  };
}

/** @param others Checks the keys that are not listed. Without it they are refused, as `kubectl apply` does. */
function fields(required: Record<string, Check>, optional: Record<string, Check> = {}, others?: Check): Check {
  const known = { ...required, ...optional };
  return (value, path, problems) => {
    if (!isMap(value)) return void problems.push(wrong(value, path, 'a map'));
    for (const [key, each] of Object.entries(value)) {
      const check = getKey(known, key);
      // The API server drops a field that is null.
      if (check && (each ?? null) === null) continue;
      const checkAny = check ?? others;
      if (checkAny) checkAny(each ?? null, [...path, key], problems);
      else problems.push(problem([...path, key], `is not a known field. ${suggest(key, Object.keys(known))}`));
    }
    for (const key of Object.keys(required)) {
      if ((value[key] ?? null) === null) problems.push(problem([...path, key], 'is missing. It is required.'));
    }
  };
}

const texts = listOf(text);
const textMap = fields({}, {}, text);
const typeFields = { apiVersion: text, kind: text };

const priority = leaf('a whole number from 0 to 100', (v) => Number.isInteger(v) && Number(v) >= 0 && Number(v) <= 100);
const selector = fields({ name: text, matchLabels: textMap }, { priority });

const criterionSource = fields(typeFields, { name: text, namespace: text, labelSelector: fields({}, {}, anything) });
const criteria = listOf(
  fields({ jsonPath: text, operator: oneOf(...OPERATORS) }, { source: criterionSource, value: anything, keep: flag }),
);

const valuesSource = fields({
  name: text,
  sourceRef: fields({ ...typeFields, name: text }, { namespace: text }),
  extract: listOf(fields({ jsonPath: text, as: text }, { decode: oneOf('base64') })),
});

const syncPolicy = fields(
  {},
  {
    automated: fields({}, { prune: flag, selfHeal: flag, allowEmpty: flag }),
    syncOptions: texts,
    managedNamespaceMetadata: fields({}, { labels: textMap, annotations: textMap }),
  },
);

const ignoredDifference = fields(
  { kind: text },
  {
    group: text,
    name: text,
    namespace: text,
    jsonPointers: texts,
    jqPathExpressions: texts,
    managedFieldsManagers: texts,
  },
);

const backend = fields(
  { namespace: text },
  { type: oneOf('argocd'), project: text, syncPolicy, ignoreDifferences: listOf(ignoredDifference), finalizer: flag },
);

const repoURL = leaf(
  'an address of at most 2048 characters that starts with http://, https:// or oci://',
  (value) => typeof value === 'string' && value.length <= 2048 && /^(https?|oci):\/\//.test(value),
);

const addonSpec = fields(
  { repoURL, version: sized(1, 64), targetCluster: sized(1, 253), targetNamespace: sized(1, 63), backend },
  {
    chart: sized(0, 253),
    path: sized(0, 253),
    pluginName: sized(0, 253),
    releaseName: sized(0, 253),
    variables: textMap,
    valuesSelectors: listOf(selector),
    valuesSources: listOf(valuesSource),
    initDependencies: listOf(fields({ name: text, criteria })),
  },
);

function resource(spec: Check, status: Record<string, Check>): Check {
  const metadata = fields({ name: sized(1, 253) }, { labels: textMap, annotations: textMap }, anything);
  return fields({ ...typeFields, metadata, spec }, { status: fields({}, status, anything) });
}

const conditions = listOf(fields({ type: text }, {}, anything));
const ruleStatuses = listOf(fields({ name: text }, { matched: flag, latched: flag, deployed: flag }, anything));
const rule = fields({ name: sized(1, 253), selector }, { criteria });

const SCHEMAS = {
  Addon: resource(addonSpec, { conditions, deployed: flag, phaseValuesSelector: listOf(selector) }),
  AddonPhase: resource(fields({ rules: listOf(rule) }), { conditions, ruleStatuses }),
  AddonValue: resource(fields({ values: text }), {}),
};

export type OwnKind = keyof typeof SCHEMAS;

/** The object's kind, if it is one that the engine reads. */
export function ownKind({ apiVersion, kind }: JsonMap): OwnKind | undefined {
  const known = apiVersion === OPERATOR_API && typeof kind === 'string' && Object.hasOwn(SCHEMAS, kind);
  return known ? (kind as OwnKind) : undefined;
}

/** Fields that are missing, unknown, of the wrong type or out of range. With none, the object is safe to evaluate. */
export function schemaProblems(object: JsonMap): ManifestProblem[] {
  const kind = ownKind(object);
  const problems: ManifestProblem[] = [];
  if (kind) SCHEMAS[kind](object, [], problems);
  return problems;
}

/** All that a cluster rejects in the object, and the criteria and paths that it accepts but can never evaluate. */
export function manifestProblems(object: JsonMap): ManifestProblem[] {
  const malformed = schemaProblems(object);
  if (malformed.length > 0) return malformed;
  const kind = ownKind(object);
  if (kind === 'Addon') return addonProblems(object as unknown as AddonObject);
  return kind === 'AddonPhase' ? phaseProblems(object as unknown as PhaseObject) : [];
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

function criteriaProblems(list: readonly Criterion[], path: Path): ManifestProblem[] {
  return list.flatMap((criterion, index) =>
    criterionProblems(criterion).map((why) => problem([...path, index], `is not valid. ${why}`)),
  );
}

function ifEmpty(list: readonly unknown[], path: Path): ManifestProblem[] {
  return list.length > 0 ? [] : [problem(path, 'is empty. It needs at least one item.')];
}

function repeatedNames(list: readonly { readonly name: string }[], path: Path): ManifestProblem[] {
  const last = new Map(list.map(({ name }, index) => [name, index]));
  return list.flatMap(({ name }, index) =>
    last.get(name) === index ? [] : [problem([...path, index, 'name'], `is "${name}", like a later one. Rename one.`)],
  );
}
