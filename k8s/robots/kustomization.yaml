# A folder for each robot.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [example]
