// How a message shows what it was given. Messages end up in CI logs.
import { isGeneratedSecret, MASK, SECRET_NAME } from './secret-heuristics';
import { isUrlField, maskCredentials } from './url-credentials';

const MAX_QUOTE = 80;
/** As a shell sets a variable, or as YAML without a space after the colon makes one key of a name and its value. */
const ASSIGNMENT = new RegExp(
  String.raw`((?:${SECRET_NAME})[=:]|_(?:SECRET|PASS)=)(?:(?<==)(?:'[^']+'|"[^"\s][^"]*")|(?![\d/]+\b[:/\s])[^\s"'\`&\\]+)`,
  'gi',
);

/** Hides what a message may have taken from the input. Every message passes through here on its way out. */
export function maskMessage(message: string): string {
  return maskCredentials(message).replace(ASSIGNMENT, `$1${MASK}`);
}

/**
 * Text that was refused, in quotes. It need not be well formed, so more of it is hidden than of a valid URL.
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
