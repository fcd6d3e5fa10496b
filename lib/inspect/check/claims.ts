// What the API server and the operator's webhooks say about an AddonTemplate or an AddonClaim.
import type { ManifestProblem } from '../../operator/validate';
import { formatPath, getPath, isMap, type JsonMap } from '../../values/json';
import { suggest } from '../../values/suggest';
import { checkTemplate, TemplateError } from '../../values/template';

const REFERENCES = ['addon', 'templateRef', 'credentialRef'];
const CLAIM_FIELDS = [...REFERENCES, 'variables', 'values', 'valuesString', 'valueLabels', 'version'];
const STATUS_TYPE = ['metadata', 'annotations', 'external-status/type'];

export function claimProblems(object: JsonMap): ManifestProblem[] {
  const problems: ManifestProblem[] = [];
  const at = (path: readonly string[]): unknown => getPath(object, ...path) ?? undefined;
  const refuse = (path: readonly string[], what: string): void =>
    void problems.push({ path, message: `\`${formatPath(path)}\` ${what}` });
  const text = (path: string[], required: boolean, max = Infinity): void => {
    const value = at(path) ?? '';
    if (typeof value !== 'string') refuse(path, 'is not text. In YAML, put it in quotes.');
    else if (required && value === '') refuse(path, 'is missing or empty. It is required.');
    else if (value.length > max) refuse(path, `is too long. Shorten it to ${max} characters.`);
  };
  const map = (path: string[], known?: readonly string[]): void => {
    const value = at(path) ?? {};
    if (!isMap(value)) return refuse(path, 'has the wrong type. It must be a map.');
    for (const key of Object.keys(value)) {
      if (known && !known.includes(key)) refuse([...path, key], `is not a known field. ${suggest(key, known)}`);
    }
  };

  if (object.kind === 'AddonTemplate') {
    const path = ['spec', 'template'];
    text(['metadata', 'name'], true, 253);
    map(['spec'], ['template']);
    text(path, true);
    try {
      if (typeof at(path) === 'string') checkTemplate(at(path) as string);
    } catch (cause) {
      if (!(cause instanceof TemplateError)) throw cause;
      refuse(path, `does not parse at its line ${cause.line}: ${cause.message}. Correct the template.`);
    }
  } else if (object.kind === 'AddonClaim') {
    text(['metadata', 'name'], true, 253);
    map(['spec'], CLAIM_FIELDS);
    for (const field of REFERENCES) {
      map(['spec', field], ['name']);
      text(['spec', field, 'name'], true, 253);
    }
    for (const field of ['variables', 'values']) map(['spec', field]);
    for (const field of ['valuesString', 'version']) text(['spec', field], false);
    text(['spec', 'valueLabels'], false, 63);
    if (at(['spec', 'values']) && at(['spec', 'valuesString'])) {
      refuse(['spec', 'valuesString'], 'is given beside `spec.values`. Keep one of them.');
    }
    if ((at(STATUS_TYPE) ?? 'controlplane') !== 'controlplane') {
      refuse(STATUS_TYPE, 'is not a type that the operator knows. Use "controlplane", or remove it.');
    }
  }
  return problems;
}
