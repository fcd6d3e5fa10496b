import { fromBytes } from './bytes';
import { atLine, fail, Fault } from './errors';
import { show } from './format';
import { checkSize, enter, leave, spend, spendText } from './limits';
import { ANY_MAP, Dict, Int, int, isTrue, List, Struct, typeOf, type Func, type Value } from './model';
import type { Chain, Control, Operand, Pipeline, Program, Statement } from './syntax';

type Jump = 'break' | 'continue' | undefined;

interface Variable {
  readonly name: string;
  value: Value;
}

const NO_ARGUMENTS: readonly Operand[] = [];

/** @param isStrict Whether reading a key that a map lacks is an error, as with `missingkey=error`. */
export function execute(program: Program, data: Value, isStrict = true): string {
  const interpreter = new Interpreter(program, [{ name: '$', value: data }], isStrict);
  try {
    interpreter.run(program.body, data);
    return interpreter.output;
  } catch (error) {
    throw atLine(error, interpreter.line);
  }
}

function* iterate(value: Value, variables: number): Iterable<readonly [Value, Value]> {
  if (value instanceof List) {
    for (const [index, item] of value.items.entries()) yield [int(index), item];
  } else if (value instanceof Dict) {
    yield* value.sorted();
  } else if (value instanceof Int) {
    if (variables > 1) fail("can't use an integer to iterate over more than one variable");
    for (let index = 0n; index < value.value; index++) yield [null, new Int(index, value.type)];
  } else if (value !== null) {
    fail(`range can't iterate over a ${typeOf(value)}`);
  }
}

function readField(receiver: Value, name: string, isStrict: boolean): Value {
  const fields = receiver instanceof Dict ? receiver.entries : receiver instanceof Struct ? receiver.fields : undefined;
  const value = fields?.get(name);
  if (value !== undefined) return value;
  if (!isStrict && (receiver === null || receiver instanceof Dict)) return null;
  if (receiver instanceof Dict) {
    fail(`map has no entry for key "${fromBytes(name)}". Read a key that may be absent with index`);
  }
  const known = fields?.size ? `. Use one of: ${[...fields.keys()].join(', ')}` : '';
  return fail(`can't evaluate field ${fromBytes(name)} in type ${typeOf(receiver)}${known}`);
}

class Interpreter {
  output = '';
  line = 1;

  constructor(
    private readonly program: Program,
    private variables: Variable[],
    private readonly isStrict: boolean,
  ) {}

  run(body: readonly Statement[], dot: Value): Jump {
    enter();
    let jump: Jump;
    for (const statement of body) {
      this.line = statement.line;
      spend(1);
      jump = this.statement(statement, dot);
      if (jump) break;
    }
    leave();
    return jump;
  }

  private write(text: string): void {
    checkSize(this.output.length + text.length);
    this.output += text;
  }

  private statement(statement: Statement, dot: Value): Jump {
    switch (statement.kind) {
      case 'text':
        this.write(statement.text);
        return undefined;
      case 'action': {
        const value = this.pipeline(statement.pipeline, dot);
        if (statement.pipeline.variables.length === 0) this.write(value === null ? '<no value>' : show(value));
        return undefined;
      }
      case 'template': {
        const body = this.program.definitions.get(statement.name);
        if (!body) fail(`template "${fromBytes(statement.name)}" not defined`);
        const value = statement.pipeline ? this.pipeline(statement.pipeline, dot) : null;
        const outer = this.variables;
        this.variables = [{ name: '$', value }];
        this.run(body, value);
        this.variables = outer;
        return undefined;
      }
      case 'break':
      case 'continue':
        return statement.kind;
      default: {
        const known = this.variables.length;
        const value = this.pipeline(statement.pipeline, dot);
        let jump: Jump;
        if (statement.kind === 'range') jump = this.range(statement, value, dot);
        else if (isTrue(value)) jump = this.run(statement.body, statement.kind === 'with' ? value : dot);
        else jump = this.run(statement.otherwise, dot);
        this.variables.length = known;
        return jump;
      }
    }
  }

  private range({ pipeline, body, otherwise }: Control, value: Value, dot: Value): Jump {
    const known = this.variables.length;
    const [first, second] = pipeline.variables.map((name) => this.variable(name));
    let empty = true;
    for (const [key, item] of iterate(value, pipeline.variables.length)) {
      spend(1);
      empty = false;
      if (first) first.value = second ? key : item;
      if (second) second.value = item;
      const jump = this.run(body, item);
      this.variables.length = known;
      if (jump === 'break') break;
    }
    // In Go, a break in the else branch leaves this range only, while a continue reaches the one around it.
    return empty && this.run(otherwise, dot) === 'continue' ? 'continue' : undefined;
  }

  private variable(name: string): Variable {
    spend(this.variables.length >> 4);
    return this.variables.findLast((variable) => variable.name === name) ?? fail(`undefined variable "${name}"`);
  }

  private pipeline({ commands, variables, assigns }: Pipeline, dot: Value): Value {
    let piped: Value | undefined;
    for (const { head, args, line } of commands) {
      this.line = line;
      if (head.kind === 'constant' && head.value === null) fail('nil is not a command');
      piped = this.evaluate(head, dot, args, piped);
    }
    const value = piped ?? null;
    for (const name of variables) {
      if (assigns) this.variable(name).value = value;
      else this.variables.push({ name, value });
    }
    return value;
  }

  private evaluate(operand: Operand, dot: Value, args = NO_ARGUMENTS, piped?: Value): Value {
    spend(1);
    if (operand.kind === 'function') return this.call(operand.name, operand.func, dot, args, piped);
    if (operand.kind === 'chain') return this.chain(operand, dot, args, piped);
    if (args.length > 0 || piped !== undefined) fail("can't give argument to non-function");
    if (operand.kind === 'constant') return operand.value;
    if (operand.kind === 'variable') return this.variable(operand.name).value;
    if (operand.kind === 'dot') return dot;
    enter();
    const value = this.pipeline(operand.pipeline, dot);
    leave();
    return value;
  }

  private chain({ base, fields }: Chain, dot: Value, args: readonly Operand[], piped: Value | undefined): Value {
    let value = this.evaluate(base, dot);
    let remaining = fields.length;
    spend(remaining);
    for (const name of fields) {
      const given = --remaining === 0 && (args.length > 0 || piped !== undefined);
      const method = value instanceof Struct ? value.methods.get(name) : undefined;
      if (given) {
        if (!method) fail(`${fromBytes(name)} is not a method but has arguments`);
        value = this.call(name, method, dot, args, piped);
      } else {
        value = method ? this.call(name, method, dot, NO_ARGUMENTS) : readField(value, name, this.isStrict);
      }
    }
    return value;
  }

  private call(name: string, func: Func, dot: Value, args: readonly Operand[], piped?: Value): Value {
    const count = args.length + (piped === undefined ? 0 : 1);
    checkArity(name, func, count);
    const fixed: unknown[] = [];
    const rest: unknown[] = [];
    for (let index = 0; index < count; index++) {
      const source = args[index];
      const value = source ? this.evaluate(source, dot) : (piped ?? null);
      if ((name === 'and' || name === 'or') && (index === count - 1 || isTrue(value) === (name === 'or'))) return value;
      if (typeof value === 'string') spend(value.length >> 5);
      const parameter = func.fixed[index];
      (parameter ? fixed : rest).push(toArgument(name, parameter ?? func.variadic ?? 'a', value, source));
    }
    try {
      const result = func.run(...fixed, rest);
      if (typeof result === 'string') spendText(result.length);
      else if (result instanceof List) spend(result.items.length);
      return result;
    } catch (error) {
      throw error instanceof Fault ? new Fault(`error calling ${name}: ${error.message}`) : error;
    }
  }
}

const TYPES: Readonly<Record<string, string>> = { b: 'bool', d: ANY_MAP, f: 'float64', i: 'int', s: 'string' };

function checkArity(name: string, { fixed, variadic }: Func, count: number): void {
  if (variadic ? count >= fixed.length : count === fixed.length) return;
  fail(`wrong number of args for ${name}: want ${variadic ? 'at least ' : ''}${fixed.length} got ${count}`);
}

/** Converts a value to a parameter's type. Go converts only number constants, not even an int64 to an int. */
function toArgument(name: string, parameter: string, value: Value, source: Operand | undefined): unknown {
  const wanted = TYPES[parameter];
  if (wanted === undefined) return value;
  if (typeOf(value) === wanted) return value instanceof Int ? Number(value.value) : value;
  if (source?.kind === 'constant') {
    if (parameter === 'i' && Number.isSafeInteger(value)) return value;
    if (parameter === 'f' && value instanceof Int) return Number(value.value);
  }
  // A null that is read directly from a map is wrapped in an interface, which Go does not accept as a nil map.
  if (parameter === 'd' && value === null && source?.kind !== 'chain') return new Dict(new Map(), ANY_MAP, true);
  const hint = parameter === 'i' ? '. Convert it with int' : parameter === 's' ? '. Convert it with toString' : '';
  return fail(`wrong type for an argument of ${name}: expected ${wanted}; got ${typeOf(value)}${hint}`);
}
