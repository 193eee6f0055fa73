# The proxy, with its judge inside. docs/container.md says how to build and run it.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS libraries
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
RUN python -m venv /opt/venv
# PyPI's Linux build of torch brings gigabytes of CUDA libraries. Only torch itself comes from this index.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt ./
RUN pip install --constraint constraints.txt --no-deps --index-url "$TORCH_INDEX" torch
# Before the source, so that an edit to the code installs none of these again.
COPY pyproject.toml ./
RUN python -c "import tomllib; project = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
print(*project['dependencies'], *project['optional-dependencies']['proxy'], sep='\n')" > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt

FROM libraries AS package
COPY README.md ./
COPY guard guard
COPY adapters adapters
COPY policies policies
RUN pip install --constraint constraints.txt ".[proxy]"

FROM package AS models
ENV HF_HOME=/opt/models LITELLM_LOCAL_MODEL_COST_MAP=True
ARG MULTILINGUAL=false
# Loading the judges fetches just the files that they read. Any one language besides English brings the models for all.
RUN case "$MULTILINGUAL" in \
        false) languages=en ;; \
        true) languages=en,es ;; \
        *) echo "MULTILINGUAL must be true or false." >&2; exit 1 ;; \
    esac \
    && echo "{extends: balanced, languages: [$languages]}" > bake.yaml \
    && python -I -c "import guard; guard.Guard('bake.yaml').warm_up()" \
    && chmod -R a+rX /opt/models

FROM ${BASE}
RUN groupadd --gid 10001 guard \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /nonexistent --shell /usr/sbin/nologin guard \
    && install -d -o 10001 -g 10001 -m 0750 /var/lib/guard
COPY --from=models /opt/models/hub /opt/models/hub
COPY --from=package /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH HF_HOME=/opt/models HF_HUB_OFFLINE=1
# On import, torch makes a folder for compiled code. None is written here, so any folder that exists will do.
ENV TORCHINDUCTOR_CACHE_DIR=/tmp
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# For records. Python also falls back on it when /tmp is read-only, and the language identifier needs a temporary file.
WORKDIR /var/lib/guard
VOLUME /var/lib/guard
EXPOSE 8000
# An overloaded proxy counts as healthy: replacing it would drop the requests that it holds.
HEALTHCHECK --interval=15s --timeout=10s --start-period=120s CMD ["python", "-I", "-c", \
    "import http.client, json, sys; \
proxy = http.client.HTTPConnection('127.0.0.1', 8000, timeout=8); proxy.request('GET', '/readyz'); \
status = json.load(proxy.getresponse())['status']; print(status); sys.exit(status not in ('ready', 'overloaded'))"]
# With no shell between, SIGTERM reaches the proxy, which finishes the requests under way.
ENTRYPOINT ["guard", "serve", "--host", "0.0.0.0", "--port", "8000"]
