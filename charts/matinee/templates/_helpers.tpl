{{/* The start of every object's name. It leaves room for "-runner-" and a pool's name. */}}
{{- define "matinee.name" -}}
{{- ternary .Release.Name (printf "%s-matinee" .Release.Name) (contains "matinee" .Release.Name) | trunc 28 | trimSuffix "-" -}}
{{- end }}

{{- define "matinee.secret" -}}
{{- .Values.existingSecret | default (include "matinee.name" .) -}}
{{- end }}

{{/* Takes a list: the root, and a component. */}}
{{- define "matinee.selector" -}}
app.kubernetes.io/name: matinee
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The name and labels of a component's object. Takes a list: the root, and a component. */}}
{{- define "matinee.metadata" -}}
name: {{ include "matinee.name" (first .) }}-{{ last . }}
labels:
  {{- include "matinee.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* What every pod has. Takes a list: the root, optionally a seccomp profile, and a user id. */}}
{{- define "matinee.pod" -}}
automountServiceAccountToken: false
# Kubernetes would otherwise add variables named MATINEE_*, which are our settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {{ if and (eq (len .) 3) (index . 1) }}{ type: Localhost, localhostProfile: {{ index . 1 | quote }} }{{ else }}{ type: RuntimeDefault }{{ end }}
{{- with (first .).Values.images.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{/* What every container has. Takes a list: the root, and a key of `images`. */}}
{{- define "matinee.container" -}}
image: {{ get (first .).Values.images (last .) | quote }}
imagePullPolicy: {{ (first .).Values.images.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* Takes a list: a variable, a Secret and a key. */}}
{{- define "matinee.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 }} }
{{- end }}

{{/* Variables from a map. */}}
{{- define "matinee.env" -}}
{{- range $name, $value := . }}
- name: {{ $name }}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
{{- end }}
{{- end }}

{{/* Takes the path that says whether the pod is ready. A service listens once it has migrated. */}}
{{- define "matinee.probes" -}}
startupProbe:
  httpGet: { path: /healthz, port: http }
  periodSeconds: 2
  timeoutSeconds: 5
  failureThreshold: 300
readinessProbe:
  httpGet: { path: {{ . | quote }}, port: http }
  periodSeconds: 5
  timeoutSeconds: 5
livenessProbe:
  httpGet: { path: /healthz, port: http }
  periodSeconds: 10
  timeoutSeconds: 10
  failureThreshold: 6
{{- end }}

{{/* The defaults as JSON, without limits that a larger request could exceed. Takes a list: the defaults, and what overrides them. */}}
{{- define "matinee.inherited" -}}
{{- $defaults := deepCopy (first .) }}
{{- range $resource, $_ := dig "resources" "requests" dict (last .) }}
{{- $_ := unset (dig "resources" "limits" dict $defaults) $resource }}
{{- end }}
{{- toJson $defaults }}
{{- end }}

{{/* Every pool with its defaults filled in, as JSON. */}}
{{- define "matinee.pools" -}}
{{- $pools := dict }}
{{- range $name, $own := .Values.runners.pools }}
{{- if not (kindIs "invalid" $own) }}
{{- $defaults := include "matinee.inherited" (list $.Values.runners.defaults $own) | fromJson }}
{{- $_ := set $pools $name (merge (deepCopy $own) (omit $defaults (ternary "minReplicas" "" (hasKey $own "minReplicas")))) }}
{{- end }}
{{- end }}
{{- toJson $pools }}
{{- end }}

{{- define "matinee.scaler" -}}
{{- if eq .Values.autoscaling.mode "auto" -}}
{{- ternary "keda" "hpa" (.Capabilities.APIVersions.Has "keda.sh/v1alpha1") -}}
{{- else -}}
{{- .Values.autoscaling.mode -}}
{{- end -}}
{{- end }}
