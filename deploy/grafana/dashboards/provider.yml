apiVersion: 1
providers:
  - name: WordRacer
    folder: WordRacer
    options: {path: /etc/grafana/provisioning/dashboards}
