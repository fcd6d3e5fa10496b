// The operator and Terraform's Helm provider write values with sigs.k8s.io/yaml, which reads its own JSON as YAML.
import { formatPath, isMap, type Tree, type TreeMap } from '../../values/json';
import { hexCode } from '../../values/text';
import type { TargetDump } from './dump-format';
import type { Problem } from '../validation/findings';

interface Carrier {
  readonly name: string;
  readonly characters: RegExp;
  readonly key?: string;
  /** Many addons share one tree. */
  readonly intact: WeakSet<TreeMap>;
}

const CARRIERS: Partial<Record<TargetDump['kind'], Carrier>> = {
  operator: { name: 'the operator', characters: /[\x7f-\x9f\ufffe\uffff]/, key: '<<', intact: new WeakSet() },
  // It does not install what it writes, so only what makes the writing fail matters.
  terraform: {
    name: "Terraform's Helm provider",
    characters: /[\x7f-\x84\x86-\x9f\ufffe\uffff]/,
    intact: new WeakSet(),
  },
};

// YAML's limit for a key on one line with its colon.
const MAX_JSON_KEY = 1024;

interface Loss {
  readonly path: (string | number)[];
  readonly what: string;
}

/** The first thing in some values that this kind of target would refuse or change, however it is written. */
export function lostText(tree: TreeMap, label: string, kind: TargetDump['kind']): Problem | undefined {
  const carrier = CARRIERS[kind];
  if (!carrier || carrier.intact.has(tree)) return undefined;
  const loss = lossIn(tree, carrier);
  if (!loss) {
    carrier.intact.add(tree);
    return undefined;
  }
  const place = loss.path.length > 0 ? ` at ${formatPath(loss.path)}` : '';
  return {
    message: `${label} has ${loss.what}${place}, which ${carrier.name} cannot pass on.`,
    fix: 'Remove or encode it, or install the addon under an ArgoCdTarget.',
  };
}

function lossIn(value: Tree | undefined, carrier: Carrier): Loss | undefined {
  if (typeof value === 'string') {
    const character = carrier.characters.exec(value)?.[0];
    return character === undefined ? undefined : { path: [], what: `the character U+${hexCode(character)}` };
  }
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const loss = lossIn(value[index], carrier);
      if (loss) return { ...loss, path: [index, ...loss.path] };
    }
  } else if (isMap(value)) {
    for (const key of Object.keys(value)) {
      const what = lossInKey(key, carrier);
      if (what) return { path: [], what };
      const loss = lossIn(value[key], carrier);
      if (loss) return { ...loss, path: [key, ...loss.path] };
    }
  }
  return undefined;
}

function lossInKey(key: string, carrier: Carrier): string | undefined {
  if (key === carrier.key) return `the key "${key}"`;
  if (key.includes('\x85')) return 'the character U+0085';
  // An escape takes six characters at most.
  if (key.length * 6 + 2 > MAX_JSON_KEY) {
    const json = JSON.stringify(key).replace(/[<>&\u2028\u2029]/g, '\\u0000');
    if ([...json].length > MAX_JSON_KEY) return `a key of more than ${MAX_JSON_KEY} characters as JSON`;
  }
  return lossIn(key, carrier)?.what;
}
