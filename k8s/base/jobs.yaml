apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  ttlSecondsAfterFinished: 60  # A job cannot be changed, so it makes way for the next release's.
  backoffLimit: 20  # It fails until the database is up.
  template:
    metadata:
      labels: {app: migrate}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: main
          image: wordracer
          args: [migrate]
          envFrom: [{configMapRef: {name: wordracer}}]
          env:
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: POSTGRES_PASSWORD}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 0 2 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels: {app: backup}
        spec:  # A CronJob's pod lies too deep for every-pod.yaml.
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: main
              image: wordracer
              command: [scheduled-backup, /backups]
              envFrom: [{configMapRef: {name: wordracer}}]
              env:
                - name: PGPASSWORD
                  valueFrom: {secretKeyRef: {name: wordracer, key: POSTGRES_PASSWORD}}
                - {name: KEEP_DAYS, value: "14"}
              resources:
                requests: {cpu: 100m, memory: 128Mi}
                limits: {memory: 512Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: backups, persistentVolumeClaim: {claimName: backups}}
            - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: backups}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 20Gi}}
