package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shellfirm/internal/loss"
	"shellfirm/internal/sys/printable"
)

func ofContainers(probe string, d *loss.ContainerDetails) (m Measurement) {
	named := func(unit string, names []string) *Impact {
		return &Impact{Count: len(names), Unit: unit, Sample: sample(names)}
	}
	removed := slices.Concat(d.Running, d.Idle)
	switch probe {
	case "docker-prune":
		m.Impact = &Impact{Unit: "objects", Sample: sample(d.Volumes)}
		var parts []string
		for _, kind := range d.Pruned {
			count := map[string]int{"image": d.Images, "container": len(removed), "volume": len(d.Volumes)}[kind]
			parts, m.Impact.Count = append(parts, printable.Count(count, kind)), m.Impact.Count+count
		}
		if m.Detail = "Prunes up to " + strings.Join(parts, ", "); len(parts) == 1 {
			m.Impact.Unit = d.Pruned[0] + "s"
		}
	case "docker-remove-containers":
		m.Detail, m.Impact = fmt.Sprintf("Removes %s (%d running)", printable.Count(len(removed), "container"), len(d.Running)), named("containers", removed)
	case "docker-stop-containers":
		m.Detail, m.Impact = "Stops "+printable.Count(len(d.Stopped), "running container"), named("containers", d.Stopped)
		m.Notes = listed("Started with --rm, so also removed: ", slices.Sorted(slices.Values(removed)))
	default:
		m.Detail = "Deletes " + printable.Count(len(d.Volumes), "volume") + strings.Join(listed(": ", d.Volumes), "")
		m.Notes, m.Impact = listed("Kept while a container uses them: ", d.Held), named("volumes", d.Volumes)
		return m
	}
	m.Notes = append(m.Notes, listed("Volumes deleted: ", d.Volumes)...)
	return m
}

func ofResources(probe string, e *loss.Entry) (m Measurement) {
	d := e.Resources
	count := atLeast(*e.Touched) + printable.CountOf(e.Touched.N, cmp.Or(d.Singular, "resource"), cmp.Or(d.Plural, "resources"))
	namespaces := printable.Count(len(d.Namespaces), "namespace")
	if len(d.Namespaces) == 1 {
		namespaces = "namespace '" + d.Namespaces[0] + "'"
	}
	switch {
	case probe == "kube-delete-namespace" && len(d.Namespaces) > 1:
		m.Detail = "Deletes " + namespaces + listed(" (", d.Namespaces)[0] + ") with " + count
	case probe == "kube-delete-namespace":
		m.Detail = "Deletes " + namespaces + " with " + count
	case len(d.Namespaces) == 0 || slices.Contains(d.Namespaces, ""):
		m.Detail = "Deletes " + count
	default:
		m.Detail = "Deletes " + count + " in " + namespaces
	}
	// No manifest brings back what these kinds hold.
	var counts, names []string
	for _, data := range []struct{ kind, noun string }{
		{"persistentvolume", "persistent volume"},
		{"persistentvolumeclaim", "volume claim"},
		{"volumesnapshot.snapshot.storage.k8s.io", "volume snapshot"},
		{"secret", "secret"},
	} {
		for _, name := range slices.Sorted(slices.Values(d.Names[data.kind])) {
			names = append(names, data.kind+"/"+name)
		}
		if n := len(d.Names[data.kind]); n > 0 {
			counts = append(counts, printable.Count(n, data.noun))
		}
	}
	m.Notes = listed("Holds data: ", counts)
	m.Impact = &Impact{Count: e.Touched.N, Unit: "resources", AtLeast: e.Touched.AtLeast, Sample: sample(names)}
	return m
}

func sample(names []string) []string { return names[:min(len(names), loss.SampleSize)] }

// listed returns one line, "a, b, c, d, e and 3 more" after a label, or none if there are no names.
func listed(label string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	line := label + strings.Join(sample(names), ", ")
	if more := len(names) - loss.SampleSize; more > 0 {
		line += fmt.Sprintf(" and %d more", more)
	}
	return []string{line}
}
