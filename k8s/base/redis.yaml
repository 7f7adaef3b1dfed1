# Only a cache: it keeps nothing on disk, and play goes on without it.
apiVersion: apps/v1
kind: Deployment
metadata: {name: redis}
spec:
  selector: {matchLabels: {app: redis}}
  strategy: {type: Recreate}  # With two, an erasure could miss one.
  template:
    metadata:
      labels: {app: redis}
    spec:
      securityContext: {runAsUser: 999, runAsGroup: 1000}
      containers:
        - name: main
          image: redis:7-alpine
          command: [redis-server, --port, "6379", --save, "", --requirepass, $(REDIS_PASSWORD),
                    --maxmemory, 200mb, --maxmemory-policy, allkeys-lru]
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: REDIS_PASSWORD}}
          ports: [{name: redis, containerPort: 6379}]
          readinessProbe: {tcpSocket: {port: redis}}
          livenessProbe: {tcpSocket: {port: redis}}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 384Mi}
---
apiVersion: v1
kind: Service
metadata: {name: redis}
spec:
  selector: {app: redis}
  ports: [{name: redis, port: 6379}]
