const MARKER = /\$\{SecretRef\[([^\]]*)\]\}/;

/** Where a secret store keeps the value. */
export interface SecretLocation {
  /** @default the reference's name */
  readonly key?: string;
  /** One field of a structured entry. */
  readonly property?: string;
}

/** The contents of a `SecretRef`, as a target reads them. */
export interface SecretUse extends SecretLocation {
  readonly name: string;
  readonly base64: boolean;
}

/**
 * Names a secret without holding its value. Under Terraform it is a sensitive variable of that name; under GitOps it is
 * an entry in the target's secret store. It may be interpolated into the text of a `ManagedSecret`, and under Terraform
 * or Flux into an addon's values.
 */
export class SecretRef {
  static named(name: string, location: SecretLocation = {}): SecretRef {
    if (typeof location !== 'object' || Array.isArray(location)) {
      throw new Error("SecretRef.named takes a name and a location: SecretRef.named('some_name', { key: 'path' }).");
    }
    return new SecretRef({ ...location, name, base64: false });
  }

  /** @internal */
  static _isSecretRef(value: unknown): value is SecretRef {
    return typeof value === 'object' && value !== null && Symbol.for('keelson.SecretRef') in value;
  }

  private constructor(private readonly use: SecretUse) {
    if (typeof (use as SecretUse | undefined)?.base64 !== 'boolean') {
      throw new Error("A SecretRef is not made with `new`. Write SecretRef.named('some_name').");
    }
    Object.defineProperty(this, Symbol.for('keelson.SecretRef'), { value: true });
  }

  get name(): string {
    return this.use.name;
  }

  /** The same secret encoded as base64, for a place where its own characters would break the text around it. */
  base64(): SecretRef {
    return new SecretRef({ ...this.use, base64: true });
  }

  /** Returns a marker whose characters are not changed by YAML or JSON quoting. */
  toString(): string {
    return `\${SecretRef[${encodeURIComponent(JSON.stringify(this.use))}]}`;
  }

  toJSON(): string {
    return this.toString();
  }
}

/** Whether a `SecretRef` has been interpolated into the text. */
export function holdsSecretRef(text: string): boolean {
  return MARKER.test(text);
}

/** Splits text into its literal pieces and the secret references between them. */
export function splitSecretRefs(text: string): (string | SecretUse)[] {
  return text
    .split(MARKER)
    .map((piece, index) => (index % 2 === 0 ? piece : (JSON.parse(decodeURIComponent(piece)) as SecretUse)))
    .filter((piece) => piece !== '');
}
