# Databases that are managed over HTTP, known by their default ports or their paths.
programs: [curl, curlie, wget, wget2, http, https, httpie, xh, xhs, lwp-request, Invoke-RestMethod, Invoke-WebRequest, invoke-restmethod,
  invoke-webrequest, irm, iwr]
except:
  - {program: [http*, xh*], flags: {any: [--offline]}}
  - {program: [xh*], flags: {any: [--curl]}}
rules:
  - id: database:elasticsearch_delete_index
    severity: High
    description: Deletes an Elasticsearch or OpenSearch index, or the documents that a query finds.
    predicate: sends-delete
    operands: {any: ["*:9200/*", "*.es.amazonaws.com/*", "*/_all"]}
    or:
      - operands: {any: ["*/_delete_by_query*"]}
    except:
      - operands: {any: ["*/_doc/*", "*/_search/scroll*", "*/_pit*", "*/_alias*"]}
    match:
      - curl -X DELETE 'localhost:9200/logs-*'
      - curl -XPOST localhost:9200/logs/_delete_by_query -d @query.json
      - http -h DELETE :9200/logs
      - xh POST :9200/logs/_delete_by_query @query.json
      - curl -XDELETE https://search-shop.eu-west-1.es.amazonaws.com/logs
      - curl -XDELETE "$ES_URL/_all"
      - http -d DELETE :9200/logs
      - wget -qO- --method DELETE localhost:9200/logs
      - Invoke-RestMethod -Method Delete -Uri http://localhost:9200/logs
    no_match:
      - curl localhost:9200/_cat/indices
      - curl -X DELETE localhost:9200/logs/_doc/7
      - http :9200/logs
      - http DELETE :9200/logs/_doc/7
      - xh --offline delete :9200/logs
      - curl "$ES_URL/_all"

  - id: database:couchdb_delete_database
    severity: High
    description: Deletes a CouchDB database and all its documents.
    predicate: sends-delete
    operands: {any: ["*:5984/*"], none: ["*:5984/*/?*", "*/_session"]}
    match:
      - curl -X DELETE http://localhost:5984/shop
      - http -a admin:secret DELETE :5984/shop
      - lwp-request -m DELETE http://localhost:5984/shop
    no_match:
      - curl -X DELETE 'http://localhost:5984/shop/doc?rev=1-a'
      - http DELETE :5984/shop/doc rev==1-a

  - id: database:qdrant_delete_collection
    severity: High
    description: Deletes a Qdrant collection and all its vectors.
    predicate: sends-delete
    operands: {any: ["*:6333/collections/*"], none: ["*:6333/collections/*/?*"]}
    match:
      - curl -X DELETE http://localhost:6333/collections/docs
      - xh delete :6333/collections/docs
      - curlie delete :6333/collections/docs
    no_match:
      - curl -X DELETE http://localhost:6333/collections/docs/index/title
      - xh get :6333/collections/docs

  - id: database:prometheus_delete_series
    severity: High
    description: Deletes the stored samples of every series that the selector finds.
    operands: {any: ["*/api/v1/admin/tsdb/delete_series*"]}
    match:
      - curl -X POST -g 'localhost:9090/api/v1/admin/tsdb/delete_series?match[]=up'
      - http POST :9090/api/v1/admin/tsdb/delete_series 'match[]==up'
    no_match:
      - curl -X POST localhost:9090/api/v1/admin/tsdb/snapshot
