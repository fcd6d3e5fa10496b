// Finds the type of an addon's values from the chart that it names. Nothing here exists at run time.
import type { Values } from '../model/release';

/** The charts of keelson.lock.json. `keelson lock` writes keelson.lock.d.ts, which adds their entries. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface LockedCharts {}

/**
 * The values of a locked chart, by its `chart` or `path`, and by its `version` and `repoUrl` as the app writes them. If
 * several charts match, the values of any of them will do.
 */
export type LockedValues<Name extends string, Version = string, Url = string, IfNotLocked = Values> =
  Extract<
    LockedCharts[keyof LockedCharts],
    { chart: Name; version: Version; repoUrl: Url extends `${infer Bare}/` ? Bare : Url }
  > extends infer Found
    ? [Found] extends [never]
      ? IfNotLocked
      : Found[keyof Found & 'values']
    : never;

/**
 * The values of an `Addon` with these type arguments, which are `never` for text that is not literal. Unless the
 * compiler can see that this very version is locked, the chart's keys are suggested but not enforced. Otherwise a key
 * of a new version would keep the app from compiling, and so keep `keelson lock` from running it.
 */
export type AddonValues<V, Name extends string, Version, Url> = [Name] extends [never]
  ? V
  : Name extends LockedCharts[keyof LockedCharts]['chart']
    ? [Version] extends [never]
      ? object | LockedValues<Name>
      : Version extends LockedCharts[keyof LockedCharts]['version']
        ? LockedValues<Name, Version, [Url] extends [never] ? string : Url, object | LockedValues<Name>>
        : object | LockedValues<Name>
    : V;
