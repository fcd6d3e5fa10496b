import { TerraformElement, TerraformStack, TerraformVariable } from 'cdktf';
import type { Construct, IConstruct } from 'constructs';
import { escapeTemplate, interpolate } from './hcl';

export interface VariableOptions {
  readonly description: string;
  readonly default?: string;
  readonly sensitive?: boolean;
}

/**
 * Declares a string variable and returns its token. One without a default fails the plan when it is unset: Terraform
 * would prompt for it, and `cdktf deploy` then waits forever, even in CI.
 */
export function requiredVariable(scope: Construct, name: string, options: VariableOptions): string {
  const variable = new TerraformVariable(scope, `var.${name}`, {
    type: 'string',
    ...options,
  });
  variable.overrideLogicalId(name);
  // As a prop, a null default crashes CDKTF.
  if (options.default === undefined) variable.addOverride('default', null);
  addValidation(
    variable,
    `var.${name} != null`,
    `The variable ${name} is not set. Set TF_VAR_${name}, or pass --var or --var-file.`,
  );
  return variable.stringValue;
}

export function addValidation(variable: TerraformVariable, condition: string, message: string): void {
  const validation = { condition: interpolate(condition), errorMessage: escapeTemplate(message) };
  // A stack may be synthesized more than once.
  if (!variable.validation?.some((other) => other.condition === validation.condition))
    variable.addValidation(validation);
}

function isVariable(construct: IConstruct): construct is TerraformVariable {
  return TerraformElement.isTerraformElement(construct) && 'addValidation' in construct;
}

export function findVariable(stack: TerraformStack, name: string): TerraformVariable | undefined {
  return stack.node
    .findAll()
    .filter(isVariable)
    .find((variable) => variable.friendlyUniqueId === name);
}

export function variableNamesIn(code: string): string[] {
  return [...new Set(Array.from(code.matchAll(/\bvar\.([A-Za-z_][\w-]*)/g), (match) => match[1] as string))];
}

/** A variable that the stack does not have belongs to another stack of the app. */
export function sensitiveVariablesIn(stack: TerraformStack, code: string): string[] {
  return variableNamesIn(code).filter((name) => {
    const own = findVariable(stack, name);
    if (own) return own.sensitive;
    const stacks = stack.node.root.node.findAll().filter(TerraformStack.isStack);
    return stacks.some((other) => findVariable(other, name)?.sensitive);
  });
}
