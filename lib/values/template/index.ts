import { isMap, type Json } from '../json';
import { lazy } from '../lazy';
import { looksLikeToken, namesASecret } from '../secret-heuristics';
import { fromBytes } from './bytes';
import { atLine, missingKey, TemplateError } from './errors';
import { resetMeter, TEMPLATE_LIMITS } from './limits';
import { ANY_MAP, Dict, fromJson, STRING_MAP, Struct, type Value } from './model';
import type { Program } from './syntax';

export { TEMPLATE_LIMITS, TemplateError, missingKey };

// These load on first use, because they import all of sprig and most apps have no template.
const parser = lazy(() => require('./parser') as typeof import('./parser'));
const interpreter = lazy(() => require('./interpreter') as typeof import('./interpreter'));

type Context = Readonly<Record<string, Json | undefined>>;

const CACHED_TEMPLATES = 2000;
const programs = new Map<string, Program>();
let cachedCharacters = 0;

/**
 * Runs a Go `text/template` with sprig's functions and `missingkey=error`.
 *
 * @param context The fields of a struct. `Variables` is a `map[string]string`, and an unset field is a nil map.
 * @param options Whole numbers are int64, as in a cluster object. With `floats` they are float64, as in JSON.
 */
export function renderTemplate(text: string, context: Context, options?: { floats?: boolean }): string {
  const program = compile(text);
  return program ? fromBytes(interpreter().execute(program, toStruct(context, options?.floats ?? false))) : text;
}

/** Parses a template without running it. */
export function checkTemplate(text: string): void {
  compile(text);
}

function compile(text: string): Program | undefined {
  if (typeof text !== 'string') throw new TemplateError('a template must be a string', 1);
  if (!text.includes('{{')) return undefined;
  // Loaded before the meter starts, so that loading does not count against the template.
  const { parse } = parser();
  interpreter();
  resetMeter();
  const cached = programs.get(text);
  if (cached) return cached;
  if (text.length > TEMPLATE_LIMITS.bytes) {
    throw new TemplateError(`the template exceeds the limit of ${TEMPLATE_LIMITS.bytes} bytes of text`, 1);
  }
  const program = parseWithoutQuotingSecrets(parse, text);
  programs.set(text, program);
  cachedCharacters += text.length;
  for (const oldest of programs.keys()) {
    if (programs.size <= CACHED_TEMPLATES && cachedCharacters <= TEMPLATE_LIMITS.bytes) break;
    programs.delete(oldest);
    cachedCharacters -= oldest.length;
  }
  return program;
}

/** A password with "{{" in it starts an action, and the parser's message would quote the rest of the password. */
function parseWithoutQuotingSecrets(parse: (text: string) => Program, text: string): Program {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    const line = text.split('\n')[error.line - 1] ?? '';
    const [, key = '', value = ''] = /([\w.-]{1,100})["']?\s*[:=](.*)/.exec(line) ?? [];
    const isValue = namesASecret(key) && !/\.(Values|Variables|Vars)\b/.test(value);
    const words = error.message.split(/[^\w]+/).filter((word) => word.length > 3 && line.includes(word));
    if (!words.some((word) => isValue || (/\d.*\d|\d$/.test(word) && looksLikeToken(word)))) throw error;
    throw new TemplateError(
      'what follows "{{" is not a valid action. To keep "{{" as text, write {{"{{"}}',
      error.line,
    );
  }
}

function toStruct(context: Context, floats: boolean): Struct {
  if (!isMap(context)) throw new TemplateError('the data of a template must be an object', 1);
  const fields = new Map<string, Value>();
  try {
    for (const [name, json] of Object.entries(context)) {
      const type = name === 'Variables' ? STRING_MAP : ANY_MAP;
      fields.set(name, fromJson(json, floats, type) ?? new Dict(new Map(), type, true));
    }
  } catch (error) {
    throw atLine(error, 1);
  }
  return new Struct(fields.has('Vars') ? 'addonclaim.RenderContext' : 'sources.TemplateContext', fields);
}
