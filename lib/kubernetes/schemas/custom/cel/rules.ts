// Runs the CEL rules of a schema. The library is slow to load, so require this file only when a rule has to be read.
import { celEnv, isCelError, plan, type CelInput, type CelResult } from '@bufbuild/cel';
import { unlessThrows } from '../../../../values/catch-error';
import { remember } from '../../../../values/collections';
import { lastKey, type KeyPath, type TreeMap } from '../../../../values/json';
import { lazy } from '../../../../values/lazy';
import { MASK } from '../../../../values/secret-heuristics';
import type { ObjectViolation } from '../../../violation';
import type { Site } from '../constraints';
import { matches } from '../patterns';
import { holdsToken, textOf } from '../schema';
import { FUNCTIONS, optional } from './functions';
import { KUBERNETES_TYPES } from './kubernetes-types';
import { nameOf, parseRule, transform, type Expr } from './syntax';
import { fail, FAILURE, toCel } from './values';

const env = celEnv({
  funcs: [...FUNCTIONS, ...KUBERNETES_TYPES],
  re2: { compile: (pattern) => ({ test: (text) => matches(pattern, text) ?? fail('a pattern is not valid') }) },
});

/** The library's own errors that the API server has too, each with a reason that quotes no value. */
const LIBRARY_FAILURES: readonly [RegExp, string][] = [
  [/^Failed to parse duration/, 'a text is not a duration'],
  [/^Failed to parse timestamp/, 'a text is not a time'],
  [/(divide|modulus) by zero/, 'it divides by zero'],
];

/** The variables of a rule, the names that the parser makes up, and the names of types. */
const KNOWN_NAME =
  /^([@_.].*|self|oldSelf|u?int|double|bool|string|bytes|list|map|type|null_type|optional_type|google|net|kubernetes)$/;

export interface Program {
  /** Set if the text is not CEL: what the parser says. */
  readonly syntaxError?: string;
  readonly readsOldSelf?: boolean;
  readonly unknownVariable?: string;
  /** Each chain of fields that it selects from `self`. */
  readonly selections?: readonly (readonly string[])[];
  /** Missing if keelson lacks a function that the text calls. */
  readonly run?: (variables: Record<string, CelInput>) => CelResult;
}

const programs = new Map<string, Program>();

/** A fleet has the same rules in each cluster, so each text is compiled once. */
export function compile(source: string): Program {
  return remember(programs, source, () => {
    let tree: Expr;
    try {
      tree = parseRule(source);
    } catch (error) {
      // The library cannot parse a field's name in backticks, which newer API servers can.
      if (error instanceof RangeError || /\.\??`/.test(source)) return {};
      return { syntaxError: String((error as Error).message).replace(/^<input>:\d+:\d+: | but expecting.*/gs, '') };
    }
    const all: Expr[] = [];
    transform(tree, (expr) => (all.push(expr), expr));
    const loopVariables = all.map(({ exprKind }) => exprKind.case === 'comprehensionExpr' && exprKind.value.iterVar);
    // What a function is called on may be the name of a library.
    const receivers = all.map(({ exprKind }) => exprKind.case === 'callExpr' && nameOf(exprKind.value.target));
    const names = all.flatMap((expr) => nameOf(expr) ?? []).filter((name) => !loopVariables.includes(name));
    const isRunnable = all.every(isDefined);
    return {
      readsOldSelf: names.includes('oldSelf'),
      unknownVariable: names.find((name) => isRunnable && !KNOWN_NAME.test(name) && !receivers.includes(name)),
      selections: names.includes('self') ? all.map(selectionOf).filter((fields) => fields !== undefined) : [],
      run: isRunnable ? unlessThrows(() => plan(env, tree)) : undefined,
    };
  });
}

function selectionOf(expr: Expr | undefined): string[] | undefined {
  if (nameOf(expr) === 'self') return [];
  if (expr?.exprKind.case !== 'callExpr' || !['_field', '_has'].includes(expr.exprKind.value.function))
    return undefined;
  const [operand, field] = expr.exprKind.value.args;
  const before = selectionOf(operand);
  return before && field?.exprKind.case === 'constExpr'
    ? [...before, String(field.exprKind.value.constantKind.value)]
    : undefined;
}

function isDefined({ exprKind }: Expr): boolean {
  if (exprKind.case !== 'callExpr' || /^[^a-z]|_$/.test(exprKind.value.function)) return true;
  const { function: name, target, args } = exprKind.value;
  const overloads = env.funcs.find(`${nameOf(target)}.${name}`) ?? env.funcs.find(name) ?? [];
  return [...overloads].some((overload) => overload.arguments.length === args.length);
}

/** The rules that the API server would find broken when it creates the object. */
export function brokenRules({ value, schema, path }: Site): ObjectViolation[] {
  const self = lazy(() => toCel(value, schema, lastKey(path)));
  return schema.rules.flatMap((rule): ObjectViolation | [] => {
    const source = textOf(rule.rule) ?? 'true';
    const { run, readsOldSelf } = compile(source);
    if (!run || (readsOldSelf && rule.optionalOldSelf !== true)) return [];
    const result = run({ self: self(), ...(readsOldSelf && { oldSelf: optional(undefined) }) });
    // Beside a token, an error may be one that the token's value would have avoided.
    const reason = isCelError(result) && !holdsToken(value) ? reasonOf(result) : undefined;
    if (result !== false && reason === undefined) return [];
    const fix = `Make this hold: \`${source.replace(/\s+/g, ' ').trim()}\`.`;
    if (reason !== undefined)
      return { check: 'crd-schema', path, problem: `has a rule in its CRD that ${reason}`, fix };
    const message = messageOf(rule, toCel(value, schema, lastKey(path), MASK));
    const problem = `breaks a rule of its CRD${message ? `: ${message.trim().replace(/\.$/, '')}` : ''}`;
    return { check: 'crd-schema', path: [...path, ...fieldPathOf(rule)], problem, fix };
  });
}

/** Why the rule fails on the API server too, or `undefined` if the error may be keelson's own. */
function reasonOf({ message, cause }: Error): string | undefined {
  if (Array.isArray(cause) && !(cause as Error[]).every(reasonOf)) return undefined;
  if (message.startsWith(FAILURE)) return message;
  const known = LIBRARY_FAILURES.find(([pattern]) => pattern.test(message));
  return known && `${FAILURE}${known[1]}`;
}

function messageOf({ message, messageExpression }: TreeMap, self: CelInput): string | undefined {
  const computed = compile(textOf(messageExpression) ?? "''").run?.({ self });
  return typeof computed === 'string' && /^.*\S.*$/.test(computed) ? computed : textOf(message);
}

/** The steps of a rule's `fieldPath`, such as `.ports['a.b']`. */
export function fieldPathOf({ fieldPath }: TreeMap): KeyPath {
  const steps = (textOf(fieldPath) ?? '').matchAll(/\.([^.[]+)|\['((?:\\.|[^\\'])*)'\]/g);
  return [...steps].map(([, plain, quoted = '']) => plain ?? quoted.replace(/\\(.)/g, '$1'));
}
