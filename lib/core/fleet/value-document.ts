import type { IConstruct } from 'constructs';
import { OPERATOR_API, type Labels, type ValueObject } from '../../operator/types';
import { escapeGoTemplate } from '../../values/go-text';
import { UNKNOWN } from '../../values/unknown';
import { toYaml, toYamlTemplate } from '../../values/yaml/writer';
import type { Content } from '../model/release';
import { ValueRef } from '../tokens/value-ref';
import { toAction } from './sources';

/** An AddonValue whose values are not text yet. */
export interface ValueDocument {
  readonly construct: IConstruct;
  readonly name: string;
  readonly labels: Labels;
  readonly annotations?: Labels;
  readonly content: Content;
}

export type NamedContent = Pick<ValueDocument, 'name' | 'content'>;

export function toValueObject({ name, labels, annotations, content }: ValueDocument): ValueObject {
  return {
    apiVersion: OPERATOR_API,
    kind: 'AddonValue',
    metadata: { name, labels, ...(annotations && { annotations }) },
    spec: { values: templateOf(content) },
  };
}

/** The operator renders every AddonValue as a template before it parses it. */
function templateOf({ template, tree, placeholders }: Content): string {
  if (template !== undefined) return template;
  if (placeholders.length === 0) return escapeGoTemplate(toYaml(tree));
  return toYamlTemplate(tree, {
    escape: escapeGoTemplate,
    placeholder: (value) => (value instanceof ValueRef ? toAction(value) : JSON.stringify(UNKNOWN)),
  });
}
