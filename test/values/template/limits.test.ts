import { TEMPLATE_LIMITS, TemplateError } from '../../../lib/values/template';
import { failure, render } from './support';

const CYCLE = '{{ $d := dict }}{{ $_ := set $d "d" $d }}';
const DOUBLED = '{{ $l := list 1 }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}';

test.each([
  ['recursion', '{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}'],
  [
    'forking recursion',
    '{{ define "a" }}{{ range until 2 }}{{ if $ }}{{ template "a" sub $ 1 }}{{ end }}{{ end }}{{ end }}{{ template "a" 60 }}',
  ],
  ['nested ranges', '{{ range 99999 }}{{ range 99999 }}{{ end }}{{ end }}'],
  ['a huge list', '{{ until 9999999999 }}'],
  ['a huge repeat', '{{ repeat 9999999999 "a" }}'],
  ['a huge replacement', '{{ $s := repeat 99999 "a" }}{{ replace "a" $s $s }}'],
  ['a huge replacement by pattern', '{{ $s := repeat 99999 "a" }}{{ regexReplaceAll "a" $s $s }}'],
  ['a slow search', '{{ regexFindAll "a*b|a" (repeat 99999 "a") -1 }}'],
  ['huge padding', '{{ printf "%9999999d" 1 }}'],
  ['a doubling string', '{{ $s := "a" }}{{ range 99 }}{{ $s = cat $s $s }}{{ end }}'],
  ['a doubling list', '{{ $l := list 1 }}{{ range 99 }}{{ $l = concat $l $l }}{{ end }}'],
  ['printing a doubled tree', `${DOUBLED}{{ $l }}`],
  ['copying a doubled tree', `${DOUBLED}{{ deepCopy $l }}`],
  ['printing a cycle', `${CYCLE}{{ $d }}`],
  ['encoding a cycle', `${CYCLE}{{ toJson $d }}`],
  ['merging a cycle', `${CYCLE}{{ merge $d $d }}`],
  ['deep parentheses', `{{ ${'('.repeat(50_000)} }}`],
  ['deep blocks', '{{ if 1 }}'.repeat(50_000)],
  ['deep JSON', '{{ fromJson (print (repeat 9999 "[") (repeat 9999 "]")) }}'],
])('stops %s at a limit', (_, text) => {
  const before = process.cpuUsage();
  expect(failure(text).message).toContain('exceeds the limit of');
  expect(process.cpuUsage(before).user / 1000).toBeLessThan(3 * TEMPLATE_LIMITS.milliseconds);
  expect(render('{{ len (until 10000) }}')).toBe('10000');
});

test('random text renders or fails with a message of our own', () => {
  const pieces =
    `{{ {{ {{- }} }} -}} ( ) | . $ $x := = , " ' \` \\ /* */ if else end range with define template nil 1 -1 0x 1e9
    "a" "%*d" .Values .Values.map .Values.zones .Variables printf index slice merge dig until chunk substr round semver
    regexSplit urlParse toJson divf é \ud800`.split(/\s+/);
  let seed = 1;
  const random = (below: number): number => (seed = (seed * 48271) % 2147483647) % below;
  let rendered = 0;
  const unexpected: string[] = [];
  for (let run = 0; run < 10_000; run++) {
    const text = `{{ ${Array.from({ length: 1 + random(4) }, () => pieces[random(pieces.length)]).join(random(4) ? ' ' : '')} }}`;
    try {
      render(text);
      rendered++;
    } catch (error) {
      const ours =
        error instanceof TemplateError &&
        error.line === 1 &&
        !/^(Cannot|Invalid|Maximum)|is not (a function|iterable)/.test(error.message);
      if (!ours) unexpected.push(`${text}: ${String(error)}`);
    }
  }
  expect(unexpected).toEqual([]);
  expect(rendered).toBeGreaterThan(500);
});
