# Keep this output to yourself: it holds the keys and the target's secrets.
#   Start:   kubectl apply -f FILE
#   Watch:   kubectl logs -f job/{{name}}-controller
#   Result:  kubectl logs job/{{name}}-controller | sed -n 's/^result.json.gz: //p' | base64 -d | gunzip > result.json
#   Remove:  kubectl delete -f FILE
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{name}}-plan
data:
  plan: {{plan}}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{name}}-controller
data: {{controllerSecret}}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{name}}-worker
data:
  worker.p12: {{workerKey}}
---
apiVersion: v1
kind: Service
metadata:
  name: "{{name}}"
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/instance: "{{name}}", app.kubernetes.io/component: worker}
  ports:
    - {name: worker, port: {{port}} }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{name}}-worker
spec:
  completionMode: Indexed
  completions: {{workers}}
  parallelism: {{workers}}
  # A worker that fails leaves the others be, so that the controller can name it.
  backoffLimitPerIndex: 0
  activeDeadlineSeconds: {{deadline}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: pushbench, app.kubernetes.io/instance: "{{name}}", app.kubernetes.io/component: worker}
    spec:
      subdomain: "{{name}}"
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault} }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/instance: "{{name}}"}
      containers:
        - name: worker
          image: {{image}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]} }
          command:
            - pushbench
            - worker
            - --listen={{name}}-worker-$(JOB_COMPLETION_INDEX):{{port}}
            - --worker-keys=/keys
            - --idle-limit=2m
          ports:
            - {name: worker, containerPort: {{port}} }
          # No limit on CPU, since the kernel's pauses to enforce one would read as latency.
          resources:
            requests: {cpu: "{{cpu}}", memory: {{memory}}Mi}
            limits: {memory: {{memory}}Mi}
          volumeMounts:
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: keys
          secret: {secretName: {{name}}-worker, defaultMode: 0440}
        - name: scratch
          emptyDir: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{name}}-controller
spec:
  backoffLimit: 0
  activeDeadlineSeconds: {{deadline}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: pushbench, app.kubernetes.io/instance: "{{name}}", app.kubernetes.io/component: controller}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault} }
      containers:
        - name: controller
          image: {{image}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]} }
          command:
            - sh
            - -c
            - |
              pushbench run "$@"
              status=$?
              gzip -c /tmp/result/result.json | base64 | sed 's/^/result.json.gz: /'
              exit $status
            - controller
          args: {{arguments}}
          env: {{environment}}
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          volumeMounts:
            - {name: keys, mountPath: /keys, readOnly: true}
            - {name: plan, mountPath: /plan, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: keys
          secret:
            secretName: {{name}}-controller
            defaultMode: 0440
            items:
              - {key: controller.p12, path: controller.p12}
        - name: plan
          projected:
            defaultMode: 0440
            sources: {{sources}}
        - name: scratch
          emptyDir: {}
