// Where Longhorn keeps backups, and what it needs to get in there.
import type { Construct } from 'constructs';
import {
  anyText,
  ManagedSecret,
  object,
  refined,
  required,
  secretText,
  textOrToken,
  either,
  holdsSecretRef,
  isDeferred,
} from '../../extend';
import type { Problem, SecretRef, Shape } from '../../extend';
import { getKey } from '../../values/json';
import { SCHEDULE_FIELDS, type ScheduleProps } from './volumes';

export interface BackupProps extends ScheduleProps {
  /** Such as `s3://BUCKET@REGION/PATH/`, `nfs://HOST:/PATH`, `cifs://HOST/SHARE` or `azblob://CONTAINER@SUFFIX/`. */
  readonly url: string;
  /**
   * The keys of Longhorn's Secret, such as `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY`. Those that are no secret,
   * such as `AWS_ENDPOINTS`, may be plain text. NFS needs none.
   */
  readonly credentials?: Readonly<Record<string, SecretRef | string>>;
}

/** By the scheme of the URL: the sets of keys, any one of which opens the target. */
const LOGINS: Readonly<Record<string, readonly (readonly string[])[]>> = {
  s3: [['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'], ['AWS_IAM_ROLE_ARN']],
  cifs: [['CIFS_USERNAME', 'CIFS_PASSWORD']],
  azblob: [['AZBLOB_ACCOUNT_NAME', 'AZBLOB_ACCOUNT_KEY']],
};
// The role is no secret, but a ManagedSecret needs one key that is.
const SECRET_KEYS = ['AWS_SECRET_ACCESS_KEY', 'AWS_IAM_ROLE_ARN', 'CIFS_PASSWORD', 'AZBLOB_ACCOUNT_KEY'];
const KEYS = [
  ...Object.values(LOGINS).flat(2),
  ...'AWS_ENDPOINTS AWS_CERT VIRTUAL_HOSTED_STYLE AZBLOB_ENDPOINT AZBLOB_CERT HTTP_PROXY HTTPS_PROXY NO_PROXY'.split(
    ' ',
  ),
];

export const BACKUP_URL = {
  pattern: /^((s3|azblob):\/\/[^\s/@:]+@[^\s/@]+(\/\S*)?|(nfs|cifs):\/\/[^\s/@]+\/\S*)$/,
  expected: 'a target such as s3://BUCKET@REGION/PATH/ or nfs://HOST:/PATH',
};

const MAY_BE_PLAIN = either((value) => typeof value === 'string' && !isSecret(value), anyText, secretText);
const CREDENTIALS: Shape = object(
  Object.fromEntries(KEYS.map((key) => [key, SECRET_KEYS.includes(key) ? secretText : MAY_BE_PLAIN])),
);

function isSecret(value: SecretRef | string): boolean {
  return holdsSecretRef(String(value)) || isDeferred(value);
}

export const BACKUP = refined<BackupProps>(
  object<BackupProps>({ ...SCHEDULE_FIELDS, url: required(textOrToken(BACKUP_URL)), credentials: CREDENTIALS }),
  ({ url, credentials = {} }, at): Problem | undefined => {
    const logins = getKey(LOGINS, url.split(':')[0] ?? '');
    if (!logins || logins.some((keys) => keys.every((key) => key in credentials))) return undefined;
    const message = `\`${at}.credentials\` does not open ${url}, so no backup would be made.`;
    return { message, fix: `Give it ${logins[0]?.join(' and ')}, each as a SecretRef.` };
  },
);

export function addCredentials(
  scope: Construct,
  place: { readonly name: string; readonly namespace: string },
  credentials: Readonly<Record<string, SecretRef | string>>,
): Construct {
  const entries = Object.entries(credentials);
  const data = Object.fromEntries(entries.filter(([, value]) => isSecret(value)));
  const plainData = Object.fromEntries(entries.flatMap(([key, value]) => (key in data ? [] : [[key, String(value)]])));
  return new ManagedSecret(scope, 'backup-credentials', { ...place, data, plainData });
}
