# Copy this folder for each robot, and list the copy in ../kustomization.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../robot]
nameSuffix: -example
labels: [{pairs: {robot: example}, includeSelectors: true}]
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: robot-bridge}
      spec:
        replicas: 0  # 1 in a copy.
        template:
          spec:
            nodeSelector: {kubernetes.io/hostname: the-node-beside-the-robot}
            containers:
              - name: main
                env:
                  - {name: WORDRACER_ROBOT_ID, value: id-from-the-robots-page}
                  - {name: WORDRACER_ROBOT, value: log}  # Such as jibo.
                  - {name: WORDRACER_ROBOT_ADDRESS, value: ""}  # Such as ws://HOST:9090.
