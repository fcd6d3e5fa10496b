import type { IConstruct } from 'constructs';
import type { Format } from '../../kubernetes/names';
import { getKey } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import type { Constraint } from '../tokens/constraints';
import { CHECKS, type Check, type CheckName } from './checks';

/** What is wrong, and how to fix it. */
export interface Problem {
  readonly message: string;
  readonly fix: string;
  /** @default the severity of a built-in check, or else 'error' */
  readonly severity?: 'error' | 'warning';
  /** The name by which `skipChecks` switches it off. */
  readonly check?: CheckName;
  /** Set by a shape: the path of the value that it refuses. */
  readonly at?: string;
  /** Set by a shape if the refused value is a required prop. */
  readonly required?: boolean;
  /** A command such as `keelson snapshot` can fix the problem, so it must not stop that command. @internal */
  readonly pending?: boolean;
}

/** A problem, and the construct that has it. */
export interface Finding extends Omit<Problem, 'at' | 'required'> {
  readonly path: string;
  readonly severity: 'error' | 'warning';
}

/** A function that receives each problem that is found. */
export type Report = (problem: Problem) => void;

/** Reports the problems. Returns true if `skipChecks` could switch them all off, so that the value stays in use. */
export function reportAll(problems: readonly Problem[], report: Report): boolean {
  problems.forEach((problem) => report(problem));
  return problems.every(({ check }) => check !== undefined);
}

/** A constraint, and what to say when it does not hold. */
export type Requirement = Constraint & Problem;

/** The requirement that a value, which may be a Terraform token, has a format. */
export function formatted(label: string, value: string, format: Format): Requirement {
  const message = `${label} is not valid: ${value}.`;
  return { is: 'formatted', value, format, message, fix: `It must be ${format.expected}.` };
}

export function severityOf({ severity, check }: Pick<Problem, 'severity' | 'check'>): Finding['severity'] {
  return (severity ?? getKey<Check>(CHECKS, check ?? '')?.[0]) === 'warning' ? 'warning' : 'error';
}

export function toFinding({ node: { path } }: IConstruct, problem: Problem): Finding {
  const { check, pending } = problem;
  const [message, fix] = [maskMessage(problem.message), maskMessage(problem.fix)];
  return { path, severity: severityOf(problem), message, fix, ...(check && { check }), ...(pending && { pending }) };
}

/** The problem of a construct that defines what another has defined already. */
export function duplicate(title: string, firstPath: string): Problem {
  return {
    message: `duplicate ${title}: ${firstPath} defines it too.`,
    fix: 'Remove one of them, or give one another name.',
  };
}

/** The problem of a secret that would reach the output. `what` says where it is, and starts the message. */
export function exposedSecret(what: string, fix: string): Problem {
  return { check: 'literal-secret', message: `${what}, which would be written to the output.`, fix };
}

/** The problem of a URL that would carry a password or a token into the output. */
export function credentialsIn(place: string): Problem {
  const fix = 'Take them out of the URL. Put them in a ManagedSecret, or give them to the tool that opens the URL.';
  return exposedSecret(`${place} holds a URL with credentials`, fix);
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
