// Renders a template several times with stand-ins for its Secrets, and masks every value that differs.
import { catching } from '../values/catch-error';
import { remember } from '../values/collections';
import { getKey, isMap, setKey, type Json, type JsonMap } from '../values/json';
import { MASK } from '../values/secret-heuristics';
import { renderTemplate, TemplateError } from '../values/template';
import { TextError } from '../values/text';
import { parseValues } from '../values/yaml/reader';

/** The two differ in length, case and every character. Both are plain YAML scalars, also in base64. */
export const STAND_INS = ['kqzvxw', 'JYHGBMPD7RTLC4FSNEA9U'];

export interface Contexts {
  /** Absent if some Secret's data is not known. */
  readonly real?: JsonMap;
  readonly standIns: readonly JsonMap[];
  /** The last key of each path under `.Values` that comes from a Secret. */
  readonly names: readonly string[];
}

/** Throws where the operator would fail. The message never holds a Secret's data. */
export function maskedValues(text: string, { real, standIns, names }: Contexts): JsonMap {
  const parsed = new Map<string, JsonMap>();
  const parse = (expanded: string): JsonMap => remember(parsed, expanded, () => parseValues(expanded));
  const attempt = (template: string, context: JsonMap): JsonMap | TextError =>
    catching(TextError)(() => parse(renderTemplate(template, context)));
  // Stand-ins alone would miss a test on a Secret that gives the same answer for both of them.
  const stripped = standIns.map((context, index) => attempt(withoutSecretActions(text, names, index), context));
  const trials = [...stripped, ...standIns.map((context) => attempt(text, context))];
  const actual = real && attempt(text, real);
  if (actual instanceof Error) {
    const isSafeToShow = trials.some((trial) => trial instanceof Error && trial.message === actual.message);
    if (isSafeToShow) throw failure(actual);
    throw failure(actual, 'It fails with the data of its Secret, so the cause is not shown.');
  }
  const others = trials.filter((trial): trial is JsonMap => !(trial instanceof Error));
  if (!actual && others.length === 0) {
    const [first] = stripped;
    if (first instanceof TemplateError || (first instanceof Error && !text.includes('{{'))) throw failure(first);
    return { [MASK]: MASK };
  }
  const written = new Set(Array.from(text.matchAll(/(?<![\w./-])([\w./-]+)["']? ?:/g), ([, key]) => key));
  const versions = [...(actual ? [actual] : []), ...others];
  // A single version cannot be compared with anything, so all of its values are masked.
  return maskDifferences(versions.length > 1 ? versions : [...versions, {}], written) as JsonMap;
}

function failure({ line, message }: TextError, why = message): Error {
  return new Error(`Line ${line} of \`spec.values\`: ${why}`);
}

/** Keeps what all versions agree on. A key that some lack may itself be a secret, unless it is in the template. */
function maskDifferences(versions: readonly (Json | undefined)[], written: ReadonlySet<string | undefined>): Json {
  const given = versions.filter((version) => version !== undefined);
  if (given.every((version) => isMap(version))) {
    const result: JsonMap = {};
    for (const key of new Set(given.flatMap((map) => Object.keys(map)))) {
      const inner = versions.map((map) => (isMap(map) ? getKey(map, key) : undefined));
      if (written.has(key) || !inner.includes(undefined)) setKey(result, key, maskDifferences(inner, written));
      else result[MASK] = MASK;
    }
    return result;
  }
  const [first = null] = versions;
  if (!Array.isArray(first)) return versions.every((version) => version === first) ? first : MASK;
  if (!versions.every((list) => Array.isArray(list) && list.length === first.length)) return MASK;
  const itemsAt = (index: number): (Json | undefined)[] => versions.map((list) => (list as Json[])[index]);
  return first.map((_, index) => maskDifferences(itemsAt(index), written));
}

const ACTION = /\{\{(- )?(\s*\/\*[^]*?\*\/\s*|(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`])*?)(\s-)?\}\}/g;
const PARTS =
  /^\s*((?:else\s+)?(?:if|with)\b|range\b|define\b|block\b|end\b|else\b)?\s*(\$\w*(?:\s*,\s*\$\w*)?\s*:?=)?([^]*)$/;

/** Replaces each action that uses a Secret with a constant. The two variants take opposite branches. */
function withoutSecretActions(text: string, names: readonly string[], variant: number): string {
  const tainted = new Set(names.flatMap((name) => [`.${name}`, `"${name}"`]));
  /** For each open block, whether its dot comes from a Secret. */
  const dots: boolean[] = [];
  const constant = JSON.stringify(STAND_INS[variant]);
  return text.replace(ACTION, (action, left: string = '', body: string, right: string = '') => {
    if (body.trimStart().startsWith('/*')) return action;
    const [, keyword = '', assignment = '', pipeline = ''] = PARTS.exec(body) ?? [];
    const words = pipeline.replace(/\.Variables\.\w+/g, '').match(/"[^"]*"|[.$]\w*/g) ?? [];
    const secret = words.some((word) => tainted.has(word) || (dots.at(-1) && word.startsWith('.')));
    if (keyword === 'end') dots.pop();
    else if (/^(if|define|block)$/.test(keyword)) dots.push(dots.at(-1) ?? false);
    else if (/^(with|range)$/.test(keyword)) dots.push(secret);
    if (!secret || /^(define|block)$/.test(keyword)) return action;

    for (const variable of assignment.match(/\$\w*/g) ?? []) tainted.add(variable);
    const indent = /\|\s*n?indent\s+\d+\s*$/.exec(pipeline)?.[0] ?? '';
    const isTest = keyword.endsWith('if');
    const value = keyword === 'range' ? `list ${constant}` : isTest ? String(variant === 0) : `${constant} ${indent}`;
    return `{{${left} ${keyword} ${assignment} ${value} ${right}}}`;
  });
}
