global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: services
    dns_sd_configs:  # A service's name gives the address of each replica.
      - type: A
        port: 8000
        names: [game-controller, audio-capture, pronunciation-scoring, student-model,
                curriculum-selector, robot-bridge]
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: job}
  - job_name: gateway
    scheme: https
    # Its certificate names the address that tablets use, not this one.
    tls_config: {insecure_skip_verify: true}
    static_configs:
      - targets: ["gateway:8443"]
