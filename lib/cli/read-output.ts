// Reads the output of any target: manifests, or Terraform stacks.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { Output } from '../inspect/diff/read-output';
import { isStack } from '../inspect/diff/terraform';
import { parseDocuments } from '../values/yaml/reader';
import { listFiles, withReadErrors, readText, shown, STDIN } from './files';
import { parseManifests, readManifests } from './manifests';
import { complain } from './output';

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
  return isStack(value) ? [{ json: value, folder: resolve(dirname(path)) }] : [];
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
