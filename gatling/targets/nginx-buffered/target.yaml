version: nginx as a proxy to the lab's source, with proxy_buffering on
history: none, since a reply is not resumed
runtime:
  check: sh ../nginx/nginx.sh --version
  hint: install nginx ('apt install nginx')
command: sh ../nginx/nginx.sh ${port} ${scratch} ${source} on
url: http://127.0.0.1:${port}

stream:
  url: /v1/chat/completions
  json: {model: pushbench, stream: true, messages: [{role: user, content: '${message}'}]}
  token: {from-json: choices.0.delta.content}
  done: '\[DONE\]'
