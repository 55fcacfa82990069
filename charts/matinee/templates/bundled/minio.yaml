{{- define "matinee.minio" }}
command: [minio, server, /data]
env:
  {{- include "matinee.fromSecret" (list "MINIO_ROOT_PASSWORD" (include "matinee.secret" .) "s3SecretKey") | nindent 2 }}
  {{- include "matinee.env" (dict "MINIO_ROOT_USER" "matinee" "MINIO_BROWSER" "off" "MINIO_UPDATE" "off" "HOME" "/tmp") | trim | nindent 2 }}
{{- end }}
{{- if not .Values.minio.external.url }}
{{- $probe := dict "httpGet" (dict "path" "/minio/health/live" "port" "store") }}
{{ include "matinee.store" (dict "root" . "name" "minio" "user" 1000 "port" 9000 "probe" $probe "container" (include "matinee.minio" .)) }}
{{- end }}
