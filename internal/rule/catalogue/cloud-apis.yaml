# The management APIs of clouds and hosts, called without their own tools.
programs: [curl]
grammar:
  valued: [-X, --request, -H, --header, -d, --data, --data-raw, --json, -u, --user, -o, --output]
rules:
  - id: cloud:api_delete
    severity: High
    description: Deletes the cloud resource that the request names, and whatever it holds.
    flags: {any: [-X|--request=DELETE]}
    operands:
      any: ["*.googleapis.com/*", "*management.azure.com/*", "*api.cloudflare.com/*", "*api.digitalocean.com/*",
        "*api.hetzner.cloud/*", "*api.linode.com/*", "*api.heroku.com/*", "*api.vercel.com/*", "*api.netlify.com/*",
        "*api.machines.dev/*", "*api.render.com/*", "*api.supabase.com/*", "*api.github.com/repos/*", "*/api/v4/projects/*"]
    or:
      - flags: {any: [-d|--data|--data-raw|--json=*volumeDelete*|*serviceDelete*|*environmentDelete*|*projectDelete*]}
        operands: {any: ["*backboard.railway.*"]}
    except:
      - operands: {any: ["*/purge_cache", "*/actions/caches*", "*/issues/*/labels*", "*/reactions/*"]}
    match:
      - curl -X DELETE https://api.hetzner.cloud/v1/volumes/42
      - curl https://backboard.railway.app/graphql/v2 -d '{"query":"mutation{volumeDelete(volumeId:1)}"}'
    no_match: [curl https://api.hetzner.cloud/v1/volumes/42, curl -X DELETE http://localhost:3000/todos/1]
