// Runs the code that `import` has written, without its output, to learn what synthesis would say of it.
import { compileFunction } from 'node:vm';
import * as cdk8s from 'cdk8s';
import * as constructs from 'constructs';
import { IGNORE_LOCK_VARIABLE } from '../core/model/dump-format';
import { compile } from '../core/synthesis/compile';
import type { Finding } from '../core/validation/findings';
import * as gitops from '../gitops';
import * as keelson from '../index';

/** @param code An app in one file. The input has entered it only as literals, and it has no type annotations. */
export function errorsIn(code: string): Finding[] {
  const body = code.replace(/^(import [^;]*;\n)+/, '').replace(/app\.synth\(\);\n$/, 'return app;');
  const run = compileFunction(body, [], { contextExtensions: [{ ...cdk8s, ...constructs, ...keelson, ...gitops }] });
  process.env[IGNORE_LOCK_VARIABLE] = '1';
  return compile((run as () => cdk8s.App)()).findings.filter(({ severity }) => severity === 'error');
}
