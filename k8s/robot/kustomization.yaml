# One robot's bridge. Each folder of ../robots makes one from it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [bridge.yaml]
