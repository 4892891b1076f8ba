# Telm Webhooks with PostgreSQL and a self-hosted Inngest server. docs/install.md says how to make the four secrets.
services:
  telm:
    build: .
    init: true
    restart: unless-stopped
    # Long enough for the attempts in flight to finish.
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:3000:3000
    env_file: .env
    environment:
      PORT: 3000
      TELM_HOST: 0.0.0.0
      TELM_ENCRYPTION_KEY: ${TELM_ENCRYPTION_KEY:?see docs/install.md}
      DATABASE_URL: postgres://telm:${POSTGRES_PASSWORD:?see docs/install.md}@postgres/telm
      INNGEST_EVENT_KEY: ${INNGEST_EVENT_KEY:?see docs/install.md}
      INNGEST_SIGNING_KEY: ${INNGEST_SIGNING_KEY:?see docs/install.md}
      INNGEST_BASE_URL: http://inngest:8288
      INNGEST_SERVE_ORIGIN: http://telm:3000
    depends_on:
      postgres:
        condition: service_healthy
      inngest:
        condition: service_started

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: telm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs during the first start listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=telm]
      interval: 2s
      retries: 30

  # It has no published port, because its interface has no sign-in.
  inngest:
    image: inngest/inngest:v1.43.0
    restart: unless-stopped
    command: [inngest, start, --sqlite-dir=/data, "--sdk-url=http://telm:3000/api/inngest"]
    environment:
      INNGEST_EVENT_KEY: ${INNGEST_EVENT_KEY}
      INNGEST_SIGNING_KEY: ${INNGEST_SIGNING_KEY}
    volumes:
      - inngest:/data

volumes:
  postgres:
  inngest:
