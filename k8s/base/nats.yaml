apiVersion: apps/v1
kind: StatefulSet
metadata: {name: nats}
spec:
  serviceName: nats
  replicas: 3
  podManagementPolicy: Parallel  # None is ready until two have met.
  selector: {matchLabels: {app: nats}}
  template:
    metadata:
      labels: {app: nats}
    spec:
      securityContext: {runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: nats}}
      containers:
        - name: main
          image: nats:2.10-alpine
          command: [nats-server]
          args:
            - --config=/etc/nats/nats.conf
            - --store_dir=/data
            - --name=$(POD_NAME)
            - --port=4222
            - --http_port=8222
            - --cluster_name=wordracer
            - --cluster=$(ROUTE)0.0.0.0:6222
            - --routes=$(ROUTE)nats-0.nats:6222,$(ROUTE)nats-1.nats:6222,$(ROUTE)nats-2.nats:6222
            - --no_advertise
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: NATS_CLUSTER_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_CLUSTER_PASSWORD}}
            - name: NATS_GATEWAY_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_GATEWAY_PASSWORD}}
            - name: NATS_GAME_CONTROLLER_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_GAME_CONTROLLER_PASSWORD}}
            - name: NATS_AUDIO_CAPTURE_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_AUDIO_CAPTURE_PASSWORD}}
            - name: NATS_PRONUNCIATION_SCORING_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_PRONUNCIATION_SCORING_PASSWORD}}
            - name: NATS_STUDENT_MODEL_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_STUDENT_MODEL_PASSWORD}}
            - name: NATS_CURRICULUM_SELECTOR_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_CURRICULUM_SELECTOR_PASSWORD}}
            - name: NATS_ROBOT_BRIDGE_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_ROBOT_BRIDGE_PASSWORD}}
            - name: ROUTE
              value: nats://route:$(NATS_CLUSTER_PASSWORD)@
          ports:
            - {name: client, containerPort: 4222}
            - {name: cluster, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          livenessProbe:
            httpGet: {path: /varz, port: monitor}
            timeoutSeconds: 5
          readinessProbe:  # Caught up with the others, so that a restart of the next loses nothing.
            httpGet: {path: /healthz, port: monitor}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 768Mi}
          volumeMounts:
            - {name: config, mountPath: /etc/nats}
            - {name: data, mountPath: /data}
      volumes: [{name: config, configMap: {name: nats}}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 2Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: nats}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: nats}
  ports: [{name: client, port: 4222}, {name: cluster, port: 6222}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: nats}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: nats}}}
