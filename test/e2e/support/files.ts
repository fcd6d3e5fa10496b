import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** By path. A file that is not text is written as JSON, which is YAML too. */
export type Files = Readonly<Record<string, string | object>>;

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

export function writeChart(folder: string, name: string, version: string, files: Files = {}): Promise<void> {
  return writeFiles(folder, { 'Chart.yaml': { apiVersion: 'v2', name, version }, ...files });
}
