# Gives k8s/ the files that Compose mounts. A changed file restarts the pods that read it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - {name: nats, files: [nats/nats.conf]}
  - {name: prometheus, files: [prometheus/kubernetes.yml, prometheus/alerts.yml]}
  - {name: grafana, envs: [grafana/grafana.env]}
  - {name: grafana-datasources, files: [grafana/datasources/prometheus.yml]}
  - name: grafana-dashboards
    files:
      - grafana/dashboards/provider.yml
      - grafana/dashboards/classrooms.json
      - grafana/dashboards/services.json
