import { TemplateError, checkTemplate, renderTemplate } from '../../../lib/values/template';
import { CONTEXT, failure, render } from './support';

// The expected text is what Go's text/template gives.
test.each([
  ['trims space and drops comments', 'a {{- /* c */ -}} b {{- 3 -}} c {{-3}}', 'ab3c -3'],
  [
    'reads every form of number',
    "{{0x1f}} {{0o17}} {{017}} {{1_000}} {{1e3}} {{.5}} {{'a'}} {{1+2i}}",
    '31 15 15 1000 1000 0.5 97 (1+2i)',
  ],
  ['reads escapes as bytes', '{{"\\x41\\u00e9\\303\\251\\t"}} {{len "é"}}', 'Aéé\t 2'],
  ['scopes variables to their block', '{{$x := 1}}{{if 1}}{{$x = 2}}{{$x := 3}}{{end}}{{$x}}', '2'],
  ['chains else with', '{{with .Values.none}}a{{else with .Values.map}}{{.a}}{{end}}', '2'],
  ['ranges over maps in key order', '{{range $k, $v := .Values.map}}{{$k}}{{$v}}{{$.Variables.n}} {{end}}', 'a22 z12 '],
  [
    'ranges over integers with break and continue',
    '{{range 9}}{{if eq . 1}}{{continue}}{{else if eq . 4}}{{break}}{{end}}{{.}}{{end}}',
    '023',
  ],
  ['takes the else branch of an empty range', '{{range .Values.none}}a{{else}}b{{end}}', 'b'],
  [
    'calls templates recursively',
    '{{define "d"}}{{.}}{{if .}}{{template "d" sub . 1}}{{end}}{{end}}{{block "b" 3}}{{template "d" .}}{{end}}',
    '3210',
  ],
  ['stops and and or at the deciding argument', '{{and 0 (fail "x")}} {{or "" "b" .Values.missing}}', '0 b'],
  ['reads fields of a parenthesised pipeline', '{{(index .Values.ports 0).port}}', '80'],
  [
    'prints nil and collections',
    '{{.Values.none}} {{.Values.ports}} {{print nil 1 2 "a" 3}}',
    '<no value> [map[port:80] <nil>] <nil> 1 2a3',
  ],
  [
    'prints floats in the shortest form',
    '{{1e6}} {{100000.0}} {{0.00001}} {{123456789.0}}',
    '1e+06 100000 1e-05 1.23456789e+08',
  ],
  [
    'gives a zero value for a missing key under index',
    '[{{index .Variables "x"}}] {{index .Values "x"}}',
    '[] <no value>',
  ],
  [
    'compares integers of different types',
    '{{eq .Values.n 3 4}} {{lt .Values.n 5}} {{eq .Values.none "a"}}',
    'true true false',
  ],
  [
    'pads and aligns in printf',
    '{{printf "%05d|%-4s|%+.2f|%#x|%*d|%[2]q" -42 "é" 0.5 255 3 1}}',
    '-0042|é   |+0.50|0xff|  1|"é"',
  ],
  ['rounds ties to even in printf', '{{printf "%.0f %.0f %.2f %.1e" 2.5 3.5 0.125 125.0}}', '2 4 0.12 1.2e+02'],
  [
    'shows the mistakes of printf in its result',
    '{{printf "%d %s" "a"}} {{printf "%s" .Values.n 2}}',
    '%!d(string=a) %!s(MISSING) %!s(int64=4)%!(EXTRA int=2)',
  ],
  [
    'escapes for HTML, scripts and queries',
    '{{html "<a&\'>"}} {{js "a=\'b\'"}} {{urlquery "a b/é"}}',
    "&lt;a&amp;&#39;&gt; a\\u003D\\'b\\' a+b%2F%C3%A9",
  ],
])('%s', (_, text, expected) => {
  expect(render(text)).toBe(expected);
});

test.each([
  ['{{ .Values.x }}', 'no entry for key "x"'],
  ['{{ .Other }}', 'Use one of: Variables, Values'],
  ['{{ .Values.none.x }}', "can't evaluate field x"],
  ['{{ .Variables.with-dash }}', 'bad character "-"'],
  ['{{ $labels.pod }}', 'undefined variable "$labels"'],
  ['{{ eq .Values.ratio 1 }}', 'float64 and int'],
  ['{{ repeat .Values.n "a" }}', 'expected int; got int64'],
  ['{{ hasKey .Variables "env" }}', 'got map[string]string'],
  ['{{ upper }}', 'want 1 got 0'],
  ['{{ range "a" }}{{ end }}', "can't iterate"],
  ['{{ break }}', 'outside {{range}}'],
  ['{{ if 1 }}\n\n', '{{if}} has no {{end}}'],
  ['{{ 1 \n', 'unclosed action'],
  ['{{ template "x" }}', 'template "x" not defined'],
])('rejects %j and names its line', (text, message) => {
  expect(failure('{{/* one\ntwo */ -}}\n' + text)).toMatchObject({
    line: 3,
    message: expect.stringContaining(message),
  });
});

test('checking finds unknown functions, but runs nothing', () => {
  expect(() => checkTemplate('{{ if false }}{{ uper "a" }}{{ end }}')).toThrow('Did you mean "upper"?');
  expect(() => checkTemplate('{{ fail "x" }}{{ now }}')).not.toThrow();
});

test('whole numbers are floats on request', () => {
  const context = { Vars: { n: 1000000 } };
  expect(renderTemplate('{{ .Vars.n }}', context)).toBe('1000000');
  expect(renderTemplate('{{ .Vars.n }}', context, { floats: true })).toBe('1e+06');
});

test('a field without a value is a nil map', () => {
  const text = '{{ .Variables }} {{ toJson .Variables }} [{{ index .Variables "a" }}]';
  expect(renderTemplate(text, { Variables: undefined })).toBe('map[] null []');
});

test('changes to a map last for one rendering only', () => {
  expect(render('{{ $_ := set .Values.map "a" 9 }}{{ $_ := unset .Values.map "z" }}{{ .Values.map }}')).toBe(
    'map[a:9]',
  );
  expect(CONTEXT.Values.map).toEqual({ z: 1, a: 2 });
});

test('names that JavaScript objects inherit are not there', () => {
  expect(failure('{{ .Values.constructor }}').message).toContain('no entry');
  expect(failure('{{ constructor }}').message).toContain('not defined');
});

test('arguments of the wrong type are template errors', () => {
  expect(() => renderTemplate(5 as never, {})).toThrow(TemplateError);
  expect(() => renderTemplate('{{ 1 }}', null as never)).toThrow(TemplateError);
});
