# A school: one to three replicas of each service.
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
