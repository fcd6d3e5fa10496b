// Says in plain words why Helm or Git could not reach a chart.
import { maskMessage } from '../../../values/quoting';
import type { HelmResult } from '../helm';
import { PullError, timeoutSeconds } from './source';

/** The sentences that depend on the kind of source. */
export interface Advice {
  readonly login: string;
  readonly certificate: string;
  readonly missing: readonly [problem: string, fix: string];
}

// Only the words that match are shown. The rest may be the server's own text, which can repeat a login.
const CERTIFICATE =
  /x509: [^\n"]*|tls: (?:bad|unknown|expired|certificate|failed)[a-z ]*|SSL certificate problem[^\n]*|server certificate verification failed|no alternative certificate subject name|certificate subject name|can't (?:create|load|read) (?:TLS config|CA file|key pair)|host key verification failed/i;
const LOGIN =
  /\b40[13] (?:Unauthorized|Forbidden)|(?:code|error:) 40[13]\b|\bunauthorized\b|credentials? not found|no basic auth credentials|access denied|authorization failed|authentication failed|could not read (?:Username|Password)|unable to get password|permission denied \([a-z,-]+\)|error getting credentials/i;
const UNREACHABLE =
  /connection (?:refused|reset|timed out)|no such host|could(?: not|n't) (?:resolve (?:host|proxy)|connect to server)|failed to connect|(?:network|host) is unreachable|no route to host|server misbehaving|temporary failure in name resolution|i\/o timeout|deadline exceeded|handshake timeout|operation too slow|empty reply from server|\bEOF\b|(?<=: |code )(?:429|50[0234])\b[ A-Za-z]*/i;
const MISSING =
  /\b404\b|not found|does not appear to be a git repository|unable to locate any tags|could not locate a/i;
const DIAL = /dial tcp/;
export const PLAIN_HTTP = /server gave HTTP response to HTTPS client|first record does not look like a TLS/;

export function pullFailure({ stdout, stderr, timedOut }: HelmResult, url: string, advice: Advice): PullError {
  if (timedOut) {
    const fix = 'Check the URL and your network, or raise KEELSON_TIMEOUT.';
    return new PullError(`${url} is unreachable: it gave no answer in ${timeoutSeconds()} s`, fix, 'unreachable');
  }
  // A chart or a host may have a word such as "unauthorized" in its name.
  const output = `${stdout}\n${stderr}`.replace(/\w+:\/\/[^\s"']*/g, 'URL');
  const found = (pattern: RegExp): string | undefined => pattern.exec(output)?.[0].trim();
  if (found(PLAIN_HTTP)) {
    const fix = 'Serve it over HTTPS. keelson uses plain HTTP only for an http:// URL, or a registry on loopback.';
    return new PullError(`${url} answers in plain HTTP`, fix);
  }
  if (found(CERTIFICATE)) {
    return new PullError(`there is a certificate problem with ${url} (${found(CERTIFICATE)})`, advice.certificate);
  }
  if (found(LOGIN)) return new PullError(`the login for ${url} is missing or wrong (${found(LOGIN)})`, advice.login);
  const cause = found(UNREACHABLE) ?? found(DIAL);
  if (cause) {
    const fix = 'Check the URL and your network, and try again.';
    return new PullError(`${url} is unreachable (${cause})`, fix, 'unreachable');
  }
  if (found(MISSING)) return new PullError(...advice.missing, 'missing');
  return new PullError(`${url} cannot be used: ${errorLine(stderr)}`, 'Check the URL, and try again.');
}

/** The line in which Helm or Git gives the cause. */
export function errorLine(stderr: string): string {
  const lines = stderr.trim().split(/[\r\n]+/);
  const line = lines.find((each) => /^(Error|fatal):/.test(each)) ?? lines.at(-1);
  return maskMessage(line || 'no reason was given')
    .replace(/^(Error|fatal): |\.$/g, '')
    .replace(/\b(Basic|Bearer) [\w+/=.-]{8,}/g, '$1 ***')
    .slice(0, 400);
}
