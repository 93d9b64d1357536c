apiVersion: 1
providers:
  - name: pushbench
    type: file
    options:
      path: /etc/grafana/dashboards
