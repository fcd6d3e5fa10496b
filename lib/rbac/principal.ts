import { readFileSync } from 'node:fs';
import { anyText, filePath, oneOf, problemsOf, type Problem, type Report, type Shape } from '../extend';
import { describe, messageOf } from '../values/describe';
import { isMap } from '../values/json';
import { decodeText } from '../values/text';
import { readSubject, type GivenSubject, type Subject } from './subjects';
import { readUsers, type Users } from './tke/users-yaml';

const PRINCIPAL = Symbol.for('keelson.Principal');

/** A cdk8s-plus `User`, `Group` or `ServiceAccount`. */
export interface SubjectLike {
  toSubjectConfiguration(): { readonly kind: string; readonly name: string; readonly namespace?: string };
}

/** Someone to grant a role to. What is wrong with one is reported by the grant that uses it. */
export class Principal {
  /** A person, by the name that the API server sees. */
  static user(name: string): Principal {
    return new Principal({ kind: 'User', name });
  }

  /** A group, by the name that the API server sees. */
  static group(name: string): Principal {
    return new Principal({ kind: 'Group', name });
  }

  static serviceAccount(namespace: string, name: string): Principal {
    return new Principal({ kind: 'ServiceAccount', name, namespace });
  }

  /** A Tencent Cloud sub-account, by its id (UIN). */
  static tkeSubAccount(id: string | number): Principal {
    return new Principal({ kind: 'Tke', type: 'subAccountId', name: id });
  }

  /** A Tencent Cloud sub-account, by its CAM user name. An e-mail address works where it is that name. */
  static tkeUser(nameOrEmail: string): Principal {
    return new Principal({ kind: 'Tke', type: 'email', name: nameOrEmail });
  }

  /** The people in a file of tke-auth-controller's `users` YAML. The path is relative to the working directory. */
  static fromUsersFile(path: string): Principal[] {
    return Principal.load(filePath, path, 'path of fromUsersFile', () => {
      let bytes: Buffer;
      try {
        bytes = readFileSync(path);
      } catch (error) {
        const fix = 'Give the path of a file, relative to the directory in which the app runs.';
        return { subjects: [], problems: [{ message: `${path} cannot be read: ${messageOf(error)}.`, fix }] };
      }
      return readUsers(path, () => decodeText(bytes));
    });
  }

  /** The people in tke-auth-controller's `users` YAML. */
  static fromUsersYaml(yaml: string): Principal[] {
    return Principal.load(anyText, yaml, 'text of fromUsersYaml', () => readUsers('users YAML', () => yaml));
  }

  private static load(shape: Shape, argument: unknown, at: string, read: () => Users): Principal[] {
    const refused = problemsOf(shape, argument, at);
    const { subjects, problems } = refused.length > 0 ? { subjects: [], problems: refused } : read();
    // Problems become items of the list too, so that they are not lost when the list is spread into another.
    return [...subjects, ...problems].map((content) => new Principal(content));
  }

  private constructor(private readonly content: GivenSubject | Problem) {
    if (!isMap(content) || !('kind' in content || 'message' in content)) {
      throw new Error("A Principal is not made with `new`. Write Principal.user('dev@example.com').");
    }
    Object.defineProperty(this, PRINCIPAL, { value: true });
  }

  /** @internal */
  _check(at: string, report: Report): Subject | undefined {
    if ('kind' in this.content) return readSubject(this.content, at, report);
    report(this.content);
    return undefined;
  }
}

const KIND = oneOf('User', 'Group', 'ServiceAccount');
const EXPECTED = 'a Principal, such as Principal.user("dev@example.com"), or a cdk8s-plus subject';

/** Reads an item of `to` as a Subject. */
export const principal: Shape = {
  expected: EXPECTED,
  read(value, at, report) {
    if (typeof value === 'object' && value !== null && PRINCIPAL in value) {
      return (value as unknown as Principal)._check(at, report);
    }
    const given = (value as Partial<SubjectLike> | null | undefined)?.toSubjectConfiguration;
    if (typeof given !== 'function') {
      const fix = Array.isArray(value) ? 'Spread it: `to: [...team]`.' : `It must be ${EXPECTED}.`;
      return void report({ message: `\`${at}\` is ${describe(value)}.`, fix });
    }
    // An object that names no namespace is deployed to "default".
    const { kind, name, namespace = 'default' } = { ...given.call(value) };
    const known = KIND.read(kind, `${at}.kind`, report) as GivenSubject['kind'] | undefined;
    return known && readSubject({ kind: known, name, namespace }, at, report);
  },
};
