// Turns a call that is right into every mistake that plain JavaScript allows in its arguments.
import type { Construct } from 'constructs';
import { Addon } from '../../lib';
import { mapValues } from '../../lib/values/collections';
import { isMap } from '../../lib/values/json';
import { CHART } from '../support';
import { untyped, type Mistake, type TargetKind } from './mistake';

/** Arguments that are right, and the call that takes them. */
export interface Call {
  /** `Class` for a constructor, and otherwise `Class.member`. A member's name will do where no other class has it. */
  readonly name: string;
  readonly args: readonly unknown[];
  make(cluster: Construct, ...args: never[]): unknown;
  /** The variants, by their description, that need not be refused, as where a type is a union. They must not crash. */
  readonly alsoTakes?: RegExp;
  /** @default 'argocd' */
  readonly under?: TargetKind;
}

/** Stands in the arguments for a construct, which exists only once there is a target. */
export class Built {
  constructor(readonly build: (cluster: Construct) => unknown) {}
}

/** Maps whose keys and contents are the user's own. */
const FREE = /^(values|variables|\w*[lL]abels|nodeSelector|annotations|select|sources|\w+Args)$/;

const OTHERS = Object.entries({
  null: null,
  NaN: NaN,
  'a number': 7,
  text: 'text',
  'empty text': '',
  'a boolean': true,
  'an empty list': [],
  'a list': [null],
  'an empty object': {},
  'an object': { odd: null },
  'a function': () => 1,
});

interface Variant {
  readonly what: string;
  readonly value: unknown;
  /** What the error must say. Without it the variant may be right, and only must not crash. */
  readonly says?: string;
}

function typeOf(value: unknown): string {
  if (value === null || Number.isNaN(value)) return String(value);
  return Array.isArray(value) ? 'list' : isMap(value) ? 'map' : typeof value;
}

/** The value with one part of it, at any depth, missing, misspelt or of another type. */
function* variants(value: unknown, path: string, key = '', inFreeMap = false): Generator<Variant> {
  const isFree = inFreeMap || FREE.test(key);
  yield { what: `${path} missing`, value: undefined };
  for (const [what, other] of OTHERS) {
    const holdsJunk = !isFree && (what === 'a list' || what === 'an object');
    const isWrong = !inFreeMap && (typeOf(other) !== typeOf(value) || holdsJunk);
    yield { what: `${path} as ${what}`, value: other, says: isWrong ? 'Error: ' : undefined };
  }
  if (Array.isArray(value) && value.length > 0) {
    for (const item of variants(value[0], `${path}[0]`, '', isFree)) yield { ...item, value: [item.value] };
  } else if (isMap(value)) {
    for (const [name, entry] of Object.entries(value)) {
      const misspelt = { ...value, [name]: undefined, [`${name}x`]: entry };
      yield { what: `${path}.${name} misspelt`, value: misspelt, says: isFree ? undefined : 'is not a known property' };
      for (const item of variants(entry, `${path}.${name}`, name, isFree)) {
        yield { ...item, value: { ...value, [name]: item.value } };
      }
    }
  }
}

function resolve(value: unknown, cluster: Construct): unknown {
  if (value instanceof Built) return value.build(cluster);
  if (Array.isArray(value)) return value.map((item) => resolve(item, cluster));
  return isMap(value) ? mapValues(value, (item) => resolve(item, cluster)) : value;
}

export function makeCall(call: Call, cluster: Construct, args = call.args): void {
  call.make(cluster, ...args.map((arg) => untyped(resolve(arg, cluster))));
}

export function sweepCalls(calls: readonly Call[]): Mistake[] {
  return calls.flatMap((call) =>
    call.args.flatMap((arg, index) =>
      [...variants(arg, `argument ${index + 1}`)].map(({ what, value, says }): Mistake => {
        const mayBeRight = says === undefined || call.alsoTakes?.test(what);
        return {
          name: `${call.name} with ${what}`,
          under: [call.under ?? 'argocd'],
          says: mayBeRight ? 'Error: ' : says,
          make(cluster, app) {
            makeCall(call, cluster, call.args.with(index, value));
            // Synthesis must get as far as reporting this other mistake, which also keeps it from writing files.
            if (mayBeRight) new Addon(app, 'stray', CHART);
          },
        };
      }),
    ),
  );
}
