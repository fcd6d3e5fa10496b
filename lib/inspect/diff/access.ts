// Changes that let someone do more.
import { RBAC_GROUP } from '../../kubernetes/kinds';
import { shortHash } from '../../kubernetes/names';
import { BINDING_ANNOTATION } from '../../rbac/binding-rules';
import { getPath, listAt, same, type Json, type JsonMap } from '../../values/json';
import { mapAt, textAt } from '../../values/lookup';
import { tryValues } from './objects';
import type { Danger } from './types';

const MIDDLEWARES = 'traefik.ingress.kubernetes.io/router.middlewares';
const LOGINS = ['basicAuth', 'digestAuth', 'forwardAuth', 'ipAllowList', 'ipWhiteList'];
const NGINX_LOGINS = ['auth-type', 'auth-url'].map((name) => `nginx.ingress.kubernetes.io/${name}`);

/** The names by which an Ingress may refer to the Middlewares that turn people away. */
export function loginNames(objects: readonly JsonMap[]): Set<string> {
  const logins = objects.filter((object) => object.kind === 'Middleware' && loginsOf(object).length > 0);
  return new Set(logins.map(({ metadata }) => loosely(`${textAt(metadata, 'namespace')}-${textAt(metadata, 'name')}`)));
}

/** Traefik joins the namespace and the name in more than one way. */
function loosely(reference: string): string {
  return reference.replace(/@.*/, '').replace(/[^a-z\d]/g, '');
}

function loginsOf(middleware: JsonMap): string[] {
  return LOGINS.filter((key) => getPath(middleware, 'spec', key));
}

/** `before` is empty for a new object. */
export function widenedAccess(before: JsonMap, after: JsonMap, logins: ReadonlySet<string>): Danger[] {
  const report = (message: string, details: readonly string[]): Danger[] =>
    details.length === 0 ? [] : [{ kind: 'access', message, detail: details.join(', ') }];
  const kind = textAt(after, 'kind');
  if (textAt(after, 'apiVersion').startsWith(`${RBAC_GROUP}/`)) {
    if (kind.endsWith('Binding')) return report('Access is granted', gained(bound(before), bound(after)));
    const had = listAt(before, 'rules');
    const rules = listAt(after, 'rules').filter((rule) => !isCovered(rule, had));
    const aggregates = gained(aggregation(before), aggregation(after));
    return report('The role allows more', [...rules.map((rule) => JSON.stringify(rule)), ...aggregates]);
  }
  if (kind === 'ConfigMap') {
    return report('tke-auth-controller grants access', gained(tkeGrants(before), tkeGrants(after)));
  }
  if (kind === 'Middleware') return report('A login is removed', gained(loginsOf(after), loginsOf(before)));
  if (kind !== 'Ingress') return [];
  return report('A login is removed', gained(guards(after, logins), guards(before, logins)));
}

function gained(before: readonly string[], after: readonly string[]): string[] {
  const had = new Set(before);
  return after.filter((item) => !had.has(item));
}

function bound(binding: JsonMap): string[] {
  const role = `${textAt(binding, 'roleRef', 'kind')} ${textAt(binding, 'roleRef', 'name')}`;
  return listAt(binding, 'subjects').map((subject) => {
    const [kind, name] = [textAt(subject, 'kind'), textAt(subject, 'name')];
    const namespace = textAt(subject, 'namespace') || textAt(binding, 'metadata', 'namespace');
    return `${kind} ${kind === 'ServiceAccount' ? `${namespace}/` : ''}${name} as ${role}`;
  });
}

/** Each verb on each resource may be covered by another rule, so that regrouping rules is no alarm. */
function isCovered(rule: Json, others: readonly Json[]): boolean {
  if (others.some((other) => same(other, rule))) return true;
  const names = listAt(rule, 'resourceNames');
  const fitting = others.filter((other) => {
    const limit = listAt(other, 'resourceNames');
    return limit.length === 0 || (names.length > 0 && names.every((name) => limit.includes(name)));
  });
  const covers = ([field, ...rest]: readonly string[], candidates: readonly Json[]): boolean => {
    if (field === undefined) return candidates.length > 0;
    const allowing = (item: Json): Json[] =>
      candidates.filter((other) => listAt(other, field).some((own) => own === '*' || own === item));
    return listAt(rule, field).every((item) => covers(rest, allowing(item)));
  };
  return covers(['verbs', 'apiGroups', 'resources'], fitting) && covers(['verbs', 'nonResourceURLs'], fitting);
}

function aggregation(role: JsonMap): string[] {
  const labels = Object.entries(mapAt(role, 'metadata', 'labels'));
  return [
    ...listAt(role, 'aggregationRule', 'clusterRoleSelectors').map(
      (each) => `the roles that match ${JSON.stringify(each)}`,
    ),
    ...labels.flatMap(([key, value]) => (key.includes('aggregate-to-') && value === 'true' ? [key] : [])),
  ];
}

function tkeGrants(configMap: JsonMap): string[] {
  if (getPath(configMap, 'metadata', 'annotations', BINDING_ANNOTATION) === undefined) return [];
  const text = textAt(configMap, 'data', 'users');
  const users = tryValues(text);
  const named = listAt(users, 'users').map(
    (user) => `${textAt(user, 'type') || textAt(users, 'defaultUserValueType')} ${textAt(user, 'value')}`,
  );
  // Text that does not parse is not repeated. Its hash still tells one such text from another.
  return (typeof users === 'string' ? [`users that do not parse (${shortHash(text)})`] : named).map(
    (user) => `${user} as ${textAt(configMap, 'data', 'roleName')}`,
  );
}

/** A Middleware that is defined elsewhere is judged by its name. */
function guards(ingress: JsonMap, logins: ReadonlySet<string>): string[] {
  const annotations = mapAt(ingress, 'metadata', 'annotations');
  const chain = textAt(annotations, MIDDLEWARES).split(/\s*,\s*/);
  return [
    ...chain.filter((name) => logins.has(loosely(name)) || /auth|login|sso/.test(name)),
    ...NGINX_LOGINS.filter((key) => annotations[key]),
  ];
}
