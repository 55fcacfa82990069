{{- define "matinee.postgres" }}
command:
  - sh
  - -ec
  - |
    if [ ! -d /data/postgres ]; then
      rm -rf /data/new
      (umask 077; printenv PASSWORD > /tmp/password)
      initdb -D /data/new -U matinee --pwfile=/tmp/password --auth=scram-sha-256 --encoding=UTF8 --locale=C --lc-ctype=C.UTF-8
      rm /tmp/password
      echo 'host all all all scram-sha-256' >> /data/new/pg_hba.conf
      mv /data/new /data/postgres
    fi
    chmod 700 /data/postgres
    exec postgres -D /data/postgres -c 'listen_addresses=*' -c unix_socket_directories= -c log_error_verbosity=terse -c max_connections={{ .Values.postgres.maxConnections }}
env:
  {{- include "matinee.fromSecret" (list "PASSWORD" (include "matinee.secret" .) "databasePassword") | nindent 2 }}
lifecycle:
  # On SIGTERM alone it would wait for every client to leave.
  preStop:
    exec: { command: [pg_ctl, stop, -D, /data/postgres, -m, fast] }
{{- end }}
{{- if not .Values.postgres.external.secret }}
{{- $probe := dict "exec" (dict "command" (list "pg_isready" "-h" "127.0.0.1" "-U" "matinee" "-d" "postgres")) }}
{{ include "matinee.store" (dict "root" . "name" "postgres" "user" 999 "port" 5432 "probe" $probe "container" (include "matinee.postgres" .)) }}
{{- end }}
