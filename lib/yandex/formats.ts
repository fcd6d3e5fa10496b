// The formats of the cloud's ids and labels, of an image, and of a cluster's jump host.
import type { Format } from '../kubernetes/names';

export const CLOUD_ID: Format = {
  pattern: /^[a-z0-9]{1,50}$/,
  expected: 'a Yandex Cloud id of at most 50 lower-case letters and digits',
};

export const CLOUD_LABEL_KEY: Format = {
  pattern: /^[a-z][-_0-9a-z]{0,62}$/,
  expected: 'at most 63 lower-case letters, digits, "-" and "_", starting with a letter',
};

export const CLOUD_LABEL_VALUE: Format = {
  pattern: /^[-_0-9a-z]{0,63}$/,
  expected: 'at most 63 lower-case letters, digits, "-" and "_"',
};

export const SSH_DESTINATION: Format = {
  pattern: /^(\w[-\w.]*@)?\w[-\w.]*$/,
  expected: 'a host as ssh takes it, such as ubuntu@192.0.2.1',
};

/** On a Cluster: the host through which a person reaches its API. */
export const JUMP_HOST_ANNOTATION = 'keelson/jump-host';

export const IMAGE: Format = {
  // The pattern requires a registry or a tag, so that a version alone is refused.
  pattern: /^[a-zA-Z0-9][-\w.]*((:\d+)?(\/[a-z0-9][-a-z0-9_.]*)+(:\w[-\w.]*)?|:\w[-\w.]*)(@sha\d+:[0-9a-f]+)?$/,
  expected: 'an image such as registry.example.com/name:tag',
};
