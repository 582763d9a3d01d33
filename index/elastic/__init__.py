"""The store on an Elasticsearch or OpenSearch cluster."""
