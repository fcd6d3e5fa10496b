import { isSecret } from '../../conditions/objects';
import type { Place } from '../../inspect/charts/deliveries';
import { toYaml } from '../../values/yaml/writer';
import { clusterContents, type ContentOptions, type Contents } from '../charts/cluster-contents';
import { EXIT, type ExitCode } from '../errors';
import { complain, print, printable } from '../output';

export interface TemplateOptions extends ContentOptions {
  readonly json?: boolean;
}

export async function run(paths: readonly string[], options: TemplateOptions): Promise<ExitCode> {
  const contents = await clusterContents(paths, options);
  if (contents.parts.length + contents.failures.length === 0) complain('warning', 'There is nothing to deploy.');
  if (options.json) printAsJson(contents);
  else printAsYaml(contents);
  return contents.failures.length > 0 ? EXIT.findings : EXIT.fine;
}

/** A chart's documents are printed as Helm wrote them. */
function printAsYaml({ parts }: Contents): void {
  for (const part of parts) {
    const head = `---\n${commentOn(part)}`;
    if ('object' in part)
      print(`${head}${isSecret(part.object) ? '# Its data is left out.\n' : ''}${toYaml(part.object)}`);
    else
      print((part.rendering.documents ?? []).map(({ source, text }) => `${head}# Source: ${source}\n${text}`).join(''));
  }
}

function commentOn({ target, cluster, addon }: Place): string {
  const named = Object.entries({ target, cluster, addon }).filter(([, name]) => name);
  const comment = printable(named.map(([what, name]) => `${what}: ${name}`).join(', '));
  return `# ${comment.replace(/[\n\u2028\u2029]/g, ' ')}\n`;
}

/** It prints one object a line, since a fleet's objects are more text than one string can hold. */
function printAsJson({ parts, failures }: Contents): void {
  // Every document is parsed first, so that one which cannot be leaves no half of the JSON.
  const entries = parts.flatMap((part): object[] => {
    const { target, cluster, addon } = part;
    if ('object' in part) return [{ target, cluster, object: part.object }];
    return part.rendering.objects.map(({ source, object }) => ({ target, cluster, addon, source, object }));
  });
  print('{\n  "objects": [');
  entries.forEach((entry, index) => print(`${index > 0 ? ',' : ''}\n    ${JSON.stringify(entry)}`));
  print(`\n  ],\n  "failures": ${JSON.stringify(failures)}\n}\n`);
}
