import { createHash } from 'node:crypto';

/** A format of text. The pattern must mean the same in JavaScript and in RE2, since Terraform may check it. */
export interface Format {
  readonly pattern: RegExp;
  readonly maxLength?: number;
  /** Completes "it must be ...". */
  readonly expected: string;
}

export function fits(value: string, format: Format): boolean {
  return value.length <= (format.maxLength ?? Infinity) && format.pattern.test(value);
}

const LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';
/** The source of a pattern for a DNS name, without anchors. */
export const SUBDOMAIN = '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*';
const WORD = '[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?';

export function dnsLabel(maxLength = 63): Format {
  return {
    pattern: new RegExp(`^${LABEL}$`),
    maxLength,
    expected: `a name of at most ${maxLength} lower-case letters, digits and "-", with no "-" at either end`,
  };
}

export const DNS_LABEL = dnsLabel();

export const DNS_SUBDOMAIN: Format = {
  pattern: new RegExp(`^${SUBDOMAIN}$`),
  maxLength: 253,
  expected: 'a name of at most 253 lower-case letters, digits, "-" and ".", with a letter or digit at each end',
};

/** RBAC objects may have any name that fits in a URL. */
export const PATH_SEGMENT: Format = {
  pattern: /^(?!\.\.?$)[^/%]+$/,
  maxLength: 253,
  expected: 'a name of at most 253 characters, without "/" or "%"',
};

/** The same without a limit on its length, since the API server sets none. */
export const FREE_NAME: Format = { pattern: PATH_SEGMENT.pattern, expected: 'a name without "/" or "%"' };

export const HOST: Format = {
  // The last label has a letter, because an Ingress refuses an IP address.
  pattern: new RegExp(`^(\\*\\.)?(${LABEL}\\.)*([0-9][-0-9]*)?[a-z]([-a-z0-9]{0,61}[a-z0-9])?$`),
  maxLength: 253,
  expected: 'a lower-case DNS name such as app.example.com, without a scheme, port or path',
};

export const LABEL_KEY: Format = {
  pattern: new RegExp(`^(${SUBDOMAIN}/)?${WORD}$`),
  maxLength: 317,
  expected: 'at most 63 letters, digits, "-", "_" and ".", after an optional "domain/" prefix',
};

/** The API server checks an annotation's key in lower case, so its prefix may have capitals. */
export const ANNOTATION_KEY: Format = {
  ...LABEL_KEY,
  pattern: new RegExp(`^(${SUBDOMAIN.replaceAll('a-z', 'A-Za-z')}/)?${WORD}$`),
};

export const LABEL_VALUE: Format = {
  pattern: new RegExp(`^(${WORD})?$`),
  expected: 'a label value: at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
};

export const DATA_KEY: Format = {
  pattern: /^(?!\.$|\.\.)[-\w.]+$/,
  maxLength: 253,
  expected: 'made of letters, digits, "-", "_" and "."',
};

export const KIND: Format = { pattern: /^[A-Z][A-Za-z0-9]*$/, expected: 'a kind such as ConfigMap' };

export const API_VERSION: Format = {
  pattern: /^([a-z0-9][-a-z0-9.]*\/)?[a-z0-9]+$/,
  expected: 'a version such as v1 or apps/v1',
};

export function shortHash(content: string, length = 8): string {
  return createHash('sha256').update(content).digest('hex').slice(0, length);
}

/**
 * A DNS label for any text. Text that has to be changed or cut gets a hash of the original, so two texts never share
 * a label. Stored names depend on this function: its results must not change.
 */
export function slug(original: string, maxLength = 63): string {
  if (original.length <= maxLength && DNS_LABEL.pattern.test(original)) return original;
  const readable = original
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, maxLength - 9)
    .replace(/^-|-$/g, '');
  return readable ? `${readable}-${shortHash(original)}` : shortHash(original);
}
