// An ArtifactGenerator makes sources out of the folders of another.
import { posix } from 'node:path';
import { listAt, textAt, type JsonMap } from '../../../values/json';
import { isBelow } from '../checkout/repository';

/** Gives the path in `source` that a path of the generated source is copied from. */
export function copiedFrom(
  objects: readonly JsonMap[],
  source: string,
  artifact: string,
  path: string,
): string | undefined {
  const folder = (text: string): string => posix.join('.', text.replace(/^@[^/]*|\*+$/g, ''), '.').replace(/\/$/, '');
  const wanted = folder(path);
  const copies = objects
    .filter(({ kind }) => kind === 'ArtifactGenerator')
    .flatMap(({ spec }) => {
      const alias = textAt(
        listAt(spec, 'sources').find((each) => textAt(each, 'name') === source),
        'alias',
      );
      const own = listAt(spec, 'artifacts').find((each) => textAt(each, 'name') === artifact);
      return listAt(own, 'copy').filter(
        (copy) => textAt(copy, 'from').startsWith(`@${alias}/`) && listAt(copy, 'exclude').length === 0,
      );
    });
  const copy = copies.find((each) => isBelow(folder(textAt(each, 'to')), wanted));
  return (
    (copy && posix.join(folder(textAt(copy, 'from')), posix.relative(folder(textAt(copy, 'to')), wanted))) || undefined
  );
}
