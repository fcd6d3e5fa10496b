// Expands and parses every layer of every addon, on or off.
import { TemplateFault } from '../../operator/template-faults';
import type { AddonObject, ValueObject } from '../../operator/types';
import { catching, unlessThrows } from '../../values/catch-error';
import { remember } from '../../values/collections';
import { mapAt, type JsonMap } from '../../values/json';
import { checkTemplate, missingKey, renderTemplate, TemplateError } from '../../values/template';
import { isUnknown } from '../../values/unknown';
import { parseDocuments, parseValues, YamlError, type KeyPath } from '../../values/yaml/reader';
import { yamlSurprises } from '../../values/yaml/surprises';
import { finding, type CheckFinding, type Place } from './finding';
import type { CheckedFleet, SelectorUse } from './fleet';
import { templateContext } from './sources';
import { bareInsertions, missingVariable } from './template-text';

export interface CheckedLayer {
  readonly use: SelectorUse;
  readonly value: ValueObject;
  readonly expanded: string;
  readonly values: JsonMap;
}

function placeIn(object: ValueObject, textLine?: number): Place {
  return { object, path: ['spec', 'values'], textLine };
}

/** A template's branches and loops move lines, so a line of the result is looked up by its key. */
function placeOfLine(value: ValueObject, expanded: string, line: number): Place {
  const [written, result] = [value.spec.values.split('\n'), expanded.split('\n')];
  if (written.length === result.length) return placeIn(value, line);
  const start = (row = ''): string => row.replace(/:.*/, '');
  const lines = written.flatMap((row, index) => (start(row) === start(result[line - 1]) ? index + 1 : []));
  return placeIn(value, lines.length === 1 ? lines[0] : undefined);
}

export function placeOfKey({ value, expanded }: CheckedLayer, path: KeyPath): Place {
  // Parsing can fail in a second document, which the operator drops.
  const line = unlessThrows(() => parseDocuments(expanded)[0]?.lineOf(path) ?? 1);
  return line === undefined ? placeIn(value) : placeOfLine(value, expanded, line);
}

export class LayerReader {
  readonly findings: CheckFinding[] = [];
  private readonly parsed = new Map<ValueObject, Map<string, JsonMap | undefined>>();
  private readonly wellFormed = new Set<ValueObject>();

  constructor(private readonly fleet: CheckedFleet) {
    for (const value of fleet.values.values()) {
      const cause = catching(TemplateError)(() => checkTemplate(value.spec.values));
      if (cause) {
        const fix = 'Correct it. Only Go and sprig functions exist, and a literal {{ is written {{ "{{" }}.';
        const message = `The template does not parse: ${cause.message}.`;
        this.findings.push(finding('template-error', placeIn(value, cause.line), message, fix));
        continue;
      }
      this.wellFormed.add(value);
      if (!value.spec.values.includes('{{')) this.parse(value, value.spec.values);
    }
  }

  /** The addon's layers in the order in which they merge. Layers that fail to render or parse are left out. */
  layersOf(addon: AddonObject): CheckedLayer[] {
    const context = templateContext(this.fleet, addon);
    return this.fleet
      .selectorsOf(addon.metadata.name)
      .sort((a, b) => (a.selector.priority ?? 0) - (b.selector.priority ?? 0))
      .flatMap((use) =>
        this.fleet.manifests.values(use.selector).flatMap((value) => {
          const expanded = this.expand(use, value, context);
          const values = expanded === undefined ? undefined : this.parse(value, expanded);
          return values && expanded !== undefined ? { use, value, expanded, values } : [];
        }),
      );
  }

  private expand(use: SelectorUse, value: ValueObject, context: JsonMap | undefined): string | undefined {
    const text = value.spec.values;
    if (!text.includes('{{')) return text;
    if (!context || !this.wellFormed.has(value)) return undefined;
    try {
      const expanded = renderTemplate(text, context);
      for (const { check, line, message, fix } of bareInsertions(text, context)) {
        this.findings.push(finding(check, placeIn(value, line), message, fix));
      }
      return expanded;
    } catch (cause) {
      if (!(cause instanceof TemplateError)) throw cause;
      this.findings.push(...this.failure(use, value, context, cause));
      return undefined;
    }
  }

  private failure(use: SelectorUse, value: ValueObject, context: JsonMap, cause: TemplateError): CheckFinding[] {
    const text = value.spec.values;
    const where = `For the addon "${use.addon}"${use.rule ? `, once the rule "${use.rule.name}" is on` : ''}`;
    // A stand-in for a source has no fields, so a template that fails on it may still work with the real value.
    const doubtful =
      missingKey(cause) === undefined && text.includes('.Values') && isUnknown(JSON.stringify(context.Values));
    const certain = doubtful ? missingVariable(text, context) : undefined;
    const { unsupported, variable, hint } = new TemplateFault(cause, text, mapAt(context, 'Variables'), certain?.name);
    if (unsupported) {
      const message = `${where}, the template is not checked: ${cause.message}.`;
      const fix = 'The operator can run it. For keelson to check and render it, do without that.';
      return [finding('template-error', placeIn(value, cause.line), message, fix, 'warning')];
    }
    if (doubtful && !certain) return [];
    const rules = this.fleet.bestCase.addons.get(use.addon)?.rules;
    const ruledOut = rules?.find(({ name }) => name === use.rule?.name)?.unmet?.criterion.jsonPath.startsWith('$.spec');
    const [at, severity] = [placeIn(value, certain?.line ?? cause.line), ruledOut ? 'warning' : 'error'] as const;
    if (variable === undefined) {
      const fix = "Correct the template, or the addon's `variables` and `valuesSources`.";
      return [finding('template-error', at, `${where}, the template fails: ${cause.message}.`, fix, severity)];
    }
    const guarded = use.rule?.criteria?.some(({ jsonPath }) => /\bvariables\W+(\w+)/.exec(jsonPath)?.[1] === variable);
    if (ruledOut && guarded) return [];
    const fix = hint ?? "Add it to the addon's `spec.variables`.";
    return [finding('missing-variable', at, `${where}, the variable "${variable}" is not set.`, fix, severity)];
  }

  private parse(value: ValueObject, text: string): JsonMap | undefined {
    const results = remember(this.parsed, value, () => new Map<string, JsonMap | undefined>());
    return remember(results, text, () => {
      try {
        const values = parseValues(text);
        const written = (line: number): boolean =>
          text === value.spec.values || value.spec.values.includes(text.split('\n')[line - 1] ?? '');
        for (const { check, line, message, fix } of yamlSurprises(text)) {
          // `bareInsertions` checks the values that a template inserts.
          if (check === 'yaml-scalar' && !written(line)) continue;
          this.findings.push(finding(check, placeOfLine(value, text, line), message, fix));
        }
        return values;
      } catch (cause) {
        if (!(cause instanceof YamlError)) throw cause;
        if (isUnknown(text.split('\n')[cause.line - 1])) return undefined;
        const message = `The values do not parse${text === value.spec.values ? '' : ' once expanded'}: ${cause.message}`;
        const at = placeOfLine(value, text, cause.line);
        this.findings.push(finding('invalid-values', at, message, 'Correct the YAML.'));
        return undefined;
      }
    });
  }
}
