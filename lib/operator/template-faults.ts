// Interprets the failure of an AddonValue's template, for synthesis, `check` and `import` alike.
import { messageOf } from '../values/describe';
import type { JsonMap } from '../values/json';
import { didYouMean } from '../values/suggest';
import { renderTemplate } from '../values/template';
import { missingKey } from '../values/template/errors';
import { parseValues } from '../values/yaml/reader';
import type { Labels } from './types';

export class TemplateFault {
  readonly message: string;
  /** The template calls a function that the operator has and keelson lacks, so it may well work. */
  readonly unsupported: boolean;
  /** The variable that the template reads and its addon does not have. */
  readonly variable?: string;
  /** Names a variable that may have been meant. */
  readonly hint?: string;

  constructor(error: unknown, template: string, variables: object | null | undefined, key = missingKey(error)) {
    const known = Object.keys(variables ?? {});
    this.message = messageOf(error);
    this.unsupported = this.message.includes('not implement');
    if (key === undefined || known.includes(key) || !template.includes(`.Variables.${key}`)) return;
    this.variable = key;
    this.hint = didYouMean(key, known);
  }
}

/** Renders a template to values. Returns `undefined` if it reads the addon's sources, which need a cluster. */
export function renderOffline(
  template: string,
  variables: Labels | null | undefined,
  hasSources: boolean,
): JsonMap | TemplateFault | undefined {
  if (hasSources && template.includes('Values')) return undefined;
  try {
    return parseValues(renderTemplate(template, { Variables: variables, Values: {} }));
  } catch (error) {
    return new TemplateFault(error, template, variables);
  }
}
