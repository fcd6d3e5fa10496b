// Quotes user input in messages without revealing secrets, because messages end up in CI logs.
import { isGeneratedSecret, MASK, SECRET_NAME } from './secret-heuristics';
import { isUrlField, maskCredentials } from './url-credentials';

const MAX_QUOTE = 80;
/** Matches a secret in `NAME=value`, or in `name:value`, which YAML reads as one key because the space is missing. */
const ASSIGNMENT = new RegExp(
  String.raw`((?:${SECRET_NAME})[=:]|_(?:SECRET|PASS)=)(?:(?<==)(?:'[^']+'|"[^"\s][^"]*")|(?![\d/]+\b[:/\s])[^\s"'\`&\\]+)`,
  'gi',
);

/** Hides credentials that a message quotes from the input. Every message passes through here before it is shown. */
export function maskMessage(message: string): string {
  return maskCredentials(message).replace(ASSIGNMENT, `$1${MASK}`);
}

/**
 * Quotes text that was refused. It may be malformed, so more of it is hidden than of a valid URL.
 * @param field The key or the path that held it.
 */
export function quoteText(text: string, field = ''): string {
  if (text.includes('PRIVATE KEY')) return 'a private key';
  if (text.includes('${SecretRef[')) return 'text with a SecretRef in it';
  if (/\S[^\S\n]*\n\s*\S/.test(text.slice(0, 10_000))) return 'text of several lines';
  if (/^\s*\{\s*"/.test(text)) return 'JSON text';
  if (isGeneratedSecret(text)) return 'text that looks like a secret';
  const mayBeUrl = isUrlField(field) || /^\s*[\w+]+:\/|^[^\s:@]+:.*@[^@]*[:/]/.test(text);
  const shown = maskMessage(
    mayBeUrl
      ? text.replace(/^(\s*[\w+]+:\/+)?(?!git@[^@]*$).*@(?!sha\d+:)/s, `$1${MASK}@`).replace(/\?.+/s, `?${MASK}`)
      : text,
  );
  return JSON.stringify(shown.length > MAX_QUOTE ? `${shown.slice(0, MAX_QUOTE - 3)}...` : shown);
}
