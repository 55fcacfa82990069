{{- $name := include "matinee.name" . }}
{{- $scaler := include "matinee.scaler" . }}
{{- $scaling := .Values.autoscaling }}
{{- if eq $scaler "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "matinee.metadata" (list . "pools") | nindent 2 }}
spec:
  secretTargetRef:
    - { parameter: token, name: {{ include "matinee.secret" . | quote }}, key: runnerToken }
{{- end }}
{{- range $pool, $own := include "matinee.pools" . | fromJson }}
{{- $it := list $ (printf "runner-%s" $pool) }}
{{- if lt $own.maxReplicas $own.minReplicas }}
{{- fail (printf "The pool %s has a minReplicas above its maxReplicas" $pool) }}
{{- end }}
{{- if eq $scaler "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "matinee.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ $name }}-runner-{{ $pool }} }
  minReplicaCount: {{ $own.minReplicas }}
  maxReplicaCount: {{ $own.maxReplicas }}
  pollingInterval: 5
  cooldownPeriod: {{ $scaling.scaleDownSeconds }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: { stabilizationWindowSeconds: {{ $scaling.scaleDownSeconds }} }
  triggers:
    - type: metrics-api
      metricType: AverageValue
      authenticationRef: { name: {{ $name }}-pools }
      metadata:
        url: http://{{ $name }}-gateway.{{ $.Release.Namespace }}:8080/api/v1/pools/{{ $pool }}
        valueLocation: jobs
        targetValue: {{ $own.slots | quote }}
        authMode: bearer
{{- else if eq $scaler "hpa" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "matinee.metadata" $it | nindent 2 }}
  annotations:
    # An upgrade makes the ScaledObject before it removes this, which KEDA would otherwise refuse.
    validations.keda.sh/hpa-ownership: 'false'
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-runner-{{ $pool }} }
  # Nothing would wake a pool that only CPU scales.
  minReplicas: {{ ternary (max 1 $own.minReplicas) $own.minReplicas (empty $scaling.externalMetric) }}
  maxReplicas: {{ $own.maxReplicas }}
  behavior:
    scaleDown: { stabilizationWindowSeconds: {{ $scaling.scaleDownSeconds }} }
  metrics:
    {{- if $scaling.externalMetric }}
    - type: External
      external:
        metric:
          name: {{ $scaling.externalMetric | quote }}
          selector:
            matchLabels: { pool: {{ $pool | quote }} }
        target: { type: AverageValue, averageValue: {{ $own.slots | quote }} }
    {{- else }}
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $scaling.cpuUtilization }} }
    {{- end }}
{{- end }}
{{- end }}
