{{- define "matinee.nats" }}
command:
  - sh
  - -ec
  - |
    # In a file, because a command line can be read from outside the pod.
    (umask 077; printf 'authorization { token: "%s", timeout: 30 }\n' "$TOKEN" > /tmp/nats.conf)
    exec nats-server --config /tmp/nats.conf --jetstream --store_dir /data --http_port 8222
env:
  {{- include "matinee.fromSecret" (list "TOKEN" (include "matinee.secret" .) "natsToken") | nindent 2 }}
{{- end }}
{{- if not .Values.nats.external.url }}
{{- $probe := dict "httpGet" (dict "path" "/healthz" "port" 8222) }}
{{ include "matinee.store" (dict "root" . "name" "nats" "user" 1000 "port" 4222 "probe" $probe "container" (include "matinee.nats" .)) }}
{{- end }}
