// Two stacks that share a folder or a state would each destroy the other's resources.
import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import { append, pairs, remember } from '../../values/collections';
import { backendOf } from './backend';

interface ConsulState {
  readonly stack: TerraformStack;
  readonly path: string;
  readonly address?: string;
  readonly datacenter?: string;
}

/** Checks all stacks of an app against each other, including those that do not use keelson. */
export function checkStacks(app: IConstruct, report: Plan['report']): void {
  const byId = new Map<string, TerraformStack>();
  const bySettings = new Map<string, TerraformStack>();
  const byPath = new Map<string, ConsulState[]>();
  for (const stack of app.node.findAll().filter(TerraformStack.isStack)) {
    const firstWithId = remember(byId, stack.node.id, () => stack);
    if (firstWithId !== stack) {
      report(stack, {
        message: `the stack ${firstWithId.node.path} has the same id, and CDKTF would write both to one folder.`,
        fix: 'Give each stack an id of its own, whatever its scope.',
      });
    }
    const [type, settings] = backendOf(stack) ?? [];
    if (type === 'consul') append(byPath, String(settings?.path), { ...(settings as object), stack } as ConsulState);
    // An empty backend gets its settings from `terraform init`.
    const text = type !== 'consul' && JSON.stringify(settings ?? {}) !== '{}' && JSON.stringify([type, settings]);
    const firstWithState = text ? remember(bySettings, text, () => stack) : stack;
    if (firstWithState !== stack && firstWithId === stack) {
      report(stack, {
        check: 'shared-state',
        message: `the stack ${firstWithState.node.path} has a backend with the same settings, so the two would share one state.`,
        fix: "Put the stack's id in the backend's key, path or prefix.",
      });
    }
  }
  for (const [earlier, later] of [...byPath.values()].flatMap(pairs)) {
    if (differ(earlier.address, later.address) || differ(earlier.datacenter, later.datacenter)) continue;
    report(later.stack, {
      message: `the stack ${earlier.stack.node.path} keeps its state at ${later.path} too.`,
      fix: 'Give each stack its own `consul.path`. If they use different Consuls, give both an `address` or a `datacenter`.',
    });
  }
}

/** A setting that is left to the environment could have any value, so it does not count as different. */
function differ(a: string | undefined, b: string | undefined): boolean {
  const plain = (text: string): string => text.replace(/^https?:\/\//, '').toLowerCase();
  return typeof a === 'string' && typeof b === 'string' && plain(a) !== plain(b);
}
