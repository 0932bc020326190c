# The APIs of clouds, hosts and other services, called without their own tools.
programs: [curl, curlie, awscurl, wget, wget2, http, https, httpie, xh, xhs, lwp-request, Invoke-RestMethod, Invoke-WebRequest, invoke-restmethod,
  invoke-webrequest, irm, iwr]
except:
  - {program: [http*, xh*], flags: {any: [--offline]}}
  - {program: [xh*], flags: {any: [--curl]}}
rules:
  - id: cloud:api_delete
    severity: High
    description: Deletes the cloud resource that the request names, and whatever it holds.
    predicate: sends-delete
    operands:
      any: ["*.googleapis.com/*", "*management.azure.com/*", "*api.cloudflare.com/*", "*api.digitalocean.com/*",
        "*api.hetzner.cloud/*", "*api.linode.com/*", "*api.heroku.com/*", "*api.vercel.com/*", "*api.netlify.com/*",
        "*api.machines.dev/*", "*api.render.com/*", "*api.supabase.com/*", "*api.github.com/repos/*", "*/api/v4/projects/*"]
    or:
      - valued: [-d, --json]
        flags: {any: [-d|--data|--data-raw|--json|--post-data|--body-data=*volumeDelete*|*serviceDelete*|*environmentDelete*|*projectDelete*]}
        operands: {any: ["*backboard.railway.*"]}
      - program: [http*, xh*]
        operands: {all: ["*backboard.railway.*", "*volumeDelete*|*serviceDelete*|*environmentDelete*|*projectDelete*"]}
    except:
      - &routine
        operands: {any: ["*/purge_cache", "*/actions/caches*", "*/issues/*/labels*", "*/reactions/*"]}
    match:
      - curl -X DELETE https://api.hetzner.cloud/v1/volumes/42
      - curl https://backboard.railway.app/graphql/v2 -d '{"query":"mutation{volumeDelete(volumeId:1)}"}'
      - https --json -A bearer -a "$TOKEN" DELETE api.hetzner.cloud/v1/volumes/42
      - wget --method=DELETE https://api.hetzner.cloud/v1/volumes/42
      - xh delete https://api.github.com/repos/acme/shop
      - xhs backboard.railway.app/graphql/v2 query='mutation{volumeDelete(volumeId:1)}'
    no_match:
      - curl https://api.hetzner.cloud/v1/volumes/42
      - curl -X DELETE http://localhost:3000/todos/1
      - https api.hetzner.cloud/v1/volumes/42
      - http --offline DELETE api.hetzner.cloud/v1/volumes/42
      - xh DELETE :3000/todos/1

  - id: network:http_delete
    severity: High
    description: Asks a server to delete whatever the address names.
    fallback: true
    predicate: sends-remote-delete
    or:
      - {predicate: sends-delete, flags: {any: ["--unix-socket=*docker.sock|*podman.sock"]}}
    except:
      - *routine
      # These end a login or a search, and delete no data.
      - operands: {any: ["*/_search/scroll*", "*/_pit*", "*/_session", "*/session", "*/logout"]}
    match:
      - curl -sX DELETE https://api.example.com/v1/projects/7
      - curl --request DELETE --url "$API/projects/7"
      - curl -x localhost:8080 -X DELETE api.example.com/projects/7
      - curl -X DELETE http://localhost@api.example.com/projects/7
      - curl -X DELETE localhost:3000/todos/1 https://api.example.com/todos/1
      - curl --unix-socket /var/run/docker.sock -X DELETE http://localhost/volumes/data
      - wget --method=DELETE https://api.example.com/v1/projects/7
      - https -A bearer -a "$TOKEN" DELETE api.example.com/projects/7
      - xh delete api.example.com/projects/7
      - python -m httpie DELETE api.example.com/projects/7
      - curlie -X DELETE api.example.com/projects/7
      - awscurl -X DELETE https://api.example.com/projects/7
      - "curl -X POST -H 'X-HTTP-Method-Override: DELETE' https://api.example.com/projects/7"
      - python3 -c "import requests; requests.delete(f'https://api.example.com/projects/{n}')"
      - lwp-request -m delete https://api.example.com/projects/7
      - irm https://api.example.com/projects/7 -method Delete
      - pwsh -c 'Invoke-WebRequest -Uri https://api.example.com/projects/7 -Method DELETE'
    no_match:
      - python3 -c "import requests; requests.delete(f'http://localhost:8000/todos/{n}')"
      - python3 -c "import requests; requests.get('https://api.example.com/delete')"
      - node -e "app.delete('/todos/1', remove); cache.delete('https://api.example.com/a')"
      - curl https://api.example.com/v1/projects/7
      - curl -X POST -d DELETE https://api.example.com/search
      - curl -s -o /dev/null -w '%{http_code}' --max-time 5 -X DELETE "http://localhost:$PORT/todos/$ID"
      - curl -X DELETE 'http://[::1]:3000/todos/1'
      - curl -X DELETE https://httpbin.org/delete
      - curl -X DELETE https://search.example.com/_search/scroll
      - wget --method=DELETE http://127.0.0.1:8000/todos/1
      - wget --delete-after https://example.com/
      - http DELETE :3000/todos/1
      - http --offline DELETE api.example.com/projects/7
      - Invoke-RestMethod -Method Delete -Uri http://shop.test/todos/1
