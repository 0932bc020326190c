package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/printable"
)

// dataTypes are the endings of the resource types that hold what no apply brings back.
const dataTypes = "db_instance database database_instance rds_cluster redshift_cluster docdb_cluster neptune_cluster elasticache_cluster " +
	"replication_group opensearch_domain elasticsearch_domain flexible_server cosmosdb_account database_cluster spanner_instance " +
	"bigtable_instance redis_instance dynamodb_table bigquery_table dataset bucket storage_account storage_container storage_share " +
	"volume volume_claim disk snapshot file_system filestore_instance backup_vault secret kms_key crypto_key key_vault repository log_group queue"

func holdsData(resourceType string) bool {
	name := strings.TrimSuffix(strings.TrimRight(resourceType, "123"), "_v")
	return slices.ContainsFunc(strings.Fields(dataTypes), func(ending string) bool { return strings.HasSuffix(name, "_"+ending) })
}

func ofStack(d *loss.StackDetails) (m Measurement) {
	var data, others []string
	counts, replaced := map[string]int{}, 0
	for _, r := range d.Destroyed {
		if counts[r.Type]++; holdsData(r.Type) {
			data = append(data, r.Address)
		} else {
			others = append(others, r.Address)
		}
		if r.Replaced {
			replaced++
		}
	}
	types := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		rank := map[bool]int{false: 1}
		return cmp.Or(cmp.Compare(rank[holdsData(a)], rank[holdsData(b)]), cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	for i, name := range types {
		types[i] = fmt.Sprintf("%d %s", counts[name], name)
	}
	m.Detail = "Destroys " + printable.Count(len(d.Destroyed), "resource")
	if d.Workspace != "" {
		m.Detail += " in workspace '" + d.Workspace + "'"
	}
	if replaced > 0 {
		m.Detail += fmt.Sprintf(" (%d to be replaced)", replaced)
	}
	if !d.Planned {
		m.Detail += ", as of the last apply"
	}
	m.Notes = append(listed("Holds data: ", data), listed("By type: ", types)...)
	m.Impact = &Impact{Count: len(d.Destroyed), Unit: "resources", Sample: sample(append(data, others...))}
	return m
}
