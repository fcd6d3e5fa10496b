// The settings of an installer that change what Helm renders.
import { listAt, mapAt, textAt, type Json, type JsonMap } from '../values/json';

/** @param settings The arguments of a `helm_release`, or a map whose `helm` is that of an Application's source. */
export function helmFlags(settings: JsonMap): string[] {
  const helm = mapAt(settings, 'helm');
  return [
    ...listAt(helm, 'parameters').map((parameter) => flagFor(parameter, true)),
    ...[...listAt(settings, 'set'), ...listAt(settings, 'set_wo')].map((parameter) => flagFor(parameter, false)),
    ...(helm.namespace ? [`--namespace=${textAt(helm, 'namespace')}`] : []),
    ...(helm.skipSchemaValidation === true ? ['--skip-schema-validation'] : []),
    ...(settings.disable_webhooks === true ? ['--no-hooks'] : []),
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
