import { getPath, listAt, mapAt, textAt, type Json, type JsonMap } from '../../values/json';
import { skipsSchema } from './values';

export function helmFlags(settings: JsonMap): string[] {
  const namespace = textAt(settings, 'helm', 'namespace');
  return [
    ...setFlags(settings),
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...(skipsSchema(settings) ? ['--skip-schema-validation'] : []),
    ...(settings.disable_webhooks === true || getPath(settings, 'install', 'disableHooks') === true
      ? ['--no-hooks']
      : []),
  ];
}

function setFlags(settings: JsonMap): string[] {
  return [
    ...listAt(settings, 'helm', 'parameters').map((parameter) => flagFor(parameter, true)),
    ...[...listAt(settings, 'set'), ...listAt(settings, 'set_wo')].map((parameter) => flagFor(parameter, false)),
  ];
}

function flagFor(parameter: Json, escapesCommas: boolean): string {
  const { forceString, type } = mapAt(parameter);
  const value = textAt(parameter, 'value');
  // Argo CD escapes each comma, except in a list such as {a,b}.
  const escaped = !escapesCommas || /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,');
  const flag = type === 'literal' ? 'set-literal' : forceString === true || type === 'string' ? 'set-string' : 'set';
  return `--${flag}=${textAt(parameter, 'name')}=${escaped}`;
}
