FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Mounted repositories belong to another user, whose repositories git otherwise refuses to read.
RUN apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/* \
  && git config --system safe.directory '*' \
  && install -d -o node -g node -m 700 /data \
  && ln -s /app/dist/receipts.js /usr/local/bin/receipts
WORKDIR /app
COPY --from=build /app/package.json /app/schema.graphql ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/migrations migrations
COPY --from=build /app/dist dist
USER node
ENV NODE_ENV=production RECEIPTS_DATA_DIR=/data
VOLUME /data
EXPOSE 4747
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch('http://127.0.0.1:4747/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["receipts"]
CMD ["serve", "--host", "0.0.0.0"]
