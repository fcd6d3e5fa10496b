import type { Member } from './component';

/** Keeps the target from emitting the namespace of something that someone else installed. */
export function leaveNamespace(member: Member, name: string): void {
  member._atSynthesis(({ namespaces, target }) => {
    namespaces.push({ construct: member, destination: target._destination, name, labels: 'existing' });
  });
}

/** For a method that only the managed construct has, and that plain JavaScript can call all the same. */
export function refuseChange(member: Member, method: string): void {
  member._report({
    message: `\`${method}\` cannot change what someone else installed.`,
    fix: 'Remove the call, or manage the installation: create the construct with `new`, not with `existing`.',
  });
}
