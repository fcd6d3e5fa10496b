import { object, required, text, textOrToken } from '../core/validation/shapes';

/** A folder in the Git repository that Argo CD watches. */
export interface GitRepository {
  readonly url: string;
  /** The folder's path from the root of the repository. */
  readonly path: string;
  /** @default 'HEAD' */
  readonly revision?: string;
}

export const REPOSITORY = object<GitRepository>({
  url: required(
    textOrToken({
      pattern: /^(https?:\/\/[^\s/@]+\/|ssh:\/\/([\w.-]+@)?[^\s/@]+\/|[\w.-]+@[\w.-]+:)\S+$/,
      expected: 'a Git URL without a password, such as https://git.example.com/fleet.git',
    }),
  ),
  path: required(
    text({
      pattern: /^(?!\/)(?!(.*\/)?\.\.(\/|$))[^\\]+$/,
      expected: 'a path inside the repository, such as "clusters" or "."',
    }),
  ),
  revision: textOrToken(),
});
