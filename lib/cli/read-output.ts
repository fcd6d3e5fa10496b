// Reads the output of any target: manifests, or Terraform stacks.
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { isSynthesized, type Output } from '../inspect/diff/read-output';
import { isStack } from '../inspect/diff/terraform';
import { unlessThrows } from '../values/catch-error';
import { parseDocuments } from '../values/yaml/reader';
import { withChartOfFolder } from './chart-folders';
import { listFiles, withReadErrors, readText, shown, STDIN, type InputFile } from './files';
import { parseManifests, readFile, readManifests } from './manifests';
import { complain } from './output';

/** Manifests that were written by hand, and are compared with keelson's output, are read as `import` reads them. */
export async function readOutputs(before: string, after: string): Promise<readonly [Output, Output]> {
  if (isPipe(before) || listFiles([before], true).some(isOurFile)) return [readOutput(before), readOutput(after)];
  const is = readOutput(after);
  if (!is.manifests.some(isSynthesized)) return [readOutput(before), is];
  const { checkoutAt } = await import('./read-checkout.js');
  const { comparable } = await import('../inspect/import/checkout/comparable.js');
  const checkout = checkoutAt(before);
  const flux = checkout ? undefined : (await import('./read-flux.js')).fluxCheckoutAt(before);
  if (flux) {
    const { comparableWithFlux } = await import('../inspect/import/flux/comparable.js');
    return comparableWithFlux(flux.clusters, flux.repository, is, (message) => complain('warning', message));
  }
  return comparable(
    checkout ? { manifests: [], stacks: [] } : readOutput(before),
    is,
    (message) => complain('warning', message),
    checkout,
  );
}

function isOurFile(file: InputFile): boolean {
  const path = basename(file.path);
  const objects = path.split('.').length > 2 ? unlessThrows(() => readFile(file)) : [];
  return path === 'cdk.tf.json' || (objects ?? []).some(({ object }) => isSynthesized({ object, path }));
}

function isPipe(root: string): boolean {
  return root === STDIN || withReadErrors(root, () => statSync(root).isFIFO());
}

export function readOutput(root: string): Output {
  const output = isPipe(root) ? readPipe(root) : readPath(root);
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
  return {
    manifests: readManifests([root]).map(({ object, file }) => ({
      object: withChartOfFolder(object, file),
      path: pathOf(file),
    })),
    stacks,
  };
}
