{{- /* JSON, with the characters escaped that a YAML reader refuses or folds. */}}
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
