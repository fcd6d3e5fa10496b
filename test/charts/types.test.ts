import type { Chart } from '../../lib/charts/chart';
import type { ValueShape } from '../../lib/charts/facts';
import type { LockedChart } from '../../lib/charts/lock-file';
import { typeFiles, type TypedChart } from '../../lib/charts/types';
import { parseValues } from '../../lib/values/yaml/reader';
import { Editor } from '../support/editor';

const REPO = 'https://charts.example.com';
const [TEXT, NUMBER, FLAG] = [{ types: ['string'] }, { types: ['number'] }, { types: ['boolean'] }] as const;
const map = (keys: ValueShape['keys'], others?: ValueShape): ValueShape => ({ types: ['object'], keys, others });

const WEB_VALUES = `
# -- How many pods run.
replicas: 1
image:
  # The tag of the image.
  tag: v1
# Ends */ export const broken = ; /* and
# is @deprecated, says {@link x}
"// @ts-nocheck": "*/"
`;

const WEB = map({
  replicas: NUMBER,
  enabled: FLAG,
  image: map({ tag: TEXT, pullPolicy: { types: ['string'], enum: ['Always', 'Never'] } }),
  resources: { types: ['object'] },
  anything: {},
  labels: map(undefined, TEXT),
  ports: map({ http: NUMBER }, map({ port: NUMBER })),
  config: map({ level: TEXT }, {}),
  hosts: { types: ['array'], items: map({ name: TEXT }) },
  ...JSON.parse('{ "__proto__": {}, "a\\"b\\n\\u2028${c}": {}, "1.5": {}, "": {}, "new": {}, "// @ts-nocheck": {} }'),
  constructor: TEXT,
  toString: NUMBER,
});

let count = 0;
function typed(ref: Partial<LockedChart>, shape: ValueShape, valuesText = ''): TypedChart {
  const locked = { repoUrl: REPO, version: '1.0.0', requested: '1.0.0', sha256: `${++count}`.repeat(64), ...ref };
  const chart: Chart = { name: 'x', version: '1', defaults: parseValues(valuesText), valuesText, dependencies: [] };
  return { locked, chart, facts: { name: 'x', version: '1', shape } };
}

const LOCKED = Object.fromEntries(
  typeFiles([
    typed({ chart: 'web' }, WEB, WEB_VALUES),
    typed({ chart: 'web', version: '2.1.0', requested: '^2 || ^3' }, map({ replicaCount: NUMBER })),
    typed({ chart: 'web', repoUrl: 'https://other.example.com' }, map({ other: FLAG })),
    typed({ chart: 'db', repoUrl: 'oci://registry.example.com/x' }, map({ size: TEXT, replicas: TEXT })),
    typed({ path: 'deploy/3-tier', version: 'abc123', requested: 'main' }, map({ tier: NUMBER })),
    typed({ chart: 'unchecked' }, {}),
  ]),
);

const PRELUDE = `
import type { Construct } from 'constructs';
import { Addon, dependsOn, explain, ValueLayer, ValueRef } from 'keelson';
import type { AddonProps, JsonMap, LayerProps, LockedValues, PartialValues, TerraformToken, Values } from 'keelson';
import { Addon as SameAddon, ChartComponent, chartValues, type ChartProps } from 'keelson/extend';
declare const scope: Construct;
declare const text: string;
const web = { chart: 'web', repoUrl: '${REPO}', version: '1.0.0', namespace: 'x' } as const;
const db = { ...web, chart: 'db', repoUrl: 'oci://registry.example.com/x' } as const;
export {};
`;

/** Each of these compiles without types for the charts, and has to compile with them. */
const VALID = {
  'null, references and tokens': `declare const token: TerraformToken;
    new Addon(scope, 'a', { ...web, values: { replicas: ValueRef.variable('n'), enabled: token, image: null,
      hosts: [{ name: null }], labels: { a: null, b: ValueRef.variable('b') }, resources: undefined } });`,
  'free-form maps': `interface Limits { cpu: string } declare const limits: Limits;
    new Addon(scope, 'a', { ...web, values: { resources: limits, anything: [1], ports: { http: 80, x: { port: 1 } },
      config: { level: 'x', more: { a: 1 } } } });
    interface Config { level: string; more: 1 } declare const config: Config;
    new Addon(scope, 'a', { ...web, values: { config, resources: { limits: { cpu: 1 } } } });
    new Addon(scope, 'a', { ...web, chart: 'unchecked', values: { any: 1 } });`,
  'odd keys': `new Addon(scope, 'a', { ...web, values: { 'a"b\\n\\u2028\${c}': 1, 1.5: 1, '': 1, new: 1, constructor: 'x' } });`,
  'values in a constant': `const values = { image: { pullPolicy: 'Always' }, hosts: [{ name: 'a' }] };
    new Addon(scope, 'a', { ...web, values }); new Addon(scope, 'a', { ...web, values: { ...values, replicas: 2 } });
    const frozen = { hosts: [{ name: 'a' }] } as const; new Addon(scope, 'a', { ...web, values: frozen });`,
  'values of a general type': `declare const a: Values, b: JsonMap, c: Record<string, unknown>, d: PartialValues<Values>;
    new Addon(scope, 'a', { ...web, values: a }).addLayer('b', { values: b });
    new Addon(scope, 'a', { ...web, values: { image: c, ...c } }).addLayer('d', { values: d });
    declare const layer: LayerProps, rest: Omit<AddonProps, 'chart'>, some: Pick<AddonProps, 'values'>;
    new Addon(scope, 'a', { ...rest, ...web }).addLayer('x', layer); new Addon(scope, 'a', { ...web, ...some });`,
  'what is not locked': `new Addon(scope, 'a', { ...web, version: '1.1.0', values: { fresh: 1, replicas: 'x' } });
    new Addon(scope, 'a', { ...web, chart: 'new', values: { fresh: 1 } }).addLayer('b', { values: { fresh: 1 } });
    new Addon(scope, 'a', { ...web, repoUrl: 'https://moved.example.com', values: { fresh: 1 } });
    for (const version of ['1.0.0', '1.1.0'] as const) new Addon(scope, 'a', { ...web, version, values: { fresh: 1 } });
    for (const chart of ['web', 'new'] as const) new Addon(scope, 'a', { ...web, chart, values: { fresh: 1 } });`,
  'text that is not literal': `new Addon(scope, 'a', { ...web, version: text, values: { fresh: 1 } });
    new Addon(scope, 'a', { ...web, version: \`1.0.\${text}\`, values: { fresh: 1 } });
    new Addon(scope, 'a', { ...web, chart: text, values: { fresh: 1 } });
    declare const props: AddonProps; new Addon(scope, 'a', props).addLayer('b', { values: { fresh: 1 } });`,
  'generic functions': `function a<N extends string, R extends 'a' | '1.0.0', U extends string>(chart: N, version: R, repoUrl: U) {
      new Addon(scope, 'a', { ...web, chart, version, values: { x: 1 } }).addLayer('b', { values: { x: 1 } });
      new Addon(scope, 'a', { ...web, version, values: { x: 1 } }); new Addon(scope, 'a', { ...web, repoUrl, values: { replicas: 1 } });
    }
    function b<V>(props: AddonProps<V>, layer: LayerProps<V>): Addon<V> {
      const addon = new Addon<V>(scope, 'a', props); addon.addLayer('b', layer); return new Addon(scope, 'a', props);
    }
    function c<P extends AddonProps>(props: P) { return new Addon(scope, 'a', { ...props, values: { x: 1 } }); }
    function d<A extends Addon>(addon: A): A { addon.addLayer('b', { values: { x: 1 } }); return addon; }
    d(new Addon(scope, 'a', web));`,
  'types of its own': `interface Mine { own: number }
    new Addon<Mine>(scope, 'a', { ...web, values: { own: 1 } }).addLayer('b', { values: { own: 2 } });
    new Addon<Values>(scope, 'a', { ...web, values: { own: 1 } }).addLayer('b', { values: { own: 2 } });
    declare const props: AddonProps<{ own: number }>; new Addon(scope, 'a', props).addLayer('b', { values: { x: 1 } });
    const mine: Addon<Mine> = new Addon(scope, 'a', { ...web, chart: 'new', values: { own: 1 } });`,
  'addons of several charts together': `let a = new Addon(scope, 'a', web); const b = new Addon(scope, 'b', db);
    const general: Addon = a; const list: Addon[] = [a, b]; general.addLayer('x', { values: { x: 1 } });
    const both = [a, b]; both[1]!.addLayer('x', { values: { size: '1Gi' } }); both[0]!.addLayer('x', { values: { enabled: true } });
    [a].push(b, general); new Map([['a', a], ['b', b]]); dependsOn(a, b); chartValues(a); explain(b);
    new Addon(scope, 'c', { ...db, dependsOn: [a, b] });
    declare const service: ChartComponent; for (const each of [a, service]) each.addLayer('x', { values: { replicas: 1 } });
    const layered: Pick<Addon, 'addLayer'> = a; const args: Parameters<Addon['addLayer']> = ['x', { values: { x: 1 } }];
    layered.addLayer(...args);
    a = b; a = general; a = new Addon(scope, 'c', { ...db, values: { size: '1Gi' } });`,
  subclasses: `class A extends Addon { constructor() { super(scope, 'a', { ...web, values: { x: 1 } }); this.addLayer('b', { values: { x: 1 } }); } }
    class B<V> extends Addon<V> { override addLayer(name: string, props: LayerProps<V>): void { super.addLayer(name, props); } }
    class C extends Addon { override addLayer(name: string, props: LayerProps): void { super.addLayer(name, props); } }
    let a = new Addon(scope, 'a', web); a = new A(); a = new C(scope, 'c', db); const b: Addon = new B(scope, 'b', web);`,
  'shared layers': `const layer = new ValueLayer(scope, 'l', { values: { x: 1 } }); new Addon(scope, 'a', web).addLayer('l', { layer });`,
};

/** Each program, with the text that is underlined. */
const INVALID: Record<string, [program: string, underlined: string]> = {
  'a key': [
    `new Addon(scope, 'a', { chart: 'web', repoUrl: '${REPO}', version: '1.0.0', namespace: 'x', values: { replica: 1 } });`,
    'replica',
  ],
  'a key of a map': [`new Addon(scope, 'a', { ...web, values: { image: { tag: 'a', tga: 'b' } } });`, 'tga'],
  'a key of an item': [`new Addon(scope, 'a', { ...web, values: { hosts: [{ nmae: 'b' }] } });`, 'nmae'],
  'a key under a free name': [`new Addon(scope, 'a', { ...web, values: { ports: { x: { prot: 1 } } } });`, 'prot'],
  'a type': [`new Addon(scope, 'a', { ...web, values: { enabled: 'false' } });`, 'enabled'],
  'a type in an open map': [`new Addon(scope, 'a', { ...web, values: { config: { level: 1 } } });`, 'level'],
  'text for a map': [`new Addon(scope, 'a', { ...web, values: { resources: 'small' } });`, 'resources'],
  'a layer': [`new Addon(scope, 'a', web).addLayer('b', { values: { replica: 1 } });`, 'replica'],
  'another prop': [`new Addon(scope, 'a', { ...web, valeus: {} });`, 'valeus'],
  'a prop of a layer': [`new Addon(scope, 'a', web).addLayer('b', { valeus: {} });`, 'valeus'],
  'keelson/extend': [`new SameAddon(scope, 'a', { ...web, values: { replica: 1 } });`, 'replica'],
  'a key of another version': [
    `new Addon(scope, 'a', { ...web, version: '^2 || ^3', values: { replicas: 1 } });`,
    'replicas',
  ],
  'a key of another repository': [
    `new Addon(scope, 'a', { ...web, repoUrl: '${REPO}/', values: { other: true } });`,
    'other',
  ],
  'any repository': [`new Addon(scope, 'a', { ...web, repoUrl: text, values: { other: true, x: 1 } });`, 'x'],
  'a version in a constant': [
    `const version = '1.0.0'; new Addon(scope, 'a', { ...web, version, values: { x: 1 } });`,
    'x',
  ],
  'a Git folder': [
    `new Addon(scope, 'a', { path: 'deploy/3-tier', repoUrl: '${REPO}', version: 'main', namespace: 'x', values: { x: 1 } });`,
    'x',
  ],
  'a whole OCI URL': [
    `new Addon(scope, 'a', { path: '.', repoUrl: 'oci://registry.example.com/x/db', version: '1.0.0', namespace: 'x', values: { x: 1 } });`,
    'x',
  ],
  'a declared variable': [`const a: Addon = new Addon(scope, 'a', { ...web, values: { x: 1 } });`, 'x'],
  'its own types': [`new Addon<{ own: number }>(scope, 'a', { ...web, values: { replicas: 1 } });`, 'replicas'],
  'a shared layer': [
    `new ValueLayer<LockedValues<'web', '1.0.0'>>(scope, 'l', { values: { replicaCount: 1 } });`,
    'replicaCount',
  ],
  'a named type': [
    `import type { _3TierValues, WebValues } from './keelson.lock';
    const shared: PartialValues<WebValues> = { replicaCount: null, x: 1 };
    new Addon(scope, 'a', { ...web, version: '^2 || ^3', values: shared });`,
    'x',
  ],
  'a component': [
    `import type { DbValues } from './keelson.lock';
    class Db extends ChartComponent<DbValues> { constructor(props?: ChartProps<DbValues>) { super(scope, 'db', props, db); } }
    new Db({ values: { size: '1Gi' } }).addLayer('b', { values: { x: 1 } });`,
    'x',
  ],
};

const EDITED = `
new Addon(scope, 'a', { ...db, values: { /*top*/ } }).addLayer('b', { values: { size: 'x', /*layer*/ } });
new Addon(scope, 'a', { ...web, values: { replicas: 2, image: { /*image*/ }, '// @ts-nocheck': 1 } });
new Addon(scope, 'a', { ...web, values: { image: { pullPolicy: '' } } }).addLayer('b', { values: { image: { tag: 'v2' } } });
new Addon(scope, 'a', { ...db, version: text, values: { /*any version*/ } });
new Addon(scope, 'a', { ...web, version: '9.0.0', values: { image: { /*new version*/ } } });
`;

const fileOf = (name: string): string => `${name.replace(/\W/g, '-')}.ts`;
const programs = (texts: [string, string][]): Record<string, string> =>
  Object.fromEntries(texts.map(([name, text]) => [fileOf(name), PRELUDE + text]));
const valid = programs(Object.entries(VALID));
const invalid = programs(Object.entries(INVALID).map(([name, [text]]) => [name, text]));
const editor = new Editor({ ...LOCKED, ...valid, ...invalid, 'main.ts': PRELUDE + EDITED });

test('the generated files compile, whatever text the chart holds', () => {
  expect(editor.errors(...Object.keys(LOCKED))).toEqual([]);
});

test('a program with valid values compiles with a lock, as it does without one', () => {
  expect(new Editor(valid).errors(...Object.keys(valid))).toEqual([]);
  expect(editor.errors(...Object.keys(valid))).toEqual([]);
});

test('a wrong key or type is underlined, and nothing else', () => {
  expect(editor.errors(...Object.keys(invalid)).map(({ file, text }) => [file, text])).toEqual(
    Object.entries(INVALID).map(([name, [, underlined]]) => [fileOf(name), underlined]),
  );
  expect(editor.errors(fileOf('a key'))[0]?.message).toContain("Did you mean to write 'replicas'?");
});

test("the editor completes the chart's keys and choices, also for a version that is not locked", () => {
  // Any map may also be a `TerraformToken`, whose only key is left out here.
  const at = (mark: string): string[] => editor.completions('main.ts', mark).filter((key) => key !== 'creationStack');
  expect(at('/*top*/')).toEqual(['replicas', 'size']);
  expect(at('/*layer*/')).toEqual(['replicas']);
  expect(at('/*image*/')).toEqual(['pullPolicy', 'tag']);
  expect(at("pullPolicy: '")).toEqual(['Always', 'Never']);
  expect(at('/*any version*/')).toEqual(['replicas', 'size']);
  expect(at('/*new version*/')).toEqual(['pullPolicy', 'tag']);
});

test("the editor shows the chart's comment and default", () => {
  expect(editor.hover('main.ts', '{ replicas')).toBe('How many pods run.\n@default 1');
  expect(editor.hover('main.ts', '{ tag')).toBe('The tag of the image.\n@default "v1"');
  expect(editor.hover('main.ts', "'// @ts")).toBe(
    'Ends *\\/ export const broken = ; /* and\nis \\@deprecated, says {\\@link x}\n@default "*\\/"',
  );
});

test('where tsconfig.json does not reach the types, one import brings them in', () => {
  const moved = Object.fromEntries(Object.entries(LOCKED).map(([name, text]) => [`app/${name}`, text]));
  const program = `import type {} from './app/keelson.lock';${PRELUDE}${INVALID['a key']?.[0]}`;
  expect(new Editor({ ...moved, 'main.ts': program }).errors('main.ts')).toMatchObject([{ text: 'replica' }]);
});

test('without the folder of the charts, the app still compiles, so that `keelson lock` can restore it', () => {
  const files = { 'keelson.lock.d.ts': LOCKED['keelson.lock.d.ts'] as string, ...valid };
  expect(new Editor(files).errors(...Object.keys(valid))).toEqual([]);
});
