// Runs the code that `import` has written, without its output, to learn what synthesis would say of it.
import { compileFunction } from 'node:vm';
import * as cdk8s from 'cdk8s';
import * as constructs from 'constructs';
import { Addon } from '../core/constructs/addon';
import { dependsOn } from '../core/constructs/component';
import { Manifests } from '../core/constructs/manifests';
import { IGNORE_LOCK_VARIABLE } from '../core/model/dump-format';
import { compile } from '../core/synthesis/compile';
import type { Finding } from '../core/validation/findings';
import * as gitops from '../gitops';

/** @param code An app in one file. The input has entered it only as literals, and it has no type annotations. */
export function errorsIn(code: string): Finding[] {
  const body = code.replace(/^(import [^;]*;\n)+/, '').replace(/app\.synth\(\);\n$/, 'return app;');
  const run = compileFunction(body, [], {
    contextExtensions: [{ ...cdk8s, ...constructs, ...gitops, Addon, dependsOn, Manifests }],
  });
  process.env[IGNORE_LOCK_VARIABLE] = '1';
  return compile((run as () => cdk8s.App)()).findings.filter(({ severity }) => severity === 'error');
}
