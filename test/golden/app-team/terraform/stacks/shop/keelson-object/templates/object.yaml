{{- with .Values.manifest }}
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
      {{- if and (regexMatch "^(kubectl(-(client-side-apply|create|edit|patch|replace|set))?|k9s)$" .manager) (not .subresource) }}
        {{- include "overlay" (dict "into" $theirs "from" (pick $fields "f:metadata")) }}
        {{- include "overlay" (dict "into" $ours "from" (omit $fields "f:metadata")) }}
      {{- else }}
        {{- include "overlay" (dict "into" (ternary $ours $theirs (regexMatch "^(helm$|terraform-provider-helm)" .manager)) "from" $fields) }}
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
