
# Requests that each client makes before it connects. Routes can then use ${saved.ticket}.
# before: [{url: /ticket, method: POST, save: {ticket: {from-json: ticket}}}]

# Sent with every request. A secret comes from the environment, and is hidden in all output.
# headers: {Authorization: 'Bearer ${env.TOKEN}'}

# What the server costs: name its process on this machine, or its metrics.
# pid: 4242
# prometheus: /actuator/prometheus
