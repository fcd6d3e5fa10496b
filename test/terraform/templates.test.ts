import { quoteTemplate, referencesIn } from '../../lib/terraform/hcl/templates';

test.each([
  ['join("", ["see var.a ", var.b])', ['var.b']],
  ['"${upper("} ${local.a}")} \\" $${var.b}"', ['local.a']],
  ['{ "a.b" = data.http.ip.body, c = 1.5 }', ['data.http.ip.body']],
  ['[for key, each in var.a : each.name]', ['var.a']],
])('%s refers to %j', (expression, references) => {
  expect(referencesIn(expression)).toEqual(references);
});

test("quoting a template escapes its text and leaves its code's strings alone", () => {
  expect(quoteTemplate('"a"\\${join("\\n", var.b)}\n')).toBe('"\\"a\\"\\\\${join("\\n", var.b)}\\n"');
});
