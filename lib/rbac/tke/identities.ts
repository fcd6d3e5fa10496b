import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { matching, object, read, text, type Problem, type Report } from '../../extend';
import { messageOf } from '../../values/describe';
import { lazy } from '../../values/lazy';
import { decodeText } from '../../values/text';
import type { TkeNeeds } from '../cli-data';
import { titleOfSubject, type TkeSubject } from '../subjects';
import { CLUSTER_ID, parseLockFile, REGION, type LockedIdentity, type LockFile } from './lock-file';

const IDENTITIES = Symbol.for('keelson.TkeIdentities');

export interface TkeIdentitiesOptions {
  /** The cluster that the lock file must be for. @default the one that the lock file names */
  readonly clusterId?: string;
  /** The cluster's region, such as `ap-seoul`, for `keelson rbac resolve`. */
  readonly region?: string;
}

export const clusterId = text(CLUSTER_ID);
export const region = text(REGION);

const OPTIONS = object<TkeIdentitiesOptions>({ clusterId, region });

export const identities = matching(
  "the result of TkeIdentities.fromLockFile('tke.lock.json')",
  (value) => typeof value === 'object' && value !== null && IDENTITIES in value,
);

interface Lock {
  readonly known?: Record<TkeSubject['type'], ReadonlyMap<string | undefined, LockedIdentity>>;
  /** Why a file that exists cannot be used. */
  readonly problem?: Problem;
}

/** The certificate CommonNames of Tencent Cloud accounts, as `keelson rbac resolve` recorded them. */
export class TkeIdentities {
  /** The path is relative to the working directory. */
  static fromLockFile(path: string, options: TkeIdentitiesOptions = {}): TkeIdentities {
    return new TkeIdentities(path, options);
  }

  private readonly problems: Problem[] = [];
  private readonly path: string;
  private readonly absolutePath: string;
  private readonly options: TkeIdentitiesOptions;
  private readonly lock = lazy(() => this.load());

  private constructor(path: string, options: TkeIdentitiesOptions = {}) {
    Object.defineProperty(this, IDENTITIES, { value: true });
    const report: Report = (problem) => this.problems.push(problem);
    this.path = read(text(), path, 'path of fromLockFile', report);
    this.absolutePath = resolve(this.path);
    this.options = read(OPTIONS, options, 'options', (problem) =>
      report({ ...problem, message: `in fromLockFile, ${problem.message}` }),
    );
  }

  /** @internal */
  _find({ type, name }: TkeSubject): LockedIdentity | undefined {
    return this.lock().known?.[type].get(name);
  }

  /** Why these subjects cannot all be bound. @internal */
  _problems(subjects: readonly TkeSubject[]): Problem[] {
    if (this.problems.length > 0) return this.problems;
    const { known, problem } = this.lock();
    if (problem) return [{ ...problem, pending: true }];
    const missing = subjects.filter((subject) => !this._find(subject)).map(titleOfSubject);
    if (missing.length === 0) return [];
    const cause = known ? 'has no CommonName' : 'does not exist, so there is no CommonName';
    const message = `the lock file ${this.path} ${cause} for ${missing.join(', ')}.`;
    return [{ pending: true, message, fix: 'Run `keelson rbac resolve`, and commit the lock file.' }];
  }

  /** @internal */
  _needs(subjects: readonly TkeSubject[]): TkeNeeds {
    const names = (wanted: TkeSubject['type']): string[] =>
      subjects.filter(({ type }) => type === wanted).map(({ name }) => name);
    const [subAccountIds, userNames] = [names('subAccountId'), names('email')];
    return { lockFile: this.absolutePath, ...this.options, subAccountIds, userNames };
  }

  private load(): Lock {
    let file: LockFile;
    try {
      file = parseLockFile(decodeText(readFileSync(this.absolutePath)));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {};
      const [cause, fix = 'Make it a readable file, in UTF-8.'] = messageOf(error).split('\n  ');
      return { problem: { message: `${this.path}: ${cause}`, fix } };
    }
    const wanted = this.options.clusterId ?? file.clusterId;
    if (wanted !== file.clusterId) {
      const message = `the lock file ${this.path} is for cluster ${file.clusterId}, and not for ${wanted}.`;
      return { problem: { message, fix: 'Give each cluster a lock file of its own, and run `keelson rbac resolve`.' } };
    }
    return {
      known: {
        subAccountId: new Map(file.identities.map((identity) => [identity.subAccountId, identity])),
        email: new Map(file.identities.map((identity) => [identity.userName, identity])),
      },
    };
  }
}
