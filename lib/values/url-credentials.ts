// Finds the credentials in URLs. The `URL` class misreads a password with "/" or "#", and needs a complete URL.
import { isReference, looksLikeToken, MASK, namesASecret } from './secret-heuristics';

/** What follows "://", up to the end of the URL or the start of the next. */
const IN_TEXT = /(?<=([a-z][a-z\d]{0,19}):\/\/)(?:(?![a-z]{1,20}:\/\/)[^\s"'`])+/gi;
const WHOLE = /^(\s*(?:([a-z][a-z\d+]*):\/\/)?)(.+)$/is;
const HOST = /^@(([\w-]+\.)+[a-z]{2}|(\d+\.){3}\d|[\w.-]+:\d)/i;
const PARAMETER = /([?&;])([\w.-]{1,60})=([^&;#]*)/g;
const URL_FIELD = /(url|uri|mirror|repository|proxy|server|destination|targetCluster|endpoint)$/i;
/** Schemes where a user without a password can be a token. In others, such as ssh and s3, it is a name or a bucket. */
const TAKES_TOKEN = /^(https?|oci|wss?|nats|rediss?|socks5?|)$/i;
const EXAMPLE = /^((my|your)?[-_]?(pass(word|wd)?|pwd|secret|token)|x-oauth-basic|x+|\*+|\.+|)$/i;

/** @param field The key or path of the text. If it names a URL, the text may lack a scheme or have spaces. */
export function holdsCredentials(text: string, field = ''): boolean {
  return maskCredentials(text, field) !== text;
}

/** If this is false, the text holds no credentials, whatever its field. */
export function mayHoldCredentials(text: string): boolean {
  return /[@=]/.test(text);
}

export function maskCredentials(text: string, field = ''): string {
  return rewrite(text, field, MASK);
}

export function withoutCredentials(text: string, field = ''): string {
  return rewrite(text, field, '');
}

export function isUrlField(field: string): boolean {
  return URL_FIELD.test(field);
}

/** The descriptions in a CRD have URLs with made-up passwords. */
export function hasExampleUrls(object: object): boolean {
  return 'kind' in object && object.kind === 'CustomResourceDefinition';
}

function rewrite(text: string, field: string, mask: string): string {
  if (!mayHoldCredentials(text)) return text;
  const clean = (rest: string, scheme: string, isWhole: boolean): string => {
    const end = endOfLogin(rest, isWhole);
    const isSecret = end > 0 && isSecretLogin(rest.slice(0, end), rest.slice(end), scheme);
    return cleanQuery(isSecret ? (mask && `${mask}@`) + rest.slice(end + 1) : rest, mask);
  };
  const [, head = '', scheme = '', rest] = (isUrlField(field) && WHOLE.exec(text)) || [];
  if (rest !== undefined && !/:\/\/|\n./.test(rest)) return head + clean(rest, scheme, true);
  if (!text.includes('://')) return text;
  return text.replace(IN_TEXT, (found, itsScheme: string) => clean(found, itsScheme, false));
}

/** The index of the "@" before the host, or -1. A path may have an "@" too, and a password may have "@" and "/". */
function endOfLogin(rest: string, isWhole: boolean): number {
  const [authority = ''] = rest.split(/[/?#]/, 1);
  const last = rest.replace(/@sha\d+:[\da-f]*$/, '').lastIndexOf('@');
  const inAuthority = authority.lastIndexOf('@');
  const hostFollows = (at: number): boolean => /^@[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)/.test(rest.slice(at));
  if (inAuthority >= 0) return !hostFollows(inAuthority) && hostFollows(last) ? last : Math.min(inAuthority, last);
  if (/^[^:[]*:(?!\d+(\W|$))/.test(authority)) return last;
  // "ci:123/aB4@example.com" is a login, but "mailer:8080/to/ops@example.com" is a host, a port and a path.
  const looksLikePassword = /^[^.]*$/.test(authority) && /[A-Z\d]/.test(rest.slice(rest.lastIndexOf('/', last), last));
  return isWhole && looksLikePassword && hostFollows(last) && !rest.slice(0, last).includes('?') ? last : -1;
}

function isSecretLogin(login: string, afterLogin: string, scheme: string): boolean {
  if (login === MASK) return false;
  const [user = '', ...parts] = login.split(':');
  const password = parts.join(':');
  // Without a scheme, this may be the user and host of git@example.com:fleet@main, or a cluster's name.
  if (scheme === '' && (/@|^(mailto|sips?|xmpp|pkg)$/.test(user) || !HOST.test(afterLogin))) return false;
  if (!EXAMPLE.test(password)) return password !== user && !isReference(password) && !/\{\{|\$[{(]/.test(user);
  // Azure DevOps and Bitbucket put the owner's name before the host and in the path.
  const isName =
    isReference(user) || afterLogin.split('/').includes(user) || (scheme === '' && !afterLogin.includes('/'));
  return TAKES_TOKEN.test(scheme) && !isName && looksLikeToken(user);
}

function cleanQuery(rest: string, mask: string): string {
  const cleaned = rest.replace(PARAMETER, (parameter, separator: string, name: string, value: string) => {
    if (value.length < 6 || EXAMPLE.test(value) || isReference(value)) return parameter;
    const isSecret =
      namesASecret(name) ||
      (/(^|[-_])(sig|signature|secret|key|auth|jwt|pwd|pass)$/i.test(name) && looksLikeToken(value));
    if (!isSecret) return parameter;
    return mask ? `${separator}${name}=${mask}` : separator === '?' ? '?' : '';
  });
  return cleaned === rest ? rest : cleaned.replace(/\?&/, '?').replace(/\?(?=#|$)/, '');
}
