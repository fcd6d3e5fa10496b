{{- range .Values.crds }}
  {{- range regexSplit "(?m)^---.*$" . -1 }}
    {{- $crd := fromYaml . | default dict }}
    {{- if hasKey $crd "Error" }}{{ fail (printf "a file in the chart's crds/ is not valid: %s" $crd.Error) }}{{ end }}
    {{- if eq (toString $crd.kind) "CustomResourceDefinition" }}
      {{- $live := lookup "apiextensions.k8s.io/v1" $crd.kind "" $crd.metadata.name }}
      {{- $byHelm := not $live }}
      {{- range dig "metadata" "managedFields" list $live }}
        {{- $byHelm = or $byHelm (regexMatch "^(helm$|terraform-provider-helm)" .manager) }}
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
