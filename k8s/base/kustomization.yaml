apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: wordracer
resources:
  - namespace.yaml
  - services.yaml
  - scaling.yaml
  - ingress.yaml
  - jobs.yaml
  - nats.yaml
  - postgres.yaml
  - redis.yaml
  - network.yaml
  - ../robots
  - ../monitoring
  - ../../deploy
configMapGenerator:
  - name: wordracer
    literals:
      - WORDRACER_LOG_LEVEL=debug  # A line for each step of an attempt.
      - WORDRACER_DATABASE=postgresql://wordracer@postgres:5432/wordracer
      - NATS_SERVERS=nats-0.nats:4222,nats-1.nats:4222,nats-2.nats:4222
patches:
  - path: every-service.yaml
    target: {kind: Deployment, labelSelector: app.kubernetes.io/component=service}
  - path: every-pod.yaml
    target: {kind: Deployment|StatefulSet|Job}
