// What an Argo CD Application names: its project, and the Secrets that hold its repository's login and its cluster.
import { IN_CLUSTER, IN_CLUSTER_SERVER } from '../../operator/application';
import { getPath } from '../../values/json';
import type { KubeObject } from '../kinds';
import { below, DEGRADED, IF_DEFINED, makes, names, of, type Options, type Row } from './rows';
import type { ReferenceRow } from './types';

const SECRET_TYPE = 'argocd.argoproj.io/secret-type';

// Neither is a kind of the API. Argo CD reads both from Secrets with the label `SECRET_TYPE`.
const REPOSITORY = 'Repository.argoproj.io';
const CLUSTER = 'Cluster.argoproj.io';

const NEARBY: Options = { namespaces: (own) => [own, 'argocd'] };

/** A URL without the parts in which two spellings of one repository differ. */
function bareUrl(url: string): string {
  return url
    .trim()
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^/]*@)?/, '')
    .replace(/(\.git)?\/*$/, '');
}

/** The URL itself, and each start of it for which a `repo-creds` Secret may hold the login. */
function loginsFor(url: string): string[] {
  const bare = bareUrl(url);
  return [bare, ...Array.from(bare.matchAll(/[/:]|$/g), ({ index }) => `${bare.slice(0, index)}*`)];
}

/** Argo CD knows its own cluster without a Secret. */
function otherCluster(name: string): string[] {
  return name === IN_CLUSTER || name === IN_CLUSTER_SERVER ? [] : [name];
}

/** These names have slashes, so they follow an empty namespace. */
const namedAs = (toNames: (text: string) => string[]): Options => ({
  ...IF_DEFINED,
  ...NEARBY,
  toNames: (text) => (text ? toNames(text).map((name) => `/${name}`) : []),
});

const APPLICATION = below('spec', [
  names('project', 'AppProject.argoproj.io', DEGRADED, NEARBY),
  ...['source', 'sources[]'].map((source) => names(`${source}.repoURL`, REPOSITORY, namedAs(loginsFor))),
  ...['name', 'server'].map((key) => names(`destination.${key}`, CLUSTER, namedAs(otherCluster))),
]);

/** The rows for a map that holds a Secret's keys. `typeOf` reads the label that the Secret will have. */
function settingRows(data: string, typeOf: (object: KubeObject) => unknown, decode = (text: string) => text): Row[] {
  const row = (type: string, key: string, kind: string, toName = (text: string) => text): Row =>
    makes(`${data}.${key}`, kind, {
      when: (object) => typeOf(object) === type,
      toNames: (text) => (text ? [toName(decode(text))] : []),
    });
  return [
    row('repository', 'url', REPOSITORY, bareUrl),
    row('repo-creds', 'url', REPOSITORY, (url) => `${bareUrl(url)}*`),
    row('cluster', 'name', CLUSTER),
    row('cluster', 'server', CLUSTER),
  ];
}

const ownType = (object: unknown): unknown => getPath(object, 'metadata', 'labels', SECRET_TYPE);
const templateType = (object: KubeObject): unknown => ownType(getPath(object, 'spec', 'target', 'template'));

export const ARGO_CD_REFERENCES: readonly ReferenceRow[] = [
  ...of('Application.argoproj.io', ...APPLICATION),
  ...of('ApplicationSet.argoproj.io', ...below('spec.template', APPLICATION)),
  ...of(
    'Secret',
    ...settingRows('stringData', ownType),
    ...settingRows('data', ownType, (text) => Buffer.from(text, 'base64').toString()),
  ),
  ...of('ExternalSecret.external-secrets.io', ...settingRows('spec.target.template.data', templateType)),
];
