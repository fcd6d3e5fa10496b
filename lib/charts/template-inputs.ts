// What a chart's templates can read beside their values: the cluster's capabilities, the clock and random numbers.
// When in doubt the answer is yes, which costs one more rendering. A wrong no would show a stale one.

export interface TemplateInputs {
  readonly kubeVersion: boolean;
  /** Set if the templates can see more API versions than those in `apiVersions`. */
  readonly anyApiVersion: boolean;
  /** The API versions that the templates name, as GROUP/VERSION or GROUP/VERSION/KIND. */
  readonly apiVersions: readonly string[];
  readonly clock: boolean;
  readonly random: boolean;
  /** The files that call `lookup`. */
  readonly lookups: readonly string[];
}

const COMMENT = /\{\{-?\s*\/\*.*?\*\/\s*-?\}\}/gs;
const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/g;
const ACTION = new RegExp(String.raw`\{\{(?:[^"\x60}]|${STRING.source}|\}(?!\}))*\}\}`, 'g');
/** For text that `tpl` may be given, whose quotes may still be escaped for YAML. */
const LOOSE_ACTION = /\{\{.{0,2000}?\}\}/gs;

const CAPABILITIES = /\.Capabilities\b[\w.]*|"Capabilities"/g;
const NAMED_TEST =
  /\.Capabilities\.APIVersions\.Has\s+"([^"\\]*)"|\bhas\s+"([^"\\]*)"\s+\$?\.Capabilities\.APIVersions/g;
const API_VERSION = /(?<![\w./-])[a-z][a-z\d-]*(?:\.[a-z\d-]+)+\/v\d+(?:(?:alpha|beta)\d+)?(?:\/[A-Z]\w*)?\b/g;

const calls = (names: string): RegExp => new RegExp(String.raw`(?<![\w.$])(?:${names})(?![\w.])`);
const CLOCK = calls('now|ago');
const RANDOM = calls(String.raw`rand[A-Z]\w+|gen[A-Z]\w+|uuidv4|shuffle|htpasswd|bcrypt|encryptAES`);
/** Go gives the entries of a map in a random order. */
const MAP_ORDER = calls('keys|values');
const IGNORES_ORDER = calls('sortAlpha|len|has|empty');
const LOOKUP = calls('lookup');

/** The API versions of custom kinds that a text names. */
export function apiVersionsIn(text: string): string[] {
  return text.match(API_VERSION) ?? [];
}

/** @param files The text of each file by its path. Any file outside `templates/` may be given to `tpl`. */
export function templateInputs(files: readonly (readonly [path: string, text: string])[]): TemplateInputs {
  const named = new Set<string>();
  const uses = new Set<string>();
  const lookups = new Set<string>();
  const called: string[] = [];
  for (const [path, whole] of files.filter(([, text]) => text.includes('{{'))) {
    const isTemplate = path.includes('/templates/');
    const text = whole.replace(isTemplate ? COMMENT : /^[ \t]*#.*/gm, '');
    const others = text.replace(NAMED_TEST, (_, method?: string, item?: string) => {
      named.add(method ?? item ?? '');
      return '';
    });
    for (const use of others.match(CAPABILITIES) ?? []) uses.add(use.split('.')[2] ?? '');
    const actions = text.match(isTemplate ? ACTION : LOOSE_ACTION) ?? [];
    for (const version of apiVersionsIn(actions.join())) named.add(version);
    // The notes are not applied, but they can make the rendering fail.
    if (path.endsWith('/NOTES.txt')) continue;
    for (const action of actions) {
      const code = isTemplate && !/\btpl\b/.test(action) ? action.replace(STRING, '""') : action;
      if (LOOKUP.test(code)) lookups.add(path);
      called.push(code);
    }
  }
  const isWhole = uses.has('');
  return {
    kubeVersion: isWhole || uses.has('KubeVersion'),
    anyApiVersion: [...uses].some((field) => field !== 'KubeVersion' && field !== 'HelmVersion'),
    apiVersions: [...named].sort(),
    clock: called.some((code) => CLOCK.test(code)),
    random: called.some((code) => RANDOM.test(code) || (MAP_ORDER.test(code) && !IGNORES_ORDER.test(code))),
    lookups: [...lookups].sort(),
  };
}

export function bothInputs(a: TemplateInputs, b: TemplateInputs): TemplateInputs {
  return {
    kubeVersion: a.kubeVersion || b.kubeVersion,
    anyApiVersion: a.anyApiVersion || b.anyApiVersion,
    apiVersions: [...a.apiVersions, ...b.apiVersions],
    clock: a.clock || b.clock,
    random: a.random || b.random,
    lookups: [...a.lookups, ...b.lookups],
  };
}
