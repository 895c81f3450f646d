services:
  receipts:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - 127.0.0.1:4747:4747
    environment:
      RECEIPTS_DATABASE_URL: postgres://receipts:${POSTGRES_PASSWORD}@postgres/receipts
      RECEIPTS_TOKEN: ${RECEIPTS_TOKEN:?Set it to the output of openssl rand -hex 24}
      # Sources are filed under the host's name, and each new container has another.
      RECEIPTS_HOST: server
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: receipts
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to the output of openssl rand -hex 24}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, receipts]
      interval: 2s
      retries: 30

volumes:
  data:
  postgres:
