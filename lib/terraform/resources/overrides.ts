// Applies the user's merge patches to the arguments of an addon's `helm_release`.
import { overriddenProps } from '../../core/constructs/delivery-rules';
import { Validator } from '../../kubernetes/schemas/json-schema';
import type { Keywords, Schema } from '../../kubernetes/schemas/json-schema-types';
import { mapValues } from '../../values/collections';
import { formatPath, isMap, type Tree, type TreeMap } from '../../values/json';
import { mergePatch } from '../../values/merge';
import { suggest } from '../../values/suggest';
import type { Expressions } from '../hcl/expressions';
import { interpolate } from '../hcl/syntax';

const TEXT: Keywords = { type: 'string' };
const TEXTS: Keywords = { type: 'array', items: TEXT };
const each = (names: string, schema: Schema): Record<string, Schema> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, schema]));
const block = (properties: Record<string, Schema>, ...required: string[]): Keywords => ({
  ...{ type: 'object', additionalProperties: false },
  ...{ properties, required },
});
// Terraform turns a number or a boolean into text.
const SETTING = {
  name: TEXT,
  value: { type: ['string', 'number', 'boolean'] },
  type: { enum: ['auto', 'string', 'literal'] },
};

/** The arguments of `helm_release` in the Helm provider 3.1. A test compares them with the provider's own schema. */
export const ARGUMENTS: Readonly<Record<string, Schema>> = {
  ...each(
    `atomic cleanup_on_fail create_namespace dependency_update devel disable_crd_hooks disable_openapi_validation
     disable_webhooks force_update lint pass_credentials recreate_pods render_subchart_notes replace reset_values
     reuse_values skip_crds take_ownership upgrade_install verify wait wait_for_jobs`,
    { type: 'boolean' },
  ),
  ...each(
    `chart description keyring name namespace repository repository_ca_file repository_cert_file repository_key_file
     repository_password repository_username version`,
    TEXT,
  ),
  ...each('max_history set_wo_revision timeout', { type: 'integer', minimum: 0 }),
  ...each('set set_sensitive set_wo', { type: 'array', items: block(SETTING, 'name') }),
  set_list: { type: 'array', items: block({ name: TEXT, value: TEXTS }, 'name', 'value') },
  postrender: block({ binary_path: TEXT, args: TEXTS }, 'binary_path'),
  timeouts: block(each('create read update delete', TEXT)),
  values: TEXTS,
};

const SCHEMA = block({ ...ARGUMENTS, lifecycle: block({ ignore_changes: TEXTS }) });

/** The arguments that keelson's checks and guards read from a prop, and that prop. */
const PROPS = {
  name: 'releaseName',
  namespace: 'namespace',
  repository: 'repoUrl',
  chart: 'chart',
  version: 'version',
  values: 'values',
};

export function withOverrides(
  attributes: Record<string, unknown>,
  patches: readonly TreeMap[],
  expressions: Expressions,
): Record<string, unknown> {
  const added = patches.reduce(mergePatch, {});
  overriddenProps(patches, 'overrides.terraform', PROPS).forEach(expressions.report);
  for (const { kind, path, problem, fix } of new Validator({ root: SCHEMA }).violations(added)) {
    const isUnknown = kind === 'key' && path.length === 1;
    expressions.report({
      message: `\`overrides.terraform.${formatPath(path)}\` ${isUnknown ? 'is no argument of helm_release' : problem}.`,
      fix: isUnknown ? suggest(String(path[0]), Object.keys(ARGUMENTS)) : fix,
    });
  }
  if (attributes.set_wo && patches.some((patch) => 'set_wo' in patch || 'set_wo_revision' in patch)) {
    const message = '`overrides.terraform` changes `set_wo`, which carries the secrets in its values.';
    expressions.report({ message, fix: 'Put every secret in the values, as a SecretRef.' });
  }
  if (attributes.postrender && patches.some((patch) => 'postrender' in patch)) {
    const message = "`overrides.terraform` changes `postrender`, which applies the addon's patches.";
    expressions.report({ message, fix: 'Helm takes one post-renderer, so use either that or `patch`.' });
  }
  for (const name of ['repository_password', 'set_sensitive', 'set_wo'].filter((key) => holdsText(added[key]))) {
    const message = `\`overrides.terraform.${name}\` would write a secret to cdk.tf.json.`;
    expressions.report({ check: 'literal-secret', message, fix: 'Give a Terraform variable in its place.' });
  }
  const written = (patch: TreeMap): TreeMap =>
    mapValues<Tree, Tree>(patch, (value, name) =>
      // Only this argument stays out of the state, so only it may hold a sensitive variable.
      name === 'set_wo' && value ? interpolate(expressions.expression(value)) : (expressions.attribute(value) as Tree),
    );
  const patched: Record<string, unknown> = patches.map(written).reduce(mergePatch, attributes as TreeMap);
  for (const name of ['name', 'chart'].filter((key) => patched[key] === undefined && attributes[key] !== undefined))
    expressions.report({ message: `\`overrides.terraform\` removes \`${name}\`, which is required.`, fix: 'Keep it.' });
  return patched;
}

function holdsText(value: Tree | undefined): boolean {
  return Array.isArray(value) ? value.some((item) => isMap(item) && holdsText(item.value)) : typeof value === 'string';
}
