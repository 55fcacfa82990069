FROM localhost/matinee-base AS pause
USER 65535
ENTRYPOINT ["sh", "-c", "trap 'exit 0' TERM; sleep infinity & wait"]

FROM localhost/matinee-base AS stores
RUN groupadd --gid 999 postgres && useradd --system --uid 999 --gid 999 postgres \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql-15 nats-server \
 && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/15
COPY minio /usr/local/bin/
ENV PATH=/usr/lib/postgresql/15/bin:/usr/local/bin:/usr/sbin:/usr/bin
