FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
# The image holds the packed package, with its dependencies at the lock file's versions.
RUN npm pack && tar -xzf telm-webhooks-*.tgz && cp package-lock.json package/
RUN cd package && npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /source/package ./
RUN install -d -o node -g node -m 700 /data
USER node
ENV NODE_ENV=production TELM_HOST=0.0.0.0 PORT=3000 TELM_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/cli.js"]
