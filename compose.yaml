# Needs .env and config.json beside it; see docs/deployment.md.
services:
  search:
    build: .
    command: [cluster, --host=0.0.0.0, "--workers=${WORKERS:-2}", --config=/config.json, --docs=/documents]
    env_file: .env # the users' keys and the model's
    environment:
      AGENTIC_SEARCH_INDEX_URL: postgresql://search:${POSTGRES_PASSWORD:?set it in .env}@postgres/search
      AGENTIC_SEARCH_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis
    ports: ["127.0.0.1:2024:2024"]
    volumes:
      - home:/home/search
      - ./config.json:/config.json:ro
      - ${DOCUMENTS:?set it in .env to the folder to search}:/documents:ro
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    init: true
    stop_grace_period: 45s
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg18
    command: [postgres, --max_connections=500, --log_error_verbosity=terse]
    environment:
      POSTGRES_USER: search
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    shm_size: 1gb
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=search]
      interval: 5s
      retries: 60
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --requirepass, "${REDIS_PASSWORD}", --save, ""]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

volumes:
  home:
  postgres:
