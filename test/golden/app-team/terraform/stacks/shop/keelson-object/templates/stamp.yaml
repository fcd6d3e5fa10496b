{{- with .Values.stamp }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}
data:
  stamp: {{ quote . }}
{{- end }}
