// Which values a chart's templates read. Every branch is followed, through variables, `with`, `range` and `include`.
import { unlessThrows } from '../../values/catch-error';
import { textsIn } from '../../values/json';
import { fromBytes } from '../../values/template/bytes';
import { findFunction } from '../../values/template/functions';
import { resetMeter } from '../../values/template/limits';
import { parse } from '../../values/template/parser';
import type { Operand, Pipeline, Program, Statement } from '../../values/template/syntax';
import type { Chart } from '../chart';
import { ANY, Flow, Usage } from './flow';
import { callFunction } from './template-functions';

type Scope = Map<string, { flow: Flow }>;

/** What a template writes. */
interface Output {
  readonly flows: Flow[];
  hasText: boolean;
}

const MAX_STEPS = 3_000_000;

export interface TemplateUsage {
  readonly root: Usage;
  /** The charts of which some template could not be followed. */
  readonly unread: ReadonlySet<Chart>;
}

/** Helm renders a chart and its subcharts as one set of templates, so each can include the helpers of the others. */
export function usageOf(top: Chart): TemplateUsage {
  const [root, unread] = [new Usage(), new Set<Chart>()];
  const definitions = new Map<string, readonly Statement[]>();
  const runs: { chart: Chart; context: Flow; programs: Program[] }[] = [];
  const visit = (chart: Chart, usage: Usage): Flow => {
    const subcharts = new Flow();
    for (const { key, chart: inner } of chart.dependencies) if (inner) subcharts.set(key, visit(inner, usage.at(key)));
    const context = Flow.text(ANY).set('Values', Flow.value(usage)).set('Subcharts', subcharts);
    const templates = (chart.templates ?? []).map(parsed);
    if (templates.includes(undefined)) unread.add(chart);
    const forTpl = [...(chart.files ?? []), ...textsIn(chart.defaults).filter((text) => text.includes('{{'))].map(
      parsed,
    );
    const programs = [...forTpl, ...templates].filter((program) => program !== undefined);
    // A parent comes after its subcharts, so its definitions replace theirs.
    for (const program of programs) for (const [name, body] of program.definitions) definitions.set(name, body);
    runs.push({ chart, context, programs });
    return context;
  };
  visit(top, root);
  for (const { chart, context, programs } of runs) {
    const reader = new Reader(definitions);
    if (!unlessThrows(() => programs.map(({ body }) => reader.start(body, context).print()))) unread.add(chart);
  }
  return { root, unread };
}

function parsed(text: string): Program | undefined {
  resetMeter();
  // Nothing is executed, so one function can stand in for all of Helm's.
  return unlessThrows(() => parse(text, () => findFunction('print')));
}

function isBetweenQuotes(body: readonly Statement[], index: number): boolean {
  const [before, after] = [body[index - 1], body[index + 1]];
  return before?.kind === 'text' && after?.kind === 'text' && /\s["']$/.test(before.text) && /^["']/.test(after.text);
}

class Reader {
  private readonly active = new Set<string>();
  private steps = 0;

  constructor(private readonly definitions: ReadonlyMap<string, readonly Statement[]>) {}

  start(body: readonly Statement[], dot: Flow): Flow {
    const output: Output = { flows: [], hasText: false };
    this.run(body, new Map(['.', '$'].map((name) => [name, { flow: dot }])), output);
    // A helper that writes only a value's YAML returns that value to `fromYaml`. Amid other text, its place is lost.
    const flow = Flow.of(output.flows.length === 1 ? output.flows : [...output.flows, Flow.text(ANY)]);
    if (!output.hasText) return flow;
    flow.print();
    return Flow.text(ANY);
  }

  private run(body: readonly Statement[], scope: Scope, output: Output): void {
    for (const [index, statement] of body.entries()) {
      if (++this.steps > MAX_STEPS) throw new Error('The templates are too many to follow.');
      if (statement.kind === 'text') output.hasText ||= /\S/.test(statement.text);
      else if (statement.kind === 'action') {
        const flow = this.pipeline(statement.pipeline, scope);
        const writer = isBetweenQuotes(body, index) ? 'quote' : 'print';
        if (statement.pipeline.variables.length === 0) output.flows.push(callFunction(writer, [flow]));
      } else if (statement.kind === 'template') {
        const dot = statement.pipeline ? this.pipeline(statement.pipeline, scope) : new Flow();
        output.flows.push(this.include(Flow.text(fromBytes(statement.name)), dot));
      } else if ('body' in statement) {
        const inner = new Map(scope);
        const flow = this.pipeline(statement.pipeline, inner, statement.kind === 'range');
        if (statement.kind !== 'range') flow.mark('tested');
        this.run(statement.body, statement.kind === 'if' ? new Map(inner) : new Map(inner).set('.', { flow }), output);
        this.run(statement.otherwise, inner, output);
      }
    }
  }

  private include(name: Flow, dot: Flow): Flow {
    const names = name.asTexts().flatMap((text) => {
      if (!text.includes(ANY)) return text;
      const pattern = new RegExp(`^${text.replace(/[^\w\0]/g, '\\$&').replace(/\0+/g, '.*')}$`);
      return text === ANY ? [] : [...this.definitions.keys()].filter((each) => pattern.test(each));
    });
    // A file that is included by its path is followed anyway, as one of the chart's templates.
    if (names.length === 0) dot.passOn();
    const outputs = names.map((each) => {
      const body = this.definitions.get(each);
      if (!body || this.active.has(each)) return (dot.passOn(), Flow.text(ANY));
      this.active.add(each);
      const output = this.start(body, dot);
      this.active.delete(each);
      return output;
    });
    return Flow.of(outputs);
  }

  private pipeline({ commands, variables, assigns }: Pipeline, scope: Scope, loops = false): Flow {
    let piped: Flow[] = [];
    for (const { head, args } of commands) {
      const flows = [...args.map((arg) => this.operand(arg, scope)), ...piped];
      piped = [head.kind === 'function' ? this.call(head.name, flows) : this.operand(head, scope)];
    }
    const [result = new Flow()] = piped;
    const flow = loops ? result.mark(variables.length > 1 ? 'looped over with keys' : 'looped over').get(ANY) : result;
    variables.forEach((variable, index) => {
      const keys = (): Flow => Flow.text(...result.fields.keys(), ...(result.values.size > 0 ? [ANY] : []));
      const value = index === variables.length - 1 ? flow : keys();
      const known = assigns ? scope.get(variable) : undefined;
      if (known) known.flow = Flow.of([known.flow, value]);
      else scope.set(variable, { flow: value });
    });
    return flow;
  }

  private operand(operand: Operand, scope: Scope): Flow {
    switch (operand.kind) {
      case 'dot':
      case 'variable':
        return scope.get(operand.kind === 'dot' ? '.' : operand.name)?.flow ?? new Flow();
      case 'chain':
        // `AsMap` is a method of `.Values`, which returns the same map.
        return operand.fields.reduce(
          (flow, key) => (key === 'AsMap' ? flow : flow.get(fromBytes(key))),
          this.operand(operand.base, scope),
        );
      case 'group':
        return this.pipeline(operand.pipeline, scope);
      case 'function':
        return this.call(operand.name, []);
      default:
        return typeof operand.value === 'string' ? Flow.text(fromBytes(operand.value)) : Flow.text(ANY);
    }
  }

  private call(name: string, args: readonly Flow[]): Flow {
    const [first = new Flow(), second = new Flow()] = args;
    if (name === 'include') return this.include(first, second);
    if (name !== 'tpl') return callFunction(name, args);
    second.passOn();
    for (const usage of [...first.values, ...first.textOf]) usage.uses.add('tpl');
    const inline = [...first.texts].flatMap((text) => (text.includes('{{') && parsed(text)) || []);
    return Flow.of([callFunction('cat', [first]), ...inline.map(({ body }) => this.start(body, second))]);
  }
}
