import { createHash } from 'node:crypto';

const hash = createHash('sha1').update('correct horse').digest('base64');

/** One login: as a client sends it, as Traefik stores it, and the part that must show nowhere. */
export const LOGIN = { auth: 'admin:correct horse', htpasswd: `admin:{SHA}${hash}`, hash };

/** The text, and the base64 that a Secret holds it in. */
export function encodings(secret: string): string[] {
  return [secret, Buffer.from(secret).toString('base64')];
}
