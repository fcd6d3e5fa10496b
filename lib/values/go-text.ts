/** Template text that Go's `text/template` expands to exactly this text. */
export function escapeGoTemplate(text: string): string {
  // A brace at the very end is escaped too, since an action may follow it.
  return text.replace(/\{\{+|\{$/g, (braces) => `{{"${braces}"}}`);
}
