import { holdsSecretRef, isDeferred, refined, secretText, splitSecretRefs } from '../../extend';
import type { Format } from '../../kubernetes/names';

// These are the hash formats that Traefik knows. It treats a plain password as a hash too, and then no login works.
const LINE = String.raw`[^:\s]+:([$](2[abxy]?|apr1|1)[$]|[{]SHA[}])[^:\s]+`;

export const HTPASSWD: Format = {
  pattern: new RegExp(String.raw`^\s*${LINE}([ \t\r]*\n\s*${LINE})*\s*$`),
  expected: 'lines of user:hash',
};

/** Reads `basicAuth`. Like `secretText`, it never quotes what it refuses. */
export const basicAuthText = refined<string>(secretText, (users, at) => {
  if (splitSecretRefs(users).some((piece) => typeof piece !== 'string' && piece.base64))
    return { message: `\`${at}\` is encoded as base64, and Traefik would not decode it.`, fix: 'Remove `.base64()`.' };
  const isLiteral = (line: string): boolean => line.includes(':') && !holdsSecretRef(line) && !isDeferred(line);
  const message = `\`${at}\` has a literal login, which would be written to the output.`;
  return users.split('\n').some(isLiteral) && { message, fix: 'Put that line in a secret too.' };
});
