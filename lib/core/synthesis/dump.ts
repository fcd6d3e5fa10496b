import type { IConstruct } from 'constructs';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Deferred, isDeferred, splitTokens } from '../tokens/deferred';
import type { Draft } from '../model/draft';
import { DUMP_VERSION, UNKNOWN, type Dump, type TargetDump } from '../model/dump-format';
import { isKind } from '../../kubernetes/kinds';
import { distinctBy } from '../../values/collections';
import type { JsonMap } from '../../values/json';
import type { Plan } from '../model/units';
import { stateFileOf } from '../fleet/recorded-state';
import type { Compilation } from './compile';
import { toValueObject } from '../fleet/value-document';

// One process may hold several apps, such as a Terraform bootstrap and the GitOps folder that it points at.
const dumped = new Map<IConstruct, Omit<Dump, 'version'>>();

export function writeDump(file: string, root: IConstruct, { plans, findings }: Compilation): void {
  dumped.set(root, {
    targets: Array.from(plans, ([draft, plan]) => dumpTarget(draft, plan)),
    findings: findings.filter(({ pending }) => !pending),
    pending: findings.filter(({ pending }) => pending),
  });
  const parts = [...dumped.values()];
  const dump: Dump = {
    version: DUMP_VERSION,
    targets: parts.flatMap((part) => part.targets),
    findings: parts.flatMap((part) => part.findings),
    pending: parts.flatMap((part) => part.pending),
  };
  writeFileSync(file, JSON.stringify(dump, withoutTokens));
}

/** One target, as the CLI would read it from the dump. */
export function dumpOf(draft: Draft, plan: Plan): TargetDump {
  return JSON.parse(JSON.stringify(dumpTarget(draft, plan), withoutTokens)) as TargetDump;
}

function withoutTokens(key: string, value: unknown): unknown {
  // The operator's schema wants a scheme.
  if (key === 'repoURL' && isDeferred(value)) return `https://${UNKNOWN}`;
  if (value instanceof Deferred) return UNKNOWN;
  if (typeof value !== 'string') return value;
  return splitTokens(value)
    .map((piece, index) => (index % 2 === 0 ? piece : UNKNOWN))
    .join('');
}

function dumpTarget({ target, notes }: Draft, { fleet, units }: Plan): TargetDump {
  const { releases } = fleet;
  const objects = units.flatMap((unit) => {
    if (unit.type === 'release') return [];
    const { data, stringData, ...withoutData } = unit.object;
    return isKind(unit.object, '', 'Secret') ? withoutData : unit.object;
  });
  return {
    name: target._name,
    kind: target._kind,
    addons: releases.map((unit) => fleet.addon(unit)),
    values: fleet.documents().map(toValueObject),
    phases: releases.flatMap((unit) => fleet.phase(unit) ?? []),
    origins: Object.fromEntries(
      fleet.documents().flatMap(({ name, content }) => (content.origin ? [[name, content.origin]] : [])),
    ),
    objects: objects as unknown as JsonMap[],
    stateFile: resolve(stateFileOf(target)),
    allowsLiteralSecrets: target._settings.skipChecks?.includes('literal-secret'),
    reads: distinctBy(
      releases.flatMap((unit) => fleet.reads(unit)),
      JSON.stringify,
    ),
    selects: distinctBy(
      releases.flatMap(({ release }) => release.layers.flatMap(({ select }) => (select ? [select] : []))),
      JSON.stringify,
    ),
    notes: Object.fromEntries(notes),
  };
}
