// Splits a long app into one file for each cluster or area.
import { posix } from 'node:path';
import { slug } from '../../kubernetes/names';
import { append, remember } from '../../values/collections';
import { textAt } from '../../values/json';
import { WIDTH } from './code';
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

/** One statement or several, and the file that they go to if the app is split. */
export interface Part {
  readonly text: string;
  /** A comment before it. */
  readonly about?: string;
  /** The constant that its text starts with. */
  readonly defines?: string;
  readonly uses?: readonly string[];
  readonly place: 'shared' | 'main' | { readonly area: string };
}

/** Gives the main file, and adds the others to the program. The first two blocks make the app and its target. */
export function assemble(program: Program, blocks: readonly Block[]): string {
  const [app, target, ...rest] = blocks as [Block, Block, ...Block[]];
  const applications = rest.flatMap(({ about }) => (about?.object.kind === 'Application' ? about : []));
  const areaOf = AREAS.find((each) => {
    const { size } = new Set(applications.map(each));
    return size > 1 && size <= applications.length / 2;
  });
  const partOf = ({ about, text }: Block): Part => {
    if (!about) return { text, uses: text.includes('(cluster,') ? ['cluster'] : [], place: 'main' };
    const area = about.object.kind === 'Application' ? slug(areaOf?.(about) ?? '') || 'applications' : 'objects';
    return { text, uses: ['cluster'], place: { area } };
  };
  return assembleParts(program, [
    { text: app.text, defines: 'app', place: 'shared' },
    { text: target.text, defines: 'cluster', place: 'shared' },
    ...rest.map(partOf),
  ]);
}

export function assembleParts(program: Program, given: readonly Part[]): string {
  const parts: Part[] = [...given, { text: 'app.synth();', uses: ['app'], place: 'main' }];
  const fileOf = (own: readonly Part[], exported?: ReadonlySet<string>, more: readonly string[] = []): string => {
    const textOf = ({ about, defines = '', text }: Part): string =>
      `${about ? `${about}\n` : ''}${exported?.has(defines) ? 'export ' : ''}${text}`;
    const body = own.map(textOf).join('\n\n');
    return `${[...program.importLines(body), ...more].join('\n')}\n\n${body}\n`;
  };
  const whole = fileOf(parts);
  const canSplit = program.options.beside && parts.some(({ place }) => typeof place === 'object');
  if (!canSplit || whole.split('\n').length <= MAX_LINES) return whole;

  const names = new Names('-', [(program.options.mainFile ?? '').replace(/\.\w+$/, ''), 'values', 'kept']);
  const [nameOf, files] = [new Map<string, string>(), new Map<string, Part[]>()];
  for (const part of parts) {
    const { place } = part;
    const [key, wanted] = typeof place === 'object' ? [`area ${place.area}`, place.area] : [place, 'cluster'];
    append(files, place === 'main' ? '' : remember(nameOf, key, () => names.take(wanted)), part);
  }
  const exported = new Set(parts.flatMap(({ uses = [] }) => uses));
  const write = (name: string): string => {
    const own = files.get(name) ?? [];
    const used = new Set(own.flatMap(({ uses = [] }) => uses));
    const imports = [...files].flatMap(([other, theirs]) => {
      if (other === name || other === '') return [];
      const constants = theirs.flatMap(({ defines }) => (defines && used.has(defines) ? defines : []));
      const line = `import { ${constants.join(', ')} } from './${other}';`;
      if (line.length > WIDTH)
        return `import {\n${constants.map((each) => `  ${each},\n`).join('')}} from './${other}';`;
      if (constants.length > 0) return line;
      return name === '' ? `import './${other}';` : [];
    });
    return fileOf(own, exported, imports);
  };
  for (const name of nameOf.values()) program.files.set(`${name}.ts`, write(name));
  return write('');
}
