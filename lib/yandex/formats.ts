// What Yandex Cloud's API takes as an id and as a label.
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
