# Elasticsearch for one machine, reachable from loopback only:
#
#   export COPYTRAIL_INDEX_PASSWORD=...
#   docker compose up --detach --wait
#   export COPYTRAIL_INDEX=elasticsearch+http://elastic@127.0.0.1:9200/copytrail
services:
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
