// Checks a disk selector as Talos does: it is CEL, and has to be a condition on `disk` and `system_disk`.
import { parse } from '@bufbuild/cel';
import type { Expr } from '../../kubernetes/schemas/custom/cel/syntax';
import { messageOf } from '../../values/describe';
import { suggest } from '../../values/suggest';

/** `undefined` where this file does not work the type out. */
type Type = 'bool' | 'int' | 'uint' | 'double' | 'string' | 'list' | undefined;

const typed = (type: Type, names: string): [string, Type][] => names.split(' ').map((name) => [name, type]);

const NAMES = new Map([
  ...typed('bool', 'system_disk'),
  ...typed(undefined, 'disk'),
  ...typed('uint', 'KiB MiB GiB TiB PiB EiB kB MB GB TB PB EB'),
]);

const DISK = new Map([
  ...typed('uint', 'size io_size sector_size'),
  ...typed('bool', 'readonly rotational cdrom'),
  ...typed(
    'string',
    'model serial modalias wwid bus_path sub_system transport dev_path pretty_size uuid firmware_version',
  ),
  ...typed('list', 'secondary_disks symlinks'),
]);

const CONSTANTS: Readonly<Record<string, Type>> = {
  ...{ boolValue: 'bool', stringValue: 'string' },
  ...{ int64Value: 'int', uint64Value: 'uint', doubleValue: 'double' },
};

/** Says what is wrong with the selector, as a sentence. */
export function diskSelectorMistake(selector: string): string | undefined {
  try {
    return (typeOf(parse(selector).expr) ?? 'bool') === 'bool' ? undefined : 'It is not a condition.';
  } catch (error) {
    return error instanceof Mistake ? error.message : `It is not CEL: ${messageOf(error).split('\n')[0]}`;
  }
}

class Mistake extends Error {}

function lookUp(names: ReadonlyMap<string, Type>, name: string, holder: string): Type {
  if (!names.has(name)) throw new Mistake(`${holder} has no "${name}". ${suggest(name, [...names.keys()])}`);
  return names.get(name);
}

function typeOf(expr: Expr | undefined): Type {
  const kind = expr?.exprKind;
  if (kind?.case === 'constExpr') return CONSTANTS[kind.value.constantKind.case ?? ''];
  if (kind?.case === 'identExpr') return lookUp(NAMES, kind.value.name, 'Talos');
  if (kind?.case === 'selectExpr') {
    typeOf(kind.value.operand);
    const type = lookUp(DISK, kind.value.field, 'A disk');
    return kind.value.testOnly ? 'bool' : type;
  }
  if (kind?.case !== 'callExpr') return undefined;
  const { function: name, target, args } = kind.value;
  typeOf(target);
  const [left, right] = args.map(typeOf);
  const operator = /^_([-+*/%]|[<>]=?|[=!]=|&&|\|\|)_$/.exec(name)?.[1];
  if (!operator) return undefined;
  if (left && right && left !== right)
    throw new Mistake(`"${operator}" has ${left} on one side, and ${right} on the other.`);
  return /^[-+*/%]$/.test(operator) ? (left ?? right) : 'bool';
}
