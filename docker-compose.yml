# WordRacer on one server (docs/operators.md):
#   deploy/make-secrets && docker compose up -d --build
name: wordracer

x-contained: &contained
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-wordracer: &wordracer
  <<: *contained
  image: wordracer:0.1.0
  pull_policy: never  # It is built here, by `migrate`.

x-service: &service
  <<: *wordracer
  stop_grace_period: 30s
  depends_on:
    nats: {condition: service_started}
    migrate: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
    start_period: 60s

x-logs: &logs
  WORDRACER_LOG_LEVEL: ${WORDRACER_LOG_LEVEL:-debug}
x-database: &database
  WORDRACER_DATABASE: postgresql://wordracer@postgres:5432/wordracer
  PGPASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-secrets}
x-cache: &cache
  WORDRACER_REDIS: redis://:${REDIS_PASSWORD:?run deploy/make-secrets}@redis:6379

services:
  gateway:
    <<: *service
    command: [service, gateway]
    environment:
      <<: [*logs, *database, *cache]
      WORDRACER_NATS: nats://gateway:${NATS_GATEWAY_PASSWORD}@nats:4222
      WORDRACER_HTTPS_PORT: "8443"
      WORDRACER_ADDRESS: ${WORDRACER_ADDRESS:-127.0.0.1}
    ports: ["8000:8000", "8443:8443"]
    volumes: ["gateway:/data"]  # The authority that tablets trust.

  game-controller:
    <<: *service
    command: [service, game-controller]
    environment:
      <<: [*logs, *database]
      WORDRACER_NATS: nats://game-controller:${NATS_GAME_CONTROLLER_PASSWORD}@nats:4222

  audio-capture:
    <<: *service
    command: [service, audio-capture]
    environment:
      <<: *logs
      WORDRACER_NATS: nats://audio-capture:${NATS_AUDIO_CAPTURE_PASSWORD}@nats:4222

  pronunciation-scoring:
    <<: *service
    command: [service, pronunciation-scoring]
    environment:
      <<: *logs
      WORDRACER_NATS: nats://pronunciation-scoring:${NATS_PRONUNCIATION_SCORING_PASSWORD}@nats:4222

  student-model:
    <<: *service
    command: [service, student-model]
    environment:
      <<: [*logs, *database, *cache]
      WORDRACER_NATS: nats://student-model:${NATS_STUDENT_MODEL_PASSWORD}@nats:4222

  curriculum-selector:
    <<: *service
    command: [service, curriculum-selector]
    environment:
      <<: *logs
      WORDRACER_NATS: nats://curriculum-selector:${NATS_CURRICULUM_SELECTOR_PASSWORD}@nats:4222

  robot-bridge:  # For a robot that this server can reach. It idles until .env names one.
    <<: *service
    image: wordracer-bridge:0.1.0
    pull_policy: build
    build: {context: ., dockerfile: deploy/edge/Dockerfile}
    command: [service, robot-bridge]
    environment:
      <<: *logs
      WORDRACER_HOST: 0.0.0.0
      WORDRACER_PORT: "8000"
      WORDRACER_NATS: nats://robot-bridge:${NATS_ROBOT_BRIDGE_PASSWORD}@nats:4222
      WORDRACER_ROBOT_ID: ${WORDRACER_ROBOT_ID:-bench}
      WORDRACER_ROBOT: ${WORDRACER_ROBOT:-log}
      WORDRACER_ROBOT_ADDRESS: ${WORDRACER_ROBOT_ADDRESS:-}

  migrate:
    <<: *wordracer
    pull_policy: build
    build: {context: ., dockerfile: deploy/Dockerfile}
    command: [migrate]
    environment: *database
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  backup:  # docker compose run --rm backup
    <<: *wordracer
    profiles: [backup]
    entrypoint: [scheduled-backup]
    command: [/backups]
    environment: *database
    restart: "no"
    volumes: ["backups:/backups"]

  nats:
    <<: *contained
    image: nats:2.10-alpine
    command: [nats-server, --config, /etc/nats/nats.conf, --store_dir, /data, --port, "4222"]
    environment:
      NATS_GATEWAY_PASSWORD: ${NATS_GATEWAY_PASSWORD:?run deploy/make-secrets}
      NATS_GAME_CONTROLLER_PASSWORD: ${NATS_GAME_CONTROLLER_PASSWORD:?run deploy/make-secrets}
      NATS_AUDIO_CAPTURE_PASSWORD: ${NATS_AUDIO_CAPTURE_PASSWORD:?run deploy/make-secrets}
      NATS_PRONUNCIATION_SCORING_PASSWORD: ${NATS_PRONUNCIATION_SCORING_PASSWORD:?run deploy/make-secrets}
      NATS_STUDENT_MODEL_PASSWORD: ${NATS_STUDENT_MODEL_PASSWORD:?run deploy/make-secrets}
      NATS_CURRICULUM_SELECTOR_PASSWORD: ${NATS_CURRICULUM_SELECTOR_PASSWORD:?run deploy/make-secrets}
      NATS_ROBOT_BRIDGE_PASSWORD: ${NATS_ROBOT_BRIDGE_PASSWORD:?run deploy/make-secrets}
    volumes: ["./deploy/nats:/etc/nats:ro", "nats:/data"]

  redis:
    <<: *contained
    image: redis:7-alpine
    user: redis
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD}",
              --maxmemory, 200mb, --maxmemory-policy, allkeys-lru]

  postgres:
    <<: *contained
    image: postgres:15-alpine
    user: postgres
    tmpfs: [/tmp, "/var/run/postgresql:mode=1777"]
    environment:
      POSTGRES_USER: wordracer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wordracer]
      interval: 5s
      start_period: 60s
    volumes: ["postgres:/var/lib/postgresql/data"]

  prometheus:
    <<: *contained
    image: prom/prometheus:v3.5.0
    command: [--config.file=/etc/prometheus/compose.yml, --storage.tsdb.path=/prometheus]
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]

  grafana:
    <<: *contained
    image: grafana/grafana:12.1.0
    env_file: deploy/grafana/grafana.env
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/make-secrets}
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/grafana/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - grafana:/var/lib/grafana

volumes: {backups: {}, gateway: {}, grafana: {}, nats: {}, postgres: {}, prometheus: {}}
