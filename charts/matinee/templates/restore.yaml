{{- if .Values.restoring }}
# Where `matinee restore` is run while the services are stopped. It has what `runs` has: the database, the blobs and the key.
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "matinee.name" . }}-restore
  labels:
    {{- include "matinee.selector" (list . "restore") | nindent 4 }}
    matinee/tier: service
spec:
  {{- include "matinee.pod" (list . 1000) | nindent 2 }}
  terminationGracePeriodSeconds: 1
  nodeSelector: {{ toJson .Values.services.nodeSelector }}
  tolerations: {{ toJson .Values.services.tolerations }}
  containers:
    - name: restore
      {{- include "matinee.container" (list . "services") | nindent 6 }}
      args: [--eval, 'setInterval(() => {}, 1e9)']
      env:
        {{- include "matinee.serviceEnv" (list . "runs") | nindent 8 }}
      {{- with .Values.settingsSecret }}
      envFrom:
        - secretRef: { name: {{ quote . }} }
      {{- end }}
      resources: {{ toJson .Values.services.resources }}
      volumeMounts:
        - { name: tmp, mountPath: /tmp }
  volumes:
    - { name: tmp, emptyDir: {} }
{{- end }}
