// Writes the TypeScript types of the locked charts' values.
import { compareText } from '../values/json';
import type { Chart } from './chart';
import type { ValuesFacts } from './facts';
import { canonicalRef, CHARTS_FOLDER, fileStem, nameOf, type LockedChart } from './lock-file';
import { declareValues, literal } from './typing/declarations';
import { notesOf } from './typing/notes';

export interface TypedChart {
  readonly locked: LockedChart;
  readonly chart: Chart;
  readonly facts: ValuesFacts;
}

/** It lies beside the lock file, where a tsconfig.json that includes only `*.ts` finds it. */
export const TYPES_FILE = 'keelson.lock.d.ts';

const HEADER = '// Written by `keelson lock`. Do not edit it.\n/* eslint-disable */';

/** The text of each file, by its path from the folder of the lock file. */
export function typeFiles(charts: readonly TypedChart[]): Map<string, string> {
  const files = new Map<string, string>();
  for (const { locked, chart, facts } of charts) {
    const path = `${CHARTS_FOLDER}/${fileStem(locked)}.d.ts`;
    if (!files.has(path)) files.set(path, `${HEADER}\n${declareValues(facts.shape, notesOf(chart))}`);
  }
  return files.set(TYPES_FILE, indexFile(charts.map(({ locked }) => locked)));
}

export function indexFile(charts: readonly LockedChart[]): string {
  const byVersion = charts.toSorted((a, b) => compareText(padded(a.version), padded(b.version)));
  const newest = new Map(byVersion.map((locked) => [typeName(locked), valuesType(locked)]));
  const aliases = [...newest].map(([name, type]) => `export type ${name} = ${type};`);
  return `${HEADER}
// Gives each addon the types of its chart. If the types of one chart are in the way, write \`new Addon<Values>(...)\`.
import 'keelson';

// The values of the newest locked version of each chart. For another, import LockedValues from keelson.
${sorted(aliases).join('\n')}

declare module 'keelson' {
  interface LockedCharts {
${sorted(charts.flatMap(entries)).join('')}  }
}
`;
}

/** One entry for each way in which an addon can name the chart. */
function entries(locked: LockedChart): string[] {
  const { repoUrl, chart, path } = canonicalRef(locked);
  const names = [[repoUrl, chart ?? path ?? '']];
  if (chart !== undefined && repoUrl.startsWith('oci://')) names.push([`${repoUrl}/${chart}`, '.']);
  return names.map(
    ([url = '', name = '']) => `    ${literal(`${url} ${name} ${locked.requested}`)}: {
      chart: ${literal(name)};
      version: ${literal(locked.requested)};
      repoUrl: ${literal(url)};
      values: ${valuesType(locked)};
    };
`,
  );
}

function valuesType(locked: LockedChart): string {
  return `import("./${CHARTS_FOLDER}/${fileStem(locked)}.js").Values`;
}

/** `cert-manager` gives `CertManagerValues`. */
function typeName(locked: LockedChart): string {
  const words = nameOf(locked).match(/[a-z\d]+/gi) ?? [];
  return `${words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('')}Values`.replace(/^\d/, '_$&');
}

/** As text, `1.10.0` then follows `1.9.0`. A version may also be a Git revision, which semver refuses. */
function padded(version: string): string {
  return version.replace(/^v/, '').replace(/\d+/g, (digits) => digits.padStart(16, '0'));
}

function sorted(texts: readonly string[]): string[] {
  return [...new Set(texts)].sort(compareText);
}
