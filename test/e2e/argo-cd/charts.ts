import type { Construct } from 'constructs';
import { Addon, type AddonProps } from 'keelson';
import type { ChartRepository } from '../support';

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  annotations: { version: {{ quote .Chart.Version }} }
spec:
  replicas: {{ .Values.replicas }}
  selector: { matchLabels: { app: {{ .Release.Name }} } }
  template:
    metadata: { labels: { app: {{ .Release.Name }} } }
    spec: { containers: [{ name: main, image: {{ quote .Values.image }} }] }
`;

const HOOK = `{{- if .Values.hook }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-done
  annotations: { helm.sh/hook: "post-install,post-upgrade" }
{{- end }}
`;

/** Publishes a chart with one Deployment, which is annotated with the chart's version. */
export async function publishWorkload(charts: ChartRepository, name: string, ...versions: string[]): Promise<void> {
  const values = { replicas: 1, image: 'example.com/app:1' };
  const files = { 'values.yaml': values, 'templates/deployment.yaml': DEPLOYMENT, 'templates/hook.yaml': HOOK };
  for (const version of versions) await charts.publish(name, version, files);
}

/** An addon of the chart "workload". Its target has the chart repository as `chartMirror`. */
export function workload(scope: Construct, name: string, props?: Partial<AddonProps>): Addon {
  const chart = { chart: 'workload', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: 'default' };
  return new Addon(scope, name, { ...chart, ...props });
}
