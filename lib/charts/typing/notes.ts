// What a chart says about each of its values: comments, the schema's descriptions, and defaults.
import { getKey, getPath, isMap, listAt, textAt, type Json, type JsonMap } from '../../values/json';
import type { Chart } from '../chart';
import { mayBeSecret } from '../secret-defaults';
import { readComments, type Comments } from './comments';

/** The notes on one position of the values, and the way to those below it. */
export interface Notes {
  readonly description?: string;
  /** The default, if it is short enough to show. */
  readonly fallback?: Json;
  at(key: string): Notes;
  /** Each key that the chart does not name. */
  others(): Notes;
  items(): Notes;
}

/** One position, as one chart sees it. In a subchart's values, both the parent and the subchart have a view. */
interface View {
  readonly chart: Chart;
  readonly isRoot?: boolean;
  readonly comments?: Comments;
  readonly fallback?: Json;
  readonly schemas: readonly JsonMap[];
}

const MAX_DEFAULT = 80;

export function notesOf(chart: Chart): Notes {
  return notesFrom([rootView(chart)], '');
}

function rootView(chart: Chart): View {
  const comments = readComments(chart.valuesText ?? '');
  return { chart, isRoot: true, comments, fallback: chart.defaults, schemas: expand([chart.schema], chart) };
}

function notesFrom(views: readonly View[], name: string): Notes {
  const below = (keyword: string): Notes =>
    notesFrom(
      views.map(({ chart, schemas }) => ({
        chart,
        schemas: expand(
          schemas.map((each) => each[keyword]),
          chart,
        ),
      })),
      name,
    );
  const descriptions = views.flatMap(({ comments, schemas }) => [
    comments?.text,
    ...schemas.map((schema) => textAt(schema, 'description').trim()),
  ]);
  const fallback = views.find((view) => view.fallback !== undefined)?.fallback;
  return {
    description: descriptions.find(Boolean),
    fallback: isShown(fallback, name) ? fallback : undefined,
    at: (key) =>
      notesFrom(
        views.flatMap((view) => viewsAt(view, key)),
        key,
      ),
    others: () => below('additionalProperties'),
    items: () => below('items'),
  };
}

function viewsAt({ chart, isRoot, comments, fallback, schemas }: View, key: string): View[] {
  const properties = schemas.map((schema) => getPath(schema, 'properties', key) ?? schema.additionalProperties);
  const own: View = {
    chart,
    comments: comments?.keys.get(key),
    fallback: isMap(fallback) ? getKey(fallback, key) : undefined,
    schemas: expand(properties, chart),
  };
  const subchart = isRoot && chart.dependencies.find((dependency) => dependency.key === key)?.chart;
  return subchart ? [own, rootView(subchart)] : [own];
}

/** The schemas, and all that they refer to or are combined from. */
function expand(schemas: readonly (Json | undefined)[], chart: Chart): JsonMap[] {
  const found = new Set(schemas.filter((schema) => isMap(schema)));
  for (const schema of found) {
    const [place, ...path] = textAt(schema, '$ref').split('/');
    const keys = path.map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
    const parts = ['allOf', 'anyOf', 'oneOf'].flatMap((keyword) => listAt(schema, keyword));
    for (const part of [place === '#' && getPath(chart.schema, ...keys), ...parts]) if (isMap(part)) found.add(part);
  }
  return [...found];
}

function isShown(value: Json | undefined, key: string): boolean {
  if (value === undefined || value === null || isMap(value) || JSON.stringify(value).length > MAX_DEFAULT) return false;
  if (Array.isArray(value)) return value.every((item) => isShown(item, key));
  return typeof value === 'boolean' || !mayBeSecret(value, key);
}
