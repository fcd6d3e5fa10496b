import { failure, render } from './support';

// The expected text is what Go gives with sprig 3.2.3.
test.each([
  [
    'cuts strings by byte',
    '{{trunc 3 "éab"}} {{trunc -2 "abc"}} {{substr 1 -1 "abc"}} {{abbrev 5 "abcdefg"}}',
    'éa bc bc ab...',
  ],
  ['quotes all but nil', '{{quote 1 nil "a\\n"}} {{squote "a" 2}} {{cat "a" nil 1}}', '"1" "a\\n" \'a\' \'2\' a 1'],
  [
    'changes the case of words',
    '{{snakecase "HTTPServer2xx"}} {{kebabcase "fooBar2"}} {{camelcase "foo_bar"}} {{title "a b-c"}}',
    'http_server_2xx foo-bar2 FooBar A B-C',
  ],
  ['indents and wraps', '{{nindent 2 "a\\nb"}} {{wrap 3 "ab cdefg h"}}', '\n  a\n  b ab\ncdefg\nh'],
  [
    'splits into lists and maps',
    '{{(split "." "a.b")._1}} {{splitn "." 2 "a.b.c"}} {{splitList "" "aé"}}',
    'b map[_0:a _1:b.c] [a é]',
  ],
  [
    'takes zero values for empty',
    '{{default 1 0}} {{default 1 .Values.off}} {{coalesce "" (list) "c"}} {{empty (dict)}}',
    '1 1 c true',
  ],
  [
    'converts leniently',
    '{{int "010"}} {{int "1.5"}} {{int 1.9}} {{atoi "010"}} {{float64 "x"}} {{toDecimal "777"}}',
    '8 0 1 10 0 511',
  ],
  ['wraps integers at 64 bits', '{{add1 9223372036854775807}} {{div -7 2}} {{mod -7 2}}', '-9223372036854775808 -3 -1'],
  [
    'calculates floats in decimal',
    '{{addf 0.1 0.2}} {{divf 2 3}} {{mulf 1.1 1.1}} {{round 2.567 2}}',
    '0.3 0.6666666666666667 1.21 2.57',
  ],
  ['counts', '{{until 3}} {{untilStep 5 0 -2}} {{seq 2 2 7}}', '[0 1 2] [5 3 1] 2 4 6'],
  [
    'tells an int from an int64 in lists',
    '{{has 4 (list .Values.n)}} {{uniq (list 1 1 1.0)}} {{without (list 1 2) 1}}',
    'false [1 1] [2]',
  ],
  [
    'rearranges lists',
    '{{chunk 2 (list 1 2 3)}} {{slice .Values.zones 1}} {{sortAlpha .Values.zones}} {{rest (list) | toJson}}',
    '[[1 2] [3]] [a] [a b] null',
  ],
  [
    'merges into empty values only',
    '{{merge (dict "a" 0 "b" 1 "m" (dict "x" 1)) (dict "a" 2 "b" 2 "m" (dict "y" 2))}}',
    'map[a:2 b:1 m:map[x:1 y:2]]',
  ],
  [
    'overwrites with empty values too',
    '{{mustMergeOverwrite (dict "a" 1 "l" (list 1)) (dict "a" 0 "l" (list 2))}}',
    'map[a:0 l:[2]]',
  ],
  [
    'reads dictionaries',
    '{{dig "map" "a" 0 .Values}} {{dig "x" "y" 0 .Values}} [{{get .Values "x"}}] {{pick .Values "n"}}',
    '2 0 [] map[n:4]',
  ],
  [
    'escapes HTML in JSON, unless raw',
    '{{toJson "<&"}} {{toRawJson "<&"}} {{toPrettyJson (dict "b" (list) "a" (list 1))}}',
    '"\\u003c\\u0026" "<&" {\n  "a": [\n    1\n  ],\n  "b": []\n}',
  ],
  ['decodes JSON numbers as floats', '{{fromJson "[1000000]"}} {{fromJson "{"}}', '[1e+06] <no value>'],
  [
    'encodes and hashes',
    '{{b32enc "abcd"}} {{b32dec "MFRGG==="}} {{b64dec "YQ"}} {{sha1sum "é"}} {{adler32sum "abc"}}',
    'MFRGGZA= abc illegal base64 data at input byte 0 bf15be717ac1b080b4f1c456692825891ff5073d 38600999',
  ],
  [
    'names types and kinds',
    '{{typeOf .Values.n}} {{typeOf .Variables}} {{kindOf .Values.zones}} {{kindIs "invalid" .Values.none}}',
    'int64 map[string]string slice true',
  ],
  ['handles paths', '{{base "/a/b/"}} {{dir "a"}} {{clean "../a/../b/"}} {{ext "a.tar.gz"}}', 'b . ../b .gz'],
  [
    'expands groups in replacements',
    '{{regexReplaceAll "(a)(?P<n>b)" "ab" "$n-$1x-$1"}} {{regexReplaceAll "a*" "baac" "-"}}',
    'b--a -b-c-',
  ],
  [
    'finds and splits by pattern',
    '{{regexFindAll "[0-9]" "a1b2c3" 2}} {{regexSplit ",+" "a,,b,c" 2}} {{regexMatch "(" ""}}',
    '[1 2] [a b,c] false',
  ],
  [
    'keeps pre-releases out of plain constraints',
    '{{semverCompare ">=1.2" "1.3.0-rc.1"}} {{semverCompare ">=1.2-0" "v1.3.0-rc.1"}}',
    'false true',
  ],
  [
    'reads ranges and wildcards',
    '{{semverCompare "1.2 - 1.4" "1.4.9"}} {{semverCompare "^0.2, !=0.2.1 || 3.x" "0.2.1"}}',
    'true false',
  ],
  [
    'calls the methods of a version',
    '{{(semver "v1.2").Minor}} {{(semver "1.2.3").IncMinor}} {{semver "1.0" | (semver "2.0").Compare}}',
    '2 1.3.0 1',
  ],
  [
    'takes URLs apart and joins them',
    '{{$u := urlParse "https://u@example.com:80/a%20b?x=1"}}{{$u.hostname}} {{$u.path}} {{urlJoin $u}}',
    'example.com /a b https://u@example.com:80/a%20b?x=1',
  ],
])('%s', (_, text, expected) => {
  expect(render(text)).toBe(expected);
});

test.each(['now', 'randAlpha 3', 'env "HOME"', 'genCA "a" 1'])('says that %s is not implemented', (call) => {
  expect(failure(`{{ ${call} }}`).message).toMatch(/the sprig function "\w+" is not implemented/);
});

test('says that toYaml belongs to Helm', () => {
  expect(failure('{{ toYaml 1 }}').message).toContain('it belongs to Helm');
});

test.each(['mustFromJson .Values.text', 'semver .Values.text', 'first .Values.text', 'lt .Values.text 1'])(
  'keeps the value out of the error of %s',
  (call) => {
    const { message } = failure(`{{ ${call} }}`);
    expect(message).toContain('error calling');
    expect(message).not.toContain('a: b');
  },
);
