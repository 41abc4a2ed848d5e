# PostgreSQL, a server and workers. docs/machines.md says what to set before `docker compose up`.
name: countersign

x-process: &process
  build: .
  restart: unless-stopped
  # Longer than `drain` in config.yml, so that work under way can end.
  stop_grace_period: 100s
  depends_on:
    postgres:
      condition: service_healthy
  # Models' keys, and whatever else config.yml names. Compose itself reads .env only to fill in this file.
  env_file: [{ path: .env, required: false }]
  environment:
    COUNTERSIGN_DATABASE_URL: postgres://countersign:${POSTGRES_PASSWORD:?Set it in .env}@postgres/countersign
    COUNTERSIGN_TOKEN: ${COUNTERSIGN_TOKEN:?Set it in .env}
    GIT_AUTHOR_NAME: &name ${LANDING_NAME:-Countersign}
    GIT_AUTHOR_EMAIL: &email ${LANDING_EMAIL:-countersign@localhost}
    GIT_COMMITTER_NAME: *name
    GIT_COMMITTER_EMAIL: *email

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=countersign]
      interval: 2s
      retries: 30

  server:
    <<: *process
    command: [serve, --no-open, --no-worker, --host, 0.0.0.0, --port, '4747']
    ports:
      - 127.0.0.1:4747:4747
    volumes:
      - server:/data
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4747/health').then((r) => process.exit(r.ok ? 0 : 1))"]
      interval: 10s

  # Each replica gets a data folder of its own, from the image's VOLUME.
  worker:
    <<: *process
    command: [worker]
    deploy:
      replicas: 2

volumes:
  database:
  server:
