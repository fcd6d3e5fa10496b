// Which values a chart's templates read. Every branch is followed, through variables, `with`, `range` and `include`.
import { unlessThrows } from '../values/catch-error';
import { remember } from '../values/collections';
import { fromBytes } from '../values/template/bytes';
import { parse } from '../values/template/parser';
import type { Operand, Pipeline, Statement } from '../values/template/syntax';

/** Stands for a key that is computed, or for each key in a loop. */
export const ANY_KEY = '*';

export class Usage {
  readonly keys = new Map<string, Usage>();
  /** Whether a template uses this value as a whole, which makes every key inside it valid. */
  whole = false;
}

/** What an expression could be: some of the values, a map that the template built, or a constant. */
class Flow {
  readonly values = new Set<Usage>();
  readonly fields = new Map<string, Set<Flow>>();
  text?: string;

  static of(flows: Iterable<Flow>): Flow {
    const result = new Flow();
    for (const flow of flows) result.add(flow);
    return result;
  }

  add(other: Flow): this {
    for (const usage of other.values) this.values.add(usage);
    for (const [key, flows] of other.fields) for (const flow of flows) this.set(key, flow);
    return this;
  }

  set(key: string, flow: Flow): this {
    remember(this.fields, key, () => new Set<Flow>()).add(flow);
    return this;
  }

  get(key: string): Flow {
    const matching = [...this.fields].filter(([name]) => name === key || name === ANY_KEY || key === ANY_KEY);
    const result = Flow.of(matching.flatMap(([, flows]) => [...flows]));
    for (const usage of this.values) result.values.add(remember(usage.keys, key, () => new Usage()));
    return result;
  }

  passOn(seen = new Set<Flow>()): void {
    if (seen.has(this)) return;
    seen.add(this);
    for (const usage of this.values) usage.whole = true;
    for (const flows of this.fields.values()) for (const flow of flows) flow.passOn(seen);
  }
}

type Scope = Map<string, Flow>;

const MAX_STEPS = 500_000;
const ACTION = /\{\{(?:-? ?\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|`[^`]*`|[^"`])*?\}\}/g;
const WORD = /\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|`[^`]*`|'(?:\\.|[^'\\])+'|(?<![\w.$])[a-zA-Z]\w*/g;
const NOT_A_CALL = /^(\W|(block|break|continue|define|else|end|if|range|template|with|true|false|nil)$)/;
const TESTS = /^(not|eq|ne|lt|le|gt|ge|empty|len|keys|kindIs|kindOf|typeIs|typeOf|unset)$/;
const CHOOSERS = /^(and|or|default|coalesce|ternary|required|omit|pick|deepCopy|mustDeepCopy)$/;

/** Returns `undefined` if the templates cannot be analysed. */
export function usageOf(templates: readonly string[]): Usage | undefined {
  return unlessThrows(() => {
    const programs = templates.map((text) => parse(withCallsAsText(text)));
    const reader = new Reader(new Map(programs.flatMap(({ definitions }) => [...definitions])));
    const [root, values] = [new Usage(), new Flow()];
    values.values.add(root);
    for (const { body } of programs) reader.start(body, new Flow().set('Values', values));
    return root;
  });
}

/** The parser refuses Helm's own functions, so each name `f` becomes `(print "f")`. */
function withCallsAsText(template: string): string {
  return template.replace(ACTION, (action) =>
    action.replace(WORD, (word) => (NOT_A_CALL.test(word) ? word : `(print "${word}")`)),
  );
}

function calledBy(operand: Operand): string | undefined {
  const command = operand.kind === 'group' ? operand.pipeline.commands[0] : undefined;
  const name = command?.head.kind === 'function' ? command.args[0] : undefined;
  return name?.kind === 'constant' && typeof name.value === 'string' ? name.value : undefined;
}

class Reader {
  private readonly active = new Set<string>();
  private steps = 0;

  constructor(private readonly definitions: ReadonlyMap<string, readonly Statement[]>) {}

  start(body: readonly Statement[], dot: Flow): void {
    this.run(body, new Map<string, Flow>().set('.', dot).set('$', dot));
  }

  private run(body: readonly Statement[], scope: Scope): void {
    for (const statement of body) {
      if (++this.steps > MAX_STEPS) throw new Error('The templates are too many to follow.');
      if (statement.kind === 'action') {
        const flow = this.pipeline(statement.pipeline, scope);
        if (statement.pipeline.variables.length === 0) flow.passOn();
      } else if (statement.kind === 'template') {
        const dot = statement.pipeline ? this.pipeline(statement.pipeline, scope) : new Flow();
        this.include(fromBytes(statement.name), dot);
      } else if ('body' in statement) {
        const inner = new Map(scope);
        const flow = this.pipeline(statement.pipeline, inner, statement.kind === 'range');
        this.run(statement.body, statement.kind === 'if' ? new Map(inner) : new Map(inner).set('.', flow));
        this.run(statement.otherwise, inner);
      }
    }
  }

  private include(name: string | undefined, dot: Flow): void {
    const body = name === undefined ? undefined : this.definitions.get(name);
    if (name === undefined || !body || this.active.has(name)) {
      // A file that is included by its path is analysed anyway, as one of the chart's templates.
      if (!dot.fields.has('Values') || name !== undefined) dot.passOn();
      return;
    }
    this.active.add(name);
    this.start(body, dot);
    this.active.delete(name);
  }

  private pipeline({ commands, variables, assigns }: Pipeline, scope: Scope, loops = false): Flow {
    let piped: Flow[] = [];
    for (const { head, args } of commands) {
      const name = calledBy(head);
      const flows = [...args.map((arg) => this.operand(arg, scope)), ...piped];
      piped = [name === undefined ? this.operand(head, scope) : this.call(name, flows)];
    }
    const [result = new Flow()] = piped;
    const flow = loops ? result.get(ANY_KEY) : result;
    variables.forEach((variable, index) => {
      const value = index === variables.length - 1 ? flow : new Flow();
      if (assigns) scope.get(variable)?.add(value);
      else scope.set(variable, Flow.of([value]));
    });
    return flow;
  }

  private operand(operand: Operand, scope: Scope): Flow {
    switch (operand.kind) {
      case 'dot':
      case 'variable':
        return scope.get(operand.kind === 'dot' ? '.' : operand.name) ?? new Flow();
      case 'chain':
        return operand.fields.reduce((flow, key) => flow.get(fromBytes(key)), this.operand(operand.base, scope));
      case 'group':
        return calledBy(operand) === undefined ? this.pipeline(operand.pipeline, scope) : new Flow();
      default: {
        const flow = new Flow();
        if (operand.kind === 'constant' && typeof operand.value === 'string') flow.text = fromBytes(operand.value);
        return flow;
      }
    }
  }

  private call(name: string, args: readonly Flow[]): Flow {
    const [first = new Flow(), second = new Flow(), third = new Flow()] = args;
    const keyOf = (flow: Flow | undefined): string => flow?.text ?? ANY_KEY;
    const follow = (start: Flow, keys: Flow[]): Flow => keys.reduce((flow, key) => flow.get(keyOf(key)), start);
    if (CHOOSERS.test(name)) return Flow.of(args);
    if (/^(mustM|m)erge/.test(name)) return first.add(Flow.of(args));
    switch (name) {
      case 'index':
      case 'get':
        return follow(first, args.slice(1));
      case 'dig':
        return follow(Flow.of(args.slice(-1)), args.slice(0, -2)).add(Flow.of(args.slice(-2, -1)));
      case 'set':
        return first.set(keyOf(second), third);
      case 'list':
      case 'tuple':
        return new Flow().set(ANY_KEY, Flow.of(args));
      case 'dict':
        return args.reduce((map, flow, at) => (at % 2 ? map.set(keyOf(args[at - 1]), flow) : map), new Flow());
      case 'hasKey':
        first.get(keyOf(second));
        break;
      case 'include':
        this.include(first.text, second);
        break;
      case 'tpl':
        first.passOn();
        break;
      default:
        if (!TESTS.test(name)) for (const flow of args) flow.passOn();
    }
    return new Flow();
  }
}
