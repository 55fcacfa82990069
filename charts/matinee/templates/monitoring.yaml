{{- if .Values.monitoring.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "matinee.metadata" (list . "metrics") | nindent 2 }}
    {{- range $name, $value := .Values.monitoring.labels }}
    {{ $name }}: {{ $value | quote }}
    {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
      matinee/tier: service
  podMetricsEndpoints:
    - port: http
      authorization:
        credentials: { name: {{ include "matinee.secret" . | quote }}, key: metricsToken }
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "matinee.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: '1'
data:
  matinee.json: {{ .Files.Get "dashboard.json" | toJson }}
{{- end }}
