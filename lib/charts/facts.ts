// What synthesis knows of a locked chart. `keelson lock` writes it into files that the user commits.
import type { Json, JsonMap } from '../values/json';
import type { ChartRules } from './chart';

export const FACTS_VERSION = 1;

export type ValueType = 'string' | 'number' | 'boolean' | 'array' | 'object';

/** What a chart takes at one position of its values. `{}` takes anything, and every shape takes `null`. */
export interface ValueShape {
  /** If it is not set, any type will do. */
  readonly types?: readonly ValueType[];
  /** Text only stands in for another type here, so it must read as that type or hold a template. */
  readonly textLike?: 'number' | 'boolean' | 'yaml';
  /** The only values that the chart's schema allows. */
  readonly enum?: readonly Json[];
  /** The keys that the chart knows in a map. If it is not set, any key will do. */
  readonly keys?: Readonly<Record<string, ValueShape>>;
  /** The shape of each key that is not in `keys`. Without it, such a key is unknown to the chart. */
  readonly others?: ValueShape;
  /** The map is passed on whole, but its keys are fields and not names that the user chooses. */
  readonly fields?: true;
  /** The chart may read more than `keys`, so another key is reported only if it seems misspelt or misplaced. */
  readonly incomplete?: true;
  /** These are the values of a subchart, for which Helm takes nothing but a map. */
  readonly subchart?: true;
  /** The shape of each item of a list. */
  readonly items?: ValueShape;
}

/** What is needed to check a chart's values. */
export interface ValuesFacts {
  /** The chart's own name and version, from its Chart.yaml. */
  readonly name: string;
  readonly version: string;
  /** The values, with those of each subchart under its alias or name. */
  readonly shape: ValueShape;
  /** The schemas that Helm enforces. It is not set if neither the chart nor a subchart has one. */
  readonly rules?: ChartRules;
  /** Set if the schemas refuse the chart's own defaults, so that a release has to give some values. */
  readonly needsValues?: true;
  /** The versions of Kubernetes that the chart installs on. */
  readonly kubeVersion?: string;
  /** Clauses that say why some or all of the values cannot be checked. */
  readonly unchecked?: readonly string[];
}

/** A CRD that the chart can install. */
export interface ChartCrd {
  readonly group: string;
  readonly kind: string;
  /** The versions that it serves. */
  readonly versions: readonly string[];
  /** Set if it is in a `crds/` folder, which an installer can be told to skip. */
  readonly isSkippable?: true;
  /** Set if the defaults do not install it: then one of these settings does. */
  readonly onlyIf?: readonly Setting[];
  /** Each of these settings leaves it out. */
  readonly unless?: readonly Setting[];
}

/** A boolean among a chart's values, set against its default. */
export interface Setting {
  readonly path: readonly string[];
  readonly is: boolean;
}

/** The file STEM.json. */
export interface ChartFacts {
  readonly version: typeof FACTS_VERSION;
  readonly values: ValuesFacts;
  readonly crds: readonly ChartCrd[];
}

/** The file STEM.crds.json: the CRDs without their descriptions. It is large, and read only for a custom resource. */
export interface ChartDefinitions {
  readonly version: typeof FACTS_VERSION;
  readonly definitions: readonly JsonMap[];
}
