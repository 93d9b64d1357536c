# What the servlet engine adds to pushbench.yaml.
sockjs:
  url: /topics/${topic}/sockjs
  cursor: {from-pattern: '"(?:id|cursor)":"([^"]+)"', to-query: after}
