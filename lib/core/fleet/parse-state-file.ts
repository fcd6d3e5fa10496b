import { EMPTY_STATE, STATE_VERSION, type StateFile } from '../../conditions/state-file';
import { isMap } from '../../values/json';
import { whyNotJson } from '../../values/text';
import { dictionary, flag, listOf, matching, problemsOf, record, required, string } from '../validation/shapes';

const given = required(string);
const labels = required(dictionary(string));

const READING = matching(
  'a reading',
  (value) =>
    isMap(value) && (value.is === 'found' ? 'value' in value : value.is === 'no field' || value.is === 'no object'),
);

const OBJECT = record(
  {
    ...{ apiVersion: given, kind: given, name: given, namespace: string },
    exists: required(flag),
    readings: required(dictionary(READING)),
  },
  'open',
);
const VALUE = record({ name: given, labels, values: given }, 'open');

const STATE = record(
  {
    objects: required(listOf(OBJECT)),
    selections: required(listOf(record({ matchLabels: labels, found: required(listOf(VALUE)) }, 'open'))),
    latched: required(dictionary(listOf(string))),
    created: required(listOf(string)),
  },
  'open',
);

/** A state file that cannot be used. The error's message holds the problem, followed by the fix. */
export class StateFileError extends Error {
  constructor(
    readonly problem: string,
    readonly fix: string,
  ) {
    super(`${problem} ${fix}`);
  }
}

function damaged(cause: string): Error {
  const fix = 'Restore it from version control, or run `keelson snapshot --reset`, which forgets what is latched.';
  return new StateFileError(`The state file is damaged: ${cause}.`, fix);
}

/** Throws a `StateFileError`. The caller adds the file's name. */
export function parseStateFile(text: string): StateFile {
  let file: unknown;
  try {
    file = JSON.parse(text);
  } catch (error) {
    throw damaged(whyNotJson(text, error));
  }
  if (!isMap(file) || typeof file.version !== 'number') throw damaged('it has no `version` that is a number');
  if (file.version > STATE_VERSION) {
    throw new StateFileError(
      `The state file has format version ${file.version}, and this keelson reads version ${STATE_VERSION}.`,
      'Upgrade keelson.',
    );
  }
  // Without this check, a misspelt `latched` would be read as empty, and would switch layers off.
  const unknown = Object.keys(file).find((key) => !Object.hasOwn(EMPTY_STATE, key));
  if (unknown !== undefined) throw damaged(`it has the unknown key ${JSON.stringify(unknown)}`);
  const whole: unknown = { ...EMPTY_STATE, ...file };
  const wrong = file.version === STATE_VERSION ? problemsOf(STATE, whole)[0]?.at : 'version';
  if (wrong) throw damaged(`\`${wrong}\` is missing or not what \`keelson snapshot\` writes`);
  return whole as StateFile;
}
