import type { Construct } from 'constructs';
import { Addon } from '../../lib';
import { isMap } from '../../lib/values/json';
import { CHART } from '../support';
import { untyped, type Mistake } from './mistake';

/** Arguments that are right, and the call that takes them. */
export interface Call {
  readonly name: string;
  readonly args: readonly unknown[];
  make(cluster: Construct, ...args: never[]): unknown;
}

/** Maps whose keys are the user's own. */
const FREE = /^(values|variables|labels|nodeLabels|annotations|select|sources|\w+Args)$/;
const WRONG = { null: null, NaN: NaN, text: 'text', 'a boolean': true, 'a list': [null], 'an object': { odd: null } };

type Variant = readonly [what: string, value: unknown];

function* variants(value: unknown, path: string, key: string): Generator<Variant> {
  yield [`${path} missing`, undefined];
  for (const [what, wrong] of Object.entries(WRONG)) {
    const isRight = typeof wrong === typeof value && (typeof wrong !== 'object' || (FREE.test(key) && isMap(wrong)));
    if (!isRight) yield [`${path} as ${what}`, wrong];
  }
  if (Array.isArray(value)) {
    for (const [what, item] of variants(value[0], `${path}[0]`, '')) yield [what, [item]];
  } else if (isMap(value) && !FREE.test(key)) {
    for (const [name, entry] of Object.entries(value)) {
      yield [`${path}.${name} misspelt`, { ...value, [name]: undefined, [`${name}x`]: entry }];
      for (const [what, item] of variants(entry, `${path}.${name}`, name)) yield [what, { ...value, [name]: item }];
    }
  }
}

/** Each argument and each prop in it, in turn missing, misspelt and of each wrong type. */
export function sweepCalls(calls: readonly Call[]): Mistake[] {
  return calls.flatMap((call) =>
    call.args.flatMap((arg, index) =>
      [...variants(arg, `argument ${index + 1}`, '')].map(([what, value]): Mistake => ({
        name: `${call.name} with ${what}`,
        under: ['argocd'],
        says: what.endsWith('misspelt') ? 'is not a known property' : 'Synthesis failed',
        make(cluster) {
          call.make(cluster, ...call.args.map((other, at) => untyped(at === index ? value : other)));
          // Much may be left out. Then synthesis must get as far as reporting this other mistake.
          if (what.endsWith('missing')) new Addon(cluster, 'other', { ...CHART, version: '' });
        },
      })),
    ),
  );
}
