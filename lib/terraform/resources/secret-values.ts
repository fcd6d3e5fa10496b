// Passes the secrets among an addon's values through `set_wo`, which is in neither the plan nor the state.
import { Deferred } from '../../core/tokens/deferred';
import { SecretValue, wholeSecretPaths, withoutSecrets } from '../../core/tokens/secret-value';
import { formatPath, isMap, valueAt, type Json, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import { blockName, type Blocks } from '../hcl/blocks';
import type { Expressions } from '../hcl/expressions';
import { escapeTemplate, interpolate, quote } from '../hcl/syntax';
import type { NamedResource, Setting } from './types';

/** Returns the values that are left, and the settings for the rest. */
export function splitSecrets(values: TreeMap, expressions: Expressions): { plain: TreeMap; settings: Setting[] } {
  return {
    plain: withoutSecrets(values),
    settings: wholeSecretPaths(values).flatMap((path) =>
      settingsFor(valueAt(values as Json, path) as Tree, path, expressions),
    ),
  };
}

function settingsFor(value: Tree, path: KeyPath, expressions: Expressions): Setting[] {
  const entries = Array.isArray(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
  if (entries.length > 0) return entries.flatMap(([step, item]) => settingsFor(item, [...path, step], expressions));
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step.replace(/[\\.,=[]/g, '\\$&')}`));
  const setting = { name: steps.join('').slice(1), isSecret: value instanceof SecretValue };
  if (typeof (value instanceof Deferred ? value.token : value) === 'string') {
    const text = setting.isSecret ? expressions.expression(value) : expressions.stored(value);
    return [{ ...setting, type: 'string', expression: `replace(${text}, ${quote('/[\\\\,{]/')}, ${quote('\\$0')})` }];
  }
  if (value !== null && typeof value !== 'boolean' && !Number.isSafeInteger(value)) {
    expressions.report({
      message: `${formatPath(path)} is in a list with a SecretRef, and such a list reaches Helm as \`--set\` does, which cannot give this value.`,
      fix: 'Keep to text, booleans and whole numbers in that list, or name a ManagedSecret in place of the SecretRef.',
    });
  }
  return [{ ...setting, type: 'auto', expression: quote(String(value)) }];
}

/** @param standIn Replaces each secret, for a block that is kept in state. */
export function settingBlocks(settings: readonly Setting[], standIn?: string): unknown[] {
  return settings.map(({ name, type, expression, isSecret }) => ({
    name: escapeTemplate(name),
    type,
    value: isSecret && standIn ? standIn : interpolate(expression),
  }));
}

/**
 * The provider sends `set_wo` with an upgrade only if `set_wo_revision` has grown, and otherwise upgrades without those
 * values. So the revision is the time of the last plan in which a secret or any other argument changed.
 */
export function addRevision({ attributes, identity, secretSettings = [] }: NamedResource, blocks: Blocks): void {
  const { set_wo: writeOnly, lifecycle, ...kept } = attributes;
  const secrets = secretSettings.map(({ name, expression }) => `${quote(name)} = ${expression}`).join(', ');
  const record = blocks.resource('terraform_data', blockName('secret_values', identity), {
    input: interpolate('parseint(formatdate("YYYYMMDDhhmmss", plantimestamp()), 10)'),
    // A few bits of a hash notice a new secret, and are too few to confirm a guess.
    triggers_replace: [kept, interpolate(`substr(sha256(jsonencode({ ${secrets} })), 0, 7)`)],
    lifecycle: { ignore_changes: ['input'] },
  });
  attributes.set_wo_revision = interpolate(`${record}.input`);
}
