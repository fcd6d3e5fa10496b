// Splits a long app into one file for each cluster or area.
import { posix } from 'node:path';
import { slug } from '../../kubernetes/names';
import { append } from '../../values/collections';
import { textAt } from '../../values/json';
import { Names, type Block, type Program, type Subject } from './program';

const MAX_LINES = 300;

/** The first of these that tells the Applications apart names the files. */
const AREAS: readonly ((subject: Subject) => string)[] = [
  ({ object }) =>
    (textAt(object, 'spec', 'destination', 'name') || textAt(object, 'spec', 'destination', 'server')).replace(
      /^https:\/\/(kubernetes\.default\.svc)?\/?/,
      '',
    ) || 'in-cluster',
  ({ object }) => textAt(object, 'spec', 'project'),
  ({ origin }) => posix.basename(posix.dirname(origin?.file ?? '')),
  ({ origin }) => posix.basename(posix.dirname(posix.dirname(origin?.file ?? ''))),
];

/** Gives the main file, and adds the others to the program. The first two blocks make the app and its target. */
export function assemble(program: Program, blocks: readonly Block[]): string {
  const fileOf = (parts: readonly string[], more: readonly string[] = []): string => {
    const body = parts.join('\n\n');
    return `${[...program.importLines(body), ...more].join('\n')}\n\n${body}\n`;
  };
  const texts = blocks.map(({ text }) => text);
  const whole = fileOf([...texts, 'app.synth();']);
  const [app, target, ...rest] = blocks as [Block, Block, ...Block[]];
  const movable = rest.filter(({ about }) => about);
  if (!program.options.beside || whole.split('\n').length <= MAX_LINES || movable.length === 0) return whole;

  const applications = rest.flatMap(({ about }) => (about?.object.kind === 'Application' ? about : []));
  const areaOf = AREAS.find((each) => {
    const { size } = new Set(applications.map(each));
    return size > 1 && size <= applications.length / 2;
  });
  const areas = new Map<string, string[]>();
  for (const { about, text } of movable)
    append(
      areas,
      about?.object.kind === 'Application' ? slug(areaOf?.(about) ?? '') || 'applications' : 'objects',
      text,
    );
  const names = new Names('-', [(program.options.mainFile ?? '').replace(/\.\w+$/, ''), 'values', 'kept']);
  const shared = names.take('cluster');
  program.files.set(`${shared}.ts`, fileOf([`export ${app.text}`, `export ${target.text}`]));
  const imports = [...areas].map(([area, parts]) => {
    const name = names.take(area);
    program.files.set(`${name}.ts`, fileOf(parts, [`import { cluster } from './${shared}';`]));
    return `import './${name}';`;
  });
  const others = rest.flatMap(({ about, text }) => (about ? [] : text));
  const constants = others.some((text) => text.includes('(cluster,')) ? 'app, cluster' : 'app';
  return fileOf([...others, 'app.synth();'], [`import { ${constants} } from './${shared}';`, ...imports]);
}
