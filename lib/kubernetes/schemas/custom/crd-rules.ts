// What the API server requires of a CustomResourceDefinition, beyond the types of its fields.
import { repeats } from '../../../values/collections';
import { getPath, isMap, type KeyPath, type Tree, type TreeMap } from '../../../values/json';
import { DNS_LABEL, DNS_SUBDOMAIN, fits } from '../../names';
import type { ObjectViolation } from '../../violation';
import { holdsToken, itemsOf, PRESERVE, textOf } from './schema';
import { StructuralRules } from './structural-rules';
import { isUndecided } from '../../../values/unknown';

const APPROVAL = 'api-approved.kubernetes.io';
const COLUMN_TYPES = ['integer', 'number', 'string', 'boolean', 'date'];
const COLUMN_FORMATS = ['int32', 'int64', 'float', 'double', 'byte', 'date', 'date-time', 'password'];
/** With a status subresource, the server validates the status alone, and so cannot apply these to the whole object. */
const NOT_AT_ROOT_WITH_STATUS = ['allOf', 'anyOf', 'oneOf', 'not', 'enum', 'default', 'minProperties', 'maxProperties'];

export function crdViolations(crd: TreeMap): ObjectViolation[] {
  const rules = new CrdRules();
  if (isMap(crd.spec)) rules.checkCrd(crd, crd.spec);
  // A token can stand for whatever seems to be missing.
  return rules.violations.length > 0 && holdsToken(crd.spec) ? [] : rules.violations;
}

class CrdRules extends StructuralRules {
  checkCrd(crd: TreeMap, spec: TreeMap): void {
    const [group, plural] = [textOf(spec.group), textOf(getPath(spec, 'names', 'plural'))];
    const name = textOf(getPath(crd, 'metadata', 'name'));
    if (name && group && plural && name !== `${plural}.${group}`) {
      this.refuse(['metadata', 'name'], 'must be the plural name, a dot and the group', `Write ${plural}.${group}.`);
    }
    if (group && !(group.includes('.') && fits(group, DNS_SUBDOMAIN))) {
      this.refuse(
        ['spec', 'group'],
        'must be a lower-case domain with at least one dot',
        'Give one such as example.com.',
      );
    }
    const annotations = getPath(crd, 'metadata', 'annotations');
    const approval = isUndecided(annotations) ? annotations : getPath(annotations, APPROVAL);
    if (
      /(^|\.)(k8s|kubernetes)\.io$/.test(group ?? '') &&
      !isUndecided(approval) &&
      !/^(unapproved|\w+:\/\/[^/])/.test(textOf(approval) ?? '')
    ) {
      const fix = 'Give the URL of the approval, or text that starts with "unapproved", or use a group of your own.';
      this.refuse(['metadata', 'annotations', APPROVAL], 'is needed for a group of the Kubernetes project', fix);
    }
    this.oneOf(spec.scope, ['Namespaced', 'Cluster'], ['spec', 'scope']);
    if (spec.preserveUnknownFields === true) {
      this.refuse(['spec', 'preserveUnknownFields'], 'cannot be true', `Set ${PRESERVE} in the schema.`);
    }
    if (isMap(spec.names)) this.checkNames(spec.names, ['spec', 'names']);
    if (Array.isArray(spec.versions)) this.checkVersions(spec.versions, ['spec', 'versions']);
    if (isMap(spec.conversion)) this.checkConversion(spec.conversion, ['spec', 'conversion']);
  }

  private checkLabel(value: Tree | undefined, path: KeyPath): void {
    const text = textOf(value);
    if (text === undefined) return;
    const isKind = /kind$/i.test(String(path.at(-1)));
    if (/^[a-z]/i.test(text) && fits(isKind ? text.toLowerCase() : text, DNS_LABEL)) return;
    this.refuse(
      path,
      `must start with a letter, and have at most 63 ${isKind ? '' : 'lower-case '}letters, digits and "-"`,
    );
  }

  private checkNames(names: TreeMap, path: KeyPath): void {
    for (const key of ['plural', 'singular', 'kind', 'listKind']) this.checkLabel(names[key], [...path, key]);
    for (const key of ['shortNames', 'categories']) {
      itemsOf(names[key]).forEach((name, index) => this.checkLabel(name, [...path, key, index]));
    }
    if (textOf(names.kind) && names.kind === names.listKind) {
      this.refuse([...path, 'listKind'], 'must differ from `kind`', 'Remove it.');
    }
  }

  private checkVersions(versions: readonly Tree[], path: KeyPath): void {
    if (versions.filter((version) => getPath(version, 'storage')).length !== 1) {
      this.refuse(
        path,
        'must have exactly one version with `storage: true`',
        'Set it on the version that etcd should hold.',
      );
    }
    const names = versions.map((version, index) => ({ index, name: textOf(getPath(version, 'name')) ?? `#${index}` }));
    for (const [{ index }] of repeats(names, ({ name }) => name)) {
      this.refuse([...path, index, 'name'], 'is the name of an earlier version', 'Remove or rename one of them.');
    }
    versions.forEach((version, index) => isMap(version) && this.checkVersion(version, [...path, index]));
  }

  private checkVersion(version: TreeMap, path: KeyPath): void {
    this.checkLabel(version.name, [...path, 'name']);
    const [root, rootPath] = [getPath(version, 'schema', 'openAPIV3Schema'), [...path, 'schema', 'openAPIV3Schema']];
    if (isMap(root)) this.checkRoot(root, rootPath);
    else if (!root) {
      this.refuse(rootPath, 'is required', `For any content, give { type: object, ${PRESERVE}: true }.`);
    }
    for (const key of isMap(root) && getPath(version, 'subresources', 'status') ? NOT_AT_ROOT_WITH_STATUS : []) {
      if (!getPath(root, key)) continue;
      this.refuse(
        [...rootPath, key],
        'cannot be at the root of a version with a status subresource',
        'Move it to `spec`.',
      );
    }
    if (textOf(version.deprecationWarning) && !version.deprecated) {
      this.refuse([...path, 'deprecationWarning'], 'needs `deprecated: true`', 'Set that, or remove the warning.');
    }
    const starts = {
      specReplicasPath: ['.spec.'],
      statusReplicasPath: ['.status.'],
      labelSelectorPath: ['.spec.', '.status.'],
    };
    for (const [key, allowed] of Object.entries(starts)) {
      this.checkStart(getPath(version, 'subresources', 'scale', key), allowed, [...path, 'subresources', 'scale', key]);
    }
    itemsOf(version.additionalPrinterColumns).forEach((column, index) => {
      const at = [...path, 'additionalPrinterColumns', index];
      this.oneOf(getPath(column, 'type'), COLUMN_TYPES, [...at, 'type']);
      this.oneOf(getPath(column, 'format'), COLUMN_FORMATS, [...at, 'format']);
      this.checkStart(getPath(column, 'jsonPath'), ['.'], [...at, 'jsonPath']);
    });
  }

  private checkStart(value: Tree | undefined, starts: readonly string[], path: KeyPath): void {
    const text = textOf(value);
    if (text && !starts.some((start) => text.startsWith(start)))
      this.refuse(path, `must start with "${starts.join('" or "')}"`);
  }

  private checkConversion({ strategy, webhook }: TreeMap, path: KeyPath): void {
    this.oneOf(strategy, ['None', 'Webhook'], [...path, 'strategy']);

    const [client, versions] = [
      getPath(webhook, 'clientConfig'),
      itemsOf(getPath(webhook, 'conversionReviewVersions')),
    ];
    const at = [...path, 'webhook'];
    if (strategy === 'None' && (client || versions.length > 0))
      this.refuse(at, 'needs `strategy: Webhook`', 'Set that, or remove it.');
    if (strategy !== 'Webhook') return;
    if (!getPath(client, 'url') === !getPath(client, 'service')) {
      this.refuse([...at, 'clientConfig'], 'must have exactly one of `url` and `service`', 'Give one of them.');
    }
    if (!versions.includes('v1') && !versions.includes('v1beta1')) {
      this.refuse([...at, 'conversionReviewVersions'], 'must have v1 or v1beta1', 'Add v1.');
    }
  }
}
