import { SSH_URL } from '../core/model/release-shapes';
import { object, required, text, textOrToken, type Fields } from '../core/validation/shapes';
import type { Format } from '../kubernetes/names';

/** A folder in the Git repository that Argo CD or Flux watches. */
export interface GitRepository {
  readonly url: string;
  /** The folder's path from the root of the repository. */
  readonly path: string;
  /** @default 'HEAD' */
  readonly revision?: string;
}

export const GIT_URL: Format = {
  pattern: new RegExp(`${/^https?:\/\/[^\s/@]+\/\S+$/.source}|${SSH_URL.source}`),
  expected: 'a Git URL without a password, such as https://git.example.com/fleet.git',
};

export const REPOSITORY_FIELDS: Fields<GitRepository> = {
  url: required(textOrToken(GIT_URL)),
  path: required(
    text({
      pattern: /^(?!\/)(?!(.*\/)?\.\.(\/|$))[^\\]+$/,
      expected: 'a path inside the repository, such as "clusters" or "."',
    }),
  ),
  revision: textOrToken(),
};

export const REPOSITORY = object(REPOSITORY_FIELDS);
