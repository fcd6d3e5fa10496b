// Runs the code that `import` has written, without its output, to learn what synthesis would say of it.
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';
import type { App } from 'cdk8s';
import { IGNORE_LOCK_VARIABLE } from '../core/model/dump-format';
import { compile } from '../core/synthesis/compile';
import type { Finding } from '../core/validation/findings';

const PACKAGES = ['cdk8s', 'constructs', 'keelson', 'keelson/gitops'];

/** @param code An app in one file. The input has entered it only as literals, and it has no type annotations. */
export function errorsIn(code: string): Finding[] {
  const body = code.replace(/^(import [^;]*;\n)+/, '').replace(/app\.synth\(\);\n$/, 'return app;');
  const contextExtensions = PACKAGES.map((name) => createRequire(__filename)(name) as object);
  const run = compileFunction(body, [], { contextExtensions });
  process.env[IGNORE_LOCK_VARIABLE] = '1';
  return compile((run as () => App)()).findings.filter(({ severity }) => severity === 'error');
}
