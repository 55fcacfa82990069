{{- if not .Values.existingSecret }}
{{- $name := include "matinee.name" . }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels:
    {{- include "matinee.selector" (list . "keys") | nindent 4 }}
  annotations:
    # The volumes outlive the release, and can't be read without these keys.
    helm.sh/resource-policy: keep
data:
  {{- range list "adminToken" "runnerToken" "serviceKey" "encryptionKey" "metricsToken" "databasePassword" "natsToken" "s3SecretKey" }}
  {{ . }}: {{ get $stored . | default (printf "k%s" (randAlphaNum 39) | b64enc) }}
  {{- end }}
{{- end }}
