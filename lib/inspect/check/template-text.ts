// Checks that need only the text of a template.
import { unlessThrows } from '../../values/catch-error';
import { getPath, type JsonMap } from '../../values/json';
import { parse } from '../../values/template/parser';
import { isUnknown } from '../../values/unknown';
import { parseValues } from '../../values/yaml/reader';
import type { TextSurprise } from '../../values/yaml/surprises';

const FIELD = /\{\{-?\s*\$?((?:\.\w+){2,})\s*-?\}\}/g;
const BLOCK_START = /^(\s*(?:- +)*)(\S.*:\s+)?[|>][-+\d]*\s*$/;

/** Finds fields that a template inserts without quotes, and that YAML then reads as a different value. */
export function bareInsertions(text: string, context: JsonMap): TextSurprise[] {
  const found: TextSurprise[] = [];
  let blockIndent = Infinity;
  text.split('\n').forEach((row, index) => {
    if (/^\s*[^\s{]/.test(row) && row.search(/\S/) <= blockIndent) blockIndent = Infinity;
    const inBlock = blockIndent !== Infinity;
    const [, indent, key] = inBlock ? [] : (BLOCK_START.exec(row) ?? []);
    if (indent !== undefined) blockIndent = key ? indent.length : row.search(/\S/);
    for (const { 0: action, 1: field = '', index: at } of /^\s*#/.test(row) ? [] : row.matchAll(FIELD)) {
      const value = getPath(context, ...field.split('.').slice(1));
      const add = (message: string, fix: string): unknown =>
        found.push({ check: 'bare-insertion', line: index + 1, message, fix });
      const alone = /(:|^\s*-)\s+$/.test(row.slice(0, at)) && /^\s*(#|$)/.test(row.slice(at + action.length));
      if (typeof value === 'object' && value !== null) {
        add(`${field} is a list or a map, and is printed in Go's own form.`, `Write {{ ${field} | toJson }}.`);
      } else if (typeof value === 'string' && alone && !inBlock && !isUnknown(value) && !staysText(value)) {
        const message = `${field} is text, but inserted without quotes it is read as something else.`;
        add(message, `Write {{ ${field} | toJson }} to keep the text, or {{ int ${field} }} for a number.`);
      }
    }
  });
  return found;
}

function staysText(text: string): boolean {
  // Variables are always text, so inserting "true" without quotes is the usual way to pass a boolean.
  return /^(true|false)$/.test(text) || unlessThrows(() => parseValues(`a: ${text}`).a) === text;
}

/** The first variable that the addon lacks, among those that the template reads outside any branch. */
export function missingVariable(text: string, context: JsonMap): { name: string; line: number } | undefined {
  for (const statement of parse(text).body) {
    const [command] = ('pipeline' in statement && statement.pipeline?.commands) || [];
    if (!command) continue;
    const lazy = command.head.kind === 'function' && ['and', 'or'].includes(command.head.name);
    for (const operand of [command.head, ...command.args.slice(0, lazy ? 1 : undefined)]) {
      const [root, name] = operand.kind === 'chain' && operand.base.kind === 'dot' ? operand.fields : [];
      if (root === 'Variables' && name && getPath(context, root, name) === undefined) {
        return { name, line: statement.line };
      }
    }
  }
  return undefined;
}
