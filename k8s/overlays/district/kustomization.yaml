# A district: at least two replicas of each service, and room for its record.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: wordracer
resources: [../../base]
components: [../../public-host]
configMapGenerator:
  - name: wordracer
    behavior: merge
    literals: [PUBLIC_HOST=wordracer.example.org]
images:  # Put your registry before each newName.
  - {name: wordracer, newName: wordracer, newTag: 0.1.0}
  - {name: wordracer-bridge, newName: wordracer-bridge, newTag: 0.1.0}
patches:
  - target: {kind: HorizontalPodAutoscaler}
    patch: |
      - {op: add, path: /spec/minReplicas, value: 2}
      - {op: replace, path: /spec/maxReplicas, value: 12}
  - target: {kind: HorizontalPodAutoscaler, name: pronunciation-scoring}
    patch: |
      - {op: replace, path: /spec/maxReplicas, value: 40}
  # What a replica uses when the autoscaler adds the next.
  - target: {kind: Deployment, name: gateway|game-controller|audio-capture|student-model}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 500m}
  - target: {kind: StatefulSet, name: postgres}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: 2, memory: 4Gi}, limits: {memory: 8Gi}}
  - target: {kind: PersistentVolumeClaim, name: postgres}
    patch: |
      - {op: replace, path: /spec/resources/requests/storage, value: 100Gi}
  - target: {kind: PersistentVolumeClaim, name: backups}
    patch: |
      - {op: replace, path: /spec/resources/requests/storage, value: 500Gi}
