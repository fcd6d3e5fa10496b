import { Lazy, type TerraformStack } from 'cdktf';
import { isAbsolute } from 'node:path';
import { isDeferred } from '../../core/tokens/deferred';
import { SynthesisError, toFinding, type Problem } from '../../core/validation/findings';
import { textOrToken, type Shape } from '../../core/validation/shapes';
import { Expressions } from '../hcl/expressions';
import { escapeTemplate, interpolate, quote } from '../hcl/syntax';
import { StackContents } from './contents';

const PATH = textOrToken({ pattern: /\S/, expected: 'the path of a kubeconfig file' });

/** Common mistakes in place of a path. Messages never quote the value, because a kubeconfig holds credentials. */
const NOT_PATHS: readonly (readonly [pattern: RegExp, what: string, fix: string])[] = [
  [/\n.|^\s*\{"/, 'the content of a kubeconfig', 'Write it to a file, and give the path.'],
  [/^https?:\/\//, 'a URL', 'Give the path of the kubeconfig file that names this server.'],
  [/..:[/~]/, 'a list of files, as in KUBECONFIG', 'Give the one file that has the cluster.'],
  [/^\$(\{?[A-Z_]+\b|\{var\.)/, 'text that nothing will expand', "Use ~, process.env, or a variable's `stringValue`."],
];

export const KUBECONFIG_PATH: Shape = {
  ...PATH,
  read(value, at, report) {
    const match = typeof value === 'string' && !isDeferred(value) && NOT_PATHS.find(([pattern]) => pattern.test(value));
    if (!match) return PATH.read(value, at, report);
    const [, what, fix] = match;
    report({ message: `\`${at}\` is ${what}.`, fix });
    return undefined;
  },
};

/** The settings of both providers. Terraform runs in the stack's folder, so a relative path is joined to `project`. */
export function providerSettings(
  stack: TerraformStack,
  project: string,
  path: string,
  context: string | undefined,
): { configPath: string; configContext?: string } {
  const fromProject = (value: string): string =>
    `can(regex("^([/~]|[A-Za-z]:)", ${value})) ? ${value} : join("/", [${quote(project)}, ${value}])`;
  const knownPath = isAbsolute(path) || path.startsWith('~') ? path : `${project}/${path}`;
  return {
    configPath: isDeferred(path) ? deferred(stack, path, fromProject) : escapeTemplate(knownPath),
    configContext: context && (isDeferred(context) ? deferred(stack, context) : escapeTemplate(context)),
  };
}

/** Throws its problems, because it is resolved when the stack is written, after the findings have been collected. */
function deferred(stack: TerraformStack, text: string, change = (expression: string): string => expression): string {
  const fail = (problem: Problem): never => {
    throw new SynthesisError([toFinding(stack, problem)]);
  };
  return Lazy.stringValue({
    produce: () => interpolate(change(new Expressions(new StackContents(stack), fail).text(text))),
  });
}
