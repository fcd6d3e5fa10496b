import { messageOf } from '../../values/describe';
import { formatPath } from '../../values/json';
import { lazy } from '../../values/lazy';
import { callerOrigin } from '../model/origin';
import { NO_CONTENT, type Content, type Values } from '../model/release';
import { isDeferred } from '../tokens/deferred';
import type { SecretRef } from '../tokens/secret-ref';
import { secretPathsIn, SecretValue } from '../tokens/secret-value';
import { ValueRef } from '../tokens/value-ref';
import type { Captured } from '../validation/capture';
import { captureShared } from '../validation/capture-shared';
import type { Report } from '../validation/findings';
import { checkReference } from '../validation/references';
import { anyMap, anyText, filePath, type Fields } from '../validation/shapes';
import { checkDottedKeys } from './release-rules';

const templates = lazy(() => require('../../values/template') as typeof import('../../values/template'));
const secrets = lazy(() => require('./managed-secret') as typeof import('./managed-secret'));
const valuesFile = lazy(() => require('./values-file') as typeof import('./values-file'));

/** Part of a chart's values. `null` deletes the chart's default, and `undefined` leaves a key unset. */
export type PartialValues<V> = V extends readonly (infer Item)[]
  ? readonly LayerValue<Item>[]
  : V extends object
    ? { readonly [K in keyof V]?: LayerValue<V[K]> }
    : V;

export type LayerValue<V> = unknown extends V
  ? unknown
  : PartialValues<V> | null | ValueRef | TerraformToken | (string extends V ? SecretRef : never);

/** A Terraform token that CDKTF cannot encode as text or as a number, such as a boolean. */
export interface TerraformToken {
  readonly creationStack: string[];
}

/** The content of a layer. Give one of `values`, `file` and `template`. */
export interface ContentProps<V = Values> {
  /** Helm values. Any `{{` in them stays text. */
  readonly values?: PartialValues<V>;
  /** A YAML file of values, from the folder in which the app runs. Any `{{` in it stays text. */
  readonly file?: string;
  /** Go template text that gives YAML. It sees the addon's `.Variables`, and its `sources` as `.Values`. */
  readonly template?: string;
}

export const CONTENT_FIELDS: Fields<ContentProps> = { values: anyMap, file: filePath, template: anyText };

export function readContent({ values, file, template }: ContentProps<unknown>, label: string, report: Report): Content {
  const origin = callerOrigin(file);
  if (template !== undefined) return { ...NO_CONTENT, origin, template: checkedTemplate(template, label, report) };
  const given = file === undefined ? values : valuesFile().readValuesFile(file, label, report);
  const content = captureShared(given ?? {}, label, report);
  const broken = content.placeholders.filter(([path, ref]) =>
    ref instanceof SecretValue
      ? secrets().secretText.read(ref.token, path, report) === undefined
      : ref instanceof ValueRef && !checkReference(ref, `${label}: ${path}`, report),
  );
  if (broken.length > 0) return NO_CONTENT;
  return origin ? { ...content, origin } : content;
}

function checkedTemplate(template: string, label: string, report: Report): string {
  const refuse = (what: string, fix: string): string => {
    report({ message: `${label}: the template ${what}`, fix });
    return '';
  };
  if (isDeferred(template)) return refuse('holds a Terraform token.', 'Put the token in a layer with `values`.');
  try {
    templates().checkTemplate(template);
    return template;
  } catch (error) {
    return refuse(`does not parse: ${messageOf(error)}`, 'Mend it, or use `values`, where "{{" is text.');
  }
}

/** Reads a layer's `values` or `file`, for a chart that something other than the target installs. */
export function readValues(name: string, source: Omit<ContentProps, 'template'>, report: Report): Captured {
  const content = readContent(source, `layer "${name}"`, report);
  checkDottedKeys({ name, content }, 'error', (problem) => report(problem));
  const [secret] = secretPathsIn(content.tree);
  if (!secret) return content;
  report({
    message: `layer "${name}": ${formatPath(secret)} holds a SecretRef, and would show the secret in plans, state or Git.`,
    fix: 'Put it in a ManagedSecret, and refer to that Secret by name.',
  });
  return NO_CONTENT;
}
