{{- $gateway := printf "http://%s-gateway:8080" (include "matinee.name" .) }}
# Sends a real test through the queue: a runner opens the studio, which must refuse a wrong token.
apiVersion: v1
kind: Pod
metadata:
  {{- include "matinee.metadata" (list . "test") | nindent 2 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "matinee.pod" (list . 1000) | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: test
      {{- include "matinee.container" (list . "services") | nindent 6 }}
      command:
        - sh
        - -ec
        - |
          printenv TEST > /tmp/install.test.yaml
          exec node bin/matinee.js run /tmp/install.test.yaml --server {{ $gateway }} --base-url {{ $gateway }}
      env:
        {{- include "matinee.fromSecret" (list "MATINEE_TOKEN" (include "matinee.secret" .) "adminToken") | nindent 8 }}
        - name: TEST
          value: |
            name: The installation works
            timeoutMs: 60000
            steps:
              - { type: goto, url: /ui/sign-in }
              - { type: fill, target: { label: Token }, value: not-a-token }
              - { type: click, target: { role: button, name: Sign in } }
              - { type: assertText, target: { role: alert }, value: The token is wrong }
      resources:
        requests: { cpu: 50m, memory: 128Mi }
      volumeMounts:
        - { name: tmp, mountPath: /tmp }
  volumes:
    - { name: tmp, emptyDir: {} }
