{{- with .Values.ingress }}
{{- if .enabled }}
{{- $ingress := . }}
{{- $doors := list (dict "to" "gateway" "port" "http" "host" (required "ingress.enabled needs ingress.host" .host) "annotations" .annotations) }}
{{- if .traceHost }}
{{- $doors = append $doors (dict "name" "traces" "to" "gateway" "port" "http" "host" .traceHost "annotations" .annotations) }}
{{- end }}
{{- if .gridHost }}
{{- $_ := required "ingress.gridHost needs ingress.tlsSecret" .tlsSecret }}
{{- $doors = append $doors (dict "to" "grid" "port" "grpc" "host" .gridHost "annotations" .gridAnnotations "path" "/matinee.v1.RunnerLink") }}
{{- end }}
{{- if and .traceHost (has .traceHost (list .host .gridHost)) }}
{{- fail "ingress.traceHost must differ from the other hosts" }}
{{- end }}
{{- range $door := $doors }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "matinee.metadata" (list $ (.name | default .to)) | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - { secretName: {{ . | quote }}, hosts: [{{ $door.host | quote }}] }
  {{- end }}
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          - path: {{ .path | default "/" }}
            pathType: {{ ternary "Prefix" "ImplementationSpecific" (empty .path) }}
            backend:
              service:
                name: {{ include "matinee.name" $ }}-{{ .to }}
                port: { name: {{ .port }} }
{{- end }}
{{- end }}
{{- end }}
