import { mkdirSync, writeFileSync } from 'node:fs';
import { canonicalRef, CHARTS_FOLDER, formatLock, LOCK_FILE, refKey } from '../../charts/lock-file';
import { IGNORE_LOCK_VARIABLE } from '../../core/model/dump-format';
import { distinctBy } from '../../values/collections';
import { runApp, type AppOptions } from '../app';
import { chartFiles } from '../charts/chart-files';
import { chartStore } from '../charts/store';
import { EXIT, type ExitCode } from '../errors';

export type LockOptions = AppOptions;

export async function run(options: LockOptions): Promise<ExitCode> {
  const releases = runApp(options, { [IGNORE_LOCK_VARIABLE]: '1' }).targets.flatMap((target) => target.releases);
  const store = chartStore(undefined);
  const used = await Promise.all(
    distinctBy(releases, ({ chart }) => refKey(chart)).map(async (release) => {
      const { version, sha256 } = await store.get(release.chart, release.mirror);
      const locked = { ...canonicalRef(release.chart), requested: release.chart.version, version, sha256 };
      return { locked, use: release };
    }),
  );
  mkdirSync(CHARTS_FOLDER, { recursive: true });
  for (const [path, text] of await chartFiles(used, store)) writeFileSync(path, text);
  writeFileSync(LOCK_FILE, formatLock(used.map(({ locked }) => locked)));
  return EXIT.fine;
}
