import { Construct } from 'constructs';
import { isComplete, reporter } from '../extend';

/** The scope for a service's pool, peer, issuer or the like. There is none if the service has been given bad props. */
export function namedChild(service: Construct, kind: string, name: string): Construct | undefined {
  if (!isComplete(service)) return undefined;
  const id = `${kind.replaceAll(' ', '-')}-${name}`;
  if (!service.node.tryFindChild(id)) return new Construct(service, id);
  const article = /^[aeiou]/.test(kind) ? 'an' : 'a';
  reporter(service)({
    message: `it already has ${article} ${kind} "${name}".`,
    fix: `Give the new ${kind} another name.`,
  });
  return undefined;
}
