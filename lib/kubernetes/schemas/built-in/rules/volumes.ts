// The volumes of pods, and persistent storage.
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, type Format } from '../../../names';
import { fieldsOf } from '../decode';
import type { Rule } from '../field';
import { ABSOLUTE_PATH, NO_PARENT, NOT_NEGATIVE_AMOUNT, POSITIVE_AMOUNT, RELATIVE_PATH } from './formats';
import { all, atLeastOne, atMostOne, between, each, early, exactlyOne, fields, has, is, keys, must } from './makers';
import { notBlank, oneOf, refuseRepeats, required, since, unique, when, type Rules } from './makers';
import { LABELS_AND_ANNOTATIONS } from './metadata';

const MODE = must(
  ({ number }) => number >= 0 && number <= 0o777,
  'must be a file mode from 0 to 0o777, which is 511',
  'Write it as an octal number, such as 0o644.',
);

const FILE_PATH = all(RELATIVE_PATH, { pattern: /^(?!\.\.)/, expected: 'a path that does not start with ".."' });

const anyCase = (format: Format): Format => ({ ...format, pattern: new RegExp(format.pattern, 'i') });

const DRIVER: Format = { ...anyCase(DNS_SUBDOMAIN), maxLength: 63, expected: 'a DNS name of at most 63 characters' };

const ACCESS_MODES = [
  required('accessModes'),
  fields({
    accessModes: must(
      ({ texts }) => !texts.includes('ReadWriteOncePod') || texts.every((mode) => mode === 'ReadWriteOncePod'),
      'cannot have another mode beside ReadWriteOncePod',
    ),
  }),
];

/** The fields of a type that say where a volume comes from. */
function sourcesOf(type: string): string[] {
  return [...fieldsOf(type).values()].filter((field) => field.type.endsWith('VolumeSource')).map(({ name }) => name);
}

const distinctFiles: Rule = (sources) => {
  const files = sources.items.flatMap(({ items }) => items.flatMap((source) => source.at('items').items));
  refuseRepeats(files.map((file) => file.at('path')));
};

const DATA_SOURCE = [
  required('kind', 'name'),
  fields({ apiGroup: DNS_SUBDOMAIN }),
  when(is('apiGroup', ''), fields({ kind: oneOf('PersistentVolumeClaim') })),
];

export const VOLUME_RULES: Rules = {
  // A volume without a source is an emptyDir.
  Volume: [
    early((volume) => {
      // While its feature gate is off, an image volume is dropped whole.
      volume.unenforced = volume.find('image') !== undefined && volume.review.cluster.first < 35;
    }),
    required('name'),
    fields({ name: DNS_LABEL }),
    atMostOne(...sourcesOf('Volume')),
  ],
  EmptyDirVolumeSource: [fields({ sizeLimit: NOT_NEGATIVE_AMOUNT })],
  HostPathVolumeSource: [required('path'), fields({ path: NO_PARENT })],
  SecretVolumeSource: [required('secretName'), fields({ defaultMode: MODE })],
  ConfigMapVolumeSource: [required('name'), fields({ defaultMode: MODE })],
  DownwardAPIVolumeSource: [fields({ defaultMode: MODE })],
  ProjectedVolumeSource: [fields({ defaultMode: MODE, sources: distinctFiles })],
  KeyToPath: [required('key', 'path'), fields({ path: FILE_PATH, mode: MODE })],
  DownwardAPIVolumeFile: [
    required('path'),
    fields({ path: FILE_PATH, mode: MODE }),
    exactlyOne('fieldRef', 'resourceFieldRef'),
  ],
  VolumeProjection: [atMostOne('secret', 'configMap', 'downwardAPI', 'serviceAccountToken')],
  SecretProjection: [required('name')],
  ConfigMapProjection: [required('name')],
  ServiceAccountTokenProjection: [
    required('path'),
    fields({ path: since(30, FILE_PATH), expirationSeconds: between(600, 2 ** 32) }),
  ],
  PersistentVolumeClaimVolumeSource: [required('claimName')],
  NFSVolumeSource: [required('server', 'path'), fields({ path: ABSOLUTE_PATH })],
  ISCSIVolumeSource: [required('targetPortal', 'iqn'), fields({ lun: between(0, 255) })],
  ISCSIPersistentVolumeSource: [required('targetPortal', 'iqn'), fields({ lun: between(0, 255) })],
  CSIVolumeSource: [required('driver'), fields({ driver: DRIVER, nodePublishSecretRef: required('name') })],
  EphemeralVolumeSource: [required('volumeClaimTemplate')],
  PersistentVolumeClaimTemplate: [required('spec'), fields({ metadata: LABELS_AND_ANNOTATIONS })],

  PersistentVolumeClaim: [required('spec')],
  PersistentVolumeClaimSpec: [
    notBlank('volumeMode'),
    ...ACCESS_MODES,
    (spec) => all(required('storage'), fields({ storage: POSITIVE_AMOUNT }))(spec.at('resources', 'requests')),
    fields({
      storageClassName: DNS_SUBDOMAIN,
      dataSourceRef: all(...DATA_SOURCE),
      dataSource: when(is('kind', 'PersistentVolumeClaim', 'VolumeSnapshot'), required('name')),
    }),
    since(34, fields({ volumeAttributesClassName: DNS_SUBDOMAIN })),
  ],
  PersistentVolume: [required('spec')],
  PersistentVolumeSpec: [
    notBlank('volumeMode'),
    ...ACCESS_MODES,
    when(
      ({ key }) => key === 'spec',
      fields({ capacity: keys({ pattern: /^storage$/, expected: '"storage"' }) }),
      (spec) => all(required('storage'), fields({ storage: POSITIVE_AMOUNT }))(spec.at('capacity')),
    ),
    fields({ storageClassName: DNS_SUBDOMAIN }),
    exactlyOne(...sourcesOf('PersistentVolumeSpec')),
    when(has('local'), required('nodeAffinity')),
  ],
  VolumeNodeAffinity: [atLeastOne('required')],
  LocalVolumeSource: [required('path'), fields({ path: NO_PARENT })],
  CSIPersistentVolumeSource: [
    required('driver', 'volumeHandle'),
    fields({ driver: DRIVER }),
    each(
      when(
        ({ type }) => type === 'SecretReference',
        required('name', 'namespace'),
        fields({ name: DNS_SUBDOMAIN, namespace: DNS_LABEL }),
      ),
    ),
  ],

  'storage.StorageClass': [
    notBlank('volumeBindingMode'),
    required('provisioner'),
    fields({
      provisioner: anyCase(LABEL_KEY),
      reclaimPolicy: oneOf('Delete', 'Retain'),
      parameters: keys({ pattern: /./s, expected: 'a name' }),
    }),
  ],
  TopologySelectorTerm: [required('matchLabelExpressions'), fields({ matchLabelExpressions: unique('key') })],
  TopologySelectorLabelRequirement: [required('key', 'values'), fields({ key: LABEL_KEY, values: unique() })],
  'storage.CSIDriverSpec': [
    notBlank('fsGroupPolicy'),
    fields({
      fsGroupPolicy: oneOf('ReadWriteOnceWithFSType', 'File', 'None'),
      volumeLifecycleModes: each(oneOf('Persistent', 'Ephemeral')),
      tokenRequests: unique('audience'),
    }),
  ],
  'storage.TokenRequest': [fields({ expirationSeconds: between(600, 2 ** 32) })],
  'storage.VolumeAttributesClass': [required('driverName', 'parameters'), fields({ driverName: DRIVER })],
};
