// Gives the Helm provider the logins of private repositories.
import { repositoryOf } from '../../core/fleet/hub';
import type { Plan } from '../../core/fleet/plan';
import type { Login } from '../../core/model/draft';
import type { Release } from '../../core/model/release';
import type { Expressions } from '../hcl/expressions';
import { escapeTemplate, interpolate } from '../hcl/syntax';

/** An entry of the provider's `registries`. A provider's settings are not kept in state. */
export interface Registry {
  readonly url: string;
  readonly username: string;
  readonly password: string;
}

export function isRegistry({ url }: Login): boolean {
  return url.startsWith('oci://');
}

export function registryOf({ url, username, password }: Login, expressions: Expressions): Registry {
  const [user, secret] = [username, password].map((text) => interpolate(expressions.text(text))) as [string, string];
  return { url: escapeTemplate(url), username: user, password: secret };
}

/** The arguments with which a release logs in to a Helm repository. The longest URL that fits wins. */
export function loginArguments(release: Release, plan: Plan, expressions: Expressions): Record<string, string> {
  const fitting = plan.logins.filter(
    (each) => !isRegistry(each) && `${repositoryOf(release)}/`.startsWith(`${each.url}/`),
  );
  const [login] = fitting.sort((a, b) => b.url.length - a.url.length);
  if (!login) return {};
  plan.report(login.construct, {
    check: 'secret-in-state',
    message: "Terraform's Helm provider keeps the password of a Helm repository in the state.",
    fix: 'Serve the charts from an OCI registry, whose login stays out of it, or accept that for a read-only token.',
  });
  const { username, password } = registryOf(login, expressions);
  return { repository_username: username, repository_password: password };
}
