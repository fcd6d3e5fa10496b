// The shorthand in which the table of references is written.
import type { ReferenceRow } from './types';

export type Row = Omit<ReferenceRow, 'kind'>;
export type Options = Omit<Row, 'field' | 'names'>;

export const HARMLESS: Options = { ifMissing: 'harmless' };
export const DEGRADED: Options = { ifMissing: 'degraded' };
export const TOGETHER: Options = { order: 'together' };
export const ONLY_THE_NAME: Options = { ...HARMLESS, order: 'none' };
/** For a permit or a login: the object fails without it, but it may need none, or another may exist already. */
export const IF_DEFINED: Options = { ...HARMLESS, order: 'after' };

export const names = (field: string, kind: Row['names'], ...options: Options[]): Row =>
  Object.assign({ field, names: kind }, ...options) as Row;
export const makes = (field: string, kind: string, options?: Options): Row => ({ field, makes: kind, ...options });
export const below = (prefix: string, rows: readonly Row[]): Row[] =>
  rows.map((row) => ({ ...row, field: `${prefix}.${row.field}` }));
export const of = (kinds: string | readonly string[], ...rows: Row[]): ReferenceRow[] =>
  [kinds].flat().flatMap((kind) => rows.map((row) => ({ ...row, kind })));
