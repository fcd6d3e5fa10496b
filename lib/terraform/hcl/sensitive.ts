// Keeps secrets out of Helm values and typed attributes. Both are in state, and Helm's provider prints all values.
import { TerraformOutput, type TerraformVariable } from 'cdktf';
import type { Problem } from '../../core/validation/findings';
import { getPath } from '../../values/json';
import type { StackContents } from '../stack/contents';
import { codeOf, referencesIn } from './templates';
import { fromTemplates, resolve } from './tokens';

/** Reads the setting from the variable's JSON, so that an override counts too. */
function settingOf(variable: TerraformVariable, name: string): unknown {
  return getPath(variable.toTerraform(), 'variable', variable.friendlyUniqueId, name);
}

/** The problems with keeping an expression's value in state: one for each secret that it would expose. */
export function secretsExposedBy(expression: string, contents: StackContents): Problem[] {
  const exposed = (what: string, name: string): Problem => ({
    message: `${what} is used outside a Secret's data, so it would be kept in state and shown in plans.`,
    fix: `Put SecretRef.named('${name}') in a ManagedSecret, and refer to that Secret by name.`,
  });
  const variables = variablesBehind(expression, contents, new Set())
    .filter((variable) => settingOf(variable, 'sensitive') || settingOf(variable, 'ephemeral'))
    .map(({ friendlyUniqueId: name }) => exposed(`the sensitive variable "${name}"`, name));
  return /\bsensitive\(/.test(codeOf(expression)) ? [...variables, exposed('Fn.sensitive', 'some_name')] : variables;
}

/** The variables that an expression reads, also through locals and from other stacks. */
function variablesBehind(expression: string, contents: StackContents, seen: Set<object>): TerraformVariable[] {
  const follow = (element: object, value: unknown, home: StackContents): TerraformVariable[] =>
    seen.has(element) ? [] : variablesBehind(fromTemplates(resolve(value, home.stack)), home, seen.add(element));

  return referencesIn(expression).flatMap((reference) => {
    const [root, name = '', , , outputName] = reference.split('.');
    if (root === 'var') return contents.variables.get(name) ?? [];
    const local = root === 'local' && contents.locals.get(name);
    if (local) return follow(local, getPath(local.toTerraform(), 'locals', name), contents);
    if (name !== 'terraform_remote_state') return [];
    return contents.stack.dependencies.flatMap((other) =>
      other.node.children
        .filter(TerraformOutput.isTerraformOutput)
        .filter((output) => output.friendlyUniqueId === outputName)
        .flatMap((output) => follow(output, output.value, contents.of(other))),
    );
  });
}

/** Checks the variable that has a secret's name, if the user declared that variable. */
export function secretVariableProblem(name: string, contents: StackContents): Problem | undefined {
  const variable = contents.variables.get(name);
  if (!variable) return undefined;
  if (!settingOf(variable, 'sensitive')) {
    return {
      message: `the secret "${name}" is also a Terraform variable that is not sensitive, so plans could show it.`,
      fix: 'Declare the variable with `sensitive: true`, or remove it and let the target declare it.',
    };
  }
  if (!settingOf(variable, 'default')) return undefined;
  return {
    check: 'literal-secret',
    message: `the variable of the secret "${name}" has a default, which would be written to cdk.tf.json.`,
    fix: `Remove the default, and set TF_VAR_${name}.`,
  };
}
