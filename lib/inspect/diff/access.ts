// Finds the changes that give someone more access.
import { RBAC_GROUP } from '../../kubernetes/kinds';
import { shortHash } from '../../kubernetes/names';
import { BINDING_ANNOTATION } from '../../rbac/binding-rules';
import { getPath, listAt, mapAt, same, textAt, type Json, type JsonMap } from '../../values/json';
import { tryValues } from './objects';
import type { Danger } from './types';

const MIDDLEWARES = 'traefik.ingress.kubernetes.io/router.middlewares';
const LOGINS = ['basicAuth', 'digestAuth', 'forwardAuth', 'ipAllowList', 'ipWhiteList'];
const NGINX_LOGINS = ['auth-type', 'auth-url'].map((name) => `nginx.ingress.kubernetes.io/${name}`);

/** The names by which a route can refer to the Middlewares that restrict access. */
export function loginNames(objects: readonly JsonMap[]): Set<string> {
  const logins = objects.filter((object) => object.kind === 'Middleware' && loginsOf(object).length > 0);
  return new Set(
    logins.map(({ metadata }) =>
      withoutSeparators(`${textAt(metadata, 'namespace') || 'default'}-${textAt(metadata, 'name')}`),
    ),
  );
}

/** Drops the separators, because Traefik joins the namespace and the name in more than one way. */
function withoutSeparators(reference: string): string {
  return reference.replace(/@.*/, '').replace(/[^a-z\d]/g, '');
}

function loginsOf(middleware: JsonMap): string[] {
  return LOGINS.filter((key) => getPath(middleware, 'spec', key));
}

export function isRoute(object: JsonMap): boolean {
  return object.kind === 'Ingress' || object.kind === 'HTTPRoute';
}

/** The Ingress that a new HTTPRoute replaces, or the other way round. */
export function replacedRoute(route: JsonMap, routes: readonly JsonMap[]): JsonMap | undefined {
  const placeOf = ({ metadata }: JsonMap): string => `${textAt(metadata, 'namespace')}/${textAt(metadata, 'name')}`;
  return isRoute(route) ? routes.find((each) => placeOf(each) === placeOf(route)) : undefined;
}

/** `before` is empty for a new object. */
export function widenedAccess(
  before: JsonMap,
  after: JsonMap,
  logins: ReadonlySet<string>,
  describeRule: (rule: Json, had: readonly Json[]) => string = (rule) => JSON.stringify(rule),
): Danger[] {
  const report = (message: string, details: readonly string[]): Danger[] =>
    details.length === 0 ? [] : [{ kind: 'access', message, detail: details.join(', ') }];
  const kind = textAt(after, 'kind');
  if (textAt(after, 'apiVersion').startsWith(`${RBAC_GROUP}/`)) {
    if (kind.endsWith('Binding')) return report('Access is granted', added(grantsOf(before), grantsOf(after)));
    const had = listAt(before, 'rules');
    const rules = listAt(after, 'rules').filter((rule) => !isCovered(rule, had));
    const aggregates = added(aggregation(before), aggregation(after));
    return report('The role allows more', [...rules.map((rule) => describeRule(rule, had)), ...aggregates]);
  }
  if (kind === 'ConfigMap') {
    return report('tke-auth-controller grants access', added(tkeGrants(before), tkeGrants(after)));
  }
  if (kind === 'Middleware') return report('A login is removed', added(loginsOf(after), loginsOf(before)));
  if (!isRoute(after)) return [];
  const kept = restrictionsOf(after, logins).map(withoutSeparators);
  const lost = restrictionsOf(before, logins).filter((name) => !kept.includes(withoutSeparators(name)));
  return report('A login is removed', lost);
}

function added(before: readonly string[], after: readonly string[]): string[] {
  const had = new Set(before);
  return after.filter((item) => !had.has(item));
}

function grantsOf(binding: JsonMap): string[] {
  const role = `${textAt(binding, 'roleRef', 'kind')} ${textAt(binding, 'roleRef', 'name')}`;
  return listAt(binding, 'subjects').map((subject) => {
    const [kind, name] = [textAt(subject, 'kind'), textAt(subject, 'name')];
    const namespace = textAt(subject, 'namespace') || textAt(binding, 'metadata', 'namespace') || 'default';
    return `${kind} ${kind === 'ServiceAccount' ? `${namespace}/` : ''}${name} as ${role}`;
  });
}

/** Checks each verb and resource separately, so that regrouping the same rights into other rules is not reported. */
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

/** Only what a rule adds, as in "get/list on deployments.apps". A chart's rules are long, and grow by one word. */
export function describeNewRights(rule: Json, had: readonly Json[]): string {
  const narrow = (from: JsonMap, field: string): JsonMap => ({
    ...from,
    [field]: listAt(from, field).filter((item) => !isCovered({ ...from, [field]: [item] }, had)),
  });
  const rights = ['apiGroups', 'resources', 'nonResourceURLs', 'verbs'].reduce(narrow, mapAt(rule));
  const words = (field: string): string[] => listAt(rights, field).map((item) => textAt(item));
  const groups = words('apiGroups').map((group) => group || 'core');
  return [
    `${words('verbs').join('/')} on`,
    ...words('resources'),
    ...words('nonResourceURLs'),
    ...(words('resourceNames').length > 0 ? ['named', ...words('resourceNames')] : []),
    ...(groups.some((group) => group !== 'core') ? [`(${groups.join(' ')})`] : []),
  ].join(' ');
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
  // Text that does not parse is not shown. Its hash is enough to detect a change.
  return (typeof users === 'string' ? [`users that do not parse (${shortHash(text)})`] : named).map(
    (user) => `${user} as ${textAt(configMap, 'data', 'roleName')}`,
  );
}

/** The access restrictions of a route. A Middleware that is not in the input is judged by its name. */
function restrictionsOf(route: JsonMap, logins: ReadonlySet<string>): string[] {
  const annotations = mapAt(route, 'metadata', 'annotations');
  const filters = listAt(route, 'spec', 'rules')
    .flatMap((rule) => listAt(rule, 'filters'))
    .filter((filter) => textAt(filter, 'extensionRef', 'kind') === 'Middleware')
    .map(
      (filter) => `${textAt(route, 'metadata', 'namespace') || 'default'}/${textAt(filter, 'extensionRef', 'name')}`,
    );
  const chain = [...textAt(annotations, MIDDLEWARES).split(/\s*,\s*/), ...filters];
  return [
    ...chain.filter((name) => logins.has(withoutSeparators(name)) || /auth|login|sso/.test(name)),
    ...NGINX_LOGINS.filter((key) => annotations[key]),
  ];
}
