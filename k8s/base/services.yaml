# Each gets only the secrets that it needs. every-service.yaml and every-pod.yaml add the rest.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: gateway}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: gateway}
    spec:
      containers:
        - name: main
          image: wordracer
          args: [service, gateway]
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_GATEWAY_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://gateway:$(NATS_PASSWORD)@$(NATS_SERVERS)
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: POSTGRES_PASSWORD}}
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: REDIS_PASSWORD}}
            - name: WORDRACER_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
            - name: WORDRACER_PUBLIC_URL
              value: https://$(PUBLIC_HOST)
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          lifecycle:  # Time for the ingress to stop sending, before tablets are told to reconnect.
            preStop: {sleep: {seconds: 5}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: game-controller
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: game-controller}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: game-controller}
    spec:
      containers:
        - name: main
          image: wordracer
          args: [service, game-controller]
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_GAME_CONTROLLER_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://game-controller:$(NATS_PASSWORD)@$(NATS_SERVERS)
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: POSTGRES_PASSWORD}}
          resources:
            requests: {cpu: 250m, memory: 160Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: audio-capture
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: audio-capture}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: audio-capture}
    spec:
      containers:
        - name: main
          image: wordracer
          args: [service, audio-capture]
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_AUDIO_CAPTURE_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://audio-capture:$(NATS_PASSWORD)@$(NATS_SERVERS)
          resources:
            requests: {cpu: 200m, memory: 128Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pronunciation-scoring
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: pronunciation-scoring}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: pronunciation-scoring}
    spec:
      containers:
        - name: main
          image: wordracer
          args: [service, pronunciation-scoring]
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_PRONUNCIATION_SCORING_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://pronunciation-scoring:$(NATS_PASSWORD)@$(NATS_SERVERS)
          resources:
            requests: {cpu: 500m, memory: 192Mi}
            limits: {memory: 768Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: student-model
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: student-model}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: student-model}
    spec:
      containers:
        - name: main
          image: wordracer
          args: [service, student-model]
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_STUDENT_MODEL_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://student-model:$(NATS_PASSWORD)@$(NATS_SERVERS)
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: POSTGRES_PASSWORD}}
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: REDIS_PASSWORD}}
            - name: WORDRACER_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis:6379
          resources:
            requests: {cpu: 200m, memory: 160Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: curriculum-selector
  labels: {app.kubernetes.io/component: service}
spec:
  selector: {matchLabels: {app: curriculum-selector}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata:
      labels: {app: curriculum-selector}
    spec:
      containers:
        - name: main
          image: wordracer
          args: [service, curriculum-selector]
          env:
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: wordracer, key: NATS_CURRICULUM_SELECTOR_PASSWORD}}
            - name: WORDRACER_NATS
              value: nats://curriculum-selector:$(NATS_PASSWORD)@$(NATS_SERVERS)
          resources:
            requests: {cpu: 100m, memory: 96Mi}
            limits: {memory: 256Mi}
