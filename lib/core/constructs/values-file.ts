import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { catching } from '../../values/catch-error';
import { messageOf } from '../../values/describe';
import { isMap } from '../../values/json';
import { decodeText } from '../../values/text';
import { parseDocuments, YamlError } from '../../values/yaml/reader';
import { yamlSurprises } from '../../values/yaml/surprises';
import type { Report } from '../validation/findings';

/** Reads the values in a YAML file. Returns `undefined` if the file is empty, or after reporting a problem. */
export function readValuesFile(file: string, label: string, report: Report): object | undefined {
  const refuse = (why: string, fix: string): undefined => void report({ message: `${label}: ${why}.`, fix });
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    return refuse(
      `cannot read ${resolve(file)} (${(error as NodeJS.ErrnoException).code})`,
      'A relative path starts at the folder in which the app runs.',
    );
  }
  try {
    const text = decodeText(bytes);
    const [first, second] = parseDocuments(text).filter(({ value }) => value !== null);
    if (second)
      return refuse(`${file}:${second.line}: a second YAML document starts here`, 'Give each layer a file of its own.');
    if (!first) return undefined;
    if (!isMap(first.value))
      return refuse(`${file}:${first.line}: the values are not a map`, 'Write them as "key: value" lines.');
    // The file has been parsed, so a YamlError here means JSON that Go's YAML would refuse, such as "\/".
    const surprises = catching(YamlError)(() => yamlSurprises(text));
    for (const { check, line, message, fix } of surprises instanceof YamlError ? [] : surprises) {
      // Most of these files start as a copy of the chart's values.yaml, which leaves many keys empty.
      if (check === 'empty-value' || check === 'second-document') continue;
      report({ check: 'yaml-text', message: `${label}: ${file}:${line}: ${message}`, fix });
    }
    return first.value;
  } catch (error) {
    const { line } = error as { line?: number };
    return refuse(`${file}${line ? `:${line}` : ''}: ${messageOf(error).replace(/\.$/, '')}`, 'Mend the file.');
  }
}
