import type { IConstruct } from 'constructs';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeRef } from '../../conditions/objects';
import { EMPTY_STATE, recordedReading, type StateFile } from '../../conditions/state-file';
import type { ClusterState, ObjectRef, Reading } from '../../conditions/types';
import { messageOf } from '../../values/describe';
import { lazy } from '../../values/lazy';
import { decodeText } from '../../values/text';
import type { Draft } from '../model/draft';
import type { ClusterRead } from '../model/dump-format';
import type { PlannedTarget } from '../model/target';
import { parseStateFile, StateFileError } from './parse-state-file';

export function stateFileOf(target: PlannedTarget): string {
  return target._settings.stateFile ?? `keelson.${target._name}.state.json`;
}

/** The cluster as it is recorded in a target's state file. The file is opened only on first use. */
export class RecordedState implements ClusterState {
  /** The reads that the file has no record of. The caller must report them, and not trust results that used them. */
  readonly unanswered: ClusterRead[] = [];

  private unusable = false;

  readonly file = lazy((): StateFile => {
    const { target } = this.draft;
    try {
      return parseStateFile(decodeText(readFileSync(stateFileOf(target))));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return EMPTY_STATE;
      this.unusable = true;
      const fix = error instanceof StateFileError ? error.fix : 'Restore it from version control.';
      const why = error instanceof StateFileError ? error.problem : messageOf(error);
      this.draft.report(target, { pending: true, message: `cannot use ${resolve(stateFileOf(target))}: ${why}`, fix });
      return EMPTY_STATE;
    }
  });

  constructor(private readonly draft: Pick<Draft, 'target' | 'report'>) {}

  read(ref: ObjectRef, path: string): Reading {
    const reading = recordedReading(this.file(), ref, path);
    if (!reading) this.unanswered.push({ ref, path });
    return reading ?? { is: 'no object' };
  }

  /** Reports a read that is not recorded, unless the whole file has already been reported as unusable. */
  reportNotRecorded(construct: IConstruct, what: string | ClusterRead): void {
    if (this.unusable) return;
    const thing = typeof what === 'string' ? what : `${what.path} of ${describeRef(what.ref)}`;
    this.draft.report(construct, {
      pending: true,
      message: `it reads ${thing}, which ${stateFileOf(this.draft.target)} does not record.`,
      fix: `Run \`${this.command}\` against the cluster, and commit that file.`,
    });
  }

  get command(): string {
    return `keelson snapshot --target ${this.draft.target._name}`;
  }
}
