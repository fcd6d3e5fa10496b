// Checks references, and turns them into the operator's sources and template code.
import { pathProblem } from '../../conditions/paths';
import type { ObjectRef } from '../../conditions/types';
import type { ValuesSource } from '../../operator/types';
import { remember } from '../../values/collections';
import type { Captured } from './capture';
import type { Report } from './findings';
import { groupOf, isClusterScoped, isCustom } from '../../kubernetes/kinds';
import { API_VERSION, KIND, labelName, PATH_SEGMENT, shortHash, slug } from '../../kubernetes/names';
import { object, oneOf, required, text, type Shape } from './shapes';
import { ValueRef, type FieldUse, type Use, type VariableUse } from '../tokens/value-ref';

const REF_FIELDS = object<ObjectRef & { labelSelector: never }>({
  apiVersion: required(text(API_VERSION)),
  kind: required(text(KIND)),
  name: required(text({ ...PATH_SEGMENT, expected: "the object's name" })),
  namespace: labelName,
  labelSelector: {
    expected: 'left out',
    fallback: undefined,
    read(_, at, report) {
      report({
        message: `\`${at}\`: the operator accepts a label selector here, and never evaluates it.`,
        fix: 'Give the object by `name`.',
      });
    },
  },
});

export const OBJECT_REF: Shape = {
  ...REF_FIELDS,
  read(value, at, report) {
    const ref = REF_FIELDS.read(value, at, report) as ObjectRef | undefined;
    if (ref && ref.namespace === undefined && !isCustom(ref) && !isClusterScoped(ref)) {
      report({
        message: `\`${at}\` has no namespace, so ${ref.kind} ${ref.name} would never be found.`,
        fix: 'Add `namespace`.',
      });
    }
    return ref && isClusterScoped(ref) ? { apiVersion: ref.apiVersion, kind: ref.kind, name: ref.name } : ref;
  },
};

const VARIABLE = object<VariableUse>({ variable: required(text()) });
const FIELD = object<FieldUse>({ object: required(OBJECT_REF), path: required(text()), decode: oneOf('base64') });

/** Whether the reference is sound. If not, that has been reported. */
export function checkReference(ref: ValueRef, at: string, report: Report): boolean {
  let sound = true;
  const complain: Report = (problem) => {
    sound &&= problem.check !== undefined;
    report(problem);
  };
  for (const use of ref._uses) {
    (isField(use) ? FIELD : VARIABLE).read(use, at, complain);
    const problem = sound && isField(use) ? pathProblem(use.path, 'source') : undefined;
    if (problem)
      complain({ message: `\`${at}\`: ${problem}`, fix: 'Write the path as .data.key, .data["a.b"] or .items[0].' });
  }
  return sound;
}

export function isField(use: Use): use is FieldUse {
  return !('variable' in use);
}

export function usesIn({ placeholders }: Captured): Use[] {
  return placeholders.flatMap(([, value]) => (value instanceof ValueRef ? value._uses : []));
}

/** The keys of `.Values` that a template is sure to read, and that no source gives. One with branches is not judged. */
export function missingSources(template: string, sources: readonly string[]): string[] {
  if (!template.includes('.Values.') || /\{\{-?\s*(if|with|range|define|block|\/\*)|\b(and|or) /.test(template))
    return [];
  const used = [...template.matchAll(/\{\{[^{}"`]*?(?<![\w)])\.Values\.(\w+)/g)].map(([, name = '']) => name);
  return [...new Set(used)].filter((name) => !sources.some((source) => source.split('.')[0] === name));
}

function sourceName(ref: ObjectRef): string {
  return slug([ref.kind.toLowerCase(), groupOf(ref), ref.namespace, ref.name].filter(Boolean).join('.'));
}

/** The key under `.Values`. It depends on the field alone, so that one AddonValue can serve several addons. */
export function fieldKey({ object: ref, path, decode }: FieldUse): string {
  const word = /([A-Za-z]\w*)\W*$/.exec(path)?.[1] ?? 'field';
  return `${word}_${shortHash(JSON.stringify([sourceName(ref), path, decode]))}`;
}

export function toSources(fields: ReadonlyMap<string, FieldUse>): ValuesSource[] {
  const sources = new Map<string, ValuesSource & { extract: ValuesSource['extract'][number][] }>();
  for (const [as, { object: sourceRef, path, decode }] of fields) {
    const name = sourceName(sourceRef);
    remember(sources, name, () => ({ name, sourceRef, extract: [] })).extract.push({
      jsonPath: path,
      as,
      ...(decode && { decode }),
    });
  }
  return [...sources.values()];
}

/** A template action that prints the reference's value as JSON, so that it keeps its type and may hold any text. */
export function toAction({ _pieces: pieces }: ValueRef): string {
  const operands = pieces
    .filter((piece) => piece !== '')
    .map((piece) => {
      if (typeof piece === 'string') return JSON.stringify(piece);
      if (isField(piece)) return `.Values.${fieldKey(piece)}`;
      return /^[A-Za-z_]\w*$/.test(piece.variable)
        ? `.Variables.${piece.variable}`
        : `(index .Variables ${JSON.stringify(piece.variable)})`;
    });
  const value =
    pieces.length === 1 ? operands.join('') : `printf "${'%v'.repeat(operands.length)}" ${operands.join(' ')}`;
  return `{{ ${value} | toJson }}`;
}
