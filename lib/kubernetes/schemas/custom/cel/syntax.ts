// Parses CEL with the syntax that Kubernetes adds to it: optional values, and comprehensions with two variables.
// The library knows neither, so both are rewritten as calls to the functions of functions.ts.
import { parse } from '@bufbuild/cel';
import { mapValues, remember } from '../../../../values/collections';

export type Expr = NonNullable<ReturnType<typeof parse>['expr']>;

const OPTIONAL = '__optional__';
/** A comment or a string, which both stay as they are, or else a "?" that makes the next thing optional. */
const TOKEN =
  /\/\/.*|\b(?:[rR][bB]?|[bB][rR])("""|'''|"|')[^]*?\1|("""|'''|"|')(?:\\[^]|[^\\])*?\2|(\.)\s*\?\s*|([[{,])\s*\?/g;

const BOTH = (body: string): string => `[PAIR[0]].map($0, [PAIR[1]].map($1, ${body})[0])[0]`;

/** Methods that bind a variable or skip an argument, by name and number of arguments. `$` is the receiver. */
const MACROS = new Map(
  Object.entries({
    'all/3': `_pairs($).all(PAIR, ${BOTH('$2')})`,
    'exists/3': `_pairs($).exists(PAIR, ${BOTH('$2')})`,
    'existsOne/3': `_pairs($).exists_one(PAIR, ${BOTH('$2')})`,
    'exists_one/3': `_pairs($).exists_one(PAIR, ${BOTH('$2')})`,
    'transformList/3': `_pairs($).map(PAIR, ${BOTH('$2')})`,
    'transformList/4': `_pairs($).map(PAIR, ${BOTH('$2')}, ${BOTH('$3')})`,
    'transformMap/3': `_merge(_pairs($).map(PAIR, ${BOTH('{$0: $2}')}))`,
    'transformMap/4': `_merge(_pairs($).map(PAIR, ${BOTH('$2')}, ${BOTH('{$0: $3}')}))`,
    'transformMapEntry/3': `_merge(_pairs($).map(PAIR, ${BOTH('$2')}))`,
    'transformMapEntry/4': `_merge(_pairs($).map(PAIR, ${BOTH('$2')}, ${BOTH('$3')}))`,
    'sortBy/2': '_sortBy($, $.map($0, $1))',
    'or/1': '[$].map(IT, IT.hasValue() ? IT : $0)[0]',
    'orValue/1': '[$].map(IT, IT.hasValue() ? IT.value() : $0)[0]',
    'optMap/2': '[$].map(IT, IT.hasValue() ? optional.of([IT.value()].map($0, $1)[0]) : IT)[0]',
    'optFlatMap/2': '[$].map(IT, IT.hasValue() ? [IT.value()].map($0, $1)[0] : IT)[0]',
  }),
);

const templates = new Map<string, Expr>();

/** Throws if the text is not CEL. */
export function parseRule(source: string): Expr {
  // A conditional has the lowest precedence, so `__optional__ ? 0 : ` marks all of the expression that follows it.
  const marked = source.replace(TOKEN, (token, _raw, _quote, dot?: string, opening?: string) =>
    dot ? `.${OPTIONAL}` : opening ? `${opening}${OPTIONAL} ? 0 : ` : token,
  );
  return transform(parse(marked).expr, rewrite) as Expr;
}

/** Copies a syntax tree, and passes each expression through `change`, the inner ones first. */
export function transform(node: unknown, change: (expr: Expr) => Expr): unknown {
  if (Array.isArray(node)) return node.map((item) => transform(item, change));
  if (typeof node !== 'object' || node === null || ArrayBuffer.isView(node)) return node;
  const copy = mapValues(node as Record<string, unknown>, (child) => transform(child, change));
  return 'exprKind' in copy ? change(copy as Expr) : copy;
}

export function nameOf(expr: Expr | undefined): string | undefined {
  return expr?.exprKind.case === 'identExpr' ? expr.exprKind.value.name : undefined;
}

/** Parses a template, and puts expressions in place of `$`, `$0`, `$1` and so on. */
function fill(template: string, receiver: Expr | undefined, ...args: Expr[]): Expr {
  const tree = remember(templates, template, () => parse(template.replace(/\$|(?=PAIR|IT)/g, '__')).expr as Expr);
  const holes = new Map([receiver, ...args].map((expr, index) => [`__${index === 0 ? '' : index - 1}`, expr]));
  return transform(tree, (expr) => {
    if (expr.exprKind.case === 'comprehensionExpr') {
      const loop = expr.exprKind.value;
      loop.iterVar = nameOf(holes.get(loop.iterVar)) ?? loop.iterVar;
    }
    return holes.get(nameOf(expr) ?? '') ?? expr;
  }) as Expr;
}

/** The expression that was written after a "?", if this one is marked so. */
function afterMark(expr: Expr | undefined): Expr | undefined {
  const args = expr?.exprKind.case === 'callExpr' ? expr.exprKind.value.args : [];
  return nameOf(args[0]) === OPTIONAL ? args[2] : undefined;
}

function rewrite(expr: Expr): Expr {
  const { exprKind } = expr;
  switch (exprKind.case) {
    case 'selectExpr': {
      const { operand, field, testOnly } = exprKind.value;
      const name = field.replace(OPTIONAL, '');
      return fill(`${testOnly ? '_has' : name === field ? '_field' : '_find'}($, '${name}')`, operand);
    }
    case 'callExpr': {
      const { function: name, target, args } = exprKind.value;
      const [container, key] = args;
      if (name === '_[_]' && key)
        return fill(afterMark(key) ? '_find($, $0)' : '_index($, $0)', container, afterMark(key) ?? key);
      const macro = target && MACROS.get(`${name}/${args.length}`);
      return macro ? fill(macro, target, ...args) : expr;
    }
    case 'listExpr': {
      const { elements } = exprKind.value;
      if (!elements.some(afterMark)) return expr;
      const items = elements.map((item, index) => (afterMark(item) ? `$${index}` : `optional.of($${index})`));
      return fill(`optional.unwrap([${items.join()}])`, undefined, ...elements.map((item) => afterMark(item) ?? item));
    }
    default:
      return expr;
  }
}
