global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: services
    dns_sd_configs:  # Headless Services, so that Prometheus needs no rights in the cluster.
      - type: A
        port: 8000
        names: [gateway-pods, game-controller-pods, audio-capture-pods, pronunciation-scoring-pods,
                student-model-pods, curriculum-selector-pods, robot-bridge-pods]
    relabel_configs:
      - {source_labels: [__meta_dns_name], regex: (.+)-pods, target_label: job}
