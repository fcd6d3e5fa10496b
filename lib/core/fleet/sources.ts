// Turns references into the operator's sources and template code.
import type { ObjectRef } from '../../conditions/types';
import { groupOf } from '../../kubernetes/kinds';
import { shortHash, slug } from '../../kubernetes/names';
import type { ValuesSource } from '../../operator/types';
import { remember } from '../../values/collections';
import { isField, ValueRef, type FieldUse, type Use } from '../tokens/value-ref';
import type { Captured } from '../validation/capture';

export function usesIn({ placeholders }: Captured): Use[] {
  return placeholders.flatMap(([, value]) => (value instanceof ValueRef ? value._uses : []));
}

/** The keys of `.Values` that a template reads and no source provides. A template with branches is not checked. */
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
    const source = remember(sources, name, () => ({ name, sourceRef, extract: [] }));
    source.extract.push({ jsonPath: path, as, ...(decode && { decode }) });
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
