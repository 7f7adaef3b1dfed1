# A replica can use about one core, so another is added when they average half of one.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: gateway}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: gateway}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: gateway}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: gateway}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: game-controller}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: game-controller}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: game-controller}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: game-controller}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: audio-capture}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: audio-capture}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: audio-capture}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: audio-capture}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: pronunciation-scoring}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: pronunciation-scoring}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: pronunciation-scoring}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: pronunciation-scoring}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: student-model}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: student-model}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: student-model}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: student-model}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: curriculum-selector}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: curriculum-selector}
  maxReplicas: 3
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 500m}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: curriculum-selector}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: curriculum-selector}}}
