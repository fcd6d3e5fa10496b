import { fromBytes, toBytes } from './bytes';
import { TemplateError, atLine, fail } from './errors';
import { findFunction } from './functions';
import { tokenize, type Token } from './lexer';
import { enter, leave } from './limits';
import { characterLiteral, numberLiteral, stringLiteral } from './literals';
import type { Command, Control, Operand, Pipeline, Program, Statement } from './syntax';

const KEYWORDS = new Set(['block', 'break', 'continue', 'define', 'else', 'end', 'if', 'range', 'template', 'with']);
const END: Token = { kind: 'eof', text: '', line: 1, spaced: false };

/** @param find Gives the function with a name, and throws if there is none. */
export function parse(source: string, find = findFunction): Program {
  const parser = new Parser(find);
  try {
    return parser.program(tokenize(source));
  } catch (error) {
    throw atLine(error, parser.line);
  }
}

function isBlank(body: readonly Statement[]): boolean {
  return body.every((statement) => statement.kind === 'text' && fromBytes(statement.text).trim() === '');
}

class Parser {
  line = 1;
  private tokens: readonly Token[] = [];
  private position = 0;
  private variables = ['$'];
  private loops = 0;
  private readonly definitions = new Map<string, readonly Statement[]>();

  constructor(private readonly find: typeof findFunction) {}

  program(tokens: readonly Token[]): Program {
    this.tokens = tokens;
    const body = this.statements(true);
    if (this.peek().kind !== 'eof') fail(`unexpected {{${this.next().text}}}`);
    return { body, definitions: this.definitions };
  }

  private peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? END;
  }

  private next(): Token {
    const token = this.peek();
    this.position++;
    this.line = token.line;
    return token;
  }

  /** Comparing the text is enough, because a string token keeps its quotes and so cannot equal a keyword or a mark. */
  private accept(text: string): boolean {
    const found = this.peek().text === text && this.peek().kind !== 'text';
    if (found) this.next();
    return found;
  }

  private unexpected(context: string): never {
    const token = this.next();
    fail(`unexpected ${token.kind === 'close' ? '}}' : token.text} in ${context}`);
  }

  private close(context: string): void {
    if (this.peek().kind !== 'close') this.unexpected(context);
    this.next();
  }

  private end(context: string, line: number): void {
    if (this.peek().kind === 'eof') throw new TemplateError(`{{${context}}} has no {{end}}`, line);
    if (!this.accept('end')) this.unexpected(context);
    this.close('end');
  }

  /** Reads up to the end of the text, or up to the word `else` or `end`. */
  private statements(top = false): Statement[] {
    const body: Statement[] = [];
    while (this.peek().kind !== 'eof') {
      const { kind, text, line } = this.next();
      if (kind === 'text') body.push({ kind, text: toBytes(text), line });
      else if (this.peek().text === 'end' || this.peek().text === 'else') break;
      else if (top && this.accept('define')) {
        const name = this.templateName('define');
        this.close('define');
        this.define(name, 'define', line);
      } else body.push(this.action(line));
    }
    return body;
  }

  private action(line: number): Statement {
    const kind = this.peek().text;
    switch (kind) {
      case 'if':
      case 'with':
      case 'range':
        this.next();
        return this.control(kind, line);
      case 'break':
      case 'continue':
        this.next();
        this.close(kind);
        return this.loops > 0 ? { kind, line } : fail(`{{${kind}}} outside {{range}}`);
      case 'template':
      case 'block': {
        this.next();
        const name = this.templateName(kind);
        const pipeline = kind === 'template' && this.peek().kind === 'close' ? undefined : this.pipeline(kind);
        this.close(kind);
        if (kind === 'block') this.define(name, kind, line);
        return { kind: 'template', name, pipeline, line };
      }
      default: {
        const pipeline = this.pipeline('command');
        this.close('command');
        return { kind: 'action', pipeline, line };
      }
    }
  }

  private templateName(context: string): string {
    return this.peek().kind === 'string' ? stringLiteral(this.next().text) : this.unexpected(context);
  }

  private define(name: string, context: string, line: number): void {
    enter();
    const { variables, loops } = this;
    [this.variables, this.loops] = [['$'], 0];
    const body = this.statements();
    this.end(context, line);
    [this.variables, this.loops] = [variables, loops];
    const earlier = this.definitions.get(name);
    if (!earlier || isBlank(earlier)) this.definitions.set(name, body);
    else if (!isBlank(body)) throw new TemplateError(`multiple definition of template "${fromBytes(name)}"`, line);
    leave();
  }

  private control(kind: Control['kind'], line: number): Statement {
    enter();
    const known = this.variables.length;
    const pipeline = this.pipeline(kind);
    this.close(kind);
    if (kind === 'range') this.loops++;
    const body = this.statements();
    if (kind === 'range') this.loops--;
    let otherwise: Statement[] = [];
    const hasElse = this.accept('else');
    if (hasElse && kind !== 'range' && this.accept(kind)) {
      otherwise = [this.control(kind, this.line)];
    } else {
      if (hasElse) {
        this.close('else');
        otherwise = this.statements();
      }
      this.end(kind, line);
    }
    this.variables.length = known;
    leave();
    return { kind, pipeline, body, otherwise, line };
  }

  private pipeline(context: string): Pipeline {
    const variables: string[] = [];
    let assigns = false;
    if (this.peek().kind === 'variable' && [':=', '=', ','].includes(this.peek(1).text)) {
      variables.push(this.next().text);
      if (this.accept(',')) {
        if (context !== 'range') fail(`too many declarations in ${context}`);
        if (this.peek().kind !== 'variable') fail('range can only initialize variables');
        variables.push(this.next().text);
      }
      assigns = this.accept('=');
      if (!assigns && !this.accept(':=')) this.unexpected(context);
      this.variables.push(...variables);
    }
    const commands: Command[] = [];
    while (!this.atPipelineEnd()) {
      const command = this.command();
      if (commands.length > 0 && (command.head.kind === 'constant' || command.head.kind === 'dot')) {
        fail(`non executable command in pipeline stage ${commands.length + 1}`);
      }
      commands.push(command);
    }
    return commands.length > 0 ? { variables, assigns, commands } : fail(`missing value for ${context}`);
  }

  private atPipelineEnd(): boolean {
    return this.peek().kind === 'close' || this.peek().text === ')';
  }

  private command(): Command {
    const { line } = this.peek();
    const head = this.operand();
    const args: Operand[] = [];
    while (!this.atPipelineEnd() && !this.accept('|')) {
      args.push(this.peek().spaced ? this.operand() : this.unexpected('operand'));
    }
    return { head, args, line };
  }

  private operand(): Operand {
    const atField = (): boolean => this.peek().kind === 'field' && this.peek().text !== '.';
    const fields = atField() ? [toBytes(this.next().text.slice(1))] : [];
    const base: Operand = fields.length > 0 ? { kind: 'dot' } : this.term();
    if (fields.length === 0 && (base.kind === 'constant' || base.kind === 'dot')) return base;
    while (atField() && !this.peek().spaced) fields.push(toBytes(this.next().text.slice(1)));
    return fields.length > 0 ? { kind: 'chain', base, fields } : base;
  }

  private term(): Operand {
    if (this.accept('(')) {
      enter();
      const pipeline = this.pipeline('parenthesized pipeline');
      leave();
      return this.accept(')') ? { kind: 'group', pipeline } : fail('unclosed left paren');
    }
    const { kind, text } = this.peek();
    if (kind === 'mark' || KEYWORDS.has(text)) this.unexpected('command');
    this.next();
    if (kind === 'field') return { kind: 'dot' };
    if (kind === 'string') return { kind: 'constant', value: stringLiteral(text) };
    if (kind === 'number') return { kind: 'constant', value: numberLiteral(text) };
    if (kind === 'character') return { kind: 'constant', value: characterLiteral(text) };
    if (kind === 'variable') {
      if (this.variables.includes(text)) return { kind, name: text };
      fail(`undefined variable "${text}". To keep "{{" as text, write {{"{{"}}`);
    }
    if (text === 'true' || text === 'false') return { kind: 'constant', value: text === 'true' };
    if (text === 'nil') return { kind: 'constant', value: null };
    return { kind: 'function', name: text, func: this.find(text) };
  }
}
