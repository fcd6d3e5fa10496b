// The templates of the chart in carrier.ts. A change here needs a new CARRIER_VERSION.

/** Matches the field managers that mean an edit by a person. `kubectl rollout restart` does not count as an edit. */
export const BY_HAND = '^(kubectl(-(client-side-apply|create|edit|patch|replace|set))?|k9s)$';

const BY_HELM = '^(helm$|terraform-provider-helm)';

const HELPERS = String.raw`{{- /* JSON, with the characters escaped that a YAML reader refuses or folds. */}}
{{- define "json" }}
  {{- $text := toJson . }}
  {{- range concat (untilStep 127 160 1) (list 65534 65535) }}
    {{- $text = replace (printf "%c" .) (printf "\\u%04x" .) $text }}
  {{- end }}
  {{- $text }}
{{- end }}

{{- /* Takes out of .object each field that is in .ours and not in .theirs, both in the form of managedFields. */}}
{{- define "strip" }}
  {{- range $key, $inner := .ours }}
    {{- $name := trimPrefix "f:" $key }}
    {{- if and (hasPrefix "f:" $key) (hasKey $.object $name) }}
      {{- $value := get $.object $name }}
      {{- $hasFields := and (kindIs "map" $value) (not (empty (omit $inner "."))) }}
      {{- if $hasFields }}
        {{- include "strip" (dict "object" $value "ours" $inner "theirs" (get $.theirs $key | default dict)) }}
      {{- end }}
      {{- if not (or (hasKey $.theirs $key) (and $hasFields $value)) }}{{ $_ := unset $.object $name }}{{ end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Lays .from over .into. Maps merge, and everything else replaces. */}}
{{- define "overlay" }}
  {{- range $key, $value := .from }}
    {{- if and (kindIs "map" $value) (kindIs "map" (get $.into $key)) }}
      {{- include "overlay" (dict "into" (get $.into $key) "from" $value) }}
    {{- else }}{{ $_ := set $.into $key $value }}
    {{- end }}
  {{- end }}
{{- end }}
`;

// Helm patches a custom resource only where the manifest changed, and never removes a field that someone added. So a
// repair replaces the object, but keeps the finalizers and fields that controllers set. The release then holds those,
// and a normal upgrade would delete them. The annotation keelson/repaired makes every later upgrade keep them too.
const OBJECT = `{{- with .Values.manifest }}
  {{- $object := fromYaml . }}
  {{- $annotations := $object.metadata.annotations | default dict }}
  {{- $live := dict }}
  {{- if $.Release.IsUpgrade }}
    {{- $live = lookup $object.apiVersion $object.kind $.Release.Namespace $object.metadata.name }}
  {{- end }}
  {{- $marked := hasKey (dig "metadata" "annotations" dict $live) "keelson/repaired" }}
  {{- $repair := and $live (or $marked (contains "repaired" ($.Values.stamp | default ""))) }}
  {{- if $repair }}
    {{- $ours := dict }}
    {{- $theirs := dict }}
    {{- range $live.metadata.managedFields }}
      {{- $fields := deepCopy (.fieldsV1 | default dict) }}
      {{- if and (regexMatch "${BY_HAND}" .manager) (not .subresource) }}
        {{- include "overlay" (dict "into" $theirs "from" (pick $fields "f:metadata")) }}
        {{- include "overlay" (dict "into" $ours "from" (omit $fields "f:metadata")) }}
      {{- else }}
        {{- include "overlay" (dict "into" (ternary $ours $theirs (regexMatch "${BY_HELM}" .manager)) "from" $fields) }}
      {{- end }}
    {{- end }}
    {{- $_ := unset $live.metadata "managedFields" }}
    {{- include "strip" (dict "object" $live "ours" $ours "theirs" $theirs) }}
    {{- $finalizers := concat ($live.metadata.finalizers | default list) ($object.metadata.finalizers | default list) }}
    {{- include "overlay" (dict "into" $live "from" $object) }}
    {{- $mark := dict "annotations" (dict "keelson/repaired" "true") "finalizers" (uniq $finalizers) }}
    {{- include "overlay" (dict "into" $live.metadata "from" $mark) }}
    {{- $object = $live }}
  {{- end }}
  {{- if hasKey $annotations "helm.sh/hook" }}
    {{- /* Helm looks for hooks, and for its resource policy, at the top of a document only. */}}
    {{- $metadata := dict "annotations" (pick $annotations "helm.sh/resource-policy") }}
{{ include "json" (dict "apiVersion" "v1" "kind" "List" "metadata" $metadata "items" (list $object)) }}
  {{- else if $repair }}
{{ include "json" $object }}
  {{- else }}
    {{- /* Helm trims a document, and without the comment that would take the last newline from a final block of text. */}}
{{ . }}# end
  {{- end }}
{{- end }}
`;

const STAMP = `{{- with .Values.stamp }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}
data:
  stamp: {{ quote . }}
{{- end }}
`;

// A CRD is skipped if Helm did not create it, or if it is in another chart's templates. Its owner upgrades it.
const CRDS = `{{- range .Values.crds }}
  {{- range regexSplit "(?m)^---.*$" . -1 }}
    {{- $crd := fromYaml . | default dict }}
    {{- if hasKey $crd "Error" }}{{ fail (printf "a file in the chart's crds/ is not valid: %s" $crd.Error) }}{{ end }}
    {{- if eq (toString $crd.kind) "CustomResourceDefinition" }}
      {{- $live := lookup "apiextensions.k8s.io/v1" $crd.kind "" $crd.metadata.name }}
      {{- $byHelm := not $live }}
      {{- range dig "metadata" "managedFields" list $live }}
        {{- $byHelm = or $byHelm (regexMatch "${BY_HELM}" .manager) }}
      {{- end }}
      {{- $owner := dig "metadata" "annotations" "meta.helm.sh/release-name" "crds-" $live }}
      {{- if and $byHelm (hasPrefix "crds-" $owner) }}
        {{- $annotations := omit ($crd.metadata.annotations | default dict) "helm.sh/hook" }}
        {{- $_ := set $crd.metadata "annotations" (set $annotations "helm.sh/resource-policy" "keep") }}
---
{{ include "json" (omit $crd "status") }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}
`;

export const TEMPLATES = { '_helpers.tpl': HELPERS, 'object.yaml': OBJECT, 'stamp.yaml': STAMP, 'crds.yaml': CRDS };
