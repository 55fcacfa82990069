{{/* A store with one pod and one volume. Takes a dict: root, name, user, port, and the container's own fields as YAML. */}}
{{- define "matinee.store" -}}
{{- $it := list .root .name }}
{{- $own := get .root.Values .name }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "matinee.metadata" $it | nindent 2 }}
spec:
  serviceName: {{ include "matinee.name" .root }}-{{ .name }}
  selector:
    matchLabels:
      {{- include "matinee.selector" $it | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "matinee.selector" $it | nindent 8 }}
    spec:
      {{- include "matinee.pod" (list .root .user) | nindent 6 }}
      containers:
        - name: {{ .name }}
          {{- include "matinee.container" $it | nindent 10 }}
          {{- .container | trim | nindent 10 }}
          ports:
            - { name: store, containerPort: {{ .port }} }
          resources: {{ toJson $own.resources }}
          startupProbe: {{ toJson (merge (dict "periodSeconds" 2 "timeoutSeconds" 5 "failureThreshold" 300) .probe) }}
          readinessProbe: {{ toJson (merge (dict "periodSeconds" 10 "timeoutSeconds" 10) .probe) }}
          livenessProbe: {{ toJson (merge (dict "periodSeconds" 20 "timeoutSeconds" 10 "failureThreshold" 15) .probe) }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: tmp, emptyDir: {} }
  # Kubernetes keeps these claims when the release is uninstalled.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $own.storage.className }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests: { storage: {{ $own.storage.size | quote }} }
---
apiVersion: v1
kind: Service
metadata:
  {{- include "matinee.metadata" $it | nindent 2 }}
spec:
  selector:
    {{- include "matinee.selector" $it | nindent 4 }}
  ports:
    - { name: store, port: {{ .port }}, targetPort: store }
{{- end }}
