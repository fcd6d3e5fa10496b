import { existsSync } from 'node:fs';
import { undecidedOnceMasked } from '../../inspect/app-fleet';
import { explainAddon, ExplainError, type Places } from '../../inspect/explain';
import { templateLines, yamlLines, type KeyLines } from '../../inspect/explain/lines';
import { explanationLines } from '../../inspect/explain/text';
import type { SourceLocation } from '../../inspect/explain/types';
import { hideSecrets } from '../../inspect/hide-secrets';
import { escapeForTerminal } from '../../inspect/terminal-escape';
import type { ValueObject } from '../../operator/types';
import { remember } from '../../values/collections';
import { getKey, type JsonMap } from '../../values/json';
import { readState, type AppOptions } from '../app';
import { CliError, EXIT, type ExitCode } from '../errors';
import { rereader, shown, STDIN } from '../files';
import { loadInput, type Input } from '../input';
import { complain, printJson, printLines } from '../output';

export interface ExplainOptions extends AppOptions {
  readonly file?: readonly string[];
  readonly converged?: boolean;
  readonly now?: boolean;
  readonly json?: boolean;
}

interface Question {
  readonly addon: string;
  readonly key?: string;
  readonly paths: readonly string[];
}

export function run(name: string | undefined, part: string | undefined, options: ExplainOptions): ExitCode {
  const { file = [] } = options;
  const { addon, key, paths } = name === undefined ? amongPaths(file) : { addon: name, key: part, paths: file };
  const input = loadInput(paths, options);
  const { target } = input;
  try {
    const found = explainAddon(input.objects, addon, {
      key,
      view: options.now ? 'now' : options.converged || target ? 'converged' : undefined,
      state: input.state,
      undecided: target && undecidedOnceMasked(target, readState(target), shown),
      places: placesIn(input),
      locate: input.locate,
    });
    const explanation = hideSecrets(found);
    if (explanation.undecided) complain('warning', `${explanation.undecided}\n  Until then, this answer is a guess.`);
    if (options.json) printJson(explanation);
    else printLines(explanationLines(explanation).map(escapeForTerminal));
    return EXIT.fine;
  } catch (error) {
    if (!(error instanceof ExplainError)) throw error;
    throw new CliError(error.message, error.fault === 'question' ? EXIT.badInput : EXIT.findings);
  }
}

/** In `-f DIR ADDON KEY`, the addon is the first word after DIR that is not an existing path. */
function amongPaths(words: readonly string[]): Question {
  const at = words.findIndex((word, index) => index > 0 && word !== STDIN && !existsSync(word));
  const [addon, key, ...rest] = at < 0 ? [] : words.slice(at);
  if (addon !== undefined && rest.length === 0) return { addon, key, paths: words.slice(0, at) };
  const why = words.length > 1 ? ': -f took the words after it for paths' : '';
  throw new CliError(`No addon is named${why}.\n  Name it first, as in \`keelson explain cilium -f addons/\`.`);
}

function placesIn(input: Input): Places {
  const textOf = rereader();
  const of: Places['of'] = (object, path) => {
    const manifest = input.manifestOf(object as JsonMap);
    if (manifest) return { file: manifest.file, line: manifest.lineOf(path) };
    const { kind, metadata } = object as ValueObject;
    const origin = kind === 'AddonValue' ? getKey(input.target?.origins ?? {}, metadata.name) : undefined;
    return origin && { ...origin, file: shown(origin.file) };
  };

  const linesOf = (value: ValueObject, { file = '', line }: SourceLocation): KeyLines => {
    if (line === undefined) return yamlLines(textOf(file));
    if (input.target || !isBlockAt(textOf(file), line, value.spec.values)) return () => undefined;
    const inner = templateLines(value.spec.values);
    return (...key) => line + (inner(...key) ?? 0);
  };

  const finders = new Map<ValueObject, KeyLines>();
  return {
    of,
    ofKey({ value }, ...key) {
      const place = of(value, ['spec', 'values']);
      return place && { ...place, line: remember(finders, value, () => linesOf(value, place))(...key) ?? place.line };
    },
  };
}

/** Whether the lines of `block` appear unchanged after that line of the file, as they do in a `|` scalar. */
function isBlockAt(text: string, line: number, block: string): boolean {
  const wanted = block.trimEnd().split('\n');
  const lines = text.split(/\r\n?|\n/, line + wanted.length);
  return wanted.every((content, index) => content.trim() === lines[line + index]?.trim());
}
