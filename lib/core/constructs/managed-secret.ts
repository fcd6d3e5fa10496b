import type { Construct } from 'constructs';
import { DATA_KEY } from '../../kubernetes/names';
import { mapValues, unlessEmpty } from '../../values/collections';
import type { TreeMap } from '../../values/json';
import { isGeneratedSecret } from '../../values/secret-heuristics';
import { holdsCredentials } from '../../values/url-credentials';
import { contribute, peekState, reporter } from '../model/construct-state';
import { isDeferred } from '../tokens/deferred';
import { holdsSecretRef, SecretRef, splitSecretRefs, type SecretUse } from '../tokens/secret-ref';
import { capture } from '../validation/capture';
import { credentialsIn, reportAll } from '../validation/findings';
import { checkLeakingMetadata } from '../validation/literal-secrets';
import { checkSecret } from '../validation/secret-rules';
import {
  annotations,
  anyText,
  flag,
  labelName,
  labels,
  mapOf,
  object,
  objectName,
  problemsOf,
  required,
  secret,
  text,
  unquoted,
} from '../validation/shapes';
import type { Shape } from '../validation/shapes';
import { Component, readProps } from './component';

export interface ManagedSecretProps {
  /** @default the construct's id */
  readonly name?: string;
  /** The target creates this namespace, unless it is built in or listed in `existingNamespaces`. */
  readonly namespace: string;
  /** @default 'Opaque' */
  readonly type?: string;
  /** For each key, a `SecretRef` or text with references interpolated into it. Never the secret itself. */
  readonly data: Readonly<Record<string, SecretRef | string>>;
  /** Keys that are no secret, such as a user name. They are written to the output as they are. */
  readonly plainData?: Readonly<Record<string, string>>;
  /** The labels of the Secret. */
  readonly labels?: Readonly<Record<string, string>>;
  /** The annotations of the Secret. */
  readonly annotations?: Readonly<Record<string, string>>;
}

const USE = object<SecretUse>({
  name: required(
    text({
      // The pattern excludes the variable names that Terraform reserves.
      pattern: /^(?!(source|version|providers|count|for_each|lifecycle|depends_on|locals)$)[A-Za-z_][\w-]*$/,
      expected: 'usable as a Terraform variable: letters, digits, "_" and "-", not starting with a digit',
    }),
  ),
  key: text(),
  property: text(),
  base64: flag,
});

/** Reads a `SecretRef`, or text that contains one, as text. It never quotes a refused value, which may be secret. */
export const secretText: Shape = {
  expected: 'a SecretRef',
  secret: true,
  empty: '',
  read(value, at, report) {
    const content = SecretRef._isSecretRef(value) ? String(value) : value;
    if (typeof content !== 'string' || !(holdsSecretRef(content) || isDeferred(content))) {
      return void report({
        message: `\`${at}\` is not a SecretRef, and a literal secret would be written to the output.`,
        fix:
          "Use SecretRef.named('some_name'), and supply the value as a Terraform variable or from a secret store." +
          (at.startsWith('data[') ? ' What is no secret goes in `plainData`.' : ''),
      });
    }
    let valid = true;
    for (const piece of splitSecretRefs(content)) {
      if (typeof piece === 'string') continue;
      if (!reportAll(problemsOf(USE, piece, at), unquoted(report))) valid = false;
      if (isGeneratedSecret(String(piece.name))) {
        report({
          check: 'literal-secret',
          message: `the name of the SecretRef in \`${at}\` looks like the secret itself, and would be written to the output.`,
          fix: "Give it a name such as 'db_password', and supply the value as a Terraform variable or from a secret store.",
        });
      }
    }
    if (holdsCredentials(content)) report(credentialsIn(`\`${at}\``));
    return valid ? content : undefined;
  },
};

const PROPS = object<ManagedSecretProps>({
  name: objectName,
  namespace: required(labelName),
  type: text(),
  data: required(mapOf(DATA_KEY, secretText)),
  plainData: mapOf(DATA_KEY, secret(anyText)),
  labels: secret(labels),
  annotations: secret(annotations),
});

/** A Secret whose values never pass through synthesis. */
export class ManagedSecret extends Component {
  readonly name: string;
  readonly namespace: string;

  constructor(scope: Construct, id: string, props: ManagedSecretProps) {
    super(scope, id);
    const { name, namespace, type = 'Opaque', ...given } = readProps(this, PROPS, props);
    this.name = name ?? readProps(this, objectName, id, 'id');
    this.namespace = namespace;
    const data = { ...given.plainData, ...mapValues(given.data, String) };
    checkSecret(type, props, reporter(this));
    const extra = { labels: unlessEmpty(given.labels), annotations: unlessEmpty(given.annotations) };
    const { tree, placeholders } = capture(extra, 'Secret', reporter(this));
    const metadata = { name: this.name, namespace, ...(tree as Record<string, TreeMap>) };
    const manifest = { apiVersion: 'v1', kind: 'Secret', metadata, type };
    checkLeakingMetadata(manifest, reporter(this));

    contribute(this, (draft) => {
      for (const [path] of placeholders) draft.useToken(this, path);
      for (const key in data) if (isDeferred(data[key])) draft.useToken(this, `data.${key}`);
      const unit = { construct: this, destination: draft.target._destination, after: [], object: manifest, data };
      const { lifecycle, inputProblems } = peekState(this) ?? {};
      const malformed = inputProblems?.some(({ check }) => check === undefined);
      draft.units.push({ type: 'secret', ...unit, malformed, ...lifecycle });
    });
  }
}
