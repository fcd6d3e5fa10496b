import { checkTemplate } from '../../values/template';
import type { Captured } from '../validation/capture';
import { captureShared } from '../validation/capture-shared';
import { isDeferred } from '../tokens/deferred';
import type { Origin } from '../model/dump-format';
import { messageOf, type Report } from '../validation/findings';
import { callerOrigin } from './origin';
import { checkReference } from '../validation/references';
import { anyMap, anyText, filePath, type Fields } from '../validation/shapes';
import { ValueRef } from '../tokens/value-ref';
import { readValuesFile } from './values-file';

/** Any Helm values. */
export type Values = Readonly<Record<string, unknown>>;

/** Part of a chart's values. `null` deletes the chart's default, and `undefined` leaves a key unset. */
export type PartialValues<V> = V extends readonly (infer Item)[]
  ? readonly LayerValue<Item>[]
  : V extends object
    ? { readonly [K in keyof V]?: LayerValue<V[K]> }
    : V;

type LayerValue<V> = unknown extends V ? unknown : PartialValues<V> | null | ValueRef | Token;

/** A Terraform token of a type that TypeScript cannot disguise, such as a boolean. */
interface Token {
  readonly creationStack: string[];
}

/** Give one of the three. */
export interface ContentProps<V = Values> {
  /** Any `{{` in them stays text. */
  readonly values?: PartialValues<V>;
  /** A YAML file of values, from the folder in which the app runs. Any `{{` in it stays text. */
  readonly file?: string;
  /** Go template text that gives YAML. It sees the addon's `.Variables`, and its `sources` as `.Values`. */
  readonly template?: string;
}

export const CONTENT_FIELDS: Fields<ContentProps> = { values: anyMap, file: filePath, template: anyText };

/** The values of one layer. For a template, the tree is empty. */
export interface Content extends Captured {
  readonly template?: string;
  readonly origin?: Origin;
}

export const NO_CONTENT: Content = { tree: {}, placeholders: [] };

/** Reports unless exactly one of the props is given. It looks at the props as they came, so a bad one counts as given. */
export function checkOneOf(props: unknown, names: readonly string[], label: string, report: Report): void {
  if (typeof props !== 'object' || props === null) return;
  const given = names.filter((name) => (props as Record<string, unknown>)[name] !== undefined);
  if (given.length === 1) return;
  const quoted = (list: readonly string[]): string[] => list.map((name) => `\`${name}\``);
  report({
    message: `${label} has ${given.length === 0 ? `no \`${names[0]}\`` : quoted(given).join(' and ')}.`,
    fix: `Give exactly one of ${quoted(names).join(', ')}.`,
  });
}

export function readContent({ values, file, template }: ContentProps<unknown>, label: string, report: Report): Content {
  const origin = callerOrigin(file);
  if (template !== undefined) return { ...NO_CONTENT, origin, template: checkedTemplate(template, label, report) };
  const given = file === undefined ? values : readValuesFile(file, label, report);
  const content = captureShared(given ?? {}, label, report);
  if (content.placeholders.length > 0 && !checkReferences(content, label, report)) return NO_CONTENT;
  return origin ? { ...content, origin } : content;
}

function checkReferences({ placeholders }: Captured, label: string, report: Report): boolean {
  return placeholders
    .map(([path, ref]) => !(ref instanceof ValueRef) || checkReference(ref, `${label}: ${path}`, report))
    .every(Boolean);
}

function checkedTemplate(template: string, label: string, report: Report): string {
  if (isDeferred(template)) {
    report({
      message: `${label}: the template holds a Terraform token.`,
      fix: 'Put the token in a layer with `values`.',
    });
    return '';
  }
  try {
    checkTemplate(template);
    return template;
  } catch (error) {
    report({
      message: `${label}: the template does not parse: ${messageOf(error)}`,
      fix: 'Mend it, or use `values`, where "{{" is text.',
    });
    return '';
  }
}
