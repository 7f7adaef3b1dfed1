apiVersion: apps/v1
kind: Deployment
metadata:
  name: robot-bridge
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: robot-bridge}}
  strategy: {type: Recreate}  # Two bridges would play each cue twice.
  template:
    metadata:
      labels: {app: robot-bridge}
    spec:
      tolerations: [{key: wordracer/edge, operator: Exists, effect: NoSchedule}]
      containers:
        - name: main
          image: wordracer-bridge
          args: [service, robot-bridge]
          env:
            - {name: WORDRACER_HOST, value: 0.0.0.0}
            - {name: WORDRACER_PORT, value: "8000"}
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_ROBOT_BRIDGE_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://robot-bridge:$(NATS_PASSWORD)@$(NATS_SERVERS)
          resources:
            requests: {cpu: 20m, memory: 64Mi}
            limits: {memory: 192Mi}
