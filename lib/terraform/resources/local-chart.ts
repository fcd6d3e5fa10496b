// The copy of a local chart beside the stack.
import { cpSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { LocalChart } from '../../core/synthesis/files/local-chart';
import { shortHash } from '../../kubernetes/names';

/** The copy's path from the stack's folder. */
export function copyOf({ folder }: LocalChart): string {
  return `./keelson-charts/${shortHash(folder)}/${posix.basename(folder)}`;
}

export function copyLocalChart(chart: LocalChart, stackFolder: string): void {
  const copy = join(stackFolder, copyOf(chart));
  rmSync(copy, { recursive: true, force: true });
  for (const file of chart.files) cpSync(join(chart.folder, file), join(copy, file), { dereference: true });
}
