programs: [az]
grammar:
  valued: [-n, --name, -g, --resource-group, --subscription, -o, --output, --query, --ids]
except:
  - flags: {any: [-h, --dryrun, --dry-run, --what-if]}
  # Settings and add-ons of the tool itself, and labels.
  - command: find|config|configure|extension|alias|cache|bicep|cloud|interactive
  - {command: tag, flags: {none: [--resource-id]}}
rules:
  - id: azure:delete_resource_group
    severity: High
    description: Deletes the resource group and every resource in it.
    alternative: az resource list --resource-group <group> --output table
    alternative_info: Shows what would go with the group.
    command: group delete
    match: [az group delete --name shop --yes]
    no_match: [az group show --name delete, az group delete -h]

  - id: azure:delete_vm
    severity: High
    description: Deletes the virtual machine, with any disks that are set to go with it.
    alternative: az vm deallocate --resource-group <group> --name <vm>
    alternative_info: Ends the compute charges and keeps the machine, but not what its temporary disk holds.
    command: vm delete
    match: [az vm delete -g shop -n web --yes]
    no_match: [az vm list -g shop]

  - id: azure:delete_sql_server
    severity: High
    description: Deletes the SQL server with all its databases and their short-term backups.
    command: sql server delete
    match: [az sql server delete -g shop -n db]
    no_match: [az sql server list]

  - id: azure:delete_aks_cluster
    severity: High
    description: Deletes the cluster with its nodes, workloads and the disks that it made.
    alternative: az aks stop --resource-group <group> --name <cluster>
    alternative_info: Keeps the cluster's state, so that it can start again. Pods that nothing manages are deleted.
    command: aks delete
    match: [az aks delete -g shop -n prod]
    no_match: [az aks get-credentials -g shop -n prod]

  - id: azure:delete_storage
    severity: High
    description: Deletes stored data, for good unless soft delete is on.
    command: storage account|container|blob|share|share-rm|file|directory|fs|table|queue delete|delete-batch
    or:
      - command: storage remove
    match: [az storage account delete -n assets, az storage blob delete-batch --source uploads]
    no_match: [az storage blob delete-batch --source uploads --dryrun, az storage blob undelete -c uploads -n a.png]

  - id: azure:delete_keyvault
    severity: High
    description: Deletes the vault, so that nothing can read its keys, secrets and certificates.
    command: keyvault delete|purge
    match: [az keyvault delete --name shop]
    no_match: [az keyvault list-deleted]

  - id: azure:delete_ad_app
    severity: High
    description: Deletes an application's identity, so that nothing can sign in with it.
    command: ad app|sp delete
    match: [az ad app delete --id 0000-1111]
    no_match: [az ad app list]

  - id: azure:delete_functionapp
    severity: High
    description: Deletes the function app with its code and settings.
    command: functionapp delete
    match: [az functionapp delete -g shop -n jobs]
    no_match: [az functionapp list]

  - id: azure:delete_webapp
    severity: High
    description: Deletes the web app with its files, settings and slots.
    command: webapp delete
    match: [az webapp delete -g shop -n web]
    no_match: [az webapp log tail -g shop -n web]

  - id: azure:delete_cosmosdb
    severity: High
    description: Deletes the Cosmos DB account and every database in it.
    command: cosmosdb delete
    match: [az cosmosdb delete -g shop -n orders]
    no_match: [az cosmosdb list]

  - id: azure:deploy_complete_mode
    severity: High
    description: Deletes every resource in the group that the template does not list.
    alternative: az deployment group what-if --mode Complete --resource-group <group> --template-file <file>
    alternative_info: Shows what would be deleted.
    command: deployment group create
    flags: {any: [--mode=complete]}
    match: [az deployment group create -g shop --template-file main.bicep --mode Complete]
    no_match: [az deployment group create -g shop --template-file main.bicep]

  - id: azure:sync_delete
    severity: High
    description: Deletes the blobs that the source lacks, which this command does unless told not to.
    alternative: az storage blob sync --delete-destination false --container <name> --source <folder>
    alternative_info: Uploads the changes, and deletes nothing.
    command: storage blob sync
    flags: {none: [--delete-destination=false]}
    match: [az storage blob sync -c site -s dist]
    no_match: [az storage blob sync -c site -s dist --delete-destination false]

  - id: azure:reimage_vm
    severity: High
    description: Replaces the system disk with a fresh image.
    command: vm|vmss reimage
    match: [az vmss reimage -g shop -n web]
    no_match: [az vmss list]

  - id: azure:restore_over_resource
    severity: High
    description: Puts an earlier state in place of the present one, which drops what was written since.
    command: webapp config backup|snapshot restore
    or:
      - command: storage blob restore
      - command: appconfig kv restore
      - command: apim restore
    match: [az webapp config snapshot restore -g shop -n web --time 2025-01-01T00:00:00, az appconfig kv restore -n shop]
    no_match: [az sql db restore -g shop -s db -n orders --dest-name copy, az bicep restore -f main.bicep]

  - id: azure:replace_credentials
    severity: Medium
    description: Replaces a key or a secret, and whatever holds the old one is locked out.
    alternative: az ad app credential reset --id <app> --append
    alternative_info: Adds a secret beside the old ones. With a pair of keys, move the clients to the other key first.
    command: ad app|sp credential reset
    flags: {none: [--append]}
    or:
      - command: ... key|keys|credential renew|regenerate
      - command: redis regenerate-keys
    match: [az ad sp credential reset --id 0000-1111, az storage account keys renew -n assets --key primary]
    no_match: [az ad app credential reset --id 0000-1111 --append, az storage blob lease renew -c uploads -b a.png]

  - id: azure:replace_settings
    severity: High
    description: Replaces a whole set of variables, rules or tags, and drops those that the command leaves out.
    command: ... update
    flags: {any: [--replace-env-vars, --remove-all-env-vars, --tags]}
    or:
      - {command: containerapp revision copy, flags: {any: [--replace-env-vars, --remove-all-env-vars]}}
      - command: tag create
      - {command: tag update, flags: {any: [--operation=replace]}}
      - {command: resource tag, flags: {none: [-i, --is-incremental]}}
      - command: storage account management-policy create
      - command: storage cors clear
      - command: storage container|blob|share|file metadata update
      - {command: aks update, flags: {any: [--api-server-authorized-ip-ranges]}}
      - {command: cosmosdb update, flags: {any: [--ip-range-filter]}}
      - {command: ad app update, flags: {any: ["--*-redirect-uris", --identifier-uris, --app-roles, --required-resource-accesses]}}
    except:
      - {command: tag update, flags: {none: [--operation=replace]}}
    match:
      - az containerapp update -g shop -n web --replace-env-vars MODE=fast
      - az tag create --resource-id "$ID" --tags team=shop
      - az tag update --resource-id "$ID" --operation Replace --tags team=shop
      - az resource tag --ids "$ID" --tags team=shop
      - az group update -n shop --tags team=shop
      - az ad app update --id 0000-1111 --web-redirect-uris https://shop.example/callback
    no_match:
      - az containerapp update -g shop -n web --set-env-vars MODE=fast
      - az webapp config appsettings set -g shop -n web --settings MODE=fast
      - az tag create --name team
      - az tag update --resource-id "$ID" --operation Merge --tags team=shop
      - az resource tag --ids "$ID" --tags team=shop --is-incremental
      - az group create -n shop -l westeurope --tags team=shop

  - id: azure:stop_resource
    severity: Medium
    description: Stops or restarts a server, and what it serves is down meanwhile.
    command: vm|vmss|aks|webapp|functionapp|container stop|deallocate|restart|redeploy
    or:
      - command: postgres|mysql|mariadb server|flexible-server stop|restart
      - command: network application-gateway stop
      - command: aks nodepool stop
    match: [az vm deallocate -g shop -n web]
    no_match: [az vm start -g shop -n web]

  - id: azure:delete_resource
    severity: High
    description: Deletes an Azure resource and whatever it holds.
    fallback: true
    command: ... delete|purge|delete-batch|delete-instances|delete-multiple
    or:
      - command: redis flush
      - command: storage message clear
      - command: acr repository untag
      - {command: rest, flags: {any: [-m|--method=delete]}}
    except:
      - command: ... show|list|create|update|set|add ... delete|purge
      - {command: tag delete, flags: {any: [--name]}}
      # The record of a deployment, not what it deployed.
      - command: deployment group|sub|mg|tenant delete
    match: [az postgres flexible-server delete -g shop -n db, az keyvault secret purge --vault-name shop -n token]
    no_match: [az extension remove -n ml, az lock create --lock-type CanNotDelete --notes delete]
