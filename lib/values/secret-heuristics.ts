// Heuristics that tell whether text is a secret, or only a reference to one.

/** Replaces hidden text in any output. */
export const MASK = '(secret)';

/** A pattern for the end of a name that usually holds a secret. Compile it with the `i` flag. */
export const SECRET_NAME = 'pass(?:word|wd|phrase)|token|(?:api|access|secret|private)[-_]?key|client[-_]?secret';

const NAMES_A_SECRET = new RegExp(`(?:${SECRET_NAME})$`, 'i');
/** A variable of a shell, Kubernetes, Terraform or a template, one of keelson's references, or a place to fill in. */
const REFERENCE = /\$\{|\$\(|\{\{|%\{|^\$[A-Za-z_]+$|^\$[A-Z\d_]+$|^%[sv]$|^%\w+%$|^[<{[(].*[>}\])]$|^__\w+__$/;
/** The token formats of GitHub, GitLab, Slack, Vault, Stripe, AWS, Tencent and Yandex, and JSON Web Tokens. */
const ISSUED =
  /^(gh[pousr]_\w{20}|github_pat_\w{20}|glpat-[\w-]{20}|xox[abpr]-\d|hv[sb]\.\w{20}|sk_live_\w{10}|AKIA[A-Z\d]{16}|AKID\w{20}|AQVN[\w-]{20}|y\d_[\w-]{30}|eyJ[\w-]{20})/;

export function namesASecret(key: string): boolean {
  return NAMES_A_SECRET.test(key);
}

export function isReference(text: string): boolean {
  return REFERENCE.test(text);
}

/** A loose test, for a field that holds either a plain word or a token. */
export function looksLikeToken(text: string): boolean {
  return (text.length >= 7 && /\d/.test(text) && /[a-z]/i.test(text)) || /^[a-z]{12,}$|^.{20}/i.test(text);
}

/** A strict test, for a field that holds a name, which may be long and contain digits. */
export function isGeneratedSecret(text: string): boolean {
  if (ISSUED.test(text) || /^[\da-f]{32,}$/i.test(text)) return true;
  // Camel case has long runs of lower case. Random text keeps switching between lower case, upper case and digits.
  const runs = text.match(/[a-z]+|[A-Z]+|\d+/g) ?? [];
  return /^[a-z\d]{16,}$/i.test(text) && /\d/.test(text) && !/[a-z]{5}/.test(text) && runs.length >= text.length * 0.6;
}
