// AddonValues as ValueLayers.
import type { Metadata } from '../../core/model/release';
import { SELECTOR_LABELS } from '../../core/model/release-shapes';
import { OPERATOR_WRITER, unwritableText } from '../../core/model/unwritable-values';
import { objectName, text as textShape } from '../../core/validation/shapes';
import type { Labels, ValueObject } from '../../operator/types';
import { escapeGoTemplate } from '../../values/go-text';
import type { JsonMap } from '../../values/json';
import { checkTemplate, TemplateError } from '../../values/template';
import { parseValues, YamlError } from '../../values/yaml/reader';
import { toYaml } from '../../values/yaml/writer';
import { schemaProblems } from '../operator-objects';
import { labelsAndAnnotations, type Item } from './objects';
import { demand, demandLiteral, demandOnly, passes, refuse } from './refusal';

export interface Value extends Metadata {
  readonly name: string;
  readonly labels: Labels;
  readonly content: { readonly values?: JsonMap; readonly template?: string };
  /** The comments at the top of plain values, which parsing would lose. */
  readonly comments: readonly string[];
}

export function readValue({ object }: Item): Value {
  const [problem] = schemaProblems(object);
  if (problem) refuse(problem.message);
  demandOnly(object.metadata, ['name', 'labels', 'annotations'], 'metadata');
  const { metadata, spec } = object as unknown as ValueObject;
  const content = orRefuse(() => contentOf(spec.values));
  if (content.values) demandCarried(content.values);
  return {
    name: demand(objectName, metadata.name, 'metadata.name'),
    labels: demand(SELECTOR_LABELS, metadata.labels ?? {}, 'metadata.labels'),
    ...labelsAndAnnotations(object),
    content,
    comments: (content.values && /^(#.*\n)+/.exec(spec.values)?.[0].trimEnd().split('\n')) ?? [],
  };
}

export function demandCarried(values: JsonMap): void {
  const lost = unwritableText(values, 'it', OPERATOR_WRITER);
  if (lost) refuse(lost.message);
}

export function orRefuse<T>(parse: () => T, what = 'its values'): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof TemplateError || error instanceof YamlError)) throw error;
    refuse(`line ${error.line} of ${what} does not parse: ${error.message}`);
  }
}

function contentOf(text: string): Value['content'] {
  if (text.includes('{{')) return { template: templateOf(text) };
  const values = parseValues(text);
  if (passes(() => demandLiteral(values))) return { values };
  return { template: templateOf(escapeGoTemplate(toYaml(values))) };
}

/** An empty action keeps text from being taken for one of keelson's or CDKTF's markers. */
function templateOf(text: string): string {
  const template = text.replace(
    /\{\{[^]*?(?:\}\}|$)|(?:TfToken|ValueRef|SecretRef)(?=\[)|-8\.1(?=\d{5,15}e\+298)/g,
    (found) => (found.startsWith('{{') ? found : `${found}{{ "" }}`),
  );
  demand(textShape({ pattern: /^/, expected: 'free of tokens and references' }), template, 'spec.values');
  checkTemplate(template);
  return template;
}
