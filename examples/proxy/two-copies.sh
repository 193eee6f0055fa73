#!/bin/sh
# Two copies behind nginx, at http://127.0.0.1:8000/v1. Set OPENAI_API_KEY, SUPPORT_KEYS and LAB_KEYS first.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
guard serve --config "$here/proxy.yaml" --port 8001 &
first=$!
guard serve --config "$here/proxy.yaml" --port 8002 &
trap 'kill $first $!' EXIT
nginx -p "$(mktemp -d)" -c "$here/nginx.conf"
