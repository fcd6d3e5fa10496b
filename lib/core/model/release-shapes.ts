// The shapes of an addon's props. They are separate from `Addon`, so that `keelson import` need not load cdk8s.
import { ANNOTATION_KEY, DNS_SUBDOMAIN, dnsLabel, LABEL_KEY, LABEL_VALUE, type Format } from '../../kubernetes/names';
import { LABEL_PREFIX } from '../../operator/types';
import type { IgnoredDifference, Labels, SyncPolicy, SyncRetry } from '../../operator/types';
import {
  annotations,
  either,
  flag,
  integer,
  labels,
  listOf,
  mapOf,
  matching,
  object,
  objectName,
  refined,
  required,
  text,
  textOrToken,
} from '../validation/shapes';
import type { Fields } from '../validation/shapes';
import type { Delivery, Metadata, Release } from './release';

/** The format of the URL of a chart's repository. */
export const REPO_URL: Format = {
  // No "@" before the path: credentials in a URL would be written to the output.
  pattern: /^(https?|oci):\/\/[^\s/@]+(\/\S*)?$/,
  maxLength: 2048,
  expected: 'a URL that starts with https://, http:// or oci://, without credentials',
};

/** The format of a chart's version, a range of versions or a Git revision. */
export const CHART_VERSION: Format = {
  pattern: /^\S(.*\S)?$/,
  maxLength: 64,
  expected: 'a version as text, such as "1.2.3", of at most 64 characters',
};

export const repoUrl = textOrToken(REPO_URL);

/** A `repoUrl` that is a folder of the project. */
export const LOCAL_FOLDER = /^\.\.?(\/[^$%\\]*)?$/;

/** A Git repository that is reached by SSH, in either of Git's two forms. */
export const SSH_URL = /^(ssh:\/\/([\w.-]+@)?[^\s/@]+\/|[\w.-]+@[\w.-]+:)\S+$/;

/** The format of the URL of a repository that may be Git's. */
export const SOURCE_URL: Format = {
  ...REPO_URL,
  pattern: new RegExp(`${REPO_URL.pattern.source}|${SSH_URL.source}`),
  expected: `${REPO_URL.expected}, or the SSH address of a Git repository`,
};

export const repoUrlOrFolder = textOrToken({
  ...SOURCE_URL,
  pattern: new RegExp(`${SOURCE_URL.pattern.source}|${LOCAL_FOLDER.source}`),
  expected: `${SOURCE_URL.expected}, or a folder such as ./charts`,
});

const ANY_LABELS = mapOf(LABEL_KEY, text(LABEL_VALUE));

/** Labels that the operator can select by. */
export const SELECTOR_LABELS = refined<Labels>(ANY_LABELS, (labels, at) => {
  if (Object.keys(labels).some((key) => key.startsWith(LABEL_PREFIX))) return undefined;
  const message = `\`${at}\` has no label that starts with ${LABEL_PREFIX}, and the operator ignores all others.`;
  return { message, fix: `Add one, such as ${LABEL_PREFIX}values.` };
});

export const METADATA_FIELDS: Fields<Metadata> = {
  labels: ANY_LABELS,
  annotations: mapOf(ANNOTATION_KEY, text({ pattern: /^/, expected: 'text' })),
};

export const RELEASE_NAME = text(dnsLabel(53));

export const SOURCE_NAME: Format = { pattern: /^[^.]+(\.[^.]+)*$/, expected: 'a name, or names joined by dots' };

export const ADDON_NAME = text({
  ...DNS_SUBDOMAIN,
  maxLength: 63,
  expected: 'an addon\'s name, of at most 63 lower-case letters, digits, "-" and "."',
});

const NULL = matching('null', (value) => value === null);

export const RELEASE_FIELDS = {
  chart: text({ pattern: /^\w[\w.-]*$/, maxLength: 253, expected: 'the name of a chart, without its repository' }),
  path: text({
    pattern: /^(?!\/)(?!(.*\/)?\.\.(\/|$))\S.*$/,
    maxLength: 253,
    expected: 'a folder inside the repository',
  }),
  plugin: text({ pattern: /^\S+$/, maxLength: 253, expected: "a plugin's name" }),
  variables: mapOf({ pattern: /./, expected: 'not empty' }, text({ pattern: /^/, expected: 'text' })),
  releaseName: either((value) => value !== null, RELEASE_NAME, NULL),
  metadata: object<NonNullable<Release['metadata']>>({ ...METADATA_FIELDS, name: ADDON_NAME }),
  phaseMetadata: object<Metadata>(METADATA_FIELDS),
};

const texts = listOf(text());

const duration = text({
  pattern: /^(\d+|(\d+(\.\d+)?(ms|[hms]))+)$/,
  expected: 'a duration as text, such as "30s" or "2m"',
});

export const DELIVERY_FIELDS: Fields<Delivery> = {
  destination: text({
    // The destination goes into names, so `skipChecks` cannot allow credentials here.
    pattern: /^(?!\w+:\/\/.*[@?]|[^:@]+:[^@]+@[\w.-]+:\d+$)\S+$/,
    maxLength: 253,
    expected: "a cluster's name in Argo CD, or its URL without credentials",
  }),
  project: objectName,
  syncPolicy: object<SyncPolicy>({
    automated: object<NonNullable<SyncPolicy['automated']>>({
      enabled: flag,
      prune: flag,
      selfHeal: flag,
      allowEmpty: flag,
    }),
    syncOptions: listOf(text({ pattern: /^\w+=\S+$/, expected: 'an option such as CreateNamespace=true' })),
    managedNamespaceMetadata: object<NonNullable<SyncPolicy['managedNamespaceMetadata']>>({ labels, annotations }),
    retry: object<SyncRetry>({
      limit: required(integer(-1)),
      backoff: object<NonNullable<SyncRetry['backoff']>>({ duration, factor: integer(1), maxDuration: duration }),
      refresh: flag,
    }),
  }),
  ignoreDifferences: listOf(
    object<IgnoredDifference>({
      group: text({ pattern: /^\S*$/, expected: 'an API group' }),
      kind: required(text()),
      name: text(),
      namespace: text(),
      jsonPointers: texts,
      jqPathExpressions: texts,
      managedFieldsManagers: texts,
    }),
  ),
  finalizer: flag,
};
