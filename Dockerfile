# The workers. compose.yaml adds Postgres and Redis; see docs/deployment.md.
FROM python:3.12-slim

WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY agentic_search agentic_search
COPY graph graph
COPY nodes nodes
COPY search_core search_core
# llama.cpp's wheel needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir -c constraints.txt ".[cluster]" \
    && useradd --create-home --uid 1000 search

USER search
# The home and the downloaded models are both under this folder.
WORKDIR /home/search
VOLUME /home/search
EXPOSE 2024
HEALTHCHECK --start-period=120s CMD ["python", "-c", "import httpx; httpx.get('http://127.0.0.1:2024/ok').raise_for_status()"]
ENTRYPOINT ["agentic-search"]
CMD ["cluster", "--host", "0.0.0.0"]
