import { MASK } from '../../values/secret-heuristics';
import type { Explanation, OffLayer, LayerSetting } from './types';

const VIEWS = { converged: 'once the fleet has converged', now: 'as it is now, by the status in the input' };

export function explanationLines({ addon, view, values, off, waitsFor }: Explanation): string[] {
  return [
    `${addon}, ${VIEWS[view]}`,
    ...(waitsFor ? [`It waits for ${waitsFor.criterion}, but ${waitsFor.saw}.`] : []),
    '',
    ...(values.length === 0 ? ['No layer that is on sets a value here.'] : []),
    ...values.flatMap((leaf) => [
      `${leaf.key}: ${shown(leaf)}`,
      `  set by ${source(leaf)}`,
      ...leaf.overrode.map((old) => {
        return `  overrode ${old.key === leaf.key ? '' : `${old.key}: `}${shown(old)} from ${source(old)}`;
      }),
    ]),
    ...(off.length > 0 ? ['', 'Layers that are off'] : []),
    ...off.flatMap((layer) => [
      `  ${source(layer)}${layer.setsKey ? ', which would set this key' : ''}`,
      `    needs ${layer.criterion}, but ${layer.saw}`,
    ]),
  ];
}

function shown({ value }: LayerSetting): string {
  return value === MASK ? MASK : JSON.stringify(value);
}

function source({ layer, priority, file, line }: LayerSetting | OffLayer): string {
  const place = file === undefined ? '' : ` at ${file}${line === undefined ? '' : `:${line}`}`;
  return `${layer} (priority ${priority})${place}`;
}
