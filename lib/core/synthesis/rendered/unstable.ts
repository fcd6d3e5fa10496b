// Finds what differs at every rendering, such as a generated password. It matters only where each sync renders anew.
import { groupOf, isKind } from '../../../kubernetes/kinds';
import { isHook } from '../../../kubernetes/readiness/argo-cd';
import type { IgnoredDifference } from '../../../operator/types';
import { formatPath, type KeyPath } from '../../../values/json';
import type { ChartObject, RenderedChart } from '../../model/renderings';
import type { Problem } from '../../validation/findings';
import { titleWithSource } from './load';

const MAX_LISTED = 4;

export function unstableProblem(
  { objects, secretKey }: RenderedChart,
  ignored: readonly IgnoredDifference[],
): Problem | undefined {
  const isSecret = ({ object }: ChartObject): boolean => isKind(object, '', 'Secret');
  const changing = objects
    .flatMap((each) => {
      const fields = (each.unstable ?? []).filter((path) => !ignored.some((entry) => covers(entry, each, path)));
      return fields.length > 0 && (!isHook(each.object) || (isSecret(each) && outlivesSync(each)))
        ? { each, fields }
        : [];
    })
    .sort((a, b) => Number(isSecret(b.each)) - Number(isSecret(a.each)));
  if (!changing[0]) return undefined;

  const lines = changing.slice(0, MAX_LISTED).map(({ each, fields }) => {
    const paths = fields.slice(0, MAX_LISTED).map((path) => `\`${formatPath(path)}\``);
    return `${titleWithSource(each)}: ${paths.join(', ') || 'all of it'}`;
  });
  if (changing.length > MAX_LISTED) lines.push(`${changing.length - MAX_LISTED} more objects`);
  const hasSecret = isSecret(changing[0].each);
  const what = hasSecret ? 'a new password, key or certificate' : 'new values';
  const own = hasSecret
    ? `Give the chart a Secret of your own${secretKey ? `, as with \`${secretKey}\`` : ', if its values can name one'}`
    : "Set them in the addon's values";
  return {
    check: 'unstable-render',
    message: `its chart makes ${what} at each render, so Argo CD replaces these again and again:${lines.map((line) => `\n    ${line}`).join('')}`,
    fix: `${own}. Or list these fields in \`ignoreDifferences\`, with the sync option RespectIgnoreDifferences=true.`,
  };
}

/** Argo CD compares no hook, but pods may go on using a Secret that a hook has left behind. */
function outlivesSync({ object: { metadata }, placement }: ChartObject): boolean {
  const policies = ['helm.sh', 'argocd.argoproj.io'].map(
    (tool) => metadata.annotations?.[`${tool}/hook-delete-policy`],
  );
  return placement !== undefined && !/hook-?succeeded/i.test(policies.join());
}

function covers(entry: IgnoredDifference, { object }: ChartObject, path: KeyPath): boolean {
  const { group = '', kind, name, namespace, jsonPointers = [], jqPathExpressions = [] } = entry;
  const fits = (wanted: string | undefined, own: string | undefined): boolean =>
    wanted === undefined || wanted === '*' || wanted === own;
  if (!fits(group, groupOf(object)) || !fits(kind, object.kind)) return false;
  if (!fits(name, object.metadata.name) || !fits(namespace, object.metadata.namespace)) return false;
  // Argo CD compares a Secret as the cluster stores it, with `stringData` in `data`.
  const stored = (steps: KeyPath): string[] => steps.map((step) => (step === 'stringData' ? 'data' : String(step)));
  const field = stored(path);
  return [...jsonPointers.map(stepsOfPointer), ...jqPathExpressions.map(stepsOfJq)].some((steps) =>
    stored(steps).every((step, index) => step === field[index] || step === ANY),
  );
}

const ANY = '[]';

function stepsOfPointer(pointer: string): string[] {
  const steps = pointer.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The plain path that an expression starts with. What follows, such as a `select`, is taken to match. */
function stepsOfJq(expression: string): string[] {
  const steps = expression.trim().matchAll(/(?:\.?\["([^"]*)"\]|\."([^"]*)"|\.(\w+)|\.?\[(\d*)\])\??/gy);
  return Array.from(steps, (match) => match.slice(1).find(Boolean) ?? ANY);
}
