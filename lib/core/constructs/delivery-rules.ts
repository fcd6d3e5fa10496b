// Finds settings that an installer accepts and then ignores.
import { lazy } from '../../values/lazy';
import type { IgnoredDifference } from '../../operator/types';
import { getKey, getPath, type TreeMap } from '../../values/json';
import { didYouMean } from '../../values/suggest';
import type { TargetProfile } from '../model/profile';
import type { Delivery } from '../model/release';
import type { Problem, Report } from '../validation/findings';

type ServedKinds = typeof import('../../kubernetes/schemas/built-in/served-kinds');
const servedKinds = lazy(() => require('../../kubernetes/schemas/built-in/served-kinds') as ServedKinds);

const ON_OR_OFF = ['true', 'false'];

const SYNC_OPTIONS: Readonly<Record<string, readonly string[]>> = {
  ApplyOutOfSyncOnly: ON_OR_OFF,
  ClientSideApplyMigration: ON_OR_OFF,
  CreateNamespace: ON_OR_OFF,
  Delete: [...ON_OR_OFF, 'confirm'],
  FailOnSharedResource: ON_OR_OFF,
  Force: ON_OR_OFF,
  Prune: [...ON_OR_OFF, 'confirm'],
  PruneLast: ON_OR_OFF,
  PrunePropagationPolicy: ['foreground', 'background', 'orphan'],
  Replace: ON_OR_OFF,
  RespectIgnoreDifferences: ON_OR_OFF,
  ServerSideApply: ON_OR_OFF,
  SkipDryRunOnMissingResource: ON_OR_OFF,
  Validate: ON_OR_OFF,
};

export function checkDelivery({ destination, syncPolicy, ignoreDifferences }: Delivery, report: Report): void {
  if (destination !== undefined) checkDestination(destination, report);
  syncPolicy?.syncOptions?.forEach((option) => checkSyncOption(option, report));
  ignoreDifferences?.forEach((entry, index) => checkIgnored(entry, `ignoreDifferences[${index}]`, report));
}

/** @param props The props of an addon or of a target, as the user gave them. */
export function ignoredProps(props: object, profile: Pick<TargetProfile, 'ignoredProps'>): Problem[] {
  const problems: Problem[] = [];
  for (const path in profile.ignoredProps) {
    const value = path.includes('.') ? getPath(props, ...path.split('.')) : (props as Record<string, unknown>)[path];
    if (value === undefined) continue;
    const message = `\`${path}\` has no effect here, because ${profile.ignoredProps[path]}.`;
    problems.push({
      check: 'ignored-prop',
      message,
      fix: 'Remove it, unless the same code serves another target too.',
    });
  }
  return problems;
}

/** @param props The prop for each path in the patches that has one. */
export function overriddenProps(patches: readonly TreeMap[], at: string, props: Record<string, string>): Problem[] {
  return Object.entries(props)
    .filter(([path]) => patches.some((patch) => getPath(patch, ...path.split('.')) !== undefined))
    .map(([path, prop]) => ({
      check: 'overridden-prop',
      message: `\`${at}\` sets \`${path}\`, which keelson's checks, its lock and its guards do not see there.`,
      fix: `Use the addon's \`${prop}\`.`,
    }));
}

export function retryIsIgnored(policy: string): Problem {
  return {
    check: 'sync-retry',
    message: `the addon operator cannot pass \`${policy}.retry\` on, so Argo CD tries a failed sync again 5 times.`,
    fix: 'Remove `retry`.',
  };
}

function checkDestination(destination: string, report: Report): void {
  if (!/^(?!https?:)\w+:\/\/|^[\w.-]+:\d+$/.test(destination)) return;
  report({
    check: 'destination',
    message: `\`destination\` is "${destination}", which Argo CD would take for a cluster's name.`,
    fix: "Start an API server's URL with https://.",
  });
}

function checkSyncOption(option: string, report: Report): void {
  const [name = '', value = ''] = option.split('=');
  const values = getKey(SYNC_OPTIONS, name);
  if (values?.includes(value)) return;
  const names = Object.keys(SYNC_OPTIONS);
  report({
    check: 'sync-option',
    message: `Argo CD has no sync option ${option}, and would ignore it.`,
    fix: values
      ? `Set ${name} to one of: ${values.join(', ')}.`
      : (didYouMean(name, names) ?? `Use one of: ${names.join(', ')}.`),
  });
}

function checkIgnored(entry: IgnoredDifference, at: string, report: Report): void {
  const { group = '', kind, jsonPointers, jqPathExpressions, managedFieldsManagers } = entry;
  const refuse = (why: string, fix: string): void =>
    report({ check: 'ignore-differences', message: `\`${at}\` would ignore nothing: ${why}.`, fix });
  if (!jsonPointers?.length && !jqPathExpressions?.length && !managedFieldsManagers?.length) {
    refuse('it names no field', 'Add `jsonPointers`, `jqPathExpressions` or `managedFieldsManagers`.');
  }
  const path = jsonPointers?.find((pointer) => !pointer.startsWith('/'));
  if (path !== undefined) refuse(`"${path}" is not a JSON pointer`, 'Write it as /spec/replicas.');
  const home = servedKinds().builtInGroupOf(kind);
  if (group.includes('/') || group === 'v1') {
    refuse(`"${group}" is an API version`, "Give the group alone, which is '' for v1.");
  } else if (group === '' && home) {
    refuse(`${kind} is not in the core group`, `Add group: '${home}'.`);
  }
}
