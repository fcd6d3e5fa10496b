import { TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { escapeTemplate, interpolate } from '../hcl/syntax';

interface VariableOptions {
  readonly description: string;
  readonly default?: string;
  readonly sensitive?: boolean;
}

/**
 * Declares a string variable. One without a default fails the plan when it is unset: Terraform would prompt for it, and
 * `cdktf deploy` then waits forever, even in CI.
 */
export function declareVariable(scope: Construct, name: string, options: VariableOptions): TerraformVariable {
  const variable = new TerraformVariable(scope, `var.${name}`, { type: 'string', ...options });
  variable.overrideLogicalId(name);
  // A null default is set as an override, because it crashes CDKTF as a prop.
  if (options.default === undefined) variable.addOverride('default', null);
  // A shell cannot export a name with a dash.
  addValidation(
    variable,
    `var.${name} != null`,
    `The variable ${name} is not set. ${name.includes('-') ? 'Pass' : `Set TF_VAR_${name}, or pass`} --var or --var-file.`,
  );
  return variable;
}

export function addValidation(variable: TerraformVariable, condition: string, message: string): void {
  const validation = { condition: interpolate(condition), errorMessage: escapeTemplate(message) };
  // Many constructs may ask for one check, and a stack may be synthesized more than once.
  if (!variable.validation?.some((other) => other.condition === validation.condition))
    variable.addValidation(validation);
}
