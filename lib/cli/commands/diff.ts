import { existsSync, statSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { diff } from '../../inspect/diff';
import type { Output } from '../../inspect/diff/read-output';
import { toLines, toMarkdown } from '../../inspect/diff/report';
import { isStack } from '../../inspect/diff/terraform';
import { parseDocuments } from '../../values/yaml/reader';
import { CliError, EXIT, type ExitCode } from '../errors';
import { listFiles, withReadErrors, readText, shown, STDIN } from '../files';
import { parseManifests, readManifests } from '../manifests';
import { colorsFor, complain, print, printJson, printLines } from '../output';

export interface DiffOptions {
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly check?: boolean;
  readonly failOnDestructive?: boolean;
}

export function run(before: string, after: string, options: DiffOptions): ExitCode {
  if (before === STDIN && after === STDIN) throw new CliError('Only one of OLD and NEW can be standard input.');
  const result = diff(readOutput(before), readOutput(after));
  for (const warning of result.warnings) complain('warning', warning);
  if (options.json) printJson(result);
  else if (options.markdown) print(toMarkdown(result));
  else printLines(toLines(result).map(lineColorizer()));
  const fails = (options.check && result.different) || (options.failOnDestructive && result.destructive.length > 0);
  return fails ? EXIT.findings : EXIT.fine;
}

function lineColorizer(): (line: string) => string {
  const { green, red, yellow, bold } = colorsFor(process.stdout);
  const bySign: Record<string, (line: string) => string> = { '+': green, '-': red, '~': yellow, '!': red };
  return (line) => line && (bySign[line.charAt(0)] ?? bold)(line);
}

export function readOutput(root: string): Output {
  const isPipe = root === STDIN || withReadErrors(root, () => statSync(root).isFIFO());
  const output = isPipe ? readPipe(root) : readPath(root);
  if (output.manifests.length + output.stacks.length === 0) {
    complain('warning', `${shown(root)} holds no manifest and no stack.`);
  }
  return output;
}

/** Reads the text once and then decides whether it is a stack or manifests, because a pipe cannot be read twice. */
function readPipe(path: string): Output {
  const text = readText(path);
  const stacks = stacksIn(path, text);
  const manifests = stacks.length > 0 ? [] : parseManifests(text, { path, named: true });
  return { manifests: manifests.map(({ object }) => ({ object, path: '' })), stacks };
}

function stacksIn(path: string, text: string): Output['stacks'] {
  const value = /^\s*\{/.test(text) ? withReadErrors(path, () => parseDocuments(text))[0]?.value : undefined;
  return isStack(value) ? [value] : [];
}

function readPath(root: string): Output {
  const files = listFiles([root]);
  const stacks = files.flatMap(({ path, named }) =>
    named || basename(path) === 'cdk.tf.json' ? stacksIn(path, readText(path)) : [],
  );
  const isCdktfOutput = ['manifest.json', 'cdk.tf.json'].some((name) => existsSync(join(root, name)));
  // The other files of a cdktf.out are charts, modules and Talos patches.
  if (stacks.length > 0 && (files[0]?.named || isCdktfOutput)) return { manifests: [], stacks };
  const pathOf = (file: string): string => relative(root, file).split(sep).join('/');
  return { manifests: readManifests([root]).map(({ object, file }) => ({ object, path: pathOf(file) })), stacks };
}
