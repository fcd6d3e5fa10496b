/** The checks that a target's `skipChecks` can switch off. */
export const CHECK_NAMES = [
  'argo-cd-namespace',
  'chart-key',
  'chart-url',
  'chart-version',
  'destination',
  'dotted-key',
  'empty-dependency',
  'empty-selection',
  'empty-target',
  'empty-when',
  'extra-objects',
  'first-install',
  'helm-metadata',
  'helm-wait',
  'ignore-differences',
  'literal-secret',
  'machine-shape',
  'missing-secret',
  'never-true',
  'open-dashboard',
  'plain-http-login',
  'pool-use',
  'principal-name',
  'role-name',
  'route-namespace',
  'secret-source',
  'secret-type',
  'shared-hub',
  'similar-names',
  'sync-option',
  'sync-retry',
  'template-source',
  'tke-controller',
  'unknown-kind',
  'version-support',
  'yaml-text',
  'zone',
] as const;

export type CheckName = (typeof CHECK_NAMES)[number];

/** What is wrong, and the way out. */
export interface Problem {
  readonly message: string;
  readonly fix: string;
  /** @default 'error' */
  readonly severity?: 'error' | 'warning';
  /** The name by which `skipChecks` switches it off. */
  readonly check?: CheckName;
  /** A command that records something outside the model can mend it, so it must not stop that command. @internal */
  readonly pending?: boolean;
}

/** A problem, and the construct that has it. */
export interface Finding extends Problem {
  readonly path: string;
  readonly severity: 'error' | 'warning';
}

export type Report = (problem: Problem) => void;

/** What is said of two constructs that define one thing. */
export function duplicate(title: string, firstPath: string): Problem {
  return {
    message: `duplicate ${title}: ${firstPath} defines it too.`,
    fix: 'Remove one of them, or give one another name.',
  };
}

/** What is said of a URL that would carry a password or a token into the output. */
export function credentialsIn(place: string): Problem {
  return {
    check: 'literal-secret',
    message: `${place} holds a URL with credentials, which would be written to the output.`,
    fix: 'Take them out of the URL. Put them in a ManagedSecret, or give them to the tool that opens the URL.',
  };
}

export function formatFinding({ path, message, fix, check }: Finding): string {
  const skip = check ? ` To switch this check off, add '${check}' to the target's \`skipChecks\`.` : '';
  return `${path || '(app)'}: ${message}\n  ${fix}${skip}`;
}

/** Thrown by synthesis, with every error in the app. */
export class SynthesisError extends Error {
  constructor(readonly findings: readonly Finding[]) {
    const count = findings.length === 1 ? '1 error' : `${findings.length} errors`;
    super(`Synthesis failed with ${count}:\n\n${findings.map(formatFinding).join('\n\n')}\n`);
    this.name = 'SynthesisError';
    // Node prints an uncaught error's stack and fields. They would bury the message, and say nothing about the cause.
    this.stack = `${this.name}: ${this.message}`;
    Object.defineProperty(this, 'findings', { enumerable: false });
    Object.defineProperty(this, 'name', { enumerable: false });
  }
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error);
}
