global:
  scrape_interval: 5s

scrape_configs:
  - job_name: pushbench
    metrics_path: /actuator/prometheus
    # A node without a token ignores this.
    authorization:
      credentials_file: /etc/prometheus/token
    static_configs:
      - targets: ["node1:8080", "node2:8080"]
