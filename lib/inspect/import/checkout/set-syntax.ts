// The two syntaxes of an ApplicationSet's templates: Go's, and the plain one with flat names.
import { isMap, textsIn, type Json, type JsonMap } from '../../../values/json';
import { renderSetTemplate } from '../../../values/template/application-set';
import { orRefuse } from '../values';

export interface Syntax {
  /** Fills the parameters into every text and key of a value. */
  render(value: Json, parameters: JsonMap): Json;
  /** The parameters as text, by the names that a selector uses. */
  flatten(parameters: JsonMap): JsonMap;
  readonly isGo: boolean;
}

export function syntaxOf(spec: JsonMap): Syntax {
  const isGo = spec.goTemplate === true;
  const options = textsIn(spec.goTemplateOptions);
  const flatten = (parameters: JsonMap): Record<string, string> =>
    Object.fromEntries(leavesOf(parameters).map(([name, text]) => [isGo ? name : plainName(name), text]));
  const text = (template: string, parameters: JsonMap): string => {
    if (isGo) return orRefuse(() => renderSetTemplate(template, parameters, options), 'its template');
    if (!template.includes('{{')) return template;
    const flat = new Map(Object.entries(flatten(parameters)));
    // The plain syntax leaves a name that it does not know, such as one of a chart's own templates.
    return template.replace(/\{\{(.*?)\}\}/gs, (found, name: string) => flat.get(name.trim()) ?? found);
  };
  const render = (value: Json, parameters: JsonMap): Json => {
    if (typeof value === 'string') return text(value, parameters);
    if (Array.isArray(value)) return value.map((item) => render(item, parameters));
    if (!isMap(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [text(key, parameters), render(item, parameters)]),
    );
  };
  return { render, flatten, isGo };
}

function leavesOf(value: Json, name = ''): [string, string][] {
  if (typeof value !== 'object' || value === null) return [[name, asGoPrints(value)]];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, name ? `${name}.${key}` : key));
}

/** Go has read each number as a float. */
function asGoPrints(value: Json): string {
  return typeof value === 'string' ? value : renderSetTemplate('{{ print .value }}', { value }, []);
}

function plainName(name: string): string {
  return name.replace(/\bpath\.path$/, 'path').replace(/\bpath\.segments\.(\d+)$/, 'path[$1]');
}
