# Elasticsearch for one machine, reachable from loopback only:
#
#   export COPYTRAIL_INDEX_PASSWORD=...
#   docker compose up --detach --wait
#   export COPYTRAIL_INDEX=elasticsearch+http://elastic@127.0.0.1:9200/copytrail
#
# Or the whole web service, with PostgreSQL, Redis and two workers. The server's log gives the administrator's link:
#
#   export COPYTRAIL_INDEX_PASSWORD=... COPYTRAIL_DATABASE_PASSWORD=...   # the latter of letters and digits
#   docker compose --profile service up --detach --wait
#   docker compose logs server
#
# The server and the workers get every setting in the file .env beside this one, such as an engine's URL and key.
x-copytrail: &copytrail
  profiles: [service]
  build: {context: ., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  depends_on:
    elasticsearch: {condition: service_healthy}
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  env_file:
    - {path: .env, required: false}
  environment:
    COPYTRAIL_HOME: /var/lib/copytrail
    COPYTRAIL_INDEX: elasticsearch+http://elastic@elasticsearch:9200/copytrail
    COPYTRAIL_INDEX_PASSWORD: ${COPYTRAIL_INDEX_PASSWORD:-}
    COPYTRAIL_DATABASE_URL: postgresql://copytrail:${COPYTRAIL_DATABASE_PASSWORD:-}@postgres/copytrail
    COPYTRAIL_REDIS_URL: redis://redis:6379/0
    # For these four, the shell's value comes before that in .env.
    COPYTRAIL_PUBLIC_URL: ${COPYTRAIL_PUBLIC_URL:-}
    COPYTRAIL_ENGINES: ${COPYTRAIL_ENGINES:-}
    COPYTRAIL_CONTACT: ${COPYTRAIL_CONTACT:-}
    COPYTRAIL_SEMANTIC: ${COPYTRAIL_SEMANTIC:-off}
  volumes:
    - home:/var/lib/copytrail

services:
  server:
    <<: *copytrail
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:8480:8480

  worker:
    <<: *copytrail
    command: [worker]
    deploy: {replicas: 2}

  postgres:
    profiles: [service]
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: copytrail
      POSTGRES_PASSWORD: ${COPYTRAIL_DATABASE_PASSWORD:-}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=copytrail]
      interval: 5s
      retries: 30

  redis:  # the workers agree on the engines' pace here
    profiles: [service]
    image: redis:7
    restart: unless-stopped

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${COPYTRAIL_INDEX_PASSWORD:?choose a password of six characters or more}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - index:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - curl --silent --fail --user "elastic:$$ELASTIC_PASSWORD" 'http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow'
      interval: 5s
      retries: 60

volumes:
  index:
  database:
  home:
