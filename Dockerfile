# Two images: `--target services` runs any of the services, and `--target runner` a runner.
ARG BASE=docker.io/library/node:24-bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund \
 && npm run build \
 && npm ci --ignore-scripts --no-audit --no-fund --omit=dev --omit=peer --workspaces=false \
 && mkdir /app \
 && mv bin dist schema node_modules package.json LICENSE /app \
 && rm -rf /source /root/.npm

FROM ${BASE} AS runner
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates chromium-headless-shell ffmpeg fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /app /app
WORKDIR /app
# More engines than Chromium, such as "firefox webkit lightweight".
ARG ENGINES=""
RUN for engine in $ENGINES; do HOME=/opt/engines node bin/matinee.js install "$engine" || exit 1; done \
 && rm -rf /var/lib/apt/lists/*
ENV PATH=$PATH:/opt/engines/.cache/matinee/lightpanda/bin
ENV NODE_ENV=production HOME=/tmp MATINEE_HOST=0.0.0.0 MATINEE_PORT=8080
USER 1000:1000
# The browser's processes need someone to reap them.
ENTRYPOINT ["tini", "--", "node", "bin/matinee.js"]
CMD ["runner"]

FROM ${BASE} AS services
COPY --from=build /app /app
WORKDIR /app
ENV NODE_ENV=production HOME=/tmp MATINEE_HOST=0.0.0.0 MATINEE_PORT=8080 MATINEE_GRPC_PORT=9090
USER 1000:1000
EXPOSE 8080 9090
ENTRYPOINT ["node"]
CMD ["dist/server/services/gateway/src/main.js"]
