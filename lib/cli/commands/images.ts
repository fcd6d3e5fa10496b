import { refOf } from '../../conditions/objects';
import type { Place } from '../../inspect/charts/deliveries';
import { imagesOf, mayNameImage } from '../../inspect/charts/images';
import { append } from '../../values/collections';
import { compareText } from '../../values/json';
import { clusterContents, clusterTitle } from '../charts/cluster-contents';
import { EXIT, type ExitCode } from '../errors';
import { printJson, printTable, tell } from '../output';
import type { TemplateOptions } from './template';

interface User extends Place {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

export async function run(paths: readonly string[], options: TemplateOptions): Promise<ExitCode> {
  const { parts, failures } = await clusterContents(paths, options);
  const users = new Map<string, User[]>();
  for (const part of parts) {
    const { target, cluster, addon } = part;
    for (const { object } of 'object' in part ? [part] : part.rendering.objects.filter(mayNameImage)) {
      const { kind, namespace, name } = refOf(object);
      for (const image of imagesOf(object)) append(users, image, { target, cluster, addon, kind, namespace, name });
    }
  }
  const images = Array.from(users, ([image, usedBy]) => ({ image, usedBy })).sort((a, b) =>
    compareText(a.image, b.image),
  );
  if (options.json) printJson({ images, failures });
  else if (images.length === 0) tell('No object names an image.');
  else
    printTable([
      ['IMAGE', 'ADDON', 'OBJECT', 'CLUSTERS'],
      ...images.flatMap(({ image, usedBy }) => rowsOf(image, usedBy)),
    ]);
  return failures.length > 0 ? EXIT.findings : EXIT.fine;
}

/** An object that many clusters have gets one row. */
function rowsOf(image: string, users: readonly User[]): string[][] {
  const clusters = new Map<string, string[]>();
  for (const user of users) append(clusters, `${user.addon ?? '-'}\0${user.kind} ${user.name}`, clusterTitle(user));
  return Array.from(clusters, ([who, names]) => [image, ...who.split('\0'), [...new Set(names)].join(', ') || '-']);
}
