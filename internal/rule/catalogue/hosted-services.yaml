# These tools name a kind of resource and then a verb, so the verb alone catches services that nobody listed.
programs: [wrangler, supabase, railway, render, koyeb, northflank, qovery, clever, pscale, neon, neonctl, turso, atlas, databricks, snow,
  confluent, ccloud, aiven, avn, upstash, astra, temporal, fastly, flarectl, stripe, auth0, algolia, modal, hf, huggingface-cli, kaggle,
  wandb, sentry-cli, copilot, eb, amplify, azd, cloudflared, balena, circleci, drone, jira, prefect, mlflow, lakectl, pulsar-admin,
  kafkactl, rancher, faas-cli, wsk, deployctl, gdrive, dbxcli]
grammar:
  valued: [--profile, --name, --project, --project-ref, --project-id, --org, -e, --env, --environment, -c, --config, --command,
    -o, --output, -m, --message]
except:
  - flags: {any: [-h]}
  # Only some have a dry run, and others ignore a flag that they do not know.
  - {program: [wrangler, supabase, atlas, confluent, hf, huggingface-cli, algolia, lakectl], flags: {any: [--dry-run]}}
  # Settings and add-ons of the tool itself, labels and caches.
  - command: config|context|profile|auth|plugin|plugins|alias|completion|cache|connection|tags|mcp
  - command: ... tag|tags|label|labels|cache|local delete|rm|remove|purge
  # A resource that is only named like a verb.
  - command: ... list|ls|get|show|describe|create|new|init|update|put|set|cp|ssh|shell|exec|execute|download|upload|tail|help ... delete|destroy|terminate|purge|rm
  - {program: [railway, modal], command: run}
rules:
  - id: cloud:delete_hosted
    severity: High
    description: Deletes a hosted project, service or data store, and whatever it holds.
    fallback: true
    command: ... delete|destroy|terminate|purge|rm|permanent-delete|bulk-delete|delete-scope|delete-secret
    or:
      - {program: [wrangler], command: ... delete-vectors|terminate-all}
      - {program: [databricks], command: "* delete-endpoint|delete-index|delete-experiment"}
      - {program: [railway], command: down}
      - {program: [railway], command: ... remove}
      - {program: [azd], command: down}
      - {program: [amplify], command: remove}
      - {program: [amplify], command: env remove}
      - {program: [supabase], command: secrets unset}
      - {program: [neon, neonctl], command: branch|branches reset}
      - {program: [snow], command: "* drop"}
      - {program: [aiven, avn], command: service *-delete}
      - {program: [algolia], command: index|indices clear}
      - {program: [hf, huggingface-cli], command: repo|repos delete-files}
      - {program: [modal], command: app stop}
      - {program: [faas-cli], command: remove}
      - {program: [mlflow], command: gc}
    except:
      # Here "delete" only stops a cluster, which can start again.
      - {program: [databricks], command: clusters delete}
      - {program: [temporal], command: env}
      - {program: [wrangler], flags: {any: [--local]}}
      - {program: [fastly], command: purge}
      # Another tool of the same name, which manages migration files.
      - {program: [atlas], command: migrate}
    match:
      - wrangler r2 bucket delete assets
      - supabase projects delete abcd
      - turso db destroy shop
      - amplify delete --force --dry-run
      - cloudflared tunnel delete office
      - prefect deployment delete etl/nightly
      - pulsar-admin topics delete persistent://shop/live/orders
      - faas-cli remove resize
      - wrangler vectorize delete-vectors docs --ids 1 2
      - databricks vector-search-indexes delete-index shop.docs
    no_match:
      - wrangler kv key get delete
      - stripe config --unset color
      - atlas config delete old
      - cloudflared tunnel list
      - wrangler delete --dry-run
      - cloudflared access ssh --hostname delete
      - wrangler kv key delete --local --binding CACHE home
      - databricks experiments delete-tag 1a2b owner

  - id: cloud:restore_hosted
    severity: High
    description: Rolls a hosted database back, which drops what was written since.
    program: [wrangler]
    command: d1 time-travel restore
    or:
      - {program: [neon, neonctl], command: branch|branches restore}
      - {program: [supabase], command: backups restore}
    match: [wrangler d1 time-travel restore shop --timestamp 1700000000, supabase backups restore --timestamp 1700000000]
    no_match: [wrangler d1 time-travel info shop, supabase backups list]
