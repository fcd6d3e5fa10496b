// Reads the patches that users give to an addon or to a folder of manifests.
import type { ImageChange } from '../../charts/image-changes';
import type { ObjectPatch, ObjectSelector } from '../../charts/object-patches';
import { DATA_FIELDS } from '../../kubernetes/secret-fields';
import { messageOf } from '../../values/describe';
import { getPath, isMap, mapAt, textAt, type Json } from '../../values/json';
import { parseDocuments } from '../../values/yaml/reader';
import { toYaml } from '../../values/yaml/writer';
import { capture } from '../validation/capture';
import { exposedSecret, type Report } from '../validation/findings';
import { holdsLiteral } from '../validation/literal-secrets';
import { flag, listOf, matching, object, oneOf, required, text, type Shape } from '../validation/shapes';

const word = text({ pattern: /^\S+$/, expected: 'text without spaces' });
const pointer = text({ pattern: /^\//, expected: 'a JSON pointer such as /spec/replicas' });

export const SELECTOR = object<ObjectSelector>({
  ...{ group: word, version: word, kind: word, name: word, namespace: word },
  ...{ labelSelector: text(), annotationSelector: text() },
});

const OPERATIONS = listOf(
  object({
    op: required(oneOf('add', 'remove', 'replace', 'move', 'copy', 'test')),
    path: required(pointer),
    from: pointer,
    value: matching('any value', () => true),
  }),
);

const CONTENT = 'a strategic merge patch or a list of JSON Patch operations, as data or as YAML';

/** Returns the documents of a patch, or `undefined` after reporting why it cannot be used. */
function documentsOf(patch: unknown, at: string, report: Report): Json[] | undefined {
  const refuse = (why: string, fix = `It must be ${CONTENT}.`): undefined =>
    void report({ at, message: `\`${at}\` ${why}.`, fix });
  const { tree, placeholders } = capture({ patch }, `\`${at}\``, report);
  if (placeholders.length > 0)
    return refuse('holds a token or a reference, which kustomize cannot take', 'Give the value.');
  let documents = [(tree.patch ?? null) as Json];
  try {
    if (typeof patch === 'string')
      documents = parseDocuments(patch).flatMap(({ value }) => (value === null ? [] : [value]));
  } catch (error) {
    return refuse(`is not YAML: ${messageOf(error).replace(/\.$/, '')}`);
  }
  const isFilled = (each: Json): boolean => (isMap(each) || Array.isArray(each)) && Object.keys(each).length > 0;
  if (documents.length === 0 || !documents.every(isFilled)) return refuse('is empty, or is neither a map nor a list');
  for (const each of documents) if (Array.isArray(each)) OPERATIONS.read(each, at, report);
  return documents;
}

function setsSecretData(patch: Json, selector: ObjectSelector | undefined): boolean {
  const isSecret =
    (selector?.kind ?? getPath(patch, 'kind')) === 'Secret' || getPath(patch, 'stringData') !== undefined;
  if (!isSecret) return false;
  if (!Array.isArray(patch)) return DATA_FIELDS.some((field) => holdsLiteral(getPath(patch, field) as Json));
  const isData = (path: string): boolean => DATA_FIELDS.some((field) => path.split('/')[1] === field);
  return patch.some((each) => isData(textAt(each, 'path')) && holdsLiteral(getPath(each, 'value') as Json));
}

export function readPatch(
  target: ObjectSelector | undefined,
  given: unknown,
  at: string,
  report: Report,
): ObjectPatch | undefined {
  const documents = documentsOf(given, at, report);
  if (!documents) return undefined;
  if (documents.some((each) => setsSecretData(each, target)))
    report(exposedSecret(`\`${at}\` sets a Secret's data`, 'Use a ManagedSecret with a SecretRef for each key.'));
  const [patch = null] = documents;
  const isNamed = (each: Json): boolean => textAt(each, 'kind') !== '' && textAt(each, 'metadata', 'name') !== '';
  if (target ? documents.length > 1 : !documents.every(isNamed)) {
    const message = `\`${at}\` ${target ? 'has several documents' : 'does not say which object it changes'}.`;
    return void report({ at, message, fix: target ? 'Give each as a patch of its own.' : 'Give it a `target`.' });
  }
  // kustomize demands a kind and a name of a merge patch, and ignores them where there is a target.
  if (isMap(patch) && !isNamed(patch)) {
    const metadata = { name: 'any', ...mapAt(patch, 'metadata') };
    return { target, patch: toYaml({ kind: target?.kind ?? 'Any', ...patch, metadata }) };
  }
  return { ...(target && { target }), patch: typeof given === 'string' ? given : toYaml(patch) };
}

const ENTRY = object({ target: SELECTOR, patch: required(matching(CONTENT, (value) => value !== null)) });

const PATCH: Shape = {
  ...ENTRY,
  read(value, at, report) {
    const { target, patch } = (ENTRY.read(value, at, report) ?? {}) as { target?: ObjectSelector; patch?: unknown };
    return patch === undefined ? undefined : readPatch(target, patch, `${at}.patch`, report);
  },
};

export const FOLDER_FIELDS = {
  recurse: flag,
  images: listOf(object<ImageChange>({ name: required(word), newName: word, newTag: word, digest: word })),
  patches: listOf(PATCH),
};
