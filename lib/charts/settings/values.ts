// Where a release's values come from beside its layers, and whether Helm validates them.
import { getPath, listAt, textAt, textsIn, type JsonMap } from '../../values/json';
import { FROM_PROPS } from './overrides';

/** The lists that give values from somewhere that keelson does not read. */
const UNREAD_VALUES = [
  ['helm', 'valueFiles'],
  ['helm', 'fileParameters'],
  ['valuesFrom'],
  ['chart', 'valuesFiles'],
  ['set_list'],
  ['set_sensitive'],
];

export function unreadValues(settings: JsonMap): string[] {
  return UNREAD_VALUES.flatMap((path) => (listAt(settings, ...path).length > 0 ? path.slice(-1) : []));
}

/** Whether the release gets more values than its layers have. */
export function addsValues(settings: JsonMap): boolean {
  const isReplaced = textsIn(settings.overridden).some((path) => FROM_PROPS.values.includes(path));
  return isReplaced || namesSet(settings).length + unreadValues(settings).length > 0;
}

/** Whether a setting wins over the layers at this path, which is written as for `helm --set`. */
export function setsValueAt(settings: JsonMap, path: string): boolean {
  return namesSet(settings).some((name) => [`${name}.`, `${name}[`].some((start) => `${path}.`.startsWith(start)));
}

function namesSet(settings: JsonMap): string[] {
  const lists = [
    ['set'],
    ['set_wo'],
    ['set_list'],
    ['set_sensitive'],
    ['helm', 'parameters'],
    ['helm', 'fileParameters'],
  ];
  return [
    ...lists.flatMap((path) => listAt(settings, ...path)).map((each) => textAt(each, 'name')),
    ...listAt(settings, 'valuesFrom').map((each) => textAt(each, 'targetPath')),
  ].filter(Boolean);
}

/** Whether Helm takes values that the chart's schema refuses. */
export function skipsSchema(settings: JsonMap): boolean {
  const isOff = (action: string): boolean => getPath(settings, action, 'disableSchemaValidation') === true;
  return getPath(settings, 'helm', 'skipSchemaValidation') === true || (isOff('install') && isOff('upgrade'));
}
