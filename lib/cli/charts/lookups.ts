// Renders the copies of charts that tell which `lookup` they run.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, Pax } from 'tar';
import { isGuard, lookupIn, ownObjects, probeHelper, withProbes } from '../../charts/lookup-probe';
import type { Installation, Rendering } from '../../charts/rendering';
import type { ChartReport } from '../../core/model/renderings';
import { remember } from '../../values/collections';
import { lazy } from '../../values/lazy';
import { withWriteErrors } from '../write-files';
import { digestOf } from './digest';
import { unpack } from './read';
import { renderAll } from './render';
import type { ChartStore, StoredChart } from './store';

const BLOCK = 512;

/** @param folder A temporary folder for the copies. */
export async function findLookups(
  releases: readonly (readonly [Installation, Rendering])[],
  store: ChartStore,
  folder: string,
): Promise<Map<Installation, ChartReport['lookup']>> {
  const suspects = releases.filter(([, { lookups }]) => lookups.length > 0);
  const copies = new Map<string, StoredChart>();
  const probes = await Promise.all(
    suspects.map(async ([installation, rendering]): Promise<Installation> => {
      const chart = await store.get(installation.chart, installation.mirror);
      const [helper, hasFailed] = [probeHelper(ownObjects(rendering), installation), rendering.failure !== undefined];
      const sha256 = digestOf([chart.sha256, helper, hasFailed].join());
      remember(copies, sha256, () => {
        // A rendering that is in the cache needs no archive.
        const write = lazy(() => {
          const [file, copy] = [join(folder, `${sha256}.tgz`), probed(readFileSync(chart.archive), hasFailed, helper)];
          withWriteErrors(file, () => writeFileSync(file, copy));
          return file;
        });
        return Object.defineProperty({ ...chart, sha256 }, 'archive', { get: write });
      });
      return { ...installation, chart: { ...installation.chart, version: sha256 } };
    }),
  );
  const results = await renderAll(probes, { ...store, get: async ({ version }) => copies.get(version) as StoredChart });
  return new Map(
    suspects.map(([installation, rendering], index) => [
      installation,
      lookupIn(results[index] as Rendering, rendering),
    ]),
  );
}

/** @param withGuards Whether to probe the templates that can only fail. */
function probed(archive: Buffer, withGuards: boolean, helper?: string): Buffer {
  const files = [...unpack(archive)].flatMap(([path, read]): [string, Buffer][] => {
    if (/(^|\/)charts\/[^/]+\.tgz$/.test(path)) return [[path, probed(read(), withGuards)]];
    if (!/(^|\/)templates\//.test(path)) return [[path, read()]];
    if (path.endsWith('/NOTES.txt') && !withGuards) return [];
    const text = read().toString();
    const isProbed = text.includes('lookup') && (withGuards || !isGuard(path, text));
    return [[path, isProbed ? Buffer.from(withProbes(text)) : read()]];
  });
  if (helper) files.push(['templates/_keelson.tpl', Buffer.from(helper)]);
  const blocks = files.flatMap(([inner, body]) => {
    const path = `chart/${inner}`;
    const header = new Header({ path, type: 'File', mode: 0o644, size: body.length });
    const longPath = header.encode() ? [new Pax({ path }).encode()] : [];
    return [...longPath, header.block as Buffer, body, Buffer.alloc(-body.length & (BLOCK - 1))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level: 1 });
}
