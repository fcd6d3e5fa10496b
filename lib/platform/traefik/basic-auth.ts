import { isDeferred } from '../../core/tokens/deferred';
import { secretText } from '../../core/constructs/managed-secret';
import { holdsSecretRef, splitSecretRefs } from '../../core/tokens/secret-ref';
import type { Format, Shape } from '../../core/validation/shapes';

// The hashes that Traefik knows. It takes anything else for a hash too, and then refuses everyone.
const LINE = String.raw`[^:\s]+:([$](2[abxy]?|apr1|1)[$]|[{]SHA[}])[^:\s]+`;

export const HTPASSWD: Format = {
  pattern: new RegExp(String.raw`^\s*${LINE}([ \t\r]*\n\s*${LINE})*\s*$`),
  expected: 'lines of user:hash',
};

/** Reads `basicAuth`. Like `secretText`, it never quotes what it refuses. */
export const basicAuthText: Shape = {
  ...secretText,
  read(value, at, report) {
    const users = secretText.read(value, at, report) as string | undefined;
    if (users === undefined) return undefined;
    if (splitSecretRefs(users).some((piece) => typeof piece !== 'string' && piece.base64)) {
      const message = `\`${at}\` is encoded as base64, and Traefik would not decode it.`;
      return void report({ message, fix: 'Remove `.base64()`.' });
    }
    if (users.split('\n').some((line) => line.includes(':') && !holdsSecretRef(line) && !isDeferred(line))) {
      const message = `\`${at}\` has a literal login, which would be written to the output.`;
      return void report({ message, fix: 'Put that line in a secret too.' });
    }
    return users;
  },
};
